"""What the formula observes, and what it leaves out."""

import pytest

from proofs.kernel.refinement import query_for
from semantics.terms import any_of
from semantics.terms.traversal import Evaluator
from tests.pairs import execution_settings, read_claim, verdict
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

CELL = "memref<i8>"
STORES = [f"memref.store %c{n}_i8, %m[] : {CELL};" for n in (1, 2)]


@pytest.mark.parametrize(("trips", "expected"), [(1, True), (5, False)])
def test_memory_is_not_compared_past_the_bound(trips, expected):
    target = STORES[1] + "scf.for %i = %c0_i8 to %a step %c1_i8 : i8 {};"
    sides = f"(%a: i8, %m: {CELL})", STORES[0], target
    assert fails_at({"arg0": trips}, *sides, unroll=2) is expected


def test_memory_on_return_is_blamed_on_a_lane_that_exists():
    (pair,) = read_claim(text_of(f"(%a: i8, %m: {CELL})", *STORES)).pairs
    assert {each.lane for each in query_for(pair, execution_settings()).violations} == {0}


test_a_store_on_one_side_is_something_to_observe = table(
    f"(%a: i8, %m: {CELL})",
    (f"%v = memref.load %m[] : {CELL}; memref.store %v, %m[] : {CELL};", "proved", ""),
    (f"%v = memref.load %m[] : {CELL};", "vacuous", ""),
)

test_nans_differ_by_their_bits = table("() -> f16", ("0x7E00", "refuted", "0x7E01"))
test_the_size_of_an_empty_result_shows = returning("tensor<?x0xi8>", "proved")


def generated(columns):
    type = f"tensor<?x{columns}xi8>"
    region = "{; ^bb0(%i: index, %j: index):; tensor.yield %a : i8; }"
    body = f"%r = tensor.generate %c3 {region} : {type}"
    return f"(%a: i8) -> {type}", body, body


@pytest.mark.parametrize(("columns", "expected"), [(0, "vacuous"), (2, "proved")])
def test_a_computed_tensor_shows_nothing_if_one_size_is_zero(columns, expected):
    assert verdict(text_of(*generated(columns))) == expected


OBSERVE = '"refine.observe"({}) : ({}) -> ();'
INTEGER, FLOAT = OBSERVE.format("%a", "i8"), OBSERVE.format("%x", "f32")
OPERANDS = "(%a: i8, %x: f32, %p: i1)"

test_operands_that_cannot_be_converted = table(
    OPERANDS,
    (INTEGER, "unsupported", FLOAT),
    (INTEGER, "refuted", OBSERVE.format("%a, %a", "i8, i8")),
)


def test_events_on_other_types_are_a_difference_if_they_need_not_meet():
    assert fails_at({}, OPERANDS, INTEGER, MAYBE + FLOAT)


SEE = '"test.see"({}) : ({}) -> ();'
BARE = SEE.format("", "")
test_an_event_without_operands = table(
    f"(%a: i8, %m: {CELL})",
    (BARE, "proved", BARE),
    (STORES[0] + BARE, "refuted", STORES[1] + BARE),
)
test_an_event_without_operands_or_memory = table(
    "(%a: i8)", (BARE, "refuted", SEE.format("%a", "i8")), (SEE.format("%a", "i8"), "refuted", BARE)
)


TICK_EITHER_WAY = (
    'scf.if %p {; "test.tick"() : () -> (); }; scf.if %p {; } else {; "test.tick"() : () -> (); };'
)
test_an_event_whose_position_is_not_fixed_meets_one_whose_position_is = table(
    "(%a: i8, %p: i1 {llvm.noundef})",
    (
        f'{TICK_EITHER_WAY} "test.use"(%c1_i8) : (i8) -> ();',
        "refuted",
        '"test.tick"() : () -> (); "test.use"(%c2_i8) : (i8) -> ();',
    ),
)
