"""The answers to "is this formula satisfiable?", and how a list of strategies gives one."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol, Self, TypeAlias

from proofs.decision import Cause
from semantics.terms import Model, Term


@dataclass(frozen=True)
class Unsat:
    strategy: str


@dataclass(frozen=True)
class Sat:
    strategy: str
    model: Model


@dataclass(frozen=True)
class Unknown:
    cause: Cause = Cause.TIMEOUT
    reason: str = ""
    simplified: Term | None = None  # an equivalent formula, for the next strategy to work on


Answer: TypeAlias = Unsat | Sat | Unknown


class Undecided(Exception):
    """Gives up on a pair, or on one attempt at it."""

    def __init__(self, cause: Cause, reason: str = "") -> None:
        super().__init__(reason)
        self.cause = cause
        self.reason = reason


def model_of(answer: Answer) -> Model | None:
    """None only if the formula is unsatisfiable."""
    if isinstance(answer, Unknown):
        raise Undecided(answer.cause, answer.reason)
    return answer.model if isinstance(answer, Sat) else None


@dataclass(frozen=True)
class Deadline:
    at: float

    @staticmethod
    def after(seconds: float) -> "Deadline":
        return Deadline(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return self.at - time.monotonic()

    def within(self, seconds: float) -> "Deadline":
        return Deadline.after(min(seconds, self.left))

    def check(self) -> None:
        if self.left <= 0:
            raise Undecided(Cause.TIMEOUT)


Strategy: TypeAlias = Callable[[Term, Deadline], Answer]


def first_answer(strategies: Iterable[Strategy], formula: Term, deadline: Deadline) -> Answer:
    """The first `Unsat` or `Sat`. Running out of strategies or of time is `Unknown`."""
    unknown = Unknown()
    for strategy in strategies:
        if deadline.left <= 0:
            return Unknown(Cause.TIMEOUT)
        answer = strategy(formula, deadline)
        if not isinstance(answer, Unknown) or answer.cause is Cause.DISAGREEMENT:
            return answer
        unknown = replace(answer, simplified=None)
        formula = formula if answer.simplified is None else answer.simplified
    return unknown


class Solver(Protocol):
    """What the kernel trusts to decide a formula without quantifiers."""

    @property
    def deadline(self) -> Deadline: ...

    def within(self, seconds: float) -> Self: ...

    def solve(self, formula: Term, question: str) -> Answer:
        """`question` says in words what `Sat` would mean, to head a dumped query."""
