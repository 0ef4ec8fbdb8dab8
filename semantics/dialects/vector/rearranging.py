"""Ops that put the elements of vectors, or their bits, in another order or shape."""

from dataclasses import replace
from math import prod

from semantics.dialects.arith import casts
from semantics.dialects.vector.grid import Grid, Index, poison_element, tabulate
from semantics.dialects.vector.signatures import axes_of, operand_axes, require_fit
from semantics.execution.broadcasting import on_each_element
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType, Type, element_of
from semantics.readings import Assumption
from semantics.terms import any_of, concat
from semantics.values import Scalar, Shaped, Value, scalars_of

LITTLE_ENDIAN = Assumption(
    "little-endian", "In a bitcast of a vector, the first element holds the lowest bits."
)


@per_lane("vector.shuffle")
def shuffle(run: Run, a: Value, b: Value, *, mask: Index) -> Value:
    first, second = Grid.of(run, 0, a), Grid.of(run, 1, b)
    rows = sum(side.shape[0] if side.shape else 1 for side in (first, second))
    is_scalable = any(is_scalable for _, is_scalable in operand_axes(run, 0))
    require_fit(run, axes_of(run, run.result_type)[0] == (len(mask), is_scalable))
    require_fit(run, element_of(run.op.operands[0].type) == run.element_type)
    require_fit(run, all(row in range(-1, rows) for row in mask))
    both = Grid((rows, *first.shape[1:]), [*first.elements, *second.elements])

    def element(index: Index) -> Scalar:
        row = mask[index[0] % len(mask)]  # LLVM's mask for a scalable vector is a splat
        return poison_element(run) if row == -1 else both[row, *index[1:]]

    return tabulate(run, element)


@per_lane("vector.shape_cast")
def shape_cast(run: Run, value: Shaped) -> Value:
    """Each element keeps its row-major position, so one can still stand for them all."""
    pending = iter(value.elements)
    return run.layout.build(run.result_type, lambda type, name: next(pending))


@per_lane("vector.transpose")
def transpose(run: Run, value: Value, *, permutation: Index) -> Value:
    source, axes = Grid.of(run, 0, value), operand_axes(run, 0)
    require_fit(run, axes_of(run, run.result_type) == [axes[axis] for axis in permutation])
    inverse = [permutation.index(axis) for axis in range(len(permutation))]
    return tabulate(run, lambda index: source[(index[axis] for axis in inverse)])


@per_lane("vector.interleave")
def interleave(run: Run, a: Value, b: Value) -> Value:
    pairs = zip(Grid.of(run, 0, a).elements, Grid.of(run, 1, b).elements, strict=True)
    return Shaped(tuple(element for pair in pairs for element in pair))


@per_lane("vector.deinterleave")
def deinterleave(run: Run, value: Value) -> tuple[Value, Value]:
    elements = tuple(Grid.of(run, 0, value).elements)
    return Shaped(elements[::2]), Shaped(elements[1::2])


def _scalable_axes(type: Type) -> set[int]:
    return set(type.scalable) if isinstance(type, ShapedType) else set()


@per_lane("vector.bitcast")
def bitcast(run: Run, value: Value) -> Value:
    """An element is poison if any of its bits comes from poison. Either side may be a scalar."""
    old, new = scalars_of(value)[0].bits.width, run.result_width
    source_type = run.op.operands[0].type
    is_elementwise = isinstance(source_type, ShapedType) and run.result_type == replace(
        source_type, element=run.element_type
    )
    if is_elementwise and old == new:
        return on_each_element(run, casts.bitcast, [value])[0]
    source = Grid.of(run, 0, value).elements
    # MLIR's verifier overlooks scalable axes, and takes an index for 64 bits.
    require_fit(run, old * len(source) == new * prod(run.layout.shape_of(run.result_type)))
    require_fit(run, _scalable_axes(source_type) == _scalable_axes(run.result_type))
    if old != new:
        run.assume(LITTLE_ENDIAN)
    starts = iter(range(0, old * len(source), new))

    def element(index: Index) -> Scalar:
        start = next(starts)
        parts = source[start // old : (start + new - 1) // old + 1]
        bits = concat(*(part.bits for part in reversed(parts))).extract(start % old, new)
        return run.layout.scalar(run.element_type, bits, any_of(part.poison for part in parts))

    return tabulate(run, element)
