"""All that running one side of a pair yields."""

from __future__ import annotations

from dataclasses import dataclass, field

from semantics.execution.world import Site
from semantics.ir import Op, Variable
from semantics.terms import FALSE, Term, any_of
from semantics.terms.traversal import subterms
from semantics.values import Aggregate, Float, Int, Lanes, Mask, Shaped, Value, scalars_of


@dataclass(frozen=True, slots=True)
class Choice:
    """A point at which the program may go several ways."""

    variable: Term
    kind: str
    site: Site
    subject: tuple[Term, ...]  # what it is about; like subjects pair the two sides' choices
    options: tuple[Term, ...] = ()  # the outcome for each value of the variable, if they are few


@dataclass(frozen=True, slots=True)
class Hazard:
    """When an op has UB."""

    condition: Term
    why: str
    op: Op
    lane: int
    steps_before: int


@dataclass(frozen=True, slots=True)
class Event:
    """An observable op that one lane may execute."""

    op: Op
    kind: str
    guard: Term
    position: Term  # how many events the lane has had before
    operands: tuple[Value, ...]
    lane: int


@dataclass(frozen=True, slots=True)
class Step:
    """A value computed in a replay."""

    variable: Variable
    op: Op
    values: Lanes
    mask: Mask
    iteration: tuple[int, ...]


@dataclass
class Outcome:
    results: list[Lanes] = field(default_factory=list)
    returns: list[tuple[Op, Mask]] = field(default_factory=list)
    hazards: list[Hazard] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    event_counts: dict[int, Term] = field(default_factory=dict)  # by lane
    choices: list[Choice] = field(default_factory=list)  # the adversary's
    own_choices: list[Choice] = field(default_factory=list)  # ours: one that works is enough
    cut_off: Term = FALSE  # when a loop or recursion goes past the bound
    stopped: Term = FALSE  # when a failed check has ended the program
    doubts: dict[str, None] = field(default_factory=dict)  # the approximations made, as reasons
    steps: list[Step] = field(default_factory=list)

    @property
    def undefined(self) -> Term:
        return any_of(hazard.condition for hazard in self.hazards)

    def terms(self) -> list[Term]:
        """All that the results and events are computed from."""
        values = [value for lanes in self.results for value in lanes]
        values += [operand for event in self.events for operand in event.operands]
        numeric = (v for v in values if isinstance(v, Int | Float | Shaped | Aggregate))
        scalars = (scalar for value in numeric for scalar in scalars_of(value))
        return subterms(s.number if isinstance(s, Float) else s.bits for s in scalars)
