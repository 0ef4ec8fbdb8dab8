import pytest

from semantics.readings import Switch
from tests.pairs import decision, verdict
from tests.semantics.examples import (
    INF,
    NAN,
    POISON,
    UB,
    applied,
    check_example,
    define,
    f16,
    f32,
    f64,
    i1,
    i8,
    i16,
    i32,
    i64,
    rewrite,
)

NANS_EQUAL = frozenset({Switch.NANS_EQUAL})
PACKED = "format = #spirv.packed_vector_format<PackedVectorFormat4x8Bit>"

INTEGERS = [
    ("IAdd", [i8(127), i8(1)], i8(-128)),
    ("IAdd no_signed_wrap", [i8(126), i8(1)], i8(127)),
    ("IAdd no_signed_wrap", [i8(127), i8(1)], i8(UB)),
    ("IAdd no_signed_wrap", [i8(POISON), i8(1)], i8(POISON)),
    ("IAdd no_unsigned_wrap", [i8(254), i8(1)], i8(255)),
    ("IAdd no_unsigned_wrap", [i8(255), i8(1)], i8(UB)),
    ("ISub no_unsigned_wrap", [i8(1), i8(1)], i8(0)),
    ("ISub no_unsigned_wrap", [i8(1), i8(2)], i8(UB)),
    ("IMul no_signed_wrap", [i8(-64), i8(2)], i8(-128)),
    ("IMul no_signed_wrap", [i8(64), i8(2)], i8(UB)),
    ("SNegate", [i8(-128)], i8(-128)),
    ("SNegate no_signed_wrap", [i8(-127)], i8(127)),
    ("SNegate no_signed_wrap", [i8(-128)], i8(UB)),
    ("UDiv", [i8(255), i8(2)], i8(127)),
    ("UDiv", [i8(1), i8(0)], i8(UB)),
    ("UMod", [i8(255), i8(7)], i8(3)),
    ("UMod", [i8(1), i8(POISON)], i8(UB)),
    ("SDiv", [i8(-127), i8(-1)], i8(127)),
    ("SDiv", [i8(-128), i8(-1)], i8(UB)),
    ("SMod", [i8(-128), i8(-1)], i8(UB)),
    ("SRem", [i8(-7), i8(3)], i8(-1)),
    ("SRem", [i8(-128), i8(-1)], i8(UB)),
    ("SMod", [i8(-7, 7, -6, -7), i8(3, -3, 3, -3)], i8(2, -2, 0, -1)),
    ("SMod", [i8(1, 1), i8(1, 0)], i8(0, 0)._replace(value=UB)),
    ("IAddCarry", [i8(255, 254), i8(1, 1)], (i8(0, 255), i8(1, 0))),
    ("IAddCarry", [i8(1, POISON), i8(1, 1)], (i8(2, POISON), i8(0, POISON))),
    ("ISubBorrow", [i8(0), i8(1)], (i8(255), i8(1))),
    ("UMulExtended", [i8(255), i8(255)], (i8(1), i8(254))),
    ("SMulExtended", [i8(-1), i8(2)], (i8(-2), i8(-1))),
    ("GL.SAbs", [i8(-128, -3)], i8(-128, 3)),
    ("GL.SSign", [i8(-128, 0, 5)], i8(-1, 0, 1)),
    ("GL.SClamp", [i8(-5, 9, 0), i8(-1, 2, 3), i8(1, 2, 2)], i8(-1, 2, POISON)),
    ("CL.u_clamp", [i8(255, 0), i8(1, 255), i8(9, 1)], i8(9, POISON)),
    ("GL.UClamp", [i8(0), i8(9), i8(9)], i8(9)),
    ("Not", [i8(5)], i8(-6)),
    ("BitReverse", [i8(3)], i8(192)),
    ("BitCount", [i8(-1)], i8(8)),
    ("ShiftLeftLogical", [i8(1, 1, 1), i32(7, 8, 256)], i8(128, POISON, POISON)),
    ("ShiftLeftLogical no_signed_wrap", [i8(1, 1), i8(6, 8)], i8(64, POISON)),
    ("ShiftLeftLogical no_signed_wrap", [i8(1), i8(7)], i8(UB)),
    ("ShiftRightLogical", [i32(-1, -1, -1), i8(31, 32, 255)], i32(1, POISON, POISON)),
    ("ShiftRightArithmetic", [i8(-128, -128), i16(7, 8)], i8(-1, POISON)),
    ("BitFieldInsert", [i8(0x0F), i8(0xFA), i32(2), i16(4)], i8(0x2B)),
    ("BitFieldInsert", [i8(1), i8(2), i8(0), i8(8)], i8(2)),
    ("BitFieldInsert", [i8(1), i8(2), i8(8), i8(0)], i8(1)),
    ("BitFieldInsert", [i8(1), i8(2), i8(1), i8(8)], i8(POISON)),
    ("BitFieldUExtract", [i8(0xB4, 0x04), i8(2), i8(4)], i8(13, 1)),
    ("BitFieldUExtract", [i8(1), i8(255), i8(2)], i8(POISON)),
    ("BitFieldSExtract", [i8(0xB4, 0x04), i8(2), i8(4)], i8(-3, 1)),
    ("BitFieldSExtract", [i8(-1), i8(3), i8(0)], i8(0)),
    ("GL.FindILsb", [i32(0, 12)], i32(-1, 2)),
    ("GL.FindUMsb", [i32(0, 12, -1)], i32(-1, 3, 31)),
    ("GL.FindSMsb", [i32(0, -1, 12, -5)], i32(-1, -1, 3, 2)),
    ("SDot", [i8(-1, 2), i8(3, -4)], i32(-11)),
    ("SUDot", [i8(-1, 2), i8(255, 1)], i32(-253)),
    (f"UDot {PACKED}", [i32(0xFF000102), i32(0x02000304)], i32(521)),
    ("SDotAccSat", [i8(-128, 127), i8(-128, 127), i16(1000)], i16(32767)),
    ("SDotAccSat", [i8(-128, -128), i8(-128, -128), i16(-9)], i16(POISON)),
    ("UDotAccSat", [i8(255, 2), i8(255, 255), i16(9)], i16(65535)),
    ("UDotAccSat", [i8(255, 3), i8(255, 255), i16(0)], i16(POISON)),
    ("ULessThan", [i8(1, -1, 1), i8(-1, 1, 1)], i1(1, 0, 0)),
    ("SGreaterThanEqual", [i8(1, -1, 1), i8(-1, 1, 1)], i1(1, 0, 1)),
    ("LogicalNotEqual", [i1(1, 1), i1(0, 1)], i1(1, 0)),
    ("LogicalAnd", [i1(0), i1(POISON)], i1(POISON)),
    ("All", [i1(1, 0)], i1(0)),
    ("Any", [i1(1, 0)], i1(1)),
]

