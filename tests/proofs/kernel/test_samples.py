"""Observers that keep no order: each value that the target shows must be one of the source's."""

import pytest

from proofs.kernel import refinement
from semantics.execution.settings import Goal
from tests.pairs import verdict
from tests.proofs.kernel.test_refinement import fails_at
from tests.semantics.tables import text_of

SIGNATURE = "(%a: i8, %b: i8, %c: i8, %p: i1)"
MODEL = {"arg0": 1, "arg1": 2, "arg2": 2, "arg3": 0}  # %b equals %c, and %p is false


def show(*values, type="i8"):
    types = ", ".join([type] * len(values))
    return f'"refine.observe"({", ".join(values)}) {{any_order, id = 0}} : ({types}) -> ();'


def skipped(lines):
    return f"scf.if %p {{; {lines} }};"


def failures(source, target, model=MODEL, **settings):
    """Whether the input stands in the way of a proof, and whether it is a counterexample."""
    sides = SIGNATURE, source, target
    return tuple(fails_at(model, *sides, goal=goal, **settings) for goal in Goal)


A, B, C = show("%a"), show("%b"), show("%c")
HOLDS, FAILS, IS_OPEN = (False, False), (True, True), (True, False)
PAST_THE_BOUND = "scf.for %i = %c0_i8 to %b step %c1_i8 : i8 {};"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        pytest.param(B, C, HOLDS, id="an equal value"),
        pytest.param(A, C, FAILS, id="another value"),
        pytest.param(A + B, C, HOLDS, id="an equal value later"),
        pytest.param(A + A, C, FAILS, id="no equal value"),
        pytest.param(A, skipped(C), HOLDS, id="the target shows nothing"),
        pytest.param(skipped(B) + A, C, FAILS, id="the equal value is not shown"),
        pytest.param(A + skipped(B), C, FAILS, id="the later equal value is not shown"),
        pytest.param(skipped(B), C, IS_OPEN, id="the source shows nothing"),
        pytest.param(show("%a", "%b"), show("%a", "%c"), HOLDS, id="both operands are equal"),
        pytest.param(show("%a", "%b"), show("%b", "%c"), FAILS, id="one operand differs"),
        pytest.param(A, PAST_THE_BOUND + C, HOLDS, id="the target is cut off"),
    ],
)
def test_a_sample_needs_a_match(source, target, expected):
    assert failures(source, target, unroll=1) == expected


@pytest.mark.parametrize(("active", "expected"), [("active@0", HOLDS), ("active@1", FAILS)])
def test_an_inactive_lane_shows_nothing(active, expected):
    source, target = show("%c0", type="index"), "%l = gpu.lane_id;" + show("%l", type="index")
    assert failures(source, target, {active: 1}, subgroup_size=2) == expected


@pytest.mark.parametrize(
    ("limit", "target", "expected"),
    [
        pytest.param(0, C, IS_OPEN, id="no pair may be tried"),
        pytest.param(1, C, HOLDS, id="the first sample is matched"),
        pytest.param(2, C * 3, IS_OPEN, id="the limit is spent on the first"),
        pytest.param(5, C * 3, HOLDS, id="the limit is enough"),
    ],
)
def test_past_the_limit_a_sample_is_neither_proved_nor_refuted(
    limit, target, expected, monkeypatch
):
    monkeypatch.setattr(refinement, "MAX_SAMPLE_PAIRS", limit)
    assert failures(A + B, target) == expected


@pytest.mark.parametrize(
    "target", [show("%p", type="i1"), show("%a", "%b")], ids=["type", "number"]
)
def test_samples_with_other_operands_are_not_compared(target):
    assert verdict(text_of(SIGNATURE, A, target)) == "unsupported"
