"""Whom the schedule asks, in which order and for how long, and which answers it believes."""

import re
from types import SimpleNamespace

import pytest

from proofs.decision import Cause
from proofs.kernel.answers import Deadline, Sat, Undecided, Unknown, Unsat
from proofs.settings import Settings
from proofs.solvers.backends import BACKENDS
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.schedule import GLANCE_SECONDS, Schedule
from semantics.floats.formats import F32
from semantics.terms import all_of, any_of, fp
from semantics.terms.traversal import Evaluator
from tests.proofs.strategies.small import fresh, size

SECONDS = 60


def no_samples(formula):
    return SimpleNamespace(models=lambda round, deadline: iter(()))


def solve(formula, sampling=no_samples, **settings):
    solvers = SmtSolvers(Settings(**settings))
    return Schedule(solvers, Deadline.after(SECONDS), sampling).solve(formula, "Is it so?")


def sums_differ():
    """Sorting the operands settles it."""
    x, y = fresh(2, 32)
    return (x + y).ne(y + x)


@pytest.fixture
def asked(monkeypatch, clock):
    """The logic and time limit of each query, to solvers that use up their time."""
    queries = []

    def give_up(text, seconds):
        queries.append((re.match(r"\(set-logic (\w+)", text)[1], seconds))
        clock.now += seconds
        raise Undecided(Cause.TIMEOUT)

    for name in BACKENDS:
        monkeypatch.setitem(
            BACKENDS, name, lambda script, _, seconds: give_up(script.text, seconds)
        )
    monkeypatch.setattr("proofs.solvers.smt.z3_finds_no_model", give_up)
    return queries


def as_floats(op):
    return lambda x, y: op(fp.from_bits(x, F32), fp.from_bits(y, F32))


@pytest.mark.parametrize(
    ("build", "logics"),
    [
        (lambda x, y: (x + y).ult(x ^ y), "QF_BV QF_UFLIA QF_BV"),
        (lambda x, y: (x * y).ult(x), "QF_UFBV QF_UFLIA QF_BV QF_NIA QF_UFBV QF_BV"),
        (as_floats(fp.less), "QF_BVFP"),
        (as_floats(lambda x, y: fp.less(fp.add(x, y), x)), "ALL QF_BVFP ALL QF_BVFP"),
    ],
    ids=["integer sum", "integer product", "float comparison", "float sum"],
)
def test_each_form_that_suits_is_tried_and_the_plain_one_gets_most_of_the_time(
    build, logics, asked
):
    assert solve(build(*fresh(2, 32))) == Unknown(Cause.TIMEOUT)
    assert [logic for logic, _ in asked] == logics.split()
    assert asked[-1][1] > SECONDS / 2


def test_a_solver_first_gets_only_a_glance(asked):
    x, y = fresh(2, 32)
    solve((x + y).ult(x ^ y))
    assert asked[0] == ("QF_BV", pytest.approx(GLANCE_SECONDS))


@pytest.mark.parametrize(("excess", "strategy"), [(0, "identical terms"), (1, "sampling")])
def test_only_a_huge_formula_is_sampled_before_it_is_rewritten(excess, strategy, monkeypatch):
    def eager(formula):
        return SimpleNamespace(models=lambda round, deadline: iter([{}]))

    formula = sums_differ()
    monkeypatch.setattr("proofs.strategies.schedule.HUGE", size(formula) - excess)
    assert solve(formula, eager).strategy == strategy


def test_a_query_is_dumped_even_if_no_solver_sees_it(tmp_path):
    assert solve(sums_differ(), dump_smt=tmp_path / "q") == Unsat("identical terms")
    assert (tmp_path / "q-1.smt2").read_text().startswith("; Is it so?\n")


def test_a_model_of_one_case_does_not_count_against_a_shared_premise():
    x, y = fresh(2, 16)
    never = (x & y).ugt(x | y)
    assert isinstance(solve(never & ((x + 1).ult(x) | (y + 1).ult(y))), Unsat)


def test_a_case_with_a_model_is_found_after_cases_without():
    never = [(x & y).ugt(x | y) for x, y in (fresh(2, 16), fresh(2, 16))]
    x, y = fresh(2, 16)
    formula = any_of([*never, all_of([(x ^ y).eq(77), x.ult(y)])])
    assert Evaluator(formula)(solve(formula).model)


class TestCrossCheck:
    @pytest.fixture(autouse=True)
    def two_solvers(self):
        pytest.importorskip("bitwuzla")

    def answer_with(self, monkeypatch, *names):
        for name in names:
            monkeypatch.setitem(BACKENDS, name, lambda script, wanted, seconds: [0] * len(wanted))

    def test_agreement_is_a_proof_without_strategies(self):
        assert solve(sums_differ(), cross_check=True) == Unsat("bitwuzla and z3")

    def test_a_model_stands(self):
        (x,) = fresh(1, 2)
        answer = solve(x.eq(2), cross_check=True)
        assert isinstance(answer, Sat)
        assert answer.model == {x.payload: 2}

    def test_the_strategies_take_over_after_a_quarter_of_the_time(self, asked):
        assert solve(sums_differ(), cross_check=True) == Unsat("identical terms")
        assert asked == [("QF_BV", SECONDS / 4)]

    def test_no_strategy_overrules_a_disagreement(self, monkeypatch):
        self.answer_with(monkeypatch, "z3")
        expected = Unknown(Cause.DISAGREEMENT, "bitwuzla and z3 disagree")
        assert solve(sums_differ(), cross_check=True) == expected

    def test_no_strategy_overrules_both_solvers(self, monkeypatch):
        self.answer_with(monkeypatch, "z3", "bitwuzla")
        expected = Unknown(Cause.DISAGREEMENT, "the solvers contradict identical terms")
        assert solve(sums_differ(), cross_check=True) == expected
