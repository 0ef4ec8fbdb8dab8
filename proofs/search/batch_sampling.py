"""Sampling a few thousand inputs at once. Each batch breeds from the best rows of the last."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from random import Random

import numpy as np

from proofs.kernel.answers import Deadline
from proofs.search.numbers import Numbers
from semantics.execution.names import FreeVariable, Role
from semantics.floats.formats import FloatFormat
from semantics.terms import Model, Term
from semantics.terms.batches import BatchEvaluator, Column, bits_type
from semantics.terms.traversal import subterms

BATCHES, MAX_ROWS = 4, 1_024
MAX_STEPS = 20_000_000  # of NumPy's, so that a run is repeatable
OVERHEAD_STEPS = 1_000  # what one call of NumPy costs, whatever its rows
POOL, OWN_POOL = 256, 32
MAX_MODELS = 16  # from each batch


def batched_models(
    parts: Sequence[Term], free: Mapping[Term, FreeVariable], deadline: Deadline
) -> Iterator[Model]:
    """Models of all the parts. Those before the last are taken for preconditions."""
    if not parts or not free:
        return
    terms, evaluate = subterms(parts), BatchEvaluator(*parts)
    batches = max(1, min(BATCHES, MAX_STEPS // (OVERHEAD_STEPS * (len(terms) + 10 * len(free)))))
    rows = max(8, min(MAX_ROWS, MAX_STEPS // (batches * evaluate.steps_per_row)))
    draw = Draw(terms, free, rows)
    columns = draw.fresh()
    for _ in range(batches):
        if deadline.left <= 0:
            return
        *premises, failure = evaluate(columns)
        score = np.sum([np.zeros(rows, int), *premises], axis=0)
        for row in np.flatnonzero(failure & (score == len(premises)))[:MAX_MODELS]:
            yield {term.payload: int(column[row]) for term, column in columns.items()}
        columns = draw.bred(columns, np.flatnonzero(score == score.max()))


@cache
def _pool(width: int, format: FloatFormat | None) -> Column:
    """A row of numbers for each kind."""
    kinds = Numbers(Random(0)).kinds
    rows = [[kind(width, format) % (1 << width) for _ in range(POOL)] for kind in kinds]
    return np.array(rows, bits_type(width))


class Draw:
    def __init__(self, terms: Sequence[Term], free: Mapping[Term, FreeVariable], rows: int) -> None:
        self._random, self._free, self._rows = np.random.default_rng(0), free, rows
        numbers = Numbers(Random(0), terms)
        self._kinds = len(numbers.kinds)
        self._pools = {}
        for width, format in dict.fromkeys((t.width, v.format) for t, v in free.items() if t.width):
            pool = self._pools[width, format] = _pool(width, format).copy()
            own = [numbers.own(width, format) % (1 << width) for _ in range(OWN_POOL)]
            pool[numbers.kinds.index(numbers.own)] = np.resize(np.array(own, pool.dtype), POOL)

    def _with_chance(self, chance: float | Column) -> Column:
        return self._random.random(self._rows) < chance

    def _one_of(self, *values: float) -> Column:
        return np.array(values)[self._random.integers(len(values), size=self._rows)]

    def fresh(self) -> dict[Term, Column]:
        random, rows = self._random, self._rows
        # Mostly one kind for all inputs, since many failures need them all special or all not.
        kind, is_mixed = random.integers(self._kinds, size=rows), self._with_chance(1 / 3)
        poison = self._one_of(0, 0, 0.5, 2 / (1 + len(self._free)))
        active = self._one_of(1, 1, 1, 0.9, 0.5, 0.1)
        in_other_lane: dict[object, tuple[Column, Column]] = {}
        of_same_width: dict[int, Column] = {}
        columns = {}
        for term, variable in self._free.items():
            if variable.role in (Role.POISON, Role.ACTIVE) or not term.width:
                chance = {Role.POISON: poison, Role.ACTIVE: active}.get(variable.role, 0.5)
                column = self._with_chance(chance)
            elif variable.role is Role.SIZE:
                column = self._one_of(0, 1, 1, 2, 3) & (1 if term.width == 1 else 3)
            else:
                kinds = np.where(is_mixed, random.integers(self._kinds, size=rows), kind)
                column = self._pools[term.width, variable.format][
                    kinds, random.integers(POOL, size=rows)
                ]
                column = np.where(
                    self._with_chance(0.1), of_same_width.get(term.width, column), column
                )
                key, of_same_width[term.width] = (variable.name.base, term.width), column
                is_uniform, first = in_other_lane.setdefault(key, (self._with_chance(0.4), column))
                column = np.where(is_uniform, first, column)
            columns[term] = column.astype(bits_type(term.sort))
        return columns

    def bred(self, columns: Mapping[Term, Column], best: Column) -> dict[Term, Column]:
        """In equal parts: new rows, best rows with some inputs new, and with other low bits."""
        parents = self._random.choice(best, self._rows)
        renewal = self._one_of(1, max(0.25, 1 / len(columns)), 0)
        bred = self.fresh()
        for term, variable in self._free.items():
            kept = columns[term][parents]
            if variable.role is Role.NUMBER and term.width > 2:
                reach = min(variable.format.mantissa_bits, 62) if variable.format else 2
                noise = self._random.integers(1 << reach, size=self._rows).astype(kept.dtype)
                kept = np.where((renewal == 0) & self._with_chance(0.6), kept ^ noise, kept)
            bred[term] = np.where(self._with_chance(renewal), bred[term], kept)
        return bred
