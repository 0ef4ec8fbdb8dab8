"""Observers in counted loops, whose iterations a pass may reorder, repeat or drop.

Such an observer only shows a value that nothing uses. So it is no event: each value that it shows
in the target must refine one that it shows in the source, in any trip.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from semantics.execution.outcome import Event
from semantics.execution.run import Run
from semantics.ir import Op
from semantics.ir.graph import ANY_ORDER
from semantics.readings import Assumption
from semantics.terms import FALSE, constant
from semantics.values import Float, Int, Lanes, Shaped, scalars_of

UNUSED_IN_LOOPS = Assumption(
    "unused-in-loops",
    "An unused value in a counted loop may be computed in any order and any number of times. Each "
    "that the target computes must be one that the source does.",
)


def is_sampled(op: Op) -> bool:
    return op.name == "refine.observe" and ANY_ORDER in op.attributes and not op.results


def record_sample(run: Run, kind: str, operands: Sequence[Lanes]) -> None:
    run.assume(UNUSED_IN_LOOPS)
    outcome = run.outcome
    for lane, guard in enumerate(run.mask):
        if (guard := guard & ~outcome.stopped) is not FALSE:
            shown, position = tuple(lanes[lane] for lanes in operands), constant(0, 1)
            outcome.samples.append(Event(run.op, kind, guard, position, shown, lane))


def with_rivals(
    source: Sequence[Event], target: Sequence[Event]
) -> Iterator[tuple[Event, Event, bool, Sequence[Event]]]:
    """Each sample of the target, its likeliest match, whether that is alike, and all its rivals."""
    by_observer, by_value = defaultdict(list), defaultdict(list)
    for sample in source:
        by_observer[sample.kind, sample.lane].append(sample)
        by_value[_key(sample)].append(sample)
    turns: dict[object, Iterator[int]] = defaultdict(count)
    for sample in target:
        if rivals := by_observer[sample.kind, sample.lane]:
            turn = next(turns[sample.kind, sample.lane])
            if alike := by_value[_key(sample)]:
                yield sample, alike[next(turns[_key(sample)]) % len(alike)], True, rivals
            else:
                yield sample, rivals[turn % len(rivals)], False, rivals


def _key(sample: Event) -> object:
    """Equal for samples that plainly have the same value, but for their choices of NaN."""
    numeric = (value for value in sample.operands if isinstance(value, Int | Float | Shaped))
    scalars = (scalar for value in numeric for scalar in scalars_of(value))
    terms = tuple((x.number if isinstance(x, Float) else x.bits, x.poison) for x in scalars)
    return sample.kind, sample.lane, sample.guard, terms
