"""What the formula observes, and what it leaves out."""

import pytest

from proofs.kernel.refinement import query_for
from semantics.terms import any_of
from semantics.terms.traversal import Evaluator
from tests.pairs import execution_settings, read_claim
from tests.semantics.tables import table, text_of


def fails_at(model, *sides, **settings):
    (pair,) = read_claim(text_of(*sides)).pairs
    query = query_for(pair, execution_settings(**settings))
    return bool(Evaluator(any_of(v.condition for v in query.violations))(model))


@pytest.mark.parametrize(("active", "expected"), [("active@0", False), ("active@1", True)])
def test_an_inactive_lane_is_not_observed(active, expected):
    sides = "() -> index", "%r = gpu.lane_id", "0"
    assert fails_at({active: 1}, *sides, subgroup_size=2) is expected


@pytest.mark.parametrize(("passes", "expected"), [(0, False), (1, True)])
def test_there_is_no_result_after_a_stop(passes, expected):
    sides = "(%a: i8, %p: i1) -> i8", 'cf.assert %p, ""; 1', 'cf.assert %p, ""; 2'
    assert fails_at({"arg1": passes}, *sides) is expected


@pytest.mark.parametrize(("trips", "expected"), [(1, True), (5, False)])
def test_there_is_no_result_past_the_bound(trips, expected):
    loop = "scf.for %i = %c0_i8 to %a step %c1_i8 : i8 {}; 2"
    assert fails_at({"arg0": trips}, "(%a: i8) -> i8", "1", loop, unroll=2) is expected


def returning(type, expected):
    return table(f"(%a: {type}) -> {type}", ("return %a", expected, "return %a"))


test_an_empty_result_shows_nothing = returning("tensor<4x0xi8>", "vacuous")
test_a_result_that_may_be_empty_shows_something = returning("tensor<?x4xi8>", "proved")

MIXED = "!llvm.struct<(i8, f16)>"
test_nans_are_equal_beside_an_integer = table(
    f"(%s: {MIXED}) -> {MIXED}",
    (
        "return %s",
        "proved",
        f"%x = llvm.extractvalue %s[1] : {MIXED}; %y = mulf %x, 1.0 : f16;"
        f"llvm.insertvalue %y, %s[1] : {MIXED}",
    ),
    switches=["nans-equal"],
)

USE = '"test.use"({}) : (i8) -> ();'
MAYBE = f"scf.if %p {{; {USE.format('%a')} }};"

test_an_event_at_a_fixed_place_meets_one_at_a_varying_place = table(
    "(%a: i8, %b: i8, %p: i1 {llvm.noundef})",
    (
        "llvm.intr.assume %p : i1;" + USE.format("%a") + USE.format("%a"),
        "refuted",
        MAYBE + USE.format("%b"),
    ),
    (
        "llvm.intr.assume %p : i1;" + USE.format("%a") + USE.format("%b"),
        "proved",
        MAYBE + USE.format("%b"),
    ),
)
