"""All that running one side of a pair yields."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from semantics.execution.names import Name
from semantics.ir import Op, Variable
from semantics.memory.contents import Snapshot
from semantics.memory.writes import Store
from semantics.records import record
from semantics.terms import FALSE, TRUE, Term, any_of
from semantics.terms.traversal import subterms
from semantics.values import Aggregate, Float, Int, Lanes, Mask, Shaped, Value, scalars_of

if TYPE_CHECKING:
    from semantics.execution.cuts import CutLoop
    from semantics.memory.state import Access

# Given a choice's subject and any terms, it lists values that the op may yield, built from those
# terms. It always lists at least one.
Witnesses: TypeAlias = Callable[[Sequence[Term], Sequence[Term]], list[Term]]


@record
class Choice:
    """A point at which the program may go several ways."""

    variable: Term
    kind: str
    name: Name
    subject: tuple[Term, ...]  # what it is about, by which the prover pairs the sides' choices
    options: tuple[Term, ...] = ()  # the result for each value of the variable, if they are few
    witnesses: Witnesses | None = None  # if given, the variable may take only values that it lists
    hint: int = 0  # the value to guess when nothing suggests another


@record
class UBCondition:
    """When an op has undefined behaviour."""

    condition: Term
    why: str
    op: Op
    lane: int
    steps_before: int


@record
class Event:
    """An observable op that one lane may execute."""

    op: Op
    kind: str
    guard: Term
    position: Term  # how many events the lane has had before
    operands: tuple[Value, ...]
    lane: int
    memory: Snapshot | None = None  # what the op finds, if it can touch memory


@record
class Step:
    """A value computed from concrete inputs, for the trace in a counterexample."""

    variable: Variable
    op: Op
    values: Lanes
    mask: Mask
    iteration: tuple[int, ...]


class LaneRead(NamedTuple):
    """Which lane one lane reads. That lane may be inactive."""

    lane: Term  # only its low bits count
    is_in_range: Term = TRUE


@dataclass
class Outcome:
    results: list[Lanes] = field(default_factory=list)
    returns: list[tuple[Op, Mask]] = field(default_factory=list)
    ub_conditions: list[UBCondition] = field(default_factory=list)
    is_always_undefined: bool = False  # one of those conditions is plainly true
    fusing_operands: list[Term] = field(default_factory=list)  # of ops that could fuse with them
    spares_poison: bool = False  # some op may do worse on a value than on poison
    memory: Snapshot | None = None  # on return; None without memrefs
    accesses: list[Access] = field(default_factory=list)  # for a counterexample to show
    launch_accesses: list[Access] = field(default_factory=list)  # to what other threads can reach
    events: list[Event] = field(default_factory=list)
    samples: list[Event] = field(default_factory=list)  # of observers that keep no order
    event_counts: dict[int, Term] = field(default_factory=dict)  # by lane
    # A counterexample picks the existential choices, and must hold under all universal ones.
    existential_choices: list[Choice] = field(default_factory=list)
    universal_choices: list[Choice] = field(default_factory=list)
    cut_off: Term = FALSE  # when a loop or recursion goes past the bound
    cut_loops: list[CutLoop] = field(default_factory=list)  # in a run for induction
    work: int = 0  # the ops executed, with a costly one counted as several
    work_wanted: float = math.inf  # under any lower limit on work, the run is the same
    open_depth: int = 0  # how deeply the loops that were cut off at the bound are nested
    stopped: Term = FALSE  # when a failed assertion has ended the program
    approximations: dict[str, None] = field(default_factory=dict)  # as reasons for `unknown`
    steps: list[Step] = field(default_factory=list)
    reads: dict[int, Sequence[LaneRead]] = field(default_factory=dict)  # by position in `steps`

    @property
    def undefined(self) -> Term:
        return any_of(ub.condition for ub in self.ub_conditions)

    def terms(self) -> list[Term]:
        """All that the results, events and stores are computed from."""
        values = [value for lanes in self.results for value in lanes]
        values += [operand for event in self.events for operand in event.operands]
        writes = self.memory.writes if self.memory else []
        values += [write.value for write in writes if isinstance(write, Store)]
        numeric = (v for v in values if isinstance(v, Int | Float | Shaped | Aggregate))
        scalars = (scalar for value in numeric for scalar in scalars_of(value))
        return subterms(s.number if isinstance(s, Float) else s.bits for s in scalars)
