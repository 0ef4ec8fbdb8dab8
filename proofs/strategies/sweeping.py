"""Evaluating a formula on each of up to 2^32 inputs. This is how a tolerance is proved.

Only some variables are swept. The others, such as the payload of a NaN, get one value each. The
sweep notes whether they could have mattered anywhere, and leaves those inputs to a solver.
"""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from proofs.decision import Cause
from proofs.kernel.answers import Answer, Deadline, Sat, Solver, Unknown, Unsat
from semantics.terms import BOOL, FALSE, TRUE, Model, Term, all_of, any_of, concat, ite
from semantics.terms.batches import BatchEvaluator, Column, bits_type
from semantics.terms.traversal import Rewriter, subterms, variables

NAME = "trying every input"
MAX_BITS = 32
BLOCK_BITS = 16  # the rows of a block are evaluated together
STEPS_PER_SECOND = 2e8  # of NumPy's; a block cannot be interrupted, so it must fit the time
MAX_GAPS = 64  # runs of skipped blocks, in one question to the solver
MAX_SINGLED_OUT = 8  # blocks whose ends the precondition rejects, but not all that lies between
SECONDS_TO_SKIP = 2.0
TRIAL_SHARE = 0.05  # of the time, after which a sweep that is far too slow to finish is given up
HOPELESS = 2.0  # times the time that there is
IS_ANY_SKIPPED = "Does the precondition admit an input that the sweep skips?"

Columns = Mapping[Term, Column]


