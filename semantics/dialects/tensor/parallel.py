"""`tensor.parallel_insert_slice`: the iterations of an `scf.forall` fill in its results."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

from semantics.dialects.tensor.operands import INVALID_TENSOR, in_type, operand
from semantics.dialects.tensor.slices import Insertion, Static, overlaid
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.execution.settings import Polarity
from semantics.ir import Variable
from semantics.readings import Assumption
from semantics.terms import Term, any_of
from semantics.values import Int, Scalar, Value
from semantics.values.tensor import Point

SHARED_OUTPUTS = Assumption(
    "shared-outputs",
    "Each iteration of scf.forall reads a shared output as it was before the loop. An element that "
    "several of them insert may get any of their values.",
)


# For each shared output of a loop, what is inserted and when.
Insertions: TypeAlias = defaultdict[Variable, list[tuple[Term, Insertion]]]


class _RunningLoops(list[Insertions]):
    """The innermost is last."""


@contextmanager
def collecting_insertions(run: Run) -> Iterator[Insertions]:
    loops = run.state(_RunningLoops)
    loops.append(defaultdict(list))
    yield loops[-1]
    loops.pop()


@per_lane("tensor.parallel_insert_slice")
def insert_later(
    run: Run,
    source: Value,
    destination: Value,
    *dynamic: Int,
    static_offsets: Static = (),
    static_sizes: Static = (),
    static_strides: Static = (),
) -> None:
    if not run.state(_RunningLoops):
        raise Unsupported("op", f"{run.op.name} outside scf.forall")
    static = static_offsets, static_sizes, static_strides
    insertion = Insertion.of(run, source, operand(run, 1, destination), dynamic, *static)
    run.assume(INVALID_TENSOR, insertion.invalid)
    run.state(_RunningLoops)[-1][run.op.operands[1]].append((run.guard, insertion))


def filled_in(
    run: Run, all_insertions: Insertions, output: Variable, position: int, initial: Value
) -> Value:
    """A shared output after the loop. Its initial value is the operand at `position`."""
    run.assume(SHARED_OUTPUTS)
    whole, insertions = operand(run, position, initial), all_insertions[output]
    if len(insertions) > 1:
        run.approximates("two iterations may insert into one element")

    def element(index: Point) -> Scalar:
        found, twice = overlaid(whole, insertions, index)
        # The last value is one that the element may get, and poison covers them all.
        if run.polarity is Polarity.OVER:
            run.poison_may_be_undef |= twice  # it is really a value, on which an op may have UB
            return found.poisoned(twice)
        return found

    poison = any_of(guard & (each.poison | each.invalid) for guard, each in insertions)
    filled = replace(whole, element=element, is_dynamic=True).poisoned(poison)
    return in_type(run, filled, output.type)
