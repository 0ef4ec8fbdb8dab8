"""How the verdicts at several subgroup sizes, and the guards around a proof, make one verdict."""

from dataclasses import replace

import pytest

from proofs.decision import Cause
from proofs.kernel.answers import Deadline, Undecided, Unknown
from proofs.kernel.combining import at_every_size
from proofs.kernel.verdict import DOES_IT_RUN_LONGER
from proofs.search.searcher import Searcher
from proofs.strategies.schedule import Schedule
from rewrites.claim import Verdict
from tests.pairs import decision
from tests.semantics.tables import table, text_of

ZERO = "%z = gpu.subgroup_size : index; 0"
UB_PAST_TWO = "%z = gpu.subgroup_size upper_bound 2 : index; 0"
TWO_OR_FOUR = {"subgroup_sizes": (2, 4)}


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        ("proved proved", "proved"),
        ("proved vacuous", "vacuous"),
        ("vacuous bounded", "bounded"),
        ("bounded unknown", "unknown"),
    ],
)
def test_the_weakest_size_decides(verdicts, expected):
    assert at_every_size(map(Verdict, verdicts.split())) == expected


@pytest.mark.parametrize(
    ("sizes", "reason"),
    [((2, 4), "at 4 lanes, the source has UB"), ((4, 8), "the source has UB")],
    ids=["one size", "both sizes"],
)
def test_a_size_is_named_only_if_the_sizes_differ(sizes, reason):
    found = decision(text_of("() -> i8", UB_PAST_TWO, ZERO), subgroup_sizes=sizes)
    assert (found.verdict, found.reason) == ("vacuous", f"{reason} on every input")


def test_a_size_that_times_out_leaves_time_for_the_next(monkeypatch):
    settle, given = Searcher.settle, []

    def times_out_at_two(self, obligation, seconds):
        given.append(round(seconds / 100, 1))
        if obligation.query.execution.settings.subgroup_size == 2:
            raise Undecided(Cause.TIMEOUT)
        return settle(self, obligation, seconds)

    monkeypatch.setattr(Searcher, "settle", times_out_at_two)
    found = decision(text_of("() -> i8", ZERO, "0"), timeout=100, **TWO_OR_FOUR)
    assert (found.verdict, found.reason, given) == ("unknown", "no answer within 100 s", [0.6, 1])


def test_a_counterexample_is_first_sought_in_a_small_subgroup():
    text = text_of(
        "(%a: i8) -> i8", "return %a", "gpu.subgroup_broadcast %a, first_active_lane : i8"
    )
    found = decision(text, subgroup_sizes=(64,))
    assert found.verdict == "refuted"
    assert found.counterexample.subgroup_size == 64


COUNTS_DOWN = (
    "%r = scf.while (%n = %a) : (i8) -> i8 {; %p = cmpi ne, %n, 0; scf.condition(%p) %n : i8; }"
    " do {; ^bb0(%m: i8):; %less = subi %m, 1; scf.yield %less : i8; };"
)


@pytest.mark.parametrize(("is_open", "need"), [(False, "need"), (True, "may need")])
def test_a_loop_that_is_not_shown_to_end_is_bounded(is_open, need, monkeypatch):
    solve = Schedule.solve

    def gives_up(self, formula, question):
        is_skipped = is_open and question == DOES_IT_RUN_LONGER
        return Unknown() if is_skipped else solve(self, formula, question)

    monkeypatch.setattr(Schedule, "solve", gives_up)
    found = decision(text_of("(%a: i8) -> i8", COUNTS_DOWN, "0"), unroll=1)
    assert found.verdict == "bounded"
    assert found.reason.startswith(f"some inputs {need} more than 1 loop trips")


test_either_side_must_have_a_meaning = table(
    "(%a: i8) -> i8",
    ("%b = arith.addi %a, %a {mystery} : i8; return %a", "unsupported", "return %a"),
    (
        "return %a : i8; ^dead:; %b = arith.addi %a, %a {mystery} : i8; return %a : i8",
        "unsupported",
        "return %a",
    ),
    ("return %a", "unsupported", "%b = arith.addi %a, %a {mystery} : i8; return %a"),
)


def test_a_deadline_can_only_come_closer():
    far = Deadline.after(1000)
    assert far.within(10).left <= 10 < far.within(5000).left <= 1000
    replace(far, at=far.at - 999.1).check()
    assert str(Undecided(Cause.MEMORY, "why")) == "why"
