"""Pairs on either side of a reading."""

import pytest

from tests.pairs import pair, verdict

CHECK = 'cf.assert %c, "holds";'
SAME = "return %x"
NONZERO = '%z = arith.constant 0 : i8; %n = arith.cmpi ne, %x, %z : i8; cf.assert %n, "zero";'
DIVIDE = "%r = arith.divui %x, %x : i8;"
CALL = '"my.effect"() : () -> ();'


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (CHECK + SAME, 'cf.assert %c, "other words";' + SAME, "proved"),
        (CHECK + CHECK + SAME, CHECK + SAME, "proved"),
        ('%t = arith.constant true; cf.assert %t, "never";' + SAME, SAME, "proved"),
        (CHECK + SAME, SAME, "refuted"),
        (SAME, CHECK + SAME, "refuted"),
        (CHECK + "%r = arith.select %c, %x, %y : i8", CHECK + SAME, "proved"),
        (CHECK + "%r = arith.select %c, %y, %x : i8", CHECK + SAME, "refuted"),
        (DIVIDE + NONZERO, NONZERO + DIVIDE, "proved"),
        (NONZERO + DIVIDE, DIVIDE + NONZERO, "refuted"),
        (CHECK + CALL + SAME, CALL + CHECK + SAME, "refuted"),
        ('%p = ub.poison : i1; cf.assert %p, "poison";' + SAME, SAME, "vacuous"),
        (
            '%w = shape.cstr_require %c, "holds"; shape.assuming %w { shape.assuming_yield };'
            + SAME,
            CHECK + SAME,
            "proved",
        ),
    ],
)
def test_a_failed_assertion_stops_the_program(source, target, expected):
    assert verdict(pair("(%c: i1, %x: i8, %y: i8) -> i8", source, target)) == expected


def reduced(kind, type, operand="x"):
    return f"%r = gpu.subgroup_reduce {kind} %{operand} : ({type}) -> {type};"


@pytest.mark.parametrize(
    ("kind", "type", "expected"),
    [
        *((kind, "i32", "proved") for kind in ("and", "or", "minsi", "maxui")),
        *((kind, "f32", "proved") for kind in ("minimumf", "maxnumf")),
        *((kind, "i32", "refuted") for kind in ("add", "mul", "xor")),
        ("add", "f32", "refuted"),
    ],
)
def test_some_reductions_leave_a_uniform_value_alone(kind, type, expected):
    text = pair(f"(%x: {type} {{refine.uniform}}) -> {type}", reduced(kind, type), SAME)
    assert verdict(text) == expected


@pytest.mark.parametrize(("attribute", "expected"), [("{llvm.noundef}", "proved"), ("", "refuted")])
def test_equal_values_still_pass_poison_to_other_lanes(attribute, expected):
    ones = "%one = arith.constant 1 : i8; %v = arith.select %c, %one, %one : i8;"
    text = pair(f"(%c: i1 {attribute}) -> i8", ones + "return %v", ones + reduced("or", "i8", "v"))
    assert verdict(text) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [("maxnumf", "maximumnumf", "proved"), ("maxnumf", "minnumf", "refuted")],
)
def test_a_subgroup_maximum_may_ignore_a_signalling_nan(source, target, expected):
    text = pair("(%x: f32) -> f32", reduced(source, "f32"), reduced(target, "f32"))
    assert verdict(text) == expected


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        ("cf.cond_br %c, ^join, ^join;", "proved"),
        ("cf.cond_br %c, ^arm, ^join; ^arm:; cf.br ^join;", "proved"),
        (
            "cf.cond_br %c, ^arm, ^join; ^arm:;"
            "%s = gpu.subgroup_reduce add %x : (i32) -> i32; return %s : i32;",
            "refuted",
        ),
    ],
)
def test_lanes_reduce_together_only_if_they_rejoin(branches, expected):
    total = reduced("add", "i32") + "return %r : i32"
    text = pair("(%c: i1, %x: i32) -> i32", f"{branches} ^join:; {total}", total)
    assert verdict(text) == expected


HALVES = "%h = gpu.subgroup_reduce {} %x uniform cluster(size = {}) : (f16) -> f16;"
EXCHANGE = (
    "%by = arith.constant 4 : i32; %all = arith.constant 8 : i32;"
    "%bits = arith.bitcast %h : f16 to i16; %wide = arith.extui %bits : i16 to i32;"
    "%got, %ok = gpu.shuffle xor %wide, %by, %all : i32;"
    "%low = arith.trunci %got : i32 to i16; %peer = arith.bitcast %low : i16 to f16;"
    "%r = arith.addf %h, %peer {} : f16"
)


@pytest.mark.parametrize(
    ("kind", "size", "rounding", "expected"),
    [
        ("add", 4, "", {"proved"}),
        ("mul", 4, "", {"refuted"}),
        ("add", 2, "", {"refuted"}),
        ("add", 8, "", {"refuted"}),
        ("add", 4, "upward", {"refuted", "unknown"}),
    ],
)
def test_a_float_sum_may_go_cluster_by_cluster(kind, size, rounding, expected):
    source = "%r = gpu.subgroup_reduce add %x uniform : (f16) -> f16"
    text = pair("(%x: f16) -> f16", source, HALVES.format(kind, size) + EXCHANGE.format(rounding))
    assert verdict(text, subgroup_sizes=(8,), switches=["nans-equal"]) in expected


@pytest.mark.parametrize(
    ("use", "switches"),
    [
        ("spirv.IAdd %any, %top {no_signed_wrap} : i32", []),
        ("llvm.udiv %top, %odd : i32", ["poison-division"]),
    ],
)
def test_ub_that_needs_an_undef_to_differ_between_uses_is_not_proved_away(use, switches):
    def target(value):
        return f"""%u = {value}; %top = arith.constant 2147483647 : i32
            %any = llvm.xor %u, %u : i32; %odd = llvm.xor %any, %top : i32
            %unused = {use}; return %x"""

    def verdict_with(value):
        return verdict(pair("(%x: i32) -> i32", "return %x", target(value)), switches=switches)

    assert verdict_with("llvm.mlir.undef : i32") == "unknown"
    assert verdict_with("llvm.mlir.poison : i32") == "proved"
