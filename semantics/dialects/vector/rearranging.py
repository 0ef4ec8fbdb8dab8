"""Ops that put the elements of vectors, or their bits, in another order or shape."""

from dataclasses import replace

from semantics.dialects.arith import casts
from semantics.dialects.vector.grid import Grid, Index, poison_element, tabulate
from semantics.errors import Unsupported
from semantics.execution.broadcasting import on_each_element
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType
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
    source = Grid.of(run, 0, value)
    if run.layout.shape_of(run.result_type) != tuple(source.shape[axis] for axis in permutation):
        # MLIR's verifier does not see that a dimension stops being scalable, or starts to be.
        raise Unsupported("op", "vector.transpose that changes which dimensions are scalable")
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


@per_lane("vector.bitcast")
def bitcast(run: Run, value: Value) -> Value:
    """An element is poison if any of its bits comes from poison. Either side may be a scalar."""
    old, new = scalars_of(value)[0].bits.width, run.result_width
    source_type = run.op.operands[0].type
    is_elementwise = isinstance(source_type, ShapedType) and run.result_type == replace(
        source_type, element=run.element_type
    )
    if is_elementwise:
        return on_each_element(run, casts.bitcast, [value])[0]
    source = Grid.of(run, 0, value).elements
    if old != new:
        run.assume(LITTLE_ENDIAN)
    starts = iter(range(0, old * len(source), new))

    def element(index: Index) -> Scalar:
        start = next(starts)
        parts = source[start // old : (start + new - 1) // old + 1]
        bits = concat(*(part.bits for part in reversed(parts))).extract(start % old, new)
        return run.layout.scalar(run.element_type, bits, any_of(part.poison for part in parts))

    return tabulate(run, element)
