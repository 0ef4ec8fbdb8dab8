import pytest

from tests.pairs import verdict
from tests.semantics.examples import (
    INF,
    NAN,
    POISON,
    UB,
    applied,
    check_example,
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
from tests.semantics.tables import NARROWS_TO, SAME, table

IGNORED = "fpExceptionBehavior = 0"
UPWARD, DOWNWARD = f"roundingmode = 2, {IGNORED}", f"roundingmode = 3, {IGNORED}"

INTRINSICS = [
    ("abs is_int_min_poison = false", [i8(-128)], i8(-128)),
    ("abs is_int_min_poison = true", [i8(-127, -128)], i8(127, POISON)),
    ("ctlz is_zero_poison = false", [i8(0)], i8(8)),
    ("ctlz is_zero_poison = true", [i8(1, 0)], i8(7, POISON)),
    ("cttz is_zero_poison = true", [i8(128, 0)], i8(7, POISON)),
    ("bitreverse", [i8(0x12)], i8(0x48)),
    ("bswap", [i32(0x01020304)], i32(0x04030201)),
    ("fshl", [i8(0x12, 0x12), i8(0x34, 0x34), i8(12, 8)], i8(0x23, 0x12)),
    ("fshr", [i8(0x12, 0x12), i8(0x34, 0x34), i8(1, 8)], i8(0x1A, 0x34)),
    ("smulh", [i8(-1), i8(2)], i8(-1)),
    ("umulh", [i8(-1), i8(2)], i8(1)),
    ("sadd.with.overflow", [i8(126, 127), i8(1, 1)], (i8(127, -128), i1(0, 1))),
    ("uadd.with.overflow", [i8(254, 255), i8(1, 1)], (i8(255, 0), i1(0, 1))),
    ("ssub.with.overflow", [i8(-127, -128), i8(1, 1)], (i8(-128, 127), i1(0, 1))),
    ("usub.with.overflow", [i8(1, 0), i8(1, 1)], (i8(0, 255), i1(0, 1))),
    ("smul.with.overflow", [i8(-64, 64), i8(2, 2)], (i8(-128, -128), i1(0, 1))),
    ("umul.with.overflow", [i8(POISON), i8(0)], (i8(POISON), i1(POISON))),
    ("sadd.sat", [i8(126, 127, -128), i8(1, 1, -1)], i8(127, 127, -128)),
    ("uadd.sat", [i8(200, 255), i8(1, 255)], i8(201, 255)),
    ("ssub.sat", [i8(0, -128), i8(-128, 1)], i8(127, -128)),
    ("usub.sat", [i8(255, 1), i8(1, 2)], i8(254, 0)),
    ("sshl.sat", [i8(1, -3, 1, 1), i8(6, 7, 7, 8)], i8(64, -128, 127, POISON)),
    ("ushl.sat", [i8(1, 255, 0), i8(7, 7, 8)], i8(128, 255, POISON)),
    ("scmp", [i32(-1, 1, 2), i32(1, 1, 1)], i8(-1, 0, 1)),
    ("ucmp", [i32(-1), i32(1)], i8(1)),
    ("fmuladd", [f16(33), f16(63), f16(-2048)], [f16(31), f16(32)]),
    ("is.fpclass bit = 3 : i32", [f32(NAN, INF)], i1(1, 0)),
    ("is.fpclass bit = 1 : i32", [f32(NAN)], i1(0)),
    ("is.fpclass bit = 36 : i32", [f32(-INF, -0.0, 0, INF)], i1(1, 1, 0, 0)),
    ("is.fpclass bit = 136 : i32", [f32(-1, 1e-45, -1e-45, 1)], i1(1, 1, 0, 0)),
    ("is.fpclass bit = 7 : i32", [f32(NAN, -INF, -1)], i1(1, 1, 0)),
    ("frexp", [f32(0.25)], (f32(0.5), i64(-1))),
    ("sincos", [f32(-0.0)], (f32(-0.0), f32(1))),
    ("ldexp", [f32(1e-45), i32(276)], f32(2.0**127)),
    ("ldexp", [f64(3), i32(-1075)], f64(1e-323)),
    ("ldexp", [f16(1), i64(2**40)], f16(INF)),
    ("frexp", [f64(5e-324)], (f64(0.5), i32(-1073))),
    ("frexp", [f32(INF)], [(f32(INF), i32(0)), (f32(INF), i32(9))]),
    ("modf", [f32(-1.25, -2, INF)], (f32(-0.25, -0.0, 0), f32(-1, -2, INF))),
    ("lround", [f32(2.5)], i32(3)),
    ("lrint", [f32(2.5)], i32(2)),
    ("lround", [f64(2.0**31 - 0.5)], [i32(0), i32(9)]),
    (f"experimental.constrained.fptrunc {UPWARD}", [f32(2049)], f16(2050)),
    (f"experimental.constrained.fpext {IGNORED}", [f16(2050)], f32(2050)),
    (f"experimental.constrained.fadd {UPWARD}", [f16(2048), f16(1)], f16(2050)),
    (f"experimental.constrained.fsub {DOWNWARD}", [f16(1), f16(1)], f16(-0.0)),
    (f"experimental.constrained.fmul {DOWNWARD}", [f16(33), f16(63)], f16(2078)),
    (f"experimental.constrained.fma {UPWARD}", [f16(32), f16(64), f16(1)], f16(2050)),
    (f"experimental.constrained.sitofp {DOWNWARD}", [i32(-2049)], f16(-2050)),
    ("vector.reduce.add", [i8(1, 2, 255)], i8(2)),
    ("vector.reduce.and", [i8(0, POISON)], i8(POISON)),
    ("vector.reduce.smax", [i8(1, -1)], i8(1)),
    ("vector.reduce.umax", [i8(1, -1)], i8(-1)),
    ("vector.reduce.fadd", [f16(2048), f16(1, 1)], f16(2048)),
    ("vector.reduce.fmin", [f32(NAN, 0, -0.0)], f32(-0.0)),
    ("vector.reduce.fmax", [f32(NAN, NAN, 1)], f32(1)),
    ("vector.reduce.fminimum", [f32(NAN, 0)], f32(NAN)),
    ("vp.reduce.mul", [i8(2), i8(3, POISON, 5, 7), i1(1, 0, 1, POISON), i32(3)], i8(30)),
    ("vp.reduce.fmax", [f32(1), f32(2, 3), i1(1, 0), i32(2)], f32(2)),
    ("vp.reduce.add", [i8(0), i8(1, 2), i1(1, 1), i32(3)], i8(UB)),
    ("stepvector", [], i8(0, 1, 2)),
    ("get.active.lane.mask", [i8(254), i8(255)], i1(1, 0, 0)),
    ("vector.interleave2", [i8(1, 2), i8(3, 4)], i8(1, 3, 2, 4)),
    ("vector.deinterleave2", [i8(1, 2, 3, 4)], (i8(1, 3), i8(2, 4))),
    ("vector.extract pos = 2", [i8(1, 2, 3, 4)], i8(3, 4)),
]

OPS = [
    ("bitcast", [i16(0x0102)], i8(2, 1)),
    ("bitcast", [i8(1, 2, 3, POISON)], i16(0x0201, POISON)),
    ("bitcast", [f32(-0.0)], i32(1 << 31)),
    ("or isDisjoint", [i8(1, 3), i8(2, 2)], i8(3, POISON)),
    ("mlir.constant value = 1.0 : f8E4M3FN", [], i8(0x38)),
    ("select", [i1(1, 0), i8(1, POISON), i8(POISON, 2)], i8(1, 2)),
    ("mlir.zero", [], f32(0, 0)),
    ("freeze", [i8(1, POISON)], [i8(1, 0), i8(1, 77)]),
    ("extractelement", [i8(POISON, 2), i32(1)], i8(2)),
    ("extractelement", [i8(1, 2), i32(2)], i8(POISON)),
    ("insertelement", [i8(1, POISON), i8(9), i1(1)], i8(1, 9)),
    ("insertelement", [i8(1, 2), i8(9), i64(2)], i8(POISON, POISON)),
    ("insertelement", [i8(1, 2), i8(9), i64(POISON)], i8(POISON, POISON)),
    ("shufflevector mask = array<i32: 3, -1, 0>", [i8(1, 2), i8(3, 4)], i8(4, POISON, 1)),
]


@pytest.mark.parametrize(
    ("op", "operands", "expected"), OPS + [(f"intr.{op}", *rest) for op, *rest in INTRINSICS]
)
def test_an_op_gives_what_the_spec_says(op, operands, expected):
    check_example(f"llvm.{op}", operands, expected, switches=["nans-equal", "constrained-rounding"])


UNDEF = "%u = llvm.mlir.undef : i8\n"
JUST_UNDEF = "%r0 = llvm.mlir.undef : i8"
JUST_POISON = "%r0 = llvm.mlir.poison : i8"
FROZEN = "%p = llvm.mlir.poison : i8\n%f = llvm.freeze %p : i8\n"
ZERO, ONE = "%r0 = arith.constant 0 : i8", "%r0 = arith.constant 1 : i8"
COPY = "%r0 = llvm.or %x, %x : i8"
NESTED = """%u = llvm.mlir.undef : !llvm.struct<(i8, array<2 x i8>)>
%s = llvm.insertvalue %x, %u[1, 0] : !llvm.struct<(i8, array<2 x i8>)>
%r0 = llvm.extractvalue %s[1, {}] : !llvm.struct<(i8, array<2 x i8>)>"""


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (JUST_UNDEF, ONE, "proved"),
        (JUST_UNDEF, JUST_UNDEF, "proved"),
        ("%r0 = spirv.Undef : i8", JUST_UNDEF, "proved"),
        (JUST_POISON, JUST_UNDEF, "proved"),
        (ONE, JUST_UNDEF, "refuted"),
        (JUST_POISON, UNDEF + "%r0 = spirv.IAdd %u, %x {no_signed_wrap} : i8", "refuted"),
        (COPY, NESTED.format(0), "proved"),
        (COPY, NESTED.format(1), "refuted"),
        (UNDEF + "%r0 = llvm.xor %u, %u : i8", ZERO, "proved"),
        # Each of these is right under one of undef's two bounds, and wrong under the other.
        (UNDEF + "%r0 = llvm.xor %u, %u : i8", ONE, "unknown"),
        (ZERO, UNDEF + "%r0 = llvm.xor %u, %u : i8", "unknown"),
        (JUST_UNDEF, JUST_POISON, "unknown"),
        (JUST_UNDEF, UNDEF + "%v = llvm.xor %u, %u : i8\n%r0 = llvm.shl %u, %v : i8", "unknown"),
        (FROZEN + "%r0 = llvm.or %f, %f : i8", JUST_UNDEF, "unknown"),
        (ZERO, FROZEN + "%r0 = llvm.xor %f, %f : i8", "proved"),
        (ZERO, UNDEF + "%f = llvm.freeze %u : i8\n%r0 = llvm.xor %f, %f : i8", "proved"),
        (COPY, "%r0 = llvm.freeze %x : i8", "proved"),
        ("%r0 = llvm.freeze %x : i8", "%r0 = llvm.freeze %x : i8", "proved"),
        ("%r0 = llvm.freeze %x : i8", COPY, "refuted"),
    ],
)
def test_undef_and_freeze(source, target, expected):
    assert verdict(rewrite("%x: i8", ["i8"], source, target)) == expected


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        (UPWARD, "proved"),
        (DOWNWARD, "refuted"),
        (f"roundingmode = 7, {IGNORED}", "unsupported"),
        ("roundingmode = 2, fpExceptionBehavior = 2", "unsupported"),
    ],
)
def test_a_rounding_mode_lowers_to_a_constrained_intrinsic(attributes, expected):
    source = "%r0 = arith.truncf %x upward : f32 to f16"
    name = "llvm.intr.experimental.constrained.fptrunc"
    target = f'%r0 = "{name}"(%x) {{{attributes}}} : (f32) -> f16'
    text = rewrite("%x: f32", ["f16"], source, target)
    assert verdict(text, switches=["constrained-rounding"]) == expected