FLOATS = [
    ("FDiv", [f32(1), f32(0)], f32(INF)),
    ("FRem", [f32(-7, 1), f32(4, 0)], f32(-3, POISON)),
    ("FMod", [f32(-2, 2, 9, 1), f32(8, -8, 8, 0)], f32(6, -6, 1, POISON)),
    ("FMod", [f32(8), f32(-4)], [f32(0), f32(-0.0)]),
    ("CL.fmod", [f32(1), f32(0)], f32(NAN)),
    ("VectorTimesScalar", [f32(1, POISON), f32(3)], f32(3, POISON)),
    ("FOrdNotEqual", [f32(NAN, 1, 0), f32(1, 2, -0.0)], i1(0, 1, 0)),
    ("FUnordLessThanEqual", [f32(NAN, 1, 2), f32(1, 1, 1)], i1(1, 1, 0)),
    ("GL.Fma", [f16(33), f16(63), f16(-2048)], [f16(31), f16(32)]),
    ("GL.Fma no_contraction", [f16(33), f16(63), f16(-2048)], f16(31)),
    ("CL.fma", [f16(33), f16(63), f16(-2048)], f16(31)),
    ("GL.FMix", [f32(2), f32(4), f32(1.5)], f32(5)),
    ("CL.mix", [f32(2, 2, 2), f32(4, 4, 4), f32(-0.0, 0.5, 1)], f32(2, 3, 4)),
    ("CL.mix", [f32(2, 2, 2), f32(4, 4, 4), f32(-1e-45, 1.0000001, NAN)], f32(*[POISON] * 3)),
    ("GL.FMin", [f32(2, 1), f32(1, 2)], f32(1, 1)),
    ("GL.FMin", [f32(NAN), f32(1)], [f32(NAN), f32(1)]),
    ("GL.FMax", [f32(0), f32(-0.0)], [f32(0), f32(-0.0)]),
    ("GL.NMax", [f32(NAN), f32(1)], f32(1)),
    ("GL.FClamp", [f32(5, 0, 0), f32(1, 2, 3), f32(2, 2, 2)], f32(2, 2, POISON)),
    ("CL.fclamp", [f32(NAN, 0), f32(1, 3), f32(2, 2)], f32(1, POISON)),
    ("GL.Round", [f32(2.5)], [f32(2), f32(3)]),
    ("GL.Round", [f32(2.4, -2.6, 1e30)], f32(2, -3, 1e30)),
    ("GL.RoundEven", [f32(2.5)], f32(2)),
    ("CL.round", [f32(2.5)], f32(3)),
    ("GL.FSign", [f32(-3, 0, INF, NAN)], f32(-1, 0, 1, POISON)),
    ("GL.Fract", [f32(-1.25)], f32(0.75)),
    ("GL.Step", [f32(1, 1), f32(0.5, 1)], f32(0, 1)),
    ("CL.fdim", [f32(3, 1, NAN), f32(1, 3, 0)], f32(2, 0, NAN)),
    ("GL.Sqrt", [f32(-0.0, 4, -1e-45)], f32(-0.0, 2, POISON)),
    ("CL.sqrt", [f32(-1)], f32(NAN)),
    ("GL.InverseSqrt", [f32(INF, 0)], f32(0, POISON)),
    ("GL.Log", [f32(1, 0)], f32(0, POISON)),
    ("CL.log", [f32(0)], f32(-INF)),
    ("GL.Acos", [f32(1, 1.0000001)], f32(0, POISON)),
    ("GL.Atanh", [f32(0, -1)], f32(0, POISON)),
    ("GL.Pow", [f32(0, 0, -1), f32(1, 0, 2)], f32(0, POISON, POISON)),
    ("GL.Atan2", [f32(0, 0), f32(1, 0)], f32(0, POISON)),
    ("CL.hypot", [f32(NAN, -3, 0), f32(-INF, 0, NAN)], f32(INF, 3, NAN)),
    ("GL.Ldexp", [f32(0.75, 1, 0.25), i32(128, 128, 129)], f32(1.5 * 2.0**127, POISON, POISON)),
    ("GL.Ldexp", [f32(4), i32(-127)], [f32(2.0**-125), f32(0)]),
    ("CL.ldexp", [f32(1), i32(128)], f32(INF)),
    ("CL.ilogb", [f32(1, 0.3, 1e-45, INF)], i32(0, -2, -149, 2**31 - 1)),
    ("CL.hypot", [f32(0), f32(-3)], f32(3)),
    ("CL.ilogb", [f32(0)], [i32(-(2**31)), i32(1 - 2**31)]),
    ("CL.ilogb", [f32(NAN)], [i32(-(2**31)), i32(2**31 - 1)]),
    ("GL.Ldexp", [f32(4, 4), i8(-1, -126)], f32(2, 2.0**-124)),
    ("GL.Ldexp", [f32(0), i64(2**32)], f32(POISON)),
    ("GL.FrexpStruct", [f32(-12, 0, INF)], (f32(-0.75, 0, INF), i32(4, 0, POISON))),
]

