"""The solver that the kernel is given: a list of strategies in order of cost, ending with SMT."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from proofs.decision import Cause
from proofs.kernel.answers import Answer, Deadline, Sat, Strategy, Unknown, Unsat, first_answer
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.abstraction import abstracted, is_costly
from proofs.strategies.elements import distinct_cases
from proofs.strategies.exhaustive import exhaustively, exhaustively_in_batches
from proofs.strategies.integers import IntegerScript, suits_integers
from proofs.strategies.linear import LinearScript
from proofs.strategies.rewriting import Rewriting
from proofs.strategies.tables import by_tables
from semantics.terms import Model, Term, any_of
from semantics.terms.traversal import Evaluator, subterms

GLANCE_SECONDS = 0.1
HUGE = 10_000  # terms


class ModelSource(Protocol):
    """Suggests models of one formula. It is not trusted, and can never lead to `Unsat`."""

    def models(self, round: str, deadline: Deadline) -> Iterator[Model]: ...


@dataclass(frozen=True)
class Schedule:
    smt: SmtSolvers
    deadline: Deadline
    sampling: Callable[[Term], ModelSource]
    rewriting: Rewriting = field(default_factory=Rewriting)
    _by_tables: dict[Term, Answer] = field(default_factory=dict)

    def within(self, seconds: float) -> Schedule:
        return replace(self, deadline=self.deadline.within(seconds))

    def solve(self, formula: Term, question: str) -> Answer:
        smt = replace(self.smt, question=question)
        if not smt.settings.strategies:
            return smt.solve(formula, self.deadline)
        smt.dump(formula)
        checked: Answer = Unknown()
        if smt.settings.cross_check:
            checked = smt.solve(formula, self.deadline.within(self.deadline.left / 4))
            if isinstance(checked, Unsat) or _is_disagreement(checked):
                return checked
        answer = first_answer(self._strategies(smt), formula, self.deadline)
        if isinstance(answer, Unsat) and isinstance(checked, Sat):
            return Unknown(Cause.DISAGREEMENT, f"the solvers contradict {answer.strategy}")
        return answer

    def by_tables(self, formula: Term, deadline: Deadline) -> Answer:
        """It comes before any rewriting, which is slow on a formula with many look-ups."""
        if formula not in self._by_tables:
            normaliser, limit = self.rewriting.normaliser, deadline.within(deadline.left / 2)
            self._by_tables[formula] = by_tables(formula, normaliser, self.smt.solve, limit)
        return self._by_tables[formula]

    def _strategies(self, smt: SmtSolvers) -> list[Strategy]:
        sample = _Samples(self.sampling)
        rewriting, briefly_solved = self.rewriting, _briefly(smt.solve)
        linear = _for_share(1 / 15, partial(_over_integers, smt, LinearScript))
        on_each_case = [
            _if_costly(rewriting.disjoint_sums),
            _if_costly(rewriting.shift_split),
            _if_costly(linear),
            _only(lambda case: is_costly(case) or suits_integers(case), briefly_solved),
            _only(lambda case: not is_costly(case), linear),
            _if_costly(_for_share(1 / 5, partial(_over_integers, smt, IntegerScript))),
            _if_costly(_for_share(1 / 4, partial(_by_abstraction, smt))),
            _if_costly(partial(sample, "last")),
            exhaustively_in_batches,
            smt.solve,
        ]
        return [
            self.by_tables,
            _only(_is_huge, partial(_Samples(self.sampling), "first")),
            *self.rewriting.cheap,
            exhaustively,
            partial(sample, "first"),
            *self.rewriting.thorough,
            _if_costly(_briefly(partial(_by_abstraction, smt), 3 * GLANCE_SECONDS)),
            _if_costly(partial(sample, "more")),
            partial(_case_by_case, on_each_case, smt),
        ]


def _is_huge(formula: Term) -> bool:
    """Rewriting it takes as long as many samples do."""
    return len(subterms([formula])) > HUGE


def _is_disagreement(answer: Answer) -> bool:
    return isinstance(answer, Unknown) and answer.cause is Cause.DISAGREEMENT


class _Samples:
    """Every round samples the formula that the first one was given."""

    def __init__(self, sampling: Callable[[Term], ModelSource]) -> None:
        self._sampling = sampling
        self._source: ModelSource | None = None

    def __call__(self, round: str, formula: Term, deadline: Deadline) -> Answer:
        self._source = self._source or self._sampling(formula)
        model = next(self._source.models(round, deadline), None)
        return Unknown() if model is None else Sat("sampling", model)


def _only(suits: Callable[[Term], bool], strategy: Strategy) -> Strategy:
    return lambda formula, deadline: strategy(formula, deadline) if suits(formula) else Unknown()


def _if_costly(strategy: Strategy) -> Strategy:
    """A formula without products, quotients or float arithmetic is best left to the solver."""
    return _only(is_costly, strategy)


def _briefly(strategy: Strategy, seconds: float = GLANCE_SECONDS) -> Strategy:
    return lambda formula, deadline: strategy(formula, deadline.within(seconds))


def _for_share(share: float, strategy: Strategy) -> Strategy:
    return lambda formula, deadline: strategy(formula, deadline.within(share * deadline.left))


def _by_abstraction(smt: SmtSolvers, formula: Term, deadline: Deadline) -> Answer:
    answer = smt.solve(any_of(map(abstracted, distinct_cases(formula))), deadline)
    return Unsat("abstraction") if isinstance(answer, Unsat) else Unknown()


def _over_integers(
    smt: SmtSolvers, script: type[IntegerScript], formula: Term, deadline: Deadline
) -> Answer:
    if suits_integers(formula) and smt.has_no_integer_model(script(formula).text, deadline):
        return Unsat("integers")
    return Unknown()


def _case_by_case(
    strategies: list[Strategy], smt: SmtSolvers, formula: Term, deadline: Deadline
) -> Answer:
    """`Unsat` only if every case is. A case has fewer premises, so its model may not count."""
    answer: Answer = Unknown()
    for case in distinct_cases(formula):
        answer = first_answer(strategies, case, deadline)
        if isinstance(answer, Sat) and case is not formula and not Evaluator(formula)(answer.model):
            return smt.solve(formula, deadline)
        if not isinstance(answer, Unsat):
            return answer
    return answer
