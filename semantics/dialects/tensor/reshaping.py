"""Ops that regroup a tensor's axes. Each element keeps its row-major position."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeAlias

from semantics.dialects.tensor.operands import (
    as_point,
    contradicts,
    is_no_size,
    mixed,
    operand,
    ranked,
    result,
)
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.memory.arithmetic import plus, times
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, any_of, constant
from semantics.terms.traversal import variables
from semantics.values import Int, Scalar, Value
from semantics.values.tensor import SIZE_BITS, Point, Tensor, is_one, point

Groups: TypeAlias = tuple[tuple[int, ...], ...]
# Numbers of leading axes, in an old shape and in a new one, that hold as many elements.
Cuts: TypeAlias = Sequence[tuple[int, int]]
Count: TypeAlias = tuple[Term, Term]  # a product of sizes, and when it overflows

COUNTABLE = Assumption(
    "countable-tensors",
    "A reshape meets no argument, and no tensor of the source, that has more elements than an "
    "index can count.",
)


@dataclass(frozen=True)
class _Regrouping:
    """Reads a tensor under other sizes."""

    origin: Tensor
    sizes: Point
    cuts: Cuts
    poison: Term

    def __call__(self, index: Point) -> Scalar:
        found: list[Term] = []
        for (old, new), (old_end, new_end) in pairwise(self.cuts):
            sizes, wanted = self.sizes[new:new_end], self.origin.sizes[old:old_end]
            found += _moved(index[new:new_end], sizes, wanted)
        return self.origin[tuple(found)].poisoned(self.poison)


def _moved(index: Point, sizes: Point, wanted: Point) -> Point:
    """The index, under the wanted sizes, of the element at the same position."""
    if sizes and wanted and sizes[-1] is wanted[-1]:
        return (*_moved(index[:-1], sizes[:-1], wanted[:-1]), index[-1])
    if sizes and wanted and sizes[0] is wanted[0]:
        return (index[0], *_moved(index[1:], sizes[1:], wanted[1:]))
    position = constant(0, SIZE_BITS)
    for at, size in zip(index, sizes, strict=True):
        position = position if is_one(size) else plus(times(position, size), at)
    moved = list(point([0] * len(wanted)))
    axes = [axis for axis, size in enumerate(wanted) if not is_one(size)]
    for axis in reversed(axes):
        moved[axis] = position if axis == axes[0] else position.urem(wanted[axis])
        position = position.udiv(wanted[axis])
    return tuple(moved)


class _Regroupings(dict[Tensor, _Regrouping]):
    """How each reshaped tensor came about. Reshaping it again then needs no division to undo."""


def _regrouped(
    run: Run, tensor: Tensor, sizes: Point, cuts: Cuts, poison: Term, invalid: Term
) -> Value:
    known = run.state(_Regroupings)
    poison |= tensor.shapeless
    invalid |= contradicts(sizes, ranked(run, run.result_type))
    lost = poison | invalid
    if sizes and (earlier := known.get(tensor)):
        cuts = [(a, c) for a, middle in earlier.cuts for b, c in cuts if b == middle]
        tensor, lost = earlier.origin, lost | earlier.poison
    regrouping = _Regrouping(tensor, sizes, cuts, lost)
    made = result(run, sizes, regrouping, poison, invalid)
    # With no axis on one side, cuts coincide and cannot be chained.
    if isinstance(made, Tensor) and tensor.sizes and sizes:
        known[made] = regrouping
    return made


def count_of(run: Run, sizes: Point) -> Count:
    """The product of sizes, and when it is too large for an index."""
    total, overflows = constant(1, SIZE_BITS), FALSE
    for size in sorted(sizes, key=lambda size: not size.is_constant):
        if total.is_constant:
            most = ((1 << (run.layout.index_width - 1)) - 1) // max(total.payload, 1)
            overflows |= FALSE if is_one(total) else size.ugt(most)
        else:
            overflows |= is_no_size(run, total.resized(2 * SIZE_BITS) * size.resized(2 * SIZE_BITS))
        total = times(total, size)
    return total, overflows & all_of(size.ne(0) for size in sizes)


def _uncountable(run: Run, overflows: Term, shapeless: Term) -> Term:
    """When the op's first operand has too many elements. Mostly that is assumed not to happen.

    A tensor that a target made may be large by its fault, so a proof learns nothing from it.
    """
    run.assume(COUNTABLE, overflows)
    if any(not part.reads_input for part in variables(overflows)):
        raise Unsupported("op", f"{run.op.name} of sizes that depend on a choice")
    is_input = run.op.operands[0] in run.input_variables
    if run.goal is Goal.PROOF and run.polarity is Polarity.OVER and not is_input:
        return overflows
    run.take_for_granted(~overflows | shapeless)
    return FALSE


def _cuts(groups: Groups, rank: int) -> Cuts:
    """From the collapsed shape to the expanded one, which has this rank."""
    ends = accumulate(map(len, groups), initial=0)
    return list(enumerate(ends)) if groups else [(0, 0), (0, rank)]


@per_lane("tensor.collapse_shape")
def collapse_shape(run: Run, value: Value, *, reassociation: Groups = ()) -> Value:
    tensor = operand(run, 0, value)
    products = [count_of(run, tuple(tensor.sizes[axis] for axis in g)) for g in reassociation]
    too_many = too_large = FALSE
    for group, (_, overflows) in zip(reassociation, products, strict=True):
        # An empty tensor is countable, whatever its other sizes are.
        is_empty = any_of(size.eq(0) for axis, size in enumerate(tensor.sizes) if axis not in group)
        too_many, too_large = too_many | (overflows & ~is_empty), too_large | (overflows & is_empty)
    invalid = too_large | _uncountable(run, too_many, tensor.shapeless)
    cuts = [(old, new) for new, old in _cuts(reassociation, len(tensor.sizes))]
    invalid |= FALSE if reassociation else any_of(size.ne(1) for size in tensor.sizes)
    return _regrouped(run, tensor, tuple(size for size, _ in products), cuts, FALSE, invalid)


@per_lane("tensor.expand_shape")
def expand_shape(
    run: Run,
    value: Value,
    *dynamic: Int,
    reassociation: Groups = (),
    static_output_shape: tuple[int, ...] = (),
) -> Value:
    tensor = operand(run, 0, value)
    sizes, poison = mixed(static_output_shape, dynamic)
    invalid = any_of(is_no_size(run, size) for size in sizes)
    cuts = _cuts(reassociation, len(sizes))
    for (_, start), (axis, end) in pairwise(cuts):
        total, overflows = count_of(run, sizes[start:end])
        invalid |= overflows | total.ne(tensor.sizes[axis - 1] if reassociation else 1)
    return _regrouped(run, tensor, sizes, cuts, poison, invalid)


def check_reshape(
    run: Run, old: Count, new: Count, *, is_negative: Term, clash: Term, poison: Term
) -> None:
    """The UB of `tensor.reshape`. `poison` is that of the old sizes or the new."""
    differs = old[0].ne(new[0]) | new[1] | _uncountable(run, old[1], poison)
    run.undefined_unless_poison(is_negative, poison, "an extent is negative")
    run.undefined_unless_poison(differs, poison, "the number of elements differs")
    run.undefined_unless_poison(clash, poison, "the tensor does not have the stated size")


def reshape(run: Run, value: Value, extents: Value) -> Value:
    """`tensor.reshape`, between ranked tensors."""
    tensor, stated = operand(run, 0, value), operand(run, 1, extents)
    shape = ranked(run, run.result_type)
    numbers = [stated[point([axis])] for axis in range(len(shape))]
    sizes, poison = as_point([number for number in numbers if isinstance(number, Int)])
    check_reshape(
        run,
        count_of(run, tensor.sizes),
        count_of(run, sizes),
        is_negative=any_of(is_no_size(run, size) for size in sizes),
        clash=contradicts(sizes, shape),
        poison=poison | tensor.shapeless,
    )
    cuts = [(0, 0), (len(tensor.sizes), len(sizes))]
    return _regrouped(run, tensor, sizes, cuts, poison, FALSE)