CASTS = [
    ("SConvert", [i8(-1)], i32(-1)),
    ("UConvert", [i8(-1)], i32(255)),
    ("UConvert", [i32(257)], i8(1)),
    ("ConvertUToF", [i8(-1)], f32(255)),
    ("ConvertSToF", [i8(-1)], f32(-1)),
    ("ConvertFToS", [f32(-128.5, 127.5)], i8(-128, 127)),
    ("ConvertFToS", [f32(128)], i8(UB)),
    ("ConvertFToS", [f32(NAN)], i8(UB)),
    ("ConvertFToU", [f32(-0.5)], i8(0)),
    ("ConvertFToU", [f32(-1)], i8(UB)),
    ("FConvert", [f64(2049)], f16(2048)),
    ("FConvert fp_rounding_mode = #spirv.fp_rounding_mode<RTP>", [f64(2049)], f16(2050)),
    ("SatConvertSToU", [i32(-1, 255, 256)], i8(0, 255, 255)),
    ("SatConvertUToS", [i8(127, 128)], i8(127, 127)),
    ("INTEL.ConvertFToBF16", [f32(1)], i16(0x3F80)),
    ("INTEL.ConvertBF16ToF", [i16(0x3F80)], f32(1)),
    ("Bitcast", [f32(1)], i16(0, 0x3F80)),
    ("Bitcast", [i32(1, 2, POISON, 0)], i64(2**33 + 1, POISON)),
    ("GL.PackHalf2x16", [f32(1, -2)], i32(0xC0003C00)),
    ("GL.UnpackHalf2x16", [i32(0xC0003C00)], f32(1, -2)),
    ("GL.UnpackHalf2x16", [i32(1)], [f32(2.0**-24, 0), f32(0, 0)]),
    ("GL.PackSnorm4x8", [f32(1, -9, 0, 0.25)], i32(0x2000817F)),
    ("GL.UnpackSnorm4x8", [i32(0x0081807F)], f32(1, -1, -1, 0)),
]

