"""Looking for a bug past the bound on loops, by running both sides on inputs that loop for long."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from random import Random

from proofs.kernel.answers import Sat, Undecided
from proofs.kernel.refinement import Query
from proofs.kernel.replay import Refutation, Replay, replay
from proofs.search.effort import Effort
from proofs.search.refutation import POLISH_SECONDS
from rewrites.claim import Pair
from semantics.errors import Unsupported
from semantics.execution.names import Role
from semantics.terms import Model, Term, all_of
from semantics.terms.traversal import variables

TRIPS = (37, 300, 1_100, 4_200)  # each is past a power of two, and no multiple of a tile
MAX_STEERING = 4
IS_THERE_A_LONG_RUN = "Is there an input with these loop bounds?"


def refute_by_long_runs(pair: Pair, query: Query, effort: Effort) -> Refutation | None:
    """The query is one that cut some loop off."""
    execution = query.execution
    cut_off = execution.source.cut_off | execution.target.cut_off
    free = execution.inputs.free_variables
    steering = [
        term
        for term in variables(cut_off)
        if term in free and free[term].role in (Role.NUMBER, Role.SIZE) and term.width > 3
        if not free[term].format
    ][:MAX_STEERING]
    with suppress(Undecided, Unsupported):
        for large in _subsets(steering):
            runs = _Runs(pair, query, effort, large, [t for t in steering if t not in large])
            if found := runs.shortest_failure():
                return Refutation(found, "long runs")
    return None


def _subsets(terms: list[Term]) -> Iterator[tuple[Term, ...]]:
    for size in (1, 2):
        yield from combinations(terms, size)


class _Runs:
    """Runs in which some inputs are one large number, and the others that steer are small."""

    def __init__(
        self, pair: Pair, query: Query, effort: Effort, large: tuple[Term, ...], small: list[Term]
    ) -> None:
        self._pair, self._query, self._effort = pair, query, effort
        self._large, self._small = large, small

    def shortest_failure(self) -> Replay | None:
        passed, limit = 0, min((1 << (term.width - 1)) - 1 for term in self._large)
        for trips in sorted({min(trips, limit) for trips in TRIPS}):
            if (model := self._input(trips)) is None:
                return None
            if found := self._replay(model):
                return self._bisected(found, passed, trips)
            passed = trips
        return None

    def _bisected(self, found: Replay, passes: int, fails: int) -> Replay:
        deadline = self._effort.deadline.within(min(POLISH_SECONDS, self._effort.deadline.left / 4))
        with suppress(Undecided):
            while fails - passes > 1 and deadline.left > 0:
                middle = (passes + fails) // 2
                if shorter := self._replay(found.model | {t.payload: middle for t in self._large}):
                    found, fails = shorter, middle
                else:
                    passes = middle
        return found

    def _replay(self, model: Model) -> Replay | None:
        self._effort.deadline.check()
        return replay(self._pair, self._query.execution.settings, model, self._effort.schedule)

    def _input(self, trips: int) -> Model | None:
        """Buffers are long enough, and the data is not zero, which would hide most bugs."""
        inputs, random = self._query.execution.inputs, Random(0)
        needed = [self._query.runs_past_bound, *(term.eq(trips) for term in self._large)]
        needed += (term.ule(3) for term in self._small)
        wished, data = [], {}
        for term, free in inputs.free_variables.items():
            if free.role is Role.POISON:
                needed.append(~term)
            elif free.role is Role.SIZE and "size" in free.name.base and term not in self._large:
                wished.append(term.eq(trips + 2))
            elif free.role is Role.NUMBER and term not in (*self._large, *self._small):
                number = random.choice((1, 3, 5, 7))
                data[term] = free.format.encode(number) if free.format else number
        pinned = [term.eq(value) for term, value in data.items() if term.width > 1]
        for wishes in (wished + pinned, wished, []):
            answer = self._effort.schedule.solve(all_of(needed + wishes), IS_THERE_A_LONG_RUN)
            if isinstance(answer, Sat):
                stated = {t.payload: value for t, value in data.items() if t.width > 1}
                return {**stated, **answer.model}
        return None
