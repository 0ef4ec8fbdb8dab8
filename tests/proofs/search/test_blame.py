"""A counterexample names the lanes, the op and the values at fault."""

import pytest

from tests.pairs import decision
from tests.semantics.tables import text_of

LANE = "%id = gpu.lane_id; %lane = index_cast %id : index to i8;"
POISON_IN_LANE_2 = f"{LANE} %is2 = cmpi eq, %lane, 2; %p = ub.poison; %x = select %is2, %p, 1;"
STRICT = "func.func @strict(%a: i8 {llvm.noundef}) -> i8 { return %a : i8 }\n"
FROM_LANE_1 = LANE + "%later = cmpi uge, %lane, 1; scf.if %later {{; {}; }}"


@pytest.mark.parametrize(
    ("ops", "lanes"),
    [
        (POISON_IN_LANE_2 + "%c = trunci %x : i8 to i1; scf.if %c {}", (2,)),
        (POISON_IN_LANE_2 + "%y = func.call @strict(%x) : (i8) -> i8", (2,)),
        ("%id = gpu.lane_id upper_bound 2", (0,)),
        (FROM_LANE_1.format("%s = gpu.subgroup_reduce add %lane uniform : (i8) -> i8"), (1,)),
        (
            LANE + "%from = addi %lane, 123; scf.for %i = %from to %c127_i8 step %c2_i8 : i8 {}",
            (1, 3),
        ),
        (LANE + "%by = subi 3, %lane; scf.for %i = %lane to %lane step %by : i8 {}", (3,)),
        (
            LANE
            + "%c = cmpi eq, %lane, 1; cf.cond_br %c, ^dead, ^end; ^dead: ub.unreachable; ^end: ",
            (1,),
        ),
    ],
)
def test_the_lanes_that_have_ub(ops, lanes):
    text = STRICT + text_of("() -> i8", "0", f"{ops}; 0")
    found = decision(text, subgroup_sizes=(4,), switches=["all-lanes-active"]).counterexample
    assert (found.failure, found.failing_lanes) == ("new UB", lanes)


def test_a_subgroup_has_at_most_128_lanes_unless_an_op_says_more():
    text = text_of("() -> i8", "0", "%id = gpu.lane_id; 0")
    found = decision(text, subgroup_sizes=(256,), switches=["all-lanes-active"]).counterexample
    assert found.detail == "the size is past its upper_bound"


NESTED = (
    "cf.br ^before; ^before: ; %b = addi %a, 0; cf.br ^outer(%b : i8);"
    "^outer(%i: i8): ; %k = addi %i, 1; cf.br ^inner(%c0_i8 : i8);"
    "^inner(%j: i8): ; %l = addi %j, 1; %again = cmpi ult, %l, 2;"
    "cf.cond_br %again, ^inner(%l : i8), ^latch;"
    "^latch: ; %more = cmpi ult, %k, 2; cf.cond_br %more, ^outer(%k : i8), ^after;"
    "^after: ; %r = addi %k, 0"
)


def test_a_trace_counts_the_trips_of_each_loop_around_a_value():
    found = decision(text_of("() -> i8", f"%a = constant 0; {NESTED}", "0")).counterexample

    def trips(name):
        return [shown.iteration for shown in found.source if shown.name == name]

    assert trips("%b") == trips("%r") == [()]
    assert trips("%i") == trips("%k") == trips("%more") == [(0,), (1,)]
    assert trips("%j") == trips("%l") == [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.mark.parametrize(("size", "count"), [(0, 0), (3, 1)])
def test_an_empty_tensor_has_no_element_to_show(size, count):
    found = decision(
        text_of(f"(%t: tensor<{size}xi8>) -> i8", "constant 0 : i8", "constant 1 : i8")
    ).counterexample
    assert len(found.inputs[0].lanes[0]) == count
