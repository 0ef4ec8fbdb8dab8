"""Making shapes, taking them apart, and reading their extents."""

from dataclasses import replace

from semantics.dialects.shape.conversions import (
    as_position,
    as_shape,
    as_size,
    rank_of,
    shape_result,
    size_result,
)
from semantics.dialects.shape.inputs import shape_of_unranked
from semantics.dialects.shape.positions import POSITION, at
from semantics.dialects.shape.values import Shape, ShapeOnlyTensor, Size, index
from semantics.dialects.tensor.operands import INVALID_TENSOR, is_no_size
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir import Dense
from semantics.ir.types import ShapedType
from semantics.terms import Term, any_of, constant, ite
from semantics.values import Int, Shaped, Tensor, Value, where

UNKNOWN_EXTENT = 1 << 63  # MLIR's marker. The older -1 is an ordinary number, as it is to MLIR.


@per_lane("shape.const_shape")
def constant_shape(run: Run, *, shape: Dense) -> Value:
    (length,) = run.layout.shape_of(shape.type)
    stated = shape.bits * length if len(shape.bits) == 1 else shape.bits
    extents = [index(run.layout, bits) for bits in stated]
    for axis, bits in enumerate(stated):
        if bits == UNKNOWN_EXTENT:
            width, why = extents[axis].width, "a constant shape has an unknown extent"
            key = (constant(number, 64) for number in (axis, *stated))
            extents[axis] = Int(run.unspecified("extent", width - 1, *key, why=why).resized(width))
    return shape_result(run, Shape.listing(run.inputs, extents))


@per_lane("shape.from_extents")
def from_extents(run: Run, *extents: Value) -> Shape:
    sizes = [as_size(extent) for extent in extents]
    shape = Shape.listing(run.inputs, [size.number for size in sizes])
    # A poison index is just a poison extent, but a poison size may or may not be an error.
    poison = any_of(extent.has_poison() for extent in extents if isinstance(extent, Size))
    return replace(shape, error=any_of(size.error for size in sizes), poison=poison)


def shape_of_tensor(run: Run, tensor: Value) -> Shape:
    """That of the op's first operand."""
    inputs, layout, type = run.inputs, run.layout, run.op.operands[0].type
    if isinstance(tensor, ShapeOnlyTensor):
        return Shape(tensor.positions, tensor.rank, tensor.extent, tensor.longest).poisoned(
            tensor.poison
        )
    if isinstance(tensor, Shape):
        return Shape.listing(inputs, [Int(rank_of(run, tensor).bits)]).poisoned(tensor.poison)
    if not (isinstance(tensor, Shaped | Tensor) and isinstance(type, ShapedType)) or type.scalable:
        raise Unsupported("type", f"{type} in {run.op.name}")
    if type.shape is None and isinstance(tensor, Shaped):
        return shape_of_unranked(inputs, tensor).poisoned(tensor.shapeless)
    extents = [Int(size.resized(layout.index_width)) for size in layout.sizes_of(tensor, type)]
    return Shape.listing(inputs, extents).poisoned(tensor.shapeless)


@per_lane("shape.shape_of")
def shape_of(run: Run, tensor: Value) -> Value:
    return shape_result(run, shape_of_tensor(run, tensor))


@per_lane("shape.rank")
def rank(run: Run, value: Value) -> Value:
    shape = as_shape(run, value)
    return size_result(run, Size(rank_of(run, shape), shape.error))


def extent_along(shape: Shape, axis: Size) -> Size:
    """Axes count from the left. One that is out of range gives an error."""
    place = as_position(axis.number)
    error = shape.error | axis.error | place.uge(shape.rank)
    extent = shape.extent_at(shape.rank - 1 - place)
    return Size(
        Int(extent.bits, (extent.poison & ~error) | shape.poison | axis.has_poison()), error
    )


@per_lane("shape.get_extent")
def get_extent(run: Run, shape: Value, axis: Value) -> Value:
    return size_result(run, extent_along(as_shape(run, shape), as_size(axis)))


@per_lane("shape.dim")
def dimension(run: Run, tensor: Value, axis: Value) -> Value:
    return size_result(run, extent_along(shape_of_tensor(run, tensor), as_size(axis)))


def _extent_from(shape: Shape, place: Term) -> Int:
    return Int(at(shape.extent.bits, place), at(shape.extent.poison, place))


@per_lane("shape.concat")
def concatenate(run: Run, left: Value, right: Value) -> Value:
    head, tail = as_shape(run, left), as_shape(run, right)
    tail.positions.note_shift(tail.rank)
    is_too_long = is_no_size(run, head.rank + tail.rank)
    run.assume(INVALID_TENSOR, is_too_long)
    joined = Shape(
        tail.positions,
        head.rank + tail.rank,
        where(POSITION.ult(tail.rank), tail.extent, _extent_from(head, POSITION - tail.rank)),
        None if head.longest is None or tail.longest is None else head.longest + tail.longest,
        head.error | tail.error,
        head.poison | tail.poison | is_too_long,
    )
    return shape_result(run, joined)


@per_lane("shape.split_at")
def split_at(run: Run, value: Value, axis: Value) -> tuple[Value, Value]:
    """A negative axis counts from the right."""
    shape, size = as_shape(run, value), as_size(axis)
    place = as_position(size.number)
    wanted = ite(place.slt(0), -place, shape.rank - place)
    error = shape.error | size.error | wanted.ugt(shape.rank)
    count = shape.rank.umin(wanted)
    shape = replace(shape, error=error).poisoned(size.has_poison())
    shape.positions.note_shift(count)
    one, remaining = index(run.layout, 1), shape.rank - count
    moved = where(POSITION.ult(remaining), _extent_from(shape, POSITION + count), one)
    head = replace(shape, rank=remaining, extent=moved)
    tail = replace(shape, rank=count, extent=where(POSITION.ult(count), shape.extent, one))
    return shape_result(run, head, 0), shape_result(run, tail, 1)
