"""Which inputs a pair runs on: the active lanes, the arguments of each, and shapes."""

import pytest

from semantics.execution.executor import execute
from semantics.execution.names import Name
from semantics.ir.types import IntType
from semantics.readings import ReadingLog, Switch
from semantics.terms import FALSE, TRUE
from semantics.values import Int
from tests.pairs import execution_settings, inputs_of, pair
from tests.semantics.dialects.test_gpu_launch import launch
from tests.semantics.execution.running import assumed, ran, sides_of, value_of

I8 = IntType(8)


def test_what_a_model_leaves_out_is_zero():
    assert inputs_of({}).arbitrary(I8, Name("a")) == inputs_of().zero(I8) == Int.of(0, 8)


def test_a_number_may_be_poison_unless_it_is_said_to_be_defined():
    inputs = inputs_of({"a.poison": 1})
    for make in inputs.arbitrary, inputs.arbitrary_scalar:
        assert make(I8, Name("a")).poison is TRUE
        assert make(I8, Name("a"), defined=True).poison is FALSE


def test_a_switch_becomes_an_assumption_when_it_is_consulted():
    readings = ReadingLog(frozenset({Switch.RDNA, Switch.INDEX_32}))
    assert [readings.is_set(switch) for switch in (Switch.RDNA, Switch.OCP_FP8)] == [True, False]
    assert [assumption.name for assumption in readings.assumptions] == ["rdna"]


def warp(lanes):
    return f"%k = addi %b, %b; gpu.warp_execute_on_lane_0(%a)[{lanes}] {{ {USE} }}; return"


USE = '"test.use"(%b) : (index) -> ()'
REDUCE = "%x = gpu.subgroup_reduce add %i {} : (i32) -> i32; return".format
SIGNATURE = "(%a: index, %b: index, %i: i32)"


@pytest.mark.parametrize(
    ("body", "is_full", "rests_on_lanes"),
    [
        pytest.param(REDUCE(""), False, True, id="a reduction"),
        pytest.param(REDUCE("uniform"), True, True, id="a uniform reduction"),
        pytest.param(warp(2), True, True, id="a warp op"),
        pytest.param(launch(USE), True, False, id="a launch"),
    ],
)
def test_all_lanes_are_active_if_the_source_needs_that(body, is_full, rests_on_lanes):
    found = ran(SIGNATURE, body, subgroup_size=2)
    assert (found.mask == (TRUE, TRUE), "lanes" in assumed(found)) == (is_full, rests_on_lanes)


def is_uniform(lanes):
    return len(set(lanes)) == 1


def test_the_arguments_of_the_host_are_uniform():
    assert all(map(is_uniform, ran(SIGNATURE, launch(USE), subgroup_size=2).arguments))


@pytest.mark.parametrize(("lanes", "is_assumed"), [(1, False), (2, True)])
def test_the_arguments_of_a_kernel_are_uniform(lanes, is_assumed):
    text = pair("(%a: i8)", "", "").replace("(%a: i8)", "(%a: i8) attributes {gpu.kernel}")
    found = execute(*sides_of(text), execution_settings(subgroup_size=lanes))
    assert is_uniform(*found.arguments)
    assert ("kernel-arguments" in assumed(found)) is is_assumed


@pytest.mark.parametrize(
    ("lanes", "switches", "ids", "captured"),
    [(1, (), [0], [7]), (2, (), [0, 1], [7, 8]), (2, ["uniform-captures"], [0, 1], [7, 7])],
)
def test_the_arguments_of_a_leading_warp_op(lanes, switches, ids, captured):
    found = ran(SIGNATURE, warp(lanes), subgroup_size=lanes, switches=frozenset(switches))
    model = {"arg1": 7, "arg1@0": 7, "arg1@1": 8}
    numbers = [[value_of(value.bits, model) for value in each] for each in found.arguments[:2]]
    assert numbers == [ids, captured]


LIST = "tensor<2xindex>"
RANK = "%k = shape.rank {} : {} -> index;".format
SHAPE_OP = "%s = shape.const_size 1;"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        pytest.param("", False, id="only the target has shape ops"),
        pytest.param(SHAPE_OP, False, id="it reaches none"),
        pytest.param(RANK("%a", LIST), True, id="it is an operand"),
        pytest.param(f"%b = select %true, %a, %a; {RANK('%b', LIST)}", True, id="through an op"),
        pytest.param(
            f"%b = scf.execute_region -> {LIST} {{; scf.yield %a : {LIST}; }}; {RANK('%b', LIST)}",
            True,
            id="out of a region",
        ),
    ],
)
def test_a_list_of_indices_is_a_shape_if_the_source_uses_it_as_one(source, expected):
    sides = (f"{body} return" for body in (source, RANK("%a", LIST)))
    found = ran(f"(%a: {LIST})", *sides, summarises=False)
    assert found.inputs.is_shape(Name("arg0")) is expected
    ((argument,),) = found.arguments
    assert (value_of(argument.elements[0].is_negative, {"arg0#0": 2**63}) == 0) is expected


def reducing(*kinds):
    op = "%{0} = gpu.subgroup_reduce {0} %a : (f16) -> f16;".format
    return "".join(map(op, kinds)) + "return"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (reducing("minnumf"), reducing(), True),
        (reducing("maxnumf", "minimumf"), reducing("minimumf"), True),
        (reducing("minnumf"), reducing("minnumf"), False),
        (reducing("minimumf"), reducing(), False),
    ],
    ids=["lowered", "one of two", "kept", "another kind"],
)
def test_a_tree_may_stand_for_a_reduction_only_if_one_was_lowered(source, target, expected):
    found = ran("(%a: f16)", source, target, subgroup_size=1)
    assert found.inputs.layout.reduces_loosely is expected
