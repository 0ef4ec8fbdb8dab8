"""Looking for a bug past the bound on loops, by running both sides on inputs that loop for long."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from random import Random

from proofs.kernel.answers import Sat, Undecided
from proofs.kernel.refinement import Query
from proofs.kernel.replay import Refutation, Replay, replay
from proofs.search.effort import Effort
from proofs.search.refutation import POLISH_SECONDS
from rewrites.claim import Pair
from semantics.errors import Unsupported
from semantics.execution.names import Role
from semantics.execution.outcome import Outcome
from semantics.ir.graph import COUNTED_LOOPS
from semantics.terms import FALSE, Model, Term, all_of, any_of
from semantics.terms.traversal import substitute, variables

TRIPS = (37, 300, 1_100, 2_100, 4_200)  # each is past a power of two, and no multiple of a tile
WORK, WORK_IF_ALIKE = 8_000, 70_000  # for all the runs of one pair
OVERRUN = 8  # times its estimate, at which a run is cut off
MAX_WORK_TO_SHORTEN = 1_500
MAX_STEERING = 4


def refute_by_long_runs(pair: Pair, query: Query, effort: Effort) -> Refutation | None:
    """The query is one that cut some loop off."""
    execution = query.execution
    sides = execution.source, execution.target
    cut_off = any_of(side.cut_off for side in sides)
    free = execution.inputs.free_variables
    steering = [
        term
        for term in variables(cut_off)
        if term in free and free[term].role in (Role.NUMBER, Role.SIZE) and term.width > 3
        if not free[term].format
    ][:MAX_STEERING]
    series = [_Runs(pair, query, effort, large, steering) for large in _subsets(steering)]
    budget: float = (
        WORK_IF_ALIKE if _are_alike(pair) or not execution.inputs.layout.memory else WORK
    )
    with suppress(Undecided, Unsupported):
        for trips, runs in product(TRIPS, series):
            cost = max(_work_at(side, trips, execution.settings.unroll) for side in sides)
            if runs.can_reach(trips) and cost <= budget:
                budget -= cost
                if found := runs.shortest_failure(trips, int(OVERRUN * cost)):
                    return Refutation(found, "long runs")
                budget += 0 if runs.is_possible else cost
    return None


def _are_alike(pair: Pair) -> bool:
    """If a pass has rebuilt the loops, its bugs are in their bounds, and show in short runs."""
    counts = (sum(op.name in COUNTED_LOOPS for op in p.ops()) for p in (pair.source, pair.target))
    return len(set(counts)) == 1


def _work_at(side: Outcome, trips: int, bound: int) -> float:
    """A nest may grow faster, but then the limit on work soon cuts its run off."""
    growth = trips / max(bound, 1)
    return side.work * growth


def _subsets(terms: list[Term]) -> Iterator[tuple[Term, ...]]:
    for size in (1, 2):
        yield from combinations(terms, size)


class _Runs:
    """Runs in which some inputs are one large number, and the others that steer are small."""

    def __init__(
        self, pair: Pair, query: Query, effort: Effort, large: Sequence[Term], steering: list[Term]
    ) -> None:
        self._pair, self._query, self._effort = pair, query, effort
        self._large, self._small = large, [term for term in steering if term not in large]
        self._limit = min((1 << (term.width - 1)) - 1 for term in large)
        self._settings = query.execution.settings
        self._passed = 0
        self.is_possible = True

    def can_reach(self, trips: int) -> bool:
        trips, realisable = min(trips, self._limit), self._query.execution.inputs.realisable
        can_replay = substitute(all_of(realisable), {t: t.like(trips) for t in self._large})
        return self.is_possible and trips > self._passed and can_replay is not FALSE

    def shortest_failure(self, trips: int, max_work: int) -> Replay | None:
        trips, usual = min(trips, self._limit), self._query.execution.settings
        self._settings = replace(usual, max_work=min(usual.max_work, max_work))
        if (model := self._input(trips)) is None:
            self.is_possible = False
        elif found := self._replay(model):
            return self._bisected(found, self._passed, trips)
        self._passed = trips
        return None

    def _bisected(self, found: Replay, passes: int, fails: int) -> Replay:
        deadline = self._effort.deadline.within(min(POLISH_SECONDS, self._effort.deadline.left / 4))
        with suppress(Undecided):
            while fails - passes > 1 and found.query.execution.source.work < MAX_WORK_TO_SHORTEN:
                deadline.check()
                middle = (passes + fails) // 2
                if shorter := self._replay(found.model | {t.payload: middle for t in self._large}):
                    found, fails = shorter, middle
                else:
                    passes = middle
        return found

    def _replay(self, model: Model) -> Replay | None:
        self._effort.deadline.check()
        return replay(self._pair, self._settings, model, self._effort.schedule)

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
            answer = self._effort.glance(all_of(needed + wishes))
            if isinstance(answer, Sat):
                stated = {t.payload: value for t, value in data.items() if t.width > 1}
                return {**stated, **answer.model}
        return None
