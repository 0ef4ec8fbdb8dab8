"""The smallest sets of changes that make a rewrite sound.

No change makes a sound rewrite unsound. So if all of them together fail, every subset does, and a
set from which no one change can go is minimal.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from proofs.kernel.answers import Deadline
from proofs.repair.changes import Change, groups_of
from rewrites.claim import Verdict

MOST_PAIRS = 60

Trial = Callable[[Sequence[Change], Deadline], Verdict]


def sufficient(pool: Sequence[Change], trial: Trial, deadline: Deadline) -> Iterator[list[Change]]:
    refuted: list[set[Change]] = []

    def is_enough(changes: Sequence[Change], share: float = 0.5) -> bool:
        if deadline.left <= 0 or any(each.issuperset(changes) for each in refuted):
            return False
        verdict = trial(changes, deadline.within(share * deadline.left))
        refuted.extend([set(changes)] if verdict is Verdict.REFUTED else [])
        return verdict is Verdict.PROVED

    # All together may also fail for leaving the source nothing but poison, as nsw with nuw can.
    enough = [each for each in (pool, *groups_of(pool)) if each and is_enough(each, share=0.1)]
    singles = [(change,) for change in pool]
    alike = [pair for group in groups_of(pool) for pair in combinations(group, 2)]
    for candidates in singles, alike[:MOST_PAIRS], [*combinations(pool, 2)][:MOST_PAIRS]:
        found = False
        for changes in filter(is_enough, candidates):
            found = True
            yield list(changes)
        if found:
            return
    if start := min(enough, key=len, default=None) or (pool if pool and is_enough(pool) else None):
        yield minimal(start, is_enough)


def minimal(
    changes: Sequence[Change], is_enough: Callable[[Sequence[Change]], bool]
) -> list[Change]:
    kept = list(changes)
    for spare in (*reversed(groups_of(changes)), *([change] for change in reversed(changes))):
        rest = [change for change in kept if change not in spare]
        if len(rest) < len(kept) and is_enough(rest):
            kept = rest
    return kept