COMPOSITES = [
    ("Select", [i1(1), i8(1, 2), i8(POISON, 4)], i8(1, 2)),
    ("Select", [i1(0, POISON), i8(1, 2), i8(3, 4)], i8(3, POISON)),
    ("CompositeConstruct", [i8(1), i8(2, POISON)], i8(1, 2, POISON)),
    ("CompositeConstruct", [i8(1), f32(2, 3)], (i8(1), f32(2, 3))),
    ("CompositeExtract indices = [1 : i32]", [i8(POISON, 2)], i8(2)),
    ("CompositeInsert indices = [1 : i32]", [i8(9), i8(1, 2)], i8(1, 9)),
    ("VectorShuffle components = [4 : i32, -1 : i32]", [i8(1, 2), i8(3, 4, 5)], i8(5, POISON)),
    ("VectorExtractDynamic", [i8(1, 2), i32(1)], i8(2)),
    ("VectorExtractDynamic", [i8(1, 2), i32(2)], i8(UB)),
    ("VectorExtractDynamic", [i8(1, 2), i64(2**32)], i8(UB)),
    ("VectorExtractDynamic", [i8(1, 2), i32(POISON)], i8(UB)),
    ("EXT.ConstantCompositeReplicate value = 7 : i8", [], i8(7, 7)),
    ("VectorInsertDynamic", [i8(1, 2), i8(9), i32(0)], i8(9, 2)),
    ("VectorInsertDynamic", [i8(1, 2), i8(9), i32(-1)], i8(0, 0)._replace(value=UB)),
]


@pytest.mark.parametrize(("op", "operands", "expected"), INTEGERS + FLOATS + CASTS + COMPOSITES)
def test_an_op_gives_what_the_spec_says(op, operands, expected):
    check_example(f"spirv.{op}", operands, expected, switches=NANS_EQUAL)


