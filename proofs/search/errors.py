"""Measuring the largest error of a query's float results, on batches of inputs."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from proofs.kernel.answers import Deadline
from proofs.kernel.obligation import Obligation
from proofs.kernel.quantifiers import Guess
from proofs.search.batch_sampling import Draw
from semantics.terms import Model, Term, all_of, any_of, fp, ite
from semantics.terms.batches import BatchEvaluator, Column
from semantics.terms.traversal import Rewriter, subterms

ROUNDS, MAX_ROWS, MIN_ROWS = 12, 8_192, 32
MAX_STEPS = 25_000_000  # of NumPy's: counting these and not seconds makes the search repeatable
ELITE = 32  # the rows with the largest errors, whose neighbours are tried next


@dataclass(frozen=True)
class Found:
    size: float
    model: Model


class Errors:
    """Keeps the worst of the inputs that it is shown."""

    def __init__(
        self, obligation: Obligation, guesses: Sequence[Guess], fixed: Mapping[Term, Term]
    ) -> None:
        self._fixed = {variable.payload: value.payload for variable, value in fixed.items()}
        self._lock = threading.Lock()
        self.largest = Found(0, {})
        self._failing: Found | None = None
        self.specials_differ = False
        self.tried = 0

        query, fix = obligation.query, Rewriter(fixed)
        instances = [obligation.under(guess) for guess in guesses]
        errors = [violation.error for violation in query.violations if violation.error]
        self.premise = all_of(under(query.premise) for under in instances)
        special = any_of(error.counts & ~error.are_finite for error in errors)
        sizes = []
        for error in errors:
            size = ite(error.counts & error.are_finite, error.size, 0)
            least, *others = dict.fromkeys(under(size) for under in instances)
            for other in others:  # the source makes the choice that comes closest
                is_less = other.ult(least) if isinstance(size.sort, int) else fp.less(other, least)
                least = ite(is_less, other, least)
            sizes.append(least)
        is_special = self.premise & all_of(under(special) for under in instances)
        self.watched = [fix(term) for term in (self.premise, is_special, *dict.fromkeys(sizes))]
        self._failure = fix(obligation.formula(guesses))

    @property
    def counterexample(self) -> Model | None:
        """The failing input with the largest error. It has yet to be replayed."""
        return self._failing.model if self._failing else None

    def watch(self, columns: Mapping[Term, Column], fails: Column, watched: list[Column]) -> None:
        """Takes in a batch, with a column for each term of `self.watched`."""
        admitted, is_special = watched[:2]
        sizes = _sizes(watched)

        def worse(old: Found | None, row: np.intp) -> Found:
            if old and old.size > sizes[row]:
                return old
            model = self._fixed | {v.payload: int(column[row]) for v, column in columns.items()}
            new = Found(float(sizes[row]), model)
            # Ties go to the lowest bits, so that the order of threads does not show.
            return min(old or new, new, key=lambda found: (-found.size, [*found.model.values()]))

        with self._lock:
            self.tried += int(np.count_nonzero(admitted))
            self.specials_differ |= bool(is_special.any())
            self.largest = worse(self.largest, sizes.argmax())
            if fails.any():
                rows = np.flatnonzero(fails)
                self._failing = worse(self._failing, rows[sizes[rows].argmax()])

    def search(self, obligation: Obligation, deadline: Deadline) -> None:
        """Draws inputs of every kind, and then more near those with the largest errors."""
        roots = [self._failure, *self.watched]
        terms, evaluate = subterms(roots), BatchEvaluator(*roots)
        known = obligation.query.execution.inputs.free_variables
        free = {term: known[term] for term in terms if term.op == "variable"}
        rows = max(MIN_ROWS, min(MAX_ROWS, MAX_STEPS // (ROUNDS * evaluate.steps_per_row)))
        draw, random = Draw(terms, free, rows), np.random.default_rng(0)
        columns = draw.fresh()
        for _ in range(ROUNDS if free else 1):
            deadline.check()
            fails, *watched = evaluate(columns)
            self.watch(columns, fails, watched)
            if free:
                ranked = np.lexsort((_sizes(watched), watched[0]))
                columns = draw.bred(columns, ranked[-ELITE:])
            for term in (term for term in free if free[term].format and term.width <= 64):
                # Flipping a random number of low bits reaches both neighbours and other binades.
                noise = random.integers(1 << term.width, size=rows, dtype=np.uint64)
                shift = random.integers(2 * term.width, size=rows, dtype=np.uint64)
                columns[term] = columns[term] ^ (noise >> shift).astype(columns[term].dtype)


def _sizes(watched: list[Column]) -> Column:
    """Each row's largest error, or zero where the precondition fails."""
    admitted, _, largest, *others = watched
    for other in others:
        largest = np.maximum(largest, other)
    return largest if admitted.all() else np.where(admitted, largest, 0)
