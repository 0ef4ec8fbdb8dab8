"""When the sweep asks its solver, which blocks it skips, and when it gives up."""

from dataclasses import dataclass, field

import pytest

from proofs.decision import Cause
from proofs.kernel.answers import Deadline, Sat, Unknown, Unsat
from proofs.strategies import sweeping
from proofs.strategies.sweeping import MAX_BITS, MAX_SINGLED_OUT, NAME, SECONDS_TO_SKIP, Sweep
from semantics.terms import FALSE, TRUE, any_of, ite
from semantics.terms.traversal import Evaluator
from tests.proofs.strategies.small import assignments, fresh, size


@dataclass
class Enumerator:
    """A solver that notes how long it was given for each question. Its models leave zeros out."""

    deadline: Deadline
    asked: list = field(default_factory=list)

    def within(self, seconds):
        return type(self)(self.deadline.within(seconds), self.asked)

    def solve(self, formula, question):
        self.asked.append(self.deadline.left)
        for model in filter(Evaluator(formula), assignments(formula)):
            return Sat("enumeration", {name: value for name, value in model.items() if value})
        return Unsat("enumeration")


@dataclass
class Outcome:
    answer: object
    blocks: int
    asked: list


@pytest.fixture
def sweep(monkeypatch, clock):
    """Blocks hold four inputs, and each takes a second."""
    monkeypatch.setattr(sweeping, "BLOCK_BITS", 2)

    def run(formula, inputs, precondition=TRUE, seconds=1000):
        solver, started = Enumerator(Deadline.after(seconds)), clock.now

        def watch(columns, holds, watched):
            clock.now += 1

        answer = Sweep(solver, inputs, {}, precondition, [], watch).solve(
            precondition & formula, ""
        )
        return Outcome(answer, clock.now - started, solver.asked)

    return run


def never(x):
    return (x * x).eq(2)


def test_the_last_of_the_widest_inputs_is_reached():
    class NoneSkipped(Enumerator):
        def solve(self, formula, question):
            return Unsat("a stand-in")

    (x,) = fresh(1, MAX_BITS)
    widest = Sweep(NoneSkipped(Deadline.after(60)), [x], {}, x.eq(-1), [], lambda *columns: None)
    assert widest.solve(x.eq(-1), "") == Sat(NAME, {x.payload: 2**MAX_BITS - 1})


def test_a_variable_that_is_not_swept_is_zero(sweep):
    x, u = fresh(2, 3)
    assert sweep(x.eq(u + 5), [x]).answer == Sat(NAME, {x.payload: 5, u.payload: 0})


CANNOT_MATTER = {
    "absent": lambda x, u: never(x),
    "in an arm not taken": lambda x, u: ite(never(x), u, x & 1).eq(5),
    "beside a false conjunct": lambda x, u: never(x) & u.eq(5),
    "beside a true disjunct": lambda x, u: ~(~never(x) | u.eq(5)),
}


@pytest.mark.parametrize("name", CANNOT_MATTER)
def test_no_solver_is_asked_about_a_variable_that_cannot_matter(name, sweep):
    x, u = fresh(2, 3)
    assert sweep(CANNOT_MATTER[name](x, u), [x]) == Outcome(Unsat(NAME), 2, [])


@pytest.mark.parametrize(
    ("admitted", "blocks", "questions"),
    [
        (lambda x, u: x.eq(8), 1, 1),
        (lambda x, u: x.eq(11), 1, 1),
        (lambda x, u: x.eq(9), 1, 2),
        (lambda x, u: x.eq(8) & u.eq(0), 1, 1),
        (lambda x, u: x.ne(9), 16, 0),
        (lambda x, u: FALSE, 0, 1),
    ],
    ids=["first", "last", "inner", "if another is zero", "every block", "nothing"],
)
def test_a_block_is_kept_without_a_question_if_an_end_is_admitted(
    admitted, blocks, questions, sweep
):
    (x,), (u,) = fresh(1, 6), fresh(1, 1)
    found = sweep(never(x), [x], admitted(x, u))
    assert (found.answer, found.blocks, len(found.asked)) == (Unsat(NAME), blocks, questions)


def test_a_variable_that_a_model_leaves_out_is_zero(sweep):
    (low,), (high,) = fresh(1, 2), fresh(1, 4)
    assert sweep(never(high), [low, high], low.eq(1) & high.eq(0)).blocks == 1


def test_a_few_blocks_are_all_tried_without_a_question(sweep):
    (x,) = fresh(1, (4 * MAX_SINGLED_OUT - 1).bit_length())
    assert sweep(never(x), [x], x.eq(8)) == Outcome(Unsat(NAME), MAX_SINGLED_OUT, [])


@pytest.mark.parametrize(("admitted", "blocks"), [([8], 1), ([8, 32], 16)])
def test_too_many_gaps_are_not_worth_a_question(admitted, blocks, sweep, monkeypatch):
    monkeypatch.setattr(sweeping, "MAX_GAPS", 2)
    (x,) = fresh(1, 6)
    assert sweep(never(x), [x], any_of(map(x.eq, admitted))).blocks == blocks


def test_skipping_gets_its_seconds_under_a_short_timeout_and_more_under_a_long_one(sweep):
    (x,) = fresh(1, 6)
    assert sweep(never(x), [x], x.eq(8), seconds=10).asked == [SECONDS_TO_SKIP]
    assert SECONDS_TO_SKIP < sweep(never(x), [x], x.eq(8), seconds=1000).asked[0] < 500


def test_a_block_that_would_outlast_the_deadline_is_not_begun(sweep, monkeypatch):
    (x,) = fresh(1, 2)
    steps = 4 * size(never(x), FALSE)  # the second root says that nothing is left open
    monkeypatch.setattr(sweeping, "STEPS_PER_SECOND", steps / 8)
    assert sweep(never(x), [x], seconds=8).answer == Unsat(NAME)
    refusal = Unknown(Cause.TIMEOUT, "trying every input needs a longer --timeout")
    assert sweep(never(x), [x], seconds=7) == Outcome(refusal, 0, [])


@pytest.mark.parametrize(
    ("seconds", "blocks"),
    [(63, 63), (32, 32), (16, 5), (1, 1)],
    ids=["nearly enough", "half", "hopeless", "one block"],
)
def test_a_sweep_that_cannot_finish_says_how_long_it_needs(seconds, blocks, sweep, monkeypatch):
    """It uses all its time, unless a quarter of that shows that it needs over twice as much."""
    monkeypatch.setattr(sweeping, "TRIAL_SHARE", 0.25)
    monkeypatch.setattr(sweeping, "HOPELESS", 2)
    (x,) = fresh(1, 8)
    late = Unknown(Cause.TIMEOUT, "trying every input would take about 64 s (--timeout)")
    assert sweep(never(x), [x], seconds=seconds) == Outcome(late, blocks, [])


def test_a_sweep_that_just_fits_its_time_is_a_proof(sweep):
    (x,) = fresh(1, 8)
    assert sweep(never(x), [x], seconds=64) == Outcome(Unsat(NAME), 64, [])
