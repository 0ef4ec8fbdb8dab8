"""Shuffles, reductions and `gpu.warp_execute_on_lane_0`, lane by lane."""

import json

import pytest

from proofs.cli.ops import listing
from rewrites.mlir.dialects import has_elementwise_trait
from semantics.errors import Unsupported
from tests.semantics.dialects.subgroups import LANE, A, full, in_lanes, unverified
from tests.semantics.tables import POISON, table

DOWN = "%r, %valid = gpu.shuffle down %a, %c1_i32, %c4_i32 : i32"


def test_the_first_lane_past_the_width_is_poison_to_a_shuffle_down():
    assert in_lanes(DOWN, 4) == [A + 1, A + 2, A + 3, POISON]


def test_a_sum_counts_a_value_once_for_each_lane_that_holds_it():
    assert in_lanes("gpu.subgroup_reduce add %c5_i32 : (i32) -> i32", 4, [1]) == [15, None, 15, 15]


def test_a_cluster_without_a_stride_is_contiguous():
    properties = "op = #gpu.all_reduce_op<add>, cluster_size = 2 : i32"
    op = unverified("gpu.subgroup_reduce", "%lane", properties, "(i32) -> i32")
    assert in_lanes(op, 4) == [1, 1, 5, 5]


def on_lane_0(size, body, type="i32"):
    op = f"gpu.warp_execute_on_lane_0(%id)[{size}] -> ({type})"
    return f"%id = gpu.lane_id; %r = {op} {{; {body}; gpu.yield %x : {type}; }}"


@pytest.mark.parametrize("size", [1, 4])
def test_only_lane_0_is_active_in_the_region(size):
    total = "%x = gpu.subgroup_reduce add %a : (i32) -> i32"
    assert in_lanes(on_lane_0(size, total), size) == [A] * size


def test_the_warp_size_must_be_that_of_the_subgroup():
    with pytest.raises(Unsupported, match="of 4 lanes, at 2"):
        in_lanes(on_lane_0(4, "%x = addi %a, 1"), 2)


def captured(first, second):
    numbers = f"%p = cmpi eq, %lane, 0 : i32; %f = select %p, {first}, {second};"
    return LANE + numbers + on_lane_0(2, "%x = negf %f", "f32").removeprefix("%id = gpu.lane_id;")


test_nans_with_different_bits_are_not_a_uniform_capture = table(
    "() -> f32",
    (captured("0x7FC00000", "0x7FC00000"), "proved", "0xFFC00000"),
    (captured("0x7FC00000", "0x7FC00001"), "vacuous", "0xFFC00000"),
    **full(2, "uniform-captures"),
)


def test_the_list_of_ops_marks_those_that_mlir_calls_elementwise():
    ops = [op for op in json.loads(listing("json"))["ops"] if op["name"].startswith("gpu.")]
    marked = [op["name"] for op in ops if op["elementwise"]]
    assert marked == [op["name"] for op in ops if has_elementwise_trait(op["name"])]