@pytest.mark.parametrize(("mode", "expected"), [("tonearest", "proved"), ("upward", "refuted")])
def test_a_rounding_argument_promises_the_mode_and_does_not_select_it(mode, expected):
    target = f"%r0 = llvm.intr.experimental.constrained.fptrunc %x {mode} ignore : f32 to f16"
    source = f"%r0 = arith.truncf %x {mode.replace('tonearest', '')} : f32 to f16"
    assert verdict(rewrite("%x: f32", ["f16"], source, target)) == expected


@pytest.mark.parametrize(
    ("op", "operands", "type"),
    [
        ("bitcast", [i32(1)], "i64"),
        ("bitcast", [i32(1)], "i16"),
        ("intr.sadd.with.overflow", [i8(1), i8(1)], "i8"),
        ("intr.sadd.with.overflow", [i8(1), i8(1)], "!llvm.struct<(i8, i8)>"),
        ("intr.frexp", [f32(1)], "f32"),
        ("intr.ldexp", [f32(1), i32(1)], "f64"),
        ("intr.lround", [f32(1)], "f32"),
        ("intr.is.fpclass bit = 1 : i32", [f32(1)], "i8"),
        ("intr.get.active.lane.mask", [i8(1), i8(1)], "vector<2xi8>"),
        ("intr.vp.reduce.add", [i8(0), i8(1, 2), i1(1, 1, 1), i32(2)], "i8"),
        ("intr.vp.reduce.add", [i8(0), i8(1, 2), i1(1, 1), i32(2)], "i16"),
    ],
)
def test_types_that_only_llvm_itself_would_reject_are_unsupported(op, operands, type):
    source = f"%r0 = llvm.mlir.poison : {type}"
    target = applied(f"llvm.{op}", operands, [type])
    assert verdict(rewrite("", [type], source, target)) == "unsupported"