@pytest.mark.parametrize(
    ("op", "operands"),
    [
        ("IAdd no_signed_wrap", [i8(127), i8(1)]),
        ("SDiv", [i8(-128), i8(-1)]),
        ("UMod", [i8(1), i8(0)]),
        ("UDiv", [i8(1), i8(POISON)]),
        ("ConvertFToS", [f32(128)]),
    ],
)
def test_a_switch_turns_arithmetic_ub_into_poison(op, operands):
    check_example(f"spirv.{op}", operands, i8(POISON), switches=frozenset({Switch.SPIRV_POISON}))


@pytest.mark.parametrize(
    ("op", "expected"),
    [("SDiv", i8(-5, -64)), ("UDiv", i8(0, 64, 0)), ("UMod", i8(5, 0, 128))],
)
def test_the_switch_spoils_no_other_division(op, expected):
    count = len(expected.value)
    operands = [i8(*(5, -128, -128)[:count]), i8(*(-1, 2, -1)[:count])]
    check_example(f"spirv.{op}", operands, expected, switches=frozenset({Switch.SPIRV_POISON}))


@pytest.mark.parametrize(
    ("op", "operands", "right", "wrong"),
    [
        ("Dot", [f32(1, 2, 3), f32(4, 5, 1)], f32(17), f32(18)),
        ("GL.Length", [f32(3, -4)], f32(5), f32(7)),
        ("GL.Length", [f32(-1e30)], f32(1e30), f32(INF)),
        ("GL.Distance", [f32(4, 1), f32(1, 5)], f32(5), f32(1)),
        ("GL.Distance", [f32(1), f32(3)], f32(2), f32(-2)),
        ("GL.Normalize", [f32(0, -4)], f32(0, -1), f32(0, 1)),
        ("GL.Cross", [f32(1, 2, 3), f32(4, 5, 6)], f32(-3, 6, -3), f32(3, -6, 3)),
        ("GL.Reflect", [f32(1, -1), f32(0, 1)], f32(1, 1), f32(1, -1)),
        ("GL.SmoothStep", [f32(0), f32(4), f32(1)], f32(0.15625), f32(0.25)),
        ("GL.Degrees", [f32(0)], f32(0), f32(1)),
    ],
)
def test_a_formula_is_exact_where_no_step_rounds(op, operands, right, wrong):
    source = applied(f"spirv.{op}", operands, [right.type])
    assert verdict(rewrite("", [right.type], source, define("r0", right))) == "proved"
    assert verdict(rewrite("", [right.type], source, define("r0", wrong))) == "refuted"


BLEND = "%x: f32, %y: f32, %a: f32"
GL_MIX = "%r0 = spirv.GL.FMix %x : f32, %y : f32, %a : f32 -> f32"
CL_MIX = "%r0 = spirv.CL.mix %x, %y, %a : f32"
WEIGHTED = """%one = arith.constant 1.0 : f32
%rest = arith.subf %one, %a : f32
%left = arith.mulf %x, %rest : f32
%right = arith.mulf %y, %a : f32
"""
SPAN = "%span = arith.subf %y, %x : f32\n"
ONE_FMA = SPAN + "%r0 = math.fma %a, %span, %x : f32"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (GL_MIX, WEIGHTED + "%r0 = arith.addf %left, %right : f32", "proved"),
        (GL_MIX, WEIGHTED + "%r0 = math.fma %x, %rest, %right : f32", "proved"),
        (GL_MIX, WEIGHTED + "%r0 = math.fma %y, %a, %left : f32", "proved"),
        (GL_MIX, GL_MIX, "proved"),
        (GL_MIX, ONE_FMA, "refuted"),
        (WEIGHTED + "%r0 = arith.addf %left, %right : f32", GL_MIX, "refuted"),
        (CL_MIX, ONE_FMA, "proved"),
        (CL_MIX, SPAN + "%s = spirv.FMul %span, %a : f32\n%r0 = spirv.FAdd %x, %s : f32", "proved"),
        (CL_MIX, GL_MIX, "refuted"),
        (ONE_FMA, CL_MIX, "refuted"),
        ("%r0 = spirv.GL.FMin %x, %y : f32", "%r0 = arith.minnumf %x, %y : f32", "proved"),
        ("%r0 = arith.minnumf %x, %y : f32", "%r0 = spirv.GL.FMin %x, %y : f32", "refuted"),
        ("%r0 = arith.minnumf %x, %y : f32", "%r0 = spirv.CL.fmin %x, %y : f32", "proved"),
        ("%r0 = spirv.GL.Log %x : f32", "%r0 = math.log %x : f32", "proved"),
        ("%r0 = math.log %x : f32", "%r0 = spirv.GL.Log %x : f32", "refuted"),
        ("%r0 = math.sin %x : f32", "%r0 = spirv.CL.sin %x : f32", "proved"),
        ("%r0 = spirv.FRem %x, %y : f32", "%r0 = llvm.frem %x, %y : f32", "proved"),
        ("%r0 = spirv.FMod %x, %y : f32", "%r0 = llvm.frem %x, %y : f32", "refuted"),
        (
            "%r0 = spirv.FAdd %x, %y {relaxed_precision} : f32",
            "%r0 = arith.addf %x, %y : f32",
            "unsupported",
        ),
    ],
)
def test_float_rewrites(source, target, expected):
    assert verdict(rewrite(BLEND, ["f32"], source, target)) == expected


