"""SPIR-V's ops that mean what an op of `arith`, `math` or `llvm` does, each on one input."""

from math import degrees, radians

import pytest

from tests.pairs import verdict
from tests.semantics.examples import INF, NAN, applied, define, f32, i1, i8, i32, rewrite

EXAMPLES = [
    ("IMul", [i8(5), i8(-3)], i8(-15)),
    ("UMulExtended", [i8(200), i8(2)], (i8(144), i8(1))),
    ("SMulExtended", [i8(-100), i8(2)], (i8(56), i8(-1))),
    ("CL.s_abs", [i8(-7)], i8(7)),
    ("GL.SMin", [i8(-1), i8(1)], i8(-1)),
    ("GL.SMax", [i8(-1), i8(1)], i8(1)),
    ("GL.UMin", [i8(-1), i8(1)], i8(1)),
    ("GL.UMax", [i8(-1), i8(1)], i8(-1)),
    ("BitwiseXor", [i8(12), i8(10)], i8(6)),
    ("BitReverse", [i8(6)], i8(96)),
    ("BitCount", [i8(13)], i8(3)),
    ("CL.clz", [i8(12)], i8(4)),
    ("CL.ctz", [i8(12)], i8(2)),
    ("UDot", [i8(1, 2), i8(255, 1)], i32(257)),
    ("Bitcast", [f32(-2)], i32(0xC0000000)),
    ("SConvert", [i8(-2)], i32(-2)),
    ("ConvertSToF", [i8(-2)], f32(-2)),
    ("FOrdLessThan", [f32(1), f32(2)], i1(1)),
    ("IsNan", [f32(NAN)], i1(1)),
    ("IsInf", [f32(-INF)], i1(1)),
    ("IsFinite", [f32(1e-45)], i1(1)),
    ("IsNormal", [f32(1e-45)], i1(0)),
    ("FAdd", [f32(5), f32(3)], f32(8)),
    ("FSub", [f32(5), f32(3)], f32(2)),
    ("FMul", [f32(5), f32(3)], f32(15)),
    ("FNegate", [f32(0)], f32(-0.0)),
    ("CL.fmod", [f32(-5), f32(3)], f32(-2)),
    ("GL.FAbs", [f32(-1.5)], f32(1.5)),
    ("GL.Ceil", [f32(1.25)], f32(2)),
    ("GL.Floor", [f32(-1.25)], f32(-2)),
    ("CL.trunc", [f32(-1.75)], f32(-1)),
    ("CL.rint", [f32(-2.5)], f32(-2)),
    ("CL.round", [f32(-2.5)], f32(-3)),
    ("CL.copysign", [f32(2), f32(-1)], f32(-2)),
    ("CL.sqrt", [f32(9)], f32(3)),
    ("CL.ldexp", [f32(3), i32(2)], f32(12)),
    ("CL.pow", [f32(1), f32(NAN)], f32(1)),
    ("CL.pown", [f32(NAN), i32(0)], f32(1)),
    ("GL.NMin", [f32(2), f32(1)], f32(1)),
    ("CL.fmax", [f32(2), f32(1)], f32(2)),
    ("GL.Cos", [f32(0)], f32(1)),
    ("CL.exp", [f32(-INF)], f32(0)),
    ("GL.Asin", [f32(-0.0)], f32(-0.0)),
    ("GL.Degrees", [f32(1)], f32(degrees(1))),
    ("GL.Radians", [f32(1)], f32(radians(1))),
]


def gives(op, operands, expected, **settings):
    results = [expected] if hasattr(expected, "type") else expected
    types = [result.type for result in results]
    stated = "".join(define(f"r{n}", result) for n, result in enumerate(results))
    return verdict(rewrite("", types, applied(f"spirv.{op}", operands, types), stated), **settings)


@pytest.mark.parametrize(("op", "operands", "expected"), EXAMPLES, ids=[row[0] for row in EXAMPLES])
def test_an_op_gives_the_value_that_the_spec_says(op, operands, expected):
    assert gives(op, operands, expected) == "proved"


def test_a_blend_keeps_its_formula_under_vulkan_precision():
    operands = [f32(2), f32(6), f32(0.25)]
    assert gives("GL.FMix", operands, f32(3), switches=["vulkan-precision"]) == "proved"


@pytest.mark.parametrize(("holds", "expected"), [(1, "proved"), (0, "vacuous")])
def test_a_false_assumption_is_ub(holds, expected):
    stated = define("r0", i1(holds))
    assert verdict(rewrite("", ["i1"], f"{stated} spirv.KHR.AssumeTrue %r0", stated)) == expected
