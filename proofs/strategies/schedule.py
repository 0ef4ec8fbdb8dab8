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
from proofs.strategies.exhaustive import exhaustively
from proofs.strategies.integers import IntegerScript, suits_integers
from proofs.strategies.rewriting import Rewriting
from semantics.terms import Model, Term, any_of
from semantics.terms.traversal import Evaluator

GLANCE_SECONDS = 0.1


class ModelSource(Protocol):
    """Suggests models of one formula. It is not trusted, and can never lead to `Unsat`."""

    def models(self, round: str, deadline: Deadline) -> Iterator[Model]: ...


@dataclass(frozen=True)
class Schedule:
    smt: SmtSolvers
    deadline: Deadline
    sampling: Callable[[Term], ModelSource]
    rewriting: Rewriting = field(default_factory=Rewriting)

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

    def _strategies(self, smt: SmtSolvers) -> list[Strategy]:
        sample = _Samples(self.sampling)
        on_each_case = [
            _if_costly(_briefly(smt.solve)),
            _if_costly(partial(_over_integers, smt)),
            _if_costly(_for_share(1 / 10, partial(_by_abstraction, smt))),
            _if_costly(partial(sample, "last")),
            smt.solve,
        ]
        return [
            *self.rewriting.cheap,
            exhaustively,
            partial(sample, "first"),
            *self.rewriting.thorough,
            _if_costly(_briefly(partial(_by_abstraction, smt))),
            _if_costly(partial(sample, "more")),
            partial(_case_by_case, on_each_case, smt),
        ]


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


def _if_costly(strategy: Strategy) -> Strategy:
    """A formula without products, quotients or float arithmetic is best left to the solver."""
    return lambda formula, deadline: (
        strategy(formula, deadline) if is_costly(formula) else Unknown()
    )


def _briefly(strategy: Strategy) -> Strategy:
    return lambda formula, deadline: strategy(formula, deadline.within(GLANCE_SECONDS))


def _for_share(share: float, strategy: Strategy) -> Strategy:
    return lambda formula, deadline: strategy(formula, deadline.within(share * deadline.left))


def _by_abstraction(smt: SmtSolvers, formula: Term, deadline: Deadline) -> Answer:
    answer = smt.solve(any_of(map(abstracted, distinct_cases(formula))), deadline)
    return Unsat("abstraction") if isinstance(answer, Unsat) else Unknown()


def _over_integers(smt: SmtSolvers, formula: Term, deadline: Deadline) -> Answer:
    limit = deadline.within(deadline.left / 5)
    if suits_integers(formula) and smt.has_no_integer_model(IntegerScript(formula).text, limit):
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
