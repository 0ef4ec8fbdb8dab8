"""How work is counted, and how far it lets a loop run past the bound."""

import math

import pytest

from semantics.errors import Unsupported
from semantics.execution.calls import call
from semantics.execution.frame import ELEMENTS_PER_OP, TERMS_PER_OP, Frame
from semantics.execution.loops import SHRINKAGE
from semantics.execution.run import Run
from semantics.terms import FALSE, TRUE
from semantics.terms.term import forget_terms, terms_made
from tests.pairs import execution_settings, inputs_of
from tests.semantics.execution.running import program_of, ran

SIGNATURE = "(%a: i8, %n: index)"
ALL_ACTIVE = {"switches": frozenset({"all-lanes-active"})}
ADD = "%x = addi %a, %a;"


def loop(trips, body=ADD, counter="%i"):
    """A trip of the usual body is two ops, with its terminator."""
    return f"affine.for {counter} = 0 to {trips} {{; {body} }};"


def on_constants(body, **settings):
    """There, an op on scalars counts as one."""
    return ran(SIGNATURE, f"{body} return", model={}, **settings)


def test_each_op_counts_once():
    assert on_constants(ADD + loop(3, "%y = addi %x, %a;")).source.work == 1 + 1 + 3 * 2 + 1


@pytest.mark.parametrize(("type", "each"), [("i8", 1), ("vector<8xi8>", 1 + 8 // ELEMENTS_PER_OP)])
def test_an_op_counts_in_each_lane_that_runs_it(type, each):
    def work(op):
        body = f"%l = gpu.lane_id; %c = cmpi ne, %l, 0 : index; scf.if %c {{; {op} }}; return"
        return ran(
            f"(%a: {type})", body, subgroup_size=4, summarises=False, **ALL_ACTIVE
        ).source.work

    assert work(ADD) - work("") == 3 * each


def test_an_event_counts_for_each_place_that_it_may_have():
    def work(condition):
        event = '"test.use"() : () -> ();'
        body = f"%k = ori %c, %true; scf.if {condition} {{; {event} }}; {event} return"
        return ran("(%c: i1)", body).source.work

    assert work("%c") == work("%true") + 1


def test_a_large_formula_counts_for_more_in_a_loop():
    reverse = "%x = llvm.intr.bitreverse(%a) : (i8) -> i8;"
    assert ran(SIGNATURE, f"{reverse} return").target.work == 2
    forget_terms()
    before = terms_made()
    work = ran(SIGNATURE, f"{loop(1, reverse)} return").target.work
    assert 4 < work <= 4 + (terms_made() - before) // TERMS_PER_OP


def test_a_loop_runs_to_its_end_if_that_is_just_affordable():
    found = on_constants(loop(10), unroll=2, max_work=1 + 10 * 2).source
    assert (found.cut_off, found.work_wanted) == (FALSE, math.inf)


def test_a_loop_that_is_not_affordable_is_cut_off_at_the_bound():
    found = on_constants(loop(10), unroll=2, max_work=10 * 2).source
    assert (found.cut_off, found.work_wanted) == (TRUE, 1 + 10 * 2)
    assert found.work == 1 + 2 * 2 + 1


@pytest.mark.parametrize(
    "endless",
    [
        "scf.while : () -> () {; scf.condition(%true); } do {; scf.yield; };",
        "cf.br ^spin; ^spin: cf.br ^spin; ^end: ;",
    ],
    ids=["while", "branches"],
)
def test_an_endless_loop_is_followed_until_it_has_passed_the_limit(endless):
    at, below = (on_constants(endless, unroll=1, max_work=n).source.work_wanted for n in (11, 10))
    assert below == 11 < at


def test_the_last_trip_of_a_cycle_starts_within_the_limit():
    assert on_constants("cf.br ^spin; ^spin: cf.br ^spin; ^end: ;", max_work=20).source.work == 21


@pytest.mark.parametrize(("divisor", "cut_off"), [(0, TRUE), (1, FALSE)], ids=["UB", "defined"])
def test_a_loop_is_not_followed_past_the_bound_once_ub_is_certain(divisor, cut_off):
    found = on_constants(loop(10, f"%x = divui %a, {divisor};"), unroll=2).source
    assert found.cut_off is cut_off


def test_more_work_would_not_help_a_loop_that_may_end():
    assert ran(SIGNATURE, loop("%n") + "return", max_work=0).source.work_wanted == math.inf


def test_a_run_is_made_again_only_if_one_side_would_go_further():
    sides = (f"{loop(trips)} return" for trips in (10, 20))
    found = ran(SIGNATURE, *sides, model={}, unroll=2, max_work=0)
    assert found.under(20).settings.max_work == 20
    assert found.under(21) is None


@pytest.mark.parametrize(
    ("lanes", "ops", "is_affordable"),
    [(1, 30_000, True), (1, 30_001, False), (3, 120_000, True), (11, 120_010, False)],
)
def test_the_usual_limit(lanes, ops, is_affordable):
    empty = loop(ops // lanes - 1, "")
    found = on_constants(empty, max_work=0, subgroup_size=lanes, **ALL_ACTIVE)
    assert (found.under(execution_settings().max_work) is None) is is_affordable


INNER = loop(8, counter="%k")
WHILE = "scf.while : () -> () {{; scf.condition(%true); }} do {{; {} scf.yield; }};".format


@pytest.mark.parametrize(
    ("nest", "ops_before", "reruns"),
    [
        pytest.param(loop(3, INNER), 1, 2, id="two deep"),
        pytest.param(loop(2, loop(3, INNER, "%j")), 2, 5, id="three deep"),
        pytest.param(
            loop(3, loop("affine_map<(d) -> (d * 8)>(%i)", counter="%k")), 3, 1, id="late"
        ),
        pytest.param(loop(3, f"scf.if %true {{; {INNER} }};"), 3, 0, id="under a condition"),
        pytest.param(WHILE(INNER), 3, 0, id="in a loop of unknown length"),
        pytest.param(
            f"affine.parallel (%i, %k) = (0, 0) to (3, 8) {{; {ADD} }};", 0, 2, id="parallel"
        ),
    ],
)
def test_an_inner_loop_reckons_with_a_part_of_its_certain_reruns(nest, ops_before, reruns):
    found = on_constants(nest, unroll=3, max_work=0).source
    assert found.work_wanted == ops_before + 1 + 2 * (8 + 8 * reruns // SHRINKAGE)


OPEN = loop("%n", counter="%k")


@pytest.mark.parametrize(
    ("body", "depth"),
    [(loop(2), 0), (OPEN, 1), (loop(2, OPEN), 2), (loop(2, OPEN) + OPEN, 2)],
    ids=["it ends", "one loop", "a nest", "the deepest of two"],
)
def test_the_depth_of_the_loops_that_are_cut_off(body, depth):
    assert ran(SIGNATURE, f"{body} return", unroll=2).source.open_depth == depth


def test_the_limit_on_executed_ops():
    program = program_of("() -> i8", "7")

    def after(ops):
        run = Run(inputs_of(), program, (TRUE,), is_source=True)
        run.executed = ops
        return call(Frame(run, program), program.entry, [])

    assert after(200_000 - 2)
    with pytest.raises(Unsupported, match="once unrolled"):
        after(200_000 - 1)
