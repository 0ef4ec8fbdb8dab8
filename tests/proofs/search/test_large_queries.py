"""Pairs whose whole query would be too large, and what is done in its place."""

import pytest

from semantics.floats.arithmetic import truncated_remainder
from semantics.floats.formats import FloatFormat
from semantics.readings import Switch
from semantics.terms import constant, fp, variable
from semantics.terms.traversal import Evaluator
from tests.pairs import decision, pair, verdict


def nest(outer, inner, stored):
    return f"""affine.for %i = 0 to {outer} {{ affine.for %j = {inner} {{
      %v = arith.constant {stored} : i8; affine.store %v, %m[%j] : memref<900xi8> }} }}"""


def test_a_nest_far_past_the_limit_is_cut_off():
    found = decision(
        pair("(%m: memref<900xi8>)", nest(900, "0 to 900", 1), nest(899, "0 to 900", 1))
    )
    assert (found.verdict, "30,000 ops" in found.reason) == ("bounded", True)


def test_a_triangle_within_the_limit_runs_to_its_end():
    triangle = "affine_map<(d) -> (d)>(%i) to 70"
    text = pair("(%m: memref<900xi8>)", nest(70, triangle, 1), nest(1, "0 to 69", 1))
    assert verdict(text) == "refuted"


def test_a_long_copy_is_refuted_where_its_buffers_overlap():
    def copy(reread):
        return f"""affine.for %i = 0 to 50 {{
          %x = affine.load %a[%i] : memref<50xi32>; affine.store %x, %b[%i] : memref<50xi32> }}
        %r = affine.load {reread}[40] : memref<50xi32>"""

    text = pair("(%a: memref<50xi32>, %b: memref<50xi32>) -> i32", copy("%b"), copy("%a"))
    assert (verdict(text), verdict(text, switches=[Switch.NO_ALIAS])) == ("refuted", "proved")


@pytest.mark.parametrize(
    ("length", "expected"),
    [(64, ("proved", "")), (8192, ("bounded", "some inputs need more than 0 loop trips"))],
)
def test_a_trip_on_a_huge_vector_is_not_made(length, expected):
    read = f"%v = vector.transfer_read %m[%i], %x : memref<?xi8>, vector<{length}xi8>"
    loop = "affine.for %i = 0 to %n {{ {} }}; return %x"
    text = pair("(%m: memref<?xi8>, %n: index, %x: i8) -> i8", loop.format(read), loop.format(""))
    found = decision(text, timeout=20)  # how large a trip is worth making follows from this
    assert (found.verdict, found.reason.partition(" or ")[0]) == expected


def test_long_stores_shared_out_among_lanes_are_refuted_on_a_plain_input():
    write = (
        "vector.transfer_write %v, %m[%at] {{in_bounds = [true]}} : vector<{}xi8>, memref<1024xi8>"
    )
    source = f"""gpu.warp_execute_on_lane_0(%id)[32] {{ %at = arith.constant 0 : index
      %v = "some.value"() : () -> vector<1024xi8>; {write.format(1024)} }}"""
    target = f"""%v = gpu.warp_execute_on_lane_0(%id)[32] -> (vector<32xi8>) {{
      %w = "some.value"() : () -> vector<1024xi8>; gpu.yield %w : vector<1024xi8> }}
      %at = affine.apply affine_map<(d) -> (d * 32)>(%id); {write.format(32)}"""
    text = pair("(%id: index, %m: memref<1024xi8>)", source, target)
    assert verdict(text, subgroup_sizes=(32,)) == "refuted"
    assert verdict(text, subgroup_sizes=(32,), switches=["uniform-captures"]) == "proved"


@pytest.mark.parametrize(("high", "expected"), [("%b", "proved"), ("%a", "refuted")])
def test_a_shuffle_in_halves_by_any_offset_and_width(high, expected):
    source = "%r, %ok = gpu.shuffle xor %x, %by, %width : i64; return %r, %ok"
    target = f"""%c = arith.constant 32 : i64; %low = arith.trunci %x : i64 to i32
      %top = arith.shrui %x, %c : i64; %high = arith.trunci %top : i64 to i32
      %a, %p = gpu.shuffle xor %low, %by, %width : i32
      %b, %q = gpu.shuffle xor %high, %by, %width : i32
      %l = arith.extui %a : i32 to i64; %h = arith.extui {high} : i32 to i64
      %up = arith.shli %h, %c : i64; %r = arith.ori %up, %l : i64
      %ok = arith.andi %p, %q : i1; return %r, %ok"""
    text = pair("(%x: i64, %by: i32, %width: i32) -> (i64, i1)", source, target)
    assert verdict(text, subgroup_sizes=(8,)) == expected


def test_a_remainder_by_a_constant_is_the_general_one():
    tiny = FloatFormat("tiny", 3, 2, 3)
    x, y = (fp.from_bits(variable(name, 6), tiny) for name in "xy")
    general = Evaluator(truncated_remainder(x, y))
    for divisor in range(64):
        special = Evaluator(truncated_remainder(x, constant(divisor, tiny)))
        models = [{"x": bits, "y": divisor} for bits in range(64)]
        assert list(map(special, models)) == list(map(general, models))


DPP_STEPS = [
    "quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32])",
    "quad_perm([2 : i32, 3 : i32, 0 : i32, 1 : i32])",
    *("row_half_mirror(unit)", "row_mirror(unit)", "row_bcast_15(unit)", "row_bcast_31(unit)"),
]


@pytest.mark.parametrize(
    ("ops", "lane", "expected"),
    [
        (["minnumf"] * 6, 63, "proved"),
        (["minnumf"] * 6, 31, "refuted"),
        (["maxnumf"] * 6, 63, "refuted"),
        (["minnumf"] * 5 + ["maxnumf"], 63, "refuted"),
        (["minimumf"] + ["minnumf"] * 5, 63, "refuted"),
    ],
    ids=["whole tree", "half of it", "other direction", "other root", "a NaN wins"],
)
def test_a_dpp_tree_of_minnumf(ops, lane, expected):
    source = "%r = gpu.subgroup_reduce minnumf %x0 uniform : (f32) -> f32"
    steps = (
        f"%d{n} = amdgpu.dpp %x{n} %x{n} {step} : f32; %x{n + 1} = arith.{op} %x{n}, %d{n} : f32;"
        for n, (step, op) in enumerate(zip(DPP_STEPS, ops, strict=True))
    )
    last = f"%c = arith.constant {lane} : i32; %r = rocdl.readlane %x6, %c : (f32, i32) -> f32"
    text = pair("(%x0: f32) -> f32", source, "".join(steps) + last)
    assert verdict(text, subgroup_sizes=(64,), switches=["nans-equal"]) == expected
