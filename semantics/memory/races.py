"""Data races between the iterations of a parallel loop."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product

from semantics.execution.run import Run
from semantics.memory.access import may_race
from semantics.memory.arithmetic import equal, split
from semantics.memory.buffers import Place, same_number
from semantics.memory.state import Access, Memory
from semantics.terms import FALSE, Term, any_of

MAX_PAIRS = 20_000

# An access, after the number of the iteration that makes it.
_Made = tuple[int, Access]


def race_among(run: Run, iterations: Sequence[Sequence[Access]]) -> Term | None:
    """When two iterations race. None if there are too many pairs of accesses to say."""
    pairs = list(islice(_rivals(run, iterations), MAX_PAIRS + 1))
    if len(pairs) > MAX_PAIRS:
        return None
    return any_of(may_race(run, a, b) for (i, a), (j, b) in pairs if i != j)


def _rivals(run: Run, iterations: Sequence[Sequence[Access]]) -> Iterator[tuple[_Made, _Made]]:
    """Aligned addresses that differ by a constant do not overlap, so most pairs are left out."""
    families: dict[object, dict[int, list[_Made]]] = defaultdict(lambda: defaultdict(list))
    for number, accesses in enumerate(iterations):
        for access in accesses:
            place = access.where
            if isinstance(place, Place) and place.size == place.alignment:
                symbolic, shift = split(place.address)
                families[place.buffer, symbolic, place.size][shift].append((number, access))
            elif place is not None:
                families[place][0].append((number, access))
    for family in families.values():
        for alike in (alike for alike in family.values() if _writes(alike)):
            yield from combinations(alike, 2)
    memory = run.state(Memory).snapshot(run)
    members = [list(chain(*family.values())) for family in families.values()]
    for these, those in combinations(members, 2):
        a, b = these[0][1].where, those[0][1].where
        if a and b and memory.are_same(a.buffer, b.buffer) is not FALSE and _writes(these + those):
            yield from product(these, those)


def _writes(made: Sequence[_Made]) -> bool:
    return any(access.writes for _, access in made)


def unmatched(source: Sequence[Access], target: Sequence[Access]) -> Term:
    """When an iteration of the target makes an access that the source's does not.

    If that is never so, then wherever the target races the source does, and has UB.
    """
    if not any(access.writes for access in target):
        return FALSE
    return any_of(b.guard & ~any_of(a.guard & _covers(a, b) for a in source) for b in target)


def _covers(mine: Access, theirs: Access) -> Term:
    a, b = mine.where, theirs.where
    is_weaker = theirs.writes > mine.writes or mine.is_atomic > theirs.is_atomic
    if is_weaker or not (isinstance(a, Place) and isinstance(b, Place) and a.size == b.size):
        return FALSE
    return same_number(a.buffer.number, b.buffer.number) & equal(a.address, b.address)