QUIET, SIGNALLING = "0x7E00", "0x7D00"
QUIETED = "%i = bitcast %a : f16 to i16; %j = ori %i, 0x7E00 : i16; %q = bitcast %j : i16 to f16;"


def least_of(*names):
    type = f"vector<{len(names)}xf16>"
    return (
        f"{QUIETED} %one = constant 1.0; %v = vector.from_elements {', '.join(names)} : {type};"
        f"llvm.intr.vector.reduce.fmin(%v) : ({type}) -> f16"
    )


test_quiet_and_signalling_nans = table(
    "(%a: f16 {llvm.noundef}) -> f16",
    *(
        (
            f"%s = constant {SIGNALLING}; %n = constant 1.0;"
            f"llvm.intr.{op}(%s, %n) : (f16, f16) -> f16",
            NARROWS_TO,
            result,
        )
        for op in ("minnum", "maxnum")
        for result in ("1.0", QUIET)
    ),
    (least_of("%q", "%q", "%one"), SAME, "1.0"),
    (least_of("%q", "%q"), NARROWS_TO, "0xFE01"),
    (least_of("%q", "%q"), "refuted", SIGNALLING),
    (least_of("%q"), NARROWS_TO, "0xFE01"),
)

test_lround_is_signed = table(
    "(%a: f32) -> i8",
    ("%w = math.round %a; fptosi %w : f32 to i8", NARROWS_TO, "llvm.intr.lround(%a) : (f32) -> i8"),
)