@dataclass(frozen=True)
class Sweep:
    """A solver for formulas that are false wherever the precondition is."""

    solver: Solver
    swept: Sequence[Term]  # bit-vectors, of at most MAX_BITS in all
    defaults: Mapping[Term, Term]  # constants for other variables; zero if absent
    precondition: Term
    watched: Sequence[Term]  # terms over the swept variables
    watch: Callable[[Columns, Column, list[Column]], None]  # gets the formula's column and theirs
    threads: int = 1

    @property
    def deadline(self) -> Deadline:
        return self.solver.deadline

    def within(self, seconds: float) -> "Sweep":
        return replace(self, solver=self.solver.within(seconds))

    def solve(self, formula: Term, question: str) -> Answer:
        others = [v for v in variables(formula) if v not in self.swept]
        values = {v: self.defaults.get(v, v.like(0)) for v in others}
        # Booleans, which are mostly poison flags, would seem to matter everywhere.
        flags = {v: value for v, value in values.items() if v.sort == BOOL}
        with_flags = Rewriter(flags)(formula)
        fixed = Rewriter(values)
        is_open = depends_on_unknowns(with_flags, fixed)
        evaluate = BatchEvaluator(fixed(with_flags), is_open, *self.watched)
        if evaluate.steps_per_row << self._row_bits > STEPS_PER_SECOND * self.deadline.left:
            return Unknown(Cause.TIMEOUT, "trying every input needs a longer --timeout")
        models: list[Model] = []
        met_open = threading.Event()

        def visit(block: int) -> None:
            columns = self._columns(np.arange(1 << self._row_bits, dtype=np.uint32), block)
            holds, opens, *watched = evaluate(columns)
            self.watch(columns, holds, watched)
            if not models and holds.any():
                model = {v.payload: int(column[holds.argmax()]) for v, column in columns.items()}
                models.append(model | {v.payload: value.payload for v, value in values.items()})
            if opens.any():
                met_open.set()

        if late := self._visit_all(self._blocks(), visit):
            return late
        if models:
            return Sat(NAME, models[0])
        has_other_flags = ~all_of(v.eq(value) for v, value in flags.items())
        rest = formula & (has_other_flags | (is_open if met_open.is_set() else FALSE))
        answer = Unsat(NAME) if rest is FALSE else self.solver.solve(rest, question)
        return Unsat(NAME) if isinstance(answer, Unsat) else answer

    @property
    def _bits(self) -> int:
        return sum(variable.width for variable in self.swept)

    @property
    def _row_bits(self) -> int:
        return min(self._bits, BLOCK_BITS)

    def _columns(self, rows: Column | int, block: Column | int) -> dict[Term, Column]:
        """An input's number holds the swept variables side by side, the first one lowest."""
        numbers, columns, low = np.asarray(block << self._row_bits | rows, np.uint32), {}, 0
        for variable in self.swept:
            bits = numbers >> low & ((1 << variable.width) - 1)
            columns[variable] = bits.astype(bits_type(variable.sort), copy=False)
            low += variable.width
        return columns

    def _blocks(self) -> list[int]:
        """All blocks, but for those in which the solver shows the precondition to be false."""
        every = np.arange(1 << (self._bits - self._row_bits), dtype=np.uint32)
        if len(every) <= MAX_SINGLED_OUT or self.precondition is TRUE:
            return list(range(len(every)))
        others = (v for v in variables(self.precondition) if v not in self.swept)
        fixed = Rewriter({v: self.defaults.get(v, v.like(0)) for v in others})
        admits = BatchEvaluator(fixed(self.precondition))
        is_kept = admits(self._columns(0, every))[0].copy()
        is_kept |= admits(self._columns((1 << self._row_bits) - 1, every))[0]
        block = concat(*reversed(self.swept)).lshr(self._row_bits)
        solver = self.solver.within(max(SECONDS_TO_SKIP, self.deadline.left / 10))
        for _ in range(MAX_SINGLED_OUT):
            gaps = _gaps(is_kept.tolist())
            if not gaps or len(gaps) > MAX_GAPS:
                break
            is_skipped = any_of(block.uge(first) & block.ule(last) for first, last in gaps)
            answer = solver.solve(self.precondition & is_skipped, IS_ANY_SKIPPED)
            if isinstance(answer, Unsat):
                return np.flatnonzero(is_kept).tolist()
            if isinstance(answer, Unknown):
                break
            found = Rewriter({v: v.like(answer.model.get(v.payload, 0)) for v in self.swept})
            is_kept[found(block).payload] = True
        return list(range(len(every)))

    def _visit_all(self, blocks: list[int], visit: Callable[[int], None]) -> Unknown | None:
        """None only if every block was visited. They are shuffled, so the pace is soon known."""
        pending = np.random.default_rng(0).permutation(blocks).tolist()
        started, allowed = time.monotonic(), self.deadline.left

        def needed() -> float:
            return (time.monotonic() - started) * len(blocks) / max(len(blocks) - len(pending), 1)

        def work(_: int) -> None:
            while (left := self.deadline.left) > 0:
                if left < (1 - TRIAL_SHARE) * allowed and needed() > HOPELESS * allowed:
                    return
                try:
                    block = pending.pop()
                except IndexError:
                    return
                visit(block)

        with ThreadPoolExecutor(self.threads) as pool:  # NumPy releases the interpreter's lock
            list(pool.map(work, range(self.threads)))
        reason = f"trying every input would take about {float(f'{needed():.2g}'):g} s (--timeout)"
        return Unknown(Cause.TIMEOUT, reason) if pending else None


def _gaps(is_kept: Sequence[bool]) -> list[tuple[int, int]]:
    """The first and last position of each run that is not kept."""
    runs = (
        list(run) for kept, run in groupby(range(len(is_kept)), is_kept.__getitem__) if not kept
    )
    return [(run[0], run[-1]) for run in runs]


def depends_on_unknowns(root: Term, fixed: Rewriter) -> Term:
    """Where this is false, the root has the value of `fixed(root)` whatever the unknowns are.

    The unknowns are the variables that `fixed` replaces, and the uninterpreted functions.
    """
    depends: dict[Term, Term] = {}
    for term in subterms([root]):
        parts = [depends[arg] for arg in term.args]
        if term.op == "variable":
            found = FALSE if fixed(term) is term else TRUE
        elif term.op == "call" and not term.payload.folds:
            found = TRUE
        elif term.op == "ite":
            found = parts[0] | ite(fixed(term.args[0]), parts[1], parts[2])
        elif term.op in ("and", "or"):  # one known argument can settle it
            decisive = FALSE if term.op == "and" else TRUE
            settles = (~depends[arg] & fixed(arg).eq(decisive) for arg in term.args)
            found = any_of(parts) & ~any_of(settles)
        else:
            found = any_of(parts)
        depends[term] = found
    return depends[root]
