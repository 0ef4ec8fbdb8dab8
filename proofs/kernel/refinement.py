"""The refinement formula. A rewrite is unsound exactly if

    there are inputs and choices of the target such that, for all choices of the source:
        the source has no UB
        and (the target has UB, or a result differs, or the events differ,
        or the memory differs at an event or on return).

A `Query` holds the body of that formula. `obligation.py` deals with its "for all".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from proofs.counterexample import Failure
from proofs.kernel.rules.tolerance import Error, tolerated
from rewrites.claim import Pair
from semantics.errors import Unsupported
from semantics.execution.conversion import converted
from semantics.execution.events import NO_EVENTS, is_retyped_by_lowerings, lowered_spelling
from semantics.execution.executor import Execution, execute
from semantics.execution.layout import Layout
from semantics.execution.outcome import Event, UBCondition
from semantics.execution.samples import with_rivals
from semantics.execution.settings import ExecutionSettings, Goal
from semantics.memory.comparison import Comparison, comparisons, freed_too_soon
from semantics.memory.contents import Snapshot
from semantics.readings import Switch
from semantics.records import record
from semantics.terms import FALSE, TRUE, Model, Term, all_of, any_of
from semantics.values import Aggregate, Float, Mismatch, Shaped, Tensor, Value, scalars_of

MAX_SAMPLE_PAIRS = 5_000


@record
class Observation:
    """A value that both sides show to the outside."""

    what: str
    number: int  # among the results, or the event's operands
    source: Value
    target: Value
    event: Event | None = None  # the target's
    memory: Comparison | None = None  # if the value lies in memory

    @property
    def is_result(self) -> bool:
        """Nothing that the function does later can depend on it, so it may be approximate."""
        return not self.memory and (not self.event or self.event.op.name == "refine.observe")


@record
class Violation:
    """One way in which the target can go wrong."""

    condition: Term
    failure: Failure
    lane: int
    ub: UBCondition | None = None
    observation: Observation | None = None
    mismatch: Mismatch | None = None
    error: Error | None = None  # under a tolerance


@dataclass(frozen=True)
class Query:
    """The target is wrong where the premise and a violation hold whatever the source chooses."""

    execution: Execution
    premise: Term
    violations: list[Violation]
    observes: bool  # whether there is anything to compare

    @property
    def is_defined(self) -> Term:
        return _is_defined(self.execution)

    @property
    def runs_past_bound(self) -> Term:
        """The inputs on which the query is silent, because a loop was not followed to its end."""
        return self.is_defined & (self.execution.source.cut_off | self.execution.target.cut_off)


def query_for(pair: Pair, settings: ExecutionSettings, model: Model | None = None) -> Query:
    execution = execute(pair.source, pair.target, settings, model)
    source, target = execution.source, execution.target
    violations = list(_new_ub(execution))
    if source.cut_off is not TRUE and target.cut_off is not TRUE:
        violations += _observed_differences(execution)
    # Comparing values can add axioms, so the premise is built last.
    premise = _is_defined(execution) & ~source.cut_off
    has_results = any(not _is_empty(value) for lanes in source.results for value in lanes)
    leaves_memory = any(side.memory and side.memory.has_effects for side in (source, target))
    return Query(
        execution,
        premise,
        [violation for violation in violations if violation.condition is not FALSE],
        observes=has_results
        or bool(source.events or target.events or target.samples)
        or leaves_memory,
    )


def _is_defined(execution: Execution) -> Term:
    return all_of([*execution.inputs.axioms, ~execution.source.undefined])


def _new_ub(execution: Execution) -> Iterator[Violation]:
    for ub in execution.target.ub_conditions:
        yield Violation(ub.condition, Failure.NEW_UB, ub.lane, ub=ub)


def _observed_differences(execution: Execution) -> Iterator[Violation]:
    source, target = execution.source, execution.target
    for lane, is_active in enumerate(execution.mask):
        is_watched = is_active & ~target.cut_off
        yield from _result_differences(execution, is_watched, lane)
        yield from _event_differences(execution, is_watched, lane)
    yield from _sample_differences(execution)
    both_return = ~target.cut_off & ~source.stopped & ~target.stopped
    yield from _memory_differences(execution, source.memory, target.memory, both_return)


def _result_differences(execution: Execution, when: Term, lane: int) -> Iterator[Violation]:
    source, target = execution.source, execution.target
    both_return = when & ~source.stopped & ~target.stopped  # a stop is compared as an event
    for number, (mine, theirs) in enumerate(zip(source.results, target.results, strict=True)):
        seen = Observation(f"result {number}", number, mine[lane], theirs[lane])
        yield from _differences(execution, seen, both_return, lane)


def _differences(
    execution: Execution, seen: Observation, when: Term, lane: int
) -> Iterator[Violation]:
    readings = execution.inputs.readings
    tolerance = execution.settings.tolerance if seen.is_result else None
    nans_equal = _holds_floats(seen.source) and bool(
        tolerance or readings.is_set(Switch.NANS_EQUAL)
    )
    for mismatch in seen.source.mismatches(seen.target, nans_equal):
        error = None
        if tolerance:
            mismatch, error = tolerated(seen.source, seen.target, mismatch, when, tolerance)
        condition = when & mismatch.condition
        yield Violation(condition, Failure.DIFFERENT_VALUE, lane, None, seen, mismatch, error)


def _memory_differences(
    execution: Execution,
    source: Snapshot | None,
    target: Snapshot | None,
    when: Term,
    event: Event | None = None,
) -> Iterator[Violation]:
    if source is None or target is None:
        return
    lane = event.lane if event else 0
    for compared in comparisons(source, target):
        seen = Observation("memory", 0, compared.source, compared.target, event, compared)
        yield from _differences(execution, seen, when & compared.when, lane)
    for condition, free in freed_too_soon(source, target):
        why = "it frees a buffer that code outside may still use"
        ub = UBCondition(when & condition, why, free.op, lane, free.steps_before)
        yield Violation(ub.condition, Failure.NEW_UB, lane, ub=ub)


def _is_empty(value: Value) -> bool:
    if isinstance(value, Tensor):
        return any(size is size.like(0) for size in value.sizes)
    if not isinstance(value, Shaped):
        return False
    return all(size.is_constant for size in value.sizes) and (
        not value.elements or value.is_inhabited is FALSE
    )


def _holds_floats(value: Value) -> bool:
    if isinstance(value, Tensor):
        return isinstance(value[value.witness(value.sizes)], Float)
    is_numeric = isinstance(value, Float | Shaped | Aggregate)
    return is_numeric and any(isinstance(scalar, Float) for scalar in scalars_of(value))


def _event_differences(execution: Execution, when: Term, lane: int) -> Iterator[Violation]:
    """The n-th event of one side against the n-th of the other, wherever each is in the text."""
    source, target, layout = execution.source, execution.target, execution.inputs.layout
    counts = [side.event_counts.get(lane, NO_EVENTS) for side in (source, target)]
    yield Violation(when & counts[0].ne(counts[1]), Failure.DIFFERENT_EVENTS, lane)
    theirs = [event for event in target.events if event.lane == lane]
    anywhere = [event for event in theirs if not event.position.is_constant]
    fixed = [event for event in theirs if event.position.is_constant]
    at = {position: list(events) for position, events in groupby(fixed, lambda e: e.position)}
    for mine in (event for event in source.events if event.lane == lane):
        rivals = at.get(mine.position, []) + anywhere if mine.position.is_constant else theirs
        is_bare = not (mine.operands or mine.op.results or mine.memory)
        for other in rivals:
            if is_bare and mine.kind == other.kind and not (other.operands or other.op.results):
                continue  # there is nothing to compare
            together = when & mine.guard & other.guard & mine.position.eq(other.position)
            if together is FALSE:
                continue
            operands = (
                _comparable_operands(layout, mine, other) if mine.kind == other.kind else None
            )
            if operands is None:
                yield Violation(together, Failure.DIFFERENT_EVENTS, lane)
                continue
            for number, (a, b) in enumerate(zip(mine.operands, operands, strict=True)):
                seen = Observation(f"operand {number} of {mine.op.name}", number, a, b, other)
                yield from _differences(execution, seen, together, lane)
            yield from _memory_differences(execution, mine.memory, other.memory, together, other)


def _sample_differences(execution: Execution) -> Iterator[Violation]:
    """A proof may try fewer matches than there are, and a refutation fewer of the samples."""
    is_proof, budget = execution.settings.goal is Goal.PROOF, MAX_SAMPLE_PAIRS

    def differences(mine: Event, other: Event) -> list[Violation]:
        operands = _comparable_operands(execution.inputs.layout, mine, other)
        if operands is None:
            raise Unsupported("conversion", f"of the operands of {mine.op.name}", other.op.location)
        what = f"a value that {mine.op.name} shows in a loop"
        pairs = enumerate(zip(mine.operands, operands, strict=True))
        seen = (Observation(what, number, a, b, other) for number, (a, b) in pairs)
        return [each for one in seen for each in _differences(execution, one, TRUE, other.lane)]

    def is_no_match(mine: Event, other: Event) -> Term:
        return ~mine.guard | any_of(each.condition for each in differences(mine, other))

    samples = with_rivals(execution.source.samples, execution.target.samples)
    for other, likeliest, is_alike, rivals in samples:
        if (failure := other.guard & is_no_match(likeliest, other)) is FALSE:
            continue
        if budget > 0 and not (is_proof and is_alike):
            budget -= len(rivals)
            failure &= all_of(is_no_match(mine, other) for mine in rivals)
        elif not is_proof:
            continue
        if not is_proof:  # some value must be there to differ from
            failure &= any_of(mine.guard for mine in rivals)
        when = failure & execution.mask[other.lane] & ~execution.target.cut_off
        for each in differences(likeliest, other):
            yield replace(each, condition=when & (each.condition | ~likeliest.guard))


def _comparable_operands(layout: Layout, mine: Event, other: Event) -> Sequence[Value] | None:
    """The target's operands in the source's types, or None if the two ops are plainly different."""
    new, old = ([operand.type for operand in event.op.operands] for event in (mine, other))
    results = [[lowered_spelling(layout, r.type) for r in e.op.results] for e in (mine, other)]
    if not is_retyped_by_lowerings(mine.op):
        spelled = [[lowered_spelling(layout, type) for type in types] for types in (old, new)]
        if spelled[0] != spelled[1]:
            return None
    try:
        if results[0] != results[1]:
            raise Unsupported("conversion", f"of the results of {mine.op.name}")
        return converted(layout, other.operands, old, new)
    except Unsupported as error:
        if len(new) != len(old) or not (mine.position.is_constant and other.position.is_constant):
            return None
        error.location = other.op.location
        raise
