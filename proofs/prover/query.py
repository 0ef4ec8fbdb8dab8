"""The refinement query: when the target does something that the source does not allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from proofs.counterexample import Failure
from semantics.errors import Unsupported
from semantics.execution.conversion import converted
from semantics.execution.events import NO_EVENTS, lowered_spelling
from semantics.execution.executor import Execution
from semantics.execution.outcome import Event, Hazard
from semantics.execution.world import World
from semantics.readings import Switch
from semantics.terms import FALSE, Term, all_of
from semantics.values import Aggregate, Float, Mismatch, Shaped, Value, scalars_of


@dataclass(frozen=True, slots=True)
class Observation:
    """A value that both sides show to the outside."""

    what: str
    number: int  # among the results, or the event's operands
    source: Value
    target: Value
    event: Event | None = None  # the target's


@dataclass(frozen=True, slots=True)
class Violation:
    """One way in which the target can go wrong."""

    condition: Term
    failure: Failure
    lane: int
    hazard: Hazard | None = None
    observation: Observation | None = None
    mismatch: Mismatch | None = None


@dataclass(frozen=True)
class Query:
    """The target is wrong where the premise and a violation hold whatever the source chooses."""

    execution: Execution
    premise: Term
    violations: list[Violation]
    observes: bool  # whether there is anything to compare


def refinement_query(execution: Execution) -> Query:
    source, target, world = execution.source, execution.target, execution.world
    violations = [Violation(h.condition, Failure.NEW_UB, h.lane, hazard=h) for h in target.hazards]
    observes = bool(source.events or target.events)
    for lane, is_active in enumerate(execution.mask):
        watched = is_active & ~target.cut_off
        returns = watched & ~source.stopped & ~target.stopped  # a stop is among the events
        for number, (mine, theirs) in enumerate(zip(source.results, target.results, strict=True)):
            seen = Observation(f"result {number}", number, mine[lane], theirs[lane])
            observes |= not _is_empty(seen.source)
            violations += _differences(world, seen, returns, lane)
        violations += _event_differences(execution, watched, lane)
    premise = all_of([*world.facts, ~source.undefined, ~source.cut_off])
    violations = [violation for violation in violations if violation.condition is not FALSE]
    return Query(execution, premise, violations, observes)


def _differences(world: World, seen: Observation, when: Term, lane: int) -> Iterator[Violation]:
    nans_equal = _holds_floats(seen.source) and world.reading(Switch.NANS_EQUAL)
    for mismatch in seen.source.mismatches(seen.target, nans_equal):
        condition = when & mismatch.condition
        yield Violation(condition, Failure.DIFFERENT_VALUE, lane, None, seen, mismatch)


def _is_empty(value: Value) -> bool:
    if not isinstance(value, Shaped):
        return False
    return all(size.is_constant for size in value.sizes) and (
        not value.elements or value.is_inhabited is FALSE
    )


def _holds_floats(value: Value) -> bool:
    is_numeric = isinstance(value, Float | Shaped | Aggregate)
    return is_numeric and any(isinstance(scalar, Float) for scalar in scalars_of(value))


def _event_differences(execution: Execution, when: Term, lane: int) -> Iterator[Violation]:
    """The n-th event of one side against the n-th of the other, wherever each is in the text."""
    source, target, world = execution.source, execution.target, execution.world
    counts = [side.event_counts.get(lane, NO_EVENTS) for side in (source, target)]
    yield Violation(when & counts[0].ne(counts[1]), Failure.DIFFERENT_EVENTS, lane)
    theirs = [event for event in target.events if event.lane == lane]
    anywhere = [event for event in theirs if not event.position.is_constant]
    fixed = [event for event in theirs if event.position.is_constant]
    at = {position: list(events) for position, events in groupby(fixed, lambda e: e.position)}
    for mine in (event for event in source.events if event.lane == lane):
        rivals = at.get(mine.position, []) + anywhere if mine.position.is_constant else theirs
        for other in rivals:
            together = when & mine.guard & other.guard & mine.position.eq(other.position)
            if together is FALSE:
                continue
            operands = _comparable_operands(world, mine, other) if mine.kind == other.kind else None
            if operands is None:
                yield Violation(together, Failure.DIFFERENT_EVENTS, lane)
                continue
            for number, (a, b) in enumerate(zip(mine.operands, operands, strict=True)):
                seen = Observation(f"operand {number} of {mine.op.name}", number, a, b, other)
                yield from _differences(world, seen, together, lane)


def _comparable_operands(world: World, mine: Event, other: Event) -> Sequence[Value] | None:
    """The target's operands in the source's types, or None if the two ops are plainly different."""
    new, old = ([operand.type for operand in event.op.operands] for event in (mine, other))
    results = [[lowered_spelling(world, r.type) for r in e.op.results] for e in (mine, other)]
    try:
        if results[0] != results[1]:
            raise Unsupported("conversion", f"of the results of {mine.op.name}")
        return converted(world, other.operands, old, new)
    except Unsupported as error:
        if len(new) != len(old) or not (mine.position.is_constant and other.position.is_constant):
            return None
        error.location = other.op.location
        raise
