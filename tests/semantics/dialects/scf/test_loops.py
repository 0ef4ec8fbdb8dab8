from itertools import product

import pytest

from semantics.dialects.scf.loops import Range
from semantics.terms import constant, truth
from tests.semantics.dialects.runs import assumed, gives
from tests.semantics.tables import UB


@pytest.mark.parametrize("is_unsigned", [False, True], ids=["signed", "unsigned"])
def test_a_range_knows_its_trips(is_unsigned):
    bounds = range(8) if is_unsigned else range(-4, 4)
    for numbers in product(bounds, bounds, range(1, 4)):
        found = Range(*([constant(number, 3)] for number in numbers), is_unsigned=is_unsigned)
        trips = len(range(*numbers))
        assert found.trips == trips
        assert not trips or found.has_second_trip is truth(trips > 1)


def counting(head, dialect="scf", type=""):
    body = f"%t = addi %s, 1; {dialect}.yield %t : i8"
    return (
        f"%r = {dialect}.for {head} iter_args(%s = %c0_i8) -> i8 {type} {{; {body}; }}; return %r"
    )


LARGEST = 2**63 - 1
test_trips_of_a_target = gives(
    "() -> i8",
    {
        "unsigned": (counting("unsigned %i = %c126_i8 to %c129_i8 step %c1_i8", type=": i8"), 3),
        "a counter that overflows": (counting(f"%i = %c{LARGEST - 1} to %c{LARGEST} step %c2"), UB),
        "an affine one is exact": (
            counting(f"%i = {LARGEST - 1} to {LARGEST} step 2", "affine"),
            1,
        ),
    },
    in_target=True,
)


@pytest.mark.parametrize(("condition", "diverges"), [("%c", True), ("%true", False)])
def test_lanes_that_part_are_assumed_to_meet_again(condition, diverges):
    found = assumed("(%c: i1)", f"scf.if {condition} {{}};", subgroup_size=2)
    assert ("reconvergence" in found) == diverges