def test_a_refutation_of_fmix_says_that_it_means_not_bit_exact():
    found = decision(rewrite(BLEND, ["f32"], GL_MIX, ONE_FMA))
    assert any("not bit-exact" in assumption.meaning for assumption in found.assumptions)


SELECTION = """%r0 = spirv.mlir.selection -> i32 {
  spirv.Switch %a : i32, [default: ^merge(%a : i32), 1: ^one, 7: ^merge(%b : i32)]
^one:
  spirv.Branch ^merge(%b : i32)
^merge(%v: i32):
  spirv.mlir.merge %v : i32
}"""
LOOP = """%zero = spirv.Constant 0 : i32
%one = spirv.Constant 1 : i32
%three = spirv.Constant 3 : i32
%r0 = spirv.mlir.loop -> i32 {
  spirv.Branch ^header(%zero, %b : i32, i32)
^header(%i: i32, %sum: i32):
  %more = spirv.SLessThan %i, %three : i32
  spirv.BranchConditional %more, ^continue, ^merge
^continue:
  %next = spirv.IAdd %i, %one : i32
  %added = spirv.IAdd %sum, %a : i32
  spirv.Branch ^header(%next, %added : i32, i32)
^merge:
  spirv.mlir.merge %sum : i32
}"""
ONE_OR = """%one = arith.constant 1 : i32
%n = arith.constant {} : i32
%p = arith.cmpi eq, %a, %one : i32
%q = arith.cmpi eq, %a, %n : i32
%c = arith.ori %p, %q : i1
%r0 = arith.select %c, %b, %a : i32"""
TIMES = "%n = arith.constant {} : i32\n%m = arith.muli %a, %n : i32\n%r0 = arith.addi %m, %b : i32"
ARRAY = """%all = spirv.Constant [dense<[1, 2]> : vector<2xi32>, dense<[3, 4]> : vector<2xi32>]
  : !spirv.array<2 x vector<2xi32>>
%new = spirv.CompositeInsert %a, %all[1 : i32, 1 : i32] : i32 into !spirv.array<2 x vector<2xi32>>
%r0 = spirv.CompositeExtract %new[1 : i32, {} : i32] : !spirv.array<2 x vector<2xi32>>"""


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (SELECTION, ONE_OR.format(7), "proved"),
        (SELECTION, ONE_OR.format(6), "refuted"),
        (LOOP, TIMES.format(3), "proved"),
        (LOOP, TIMES.format(4), "refuted"),
        (ARRAY.format(0), "%r0 = spirv.Constant 3 : i32", "proved"),
        (ARRAY.format(1), "%r0 = spirv.Constant 4 : i32", "refuted"),
    ],
)
def test_control_flow_and_nested_composites(source, target, expected):
    assert verdict(rewrite("%a: i32, %b: i32", ["i32"], source, target)) == expected
