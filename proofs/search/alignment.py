"""Finding the hunks in which two sides differ, as diff does. The kernel checks them."""

from collections.abc import Iterator, Sequence

from proofs.kernel.rules.hunks import Hunk
from proofs.kernel.rules.lines import Lines, are_alike
from semantics.ir import Variable

LOOKAHEAD = 3  # ops that must agree after a hunk
LONGEST = 96  # ops in one hunk, counting both sides


class _Aligner:
    def __init__(self, source: Lines, target: Lines) -> None:
        self._source, self._target = source, target
        self._matched: dict[int, int] = {}  # the source's position by the target's
        self._links: dict[Variable, Variable] = {}  # the source's value for each of the target's
        self._changed: tuple[set[int], set[int]] = set(), set()

    def hunks(self) -> list[Hunk] | None:
        hunks, i, j = [], 0, 0
        while i < len(self._source.ops) or j < len(self._target.ops):
            if self._agree(i, j, Hunk(range(i, i), range(j, j))):
                self._matched[j] = i
                old, new = self._source.ops[i], self._target.ops[j]
                self._links |= zip(new.operands, old.operands, strict=True)
                i, j = i + 1, j + 1
                continue
            hunk = next(filter(self._is_followed_by_agreement, self._candidates(i, j)), None)
            if hunk is None:
                return None
            hunks.append(hunk)
            self._changed[0].update(hunk.source)
            self._changed[1].update(hunk.target)
            i, j = hunk.source.stop, hunk.target.stop
        return hunks

    def _candidates(self, i: int, j: int) -> Iterator[Hunk]:
        """The shortest first."""
        most = _pure_run(self._source, i, LONGEST), _pure_run(self._target, j, LONGEST)
        for total in range(1, LONGEST + 1):
            for mine in range(max(0, total - most[1]), min(total, most[0]) + 1):
                yield Hunk(range(i, i + mine), range(j, j + total - mine))

    def _is_followed_by_agreement(self, hunk: Hunk) -> bool:
        i, j = hunk.source.stop, hunk.target.stop
        ahead = min(LOOKAHEAD, max(len(self._source.ops) - i, len(self._target.ops) - j))
        for step in range(ahead):
            if not self._agree(i + step, j + step, hunk):
                return False
            if not self._source.is_pure(i + step):  # no hunk could reach past it
                break
        return True

    def _agree(self, i: int, j: int, last: Hunk) -> bool:
        """Whether the ops match, supposing that all between `last` and them do."""
        source, target = self._source, self._target
        if i >= len(source.ops) or j >= len(target.ops):
            return False
        old, new = source.ops[i], target.ops[j]
        if not are_alike(old, new):
            return False
        lone_sides = set()
        for s, t in zip(old.operands, new.operands, strict=True):
            a, b = source.positions.get(s.id, -1), target.positions.get(t.id, -1)
            changed = (
                a in last.source or a in self._changed[0],
                b in last.target or b in self._changed[1],
            )
            if all(changed):
                is_same = self._links.get(t, s) == s
            elif any(changed):  # a value was folded to an older one, or the reverse
                lone_sides.add(changed)
                is_same = len(lone_sides) == 1  # or else the operands have changed places
            elif a < 0 or b < 0:
                is_same = source.has_same_constant(s, target, t)
            else:
                is_same = a == (b + i - j if b >= last.target.stop else self._matched.get(b))
                is_same &= source.ops[a].results.index(s) == target.ops[b].results.index(t)
            if not is_same:
                return False
        return True


def hunks_between(source: Lines, target: Lines) -> list[Hunk] | None:
    return _Aligner(source, target).hunks()


def _pure_run(lines: Lines, start: int, most: int, step: int = 1) -> int:
    return next((n for n in range(most) if not lines.is_pure(start + n * step)), most)


def widened(hunks: Sequence[Hunk], source: Lines, by: int) -> list[Hunk]:
    """With up to so many of the pure ops before and after each. Hunks that then meet are joined."""
    wider: list[Hunk] = []
    for mine, theirs in hunks:
        before, after = _pure_run(source, mine.start - 1, by, -1), _pure_run(source, mine.stop, by)
        starts = mine.start - before, theirs.start - before
        if wider and starts[0] <= wider[-1].source.stop:
            last = wider.pop()
            starts = last.source.start, last.target.start
        wider.append(
            Hunk(range(starts[0], mine.stop + after), range(starts[1], theirs.stop + after))
        )
    return wider
