"""Between shapes and extent tensors, and between sizes and indices."""

from dataclasses import replace

from semantics.dialects.shape.positions import POSITION_BITS, position
from semantics.dialects.shape.values import SHAPE, SIZE, Shape, Size
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption
from semantics.terms import FALSE, Term
from semantics.values import Int, Shaped, Value

NO_ROOM_FOR_ERRORS = Assumption(
    "shape-errors",
    "An error that an extent tensor or an index would have to hold is UB.",
)


def as_shape(run: Run, value: Value) -> Shape:
    if isinstance(value, Shape):
        return value
    if not isinstance(value, Shaped) or value.is_summary:
        raise Unsupported("op", f"{run.op.name} on something other than a shape")
    return Shape.listing(run.inputs, [e for e in value.elements if isinstance(e, Int)])


def as_size(value: Value) -> Size:
    if isinstance(value, Int):
        return Size(value)
    assert isinstance(value, Size)
    return value


def as_position(number: Int) -> Term:
    return number.bits.resized(POSITION_BITS, signed=True)


def rank_of(run: Run, shape: Shape) -> Int:
    return Int(shape.rank.resized(run.layout.index_width), shape.poison)


def _refuse_error(run: Run, is_error: Term, poison: Term, type: Type) -> None:
    run.assume(NO_ROOM_FOR_ERRORS, is_error & ~poison)
    why = f"the result is an error, which {type} cannot hold"
    run.undefined_unless_poison(is_error, poison, why)


def shape_result(run: Run, shape: Shape, number: int = 0) -> Value:
    """The shape, in the type of one of the op's results."""
    type = run.op.results[number].type
    if type == SHAPE:
        return shape
    if not (isinstance(type, ShapedType) and run.layout.is_extent_tensor(type)):
        raise Unsupported("type", f"{type} in {run.op.name}")
    _refuse_error(run, shape.error, shape.poison, type)
    if type.shape == (None,):
        return replace(shape, error=FALSE)
    (length,) = run.layout.shape_of(type)
    run.undefined_unless_poison(shape.rank.ne(length), shape.poison, f"the rank is not {length}")
    return Shaped(tuple(shape.extent_at(position(n)) for n in reversed(range(length))))


def size_result(run: Run, size: Size) -> Value:
    """The size, in the type of the op's result."""
    if run.result_type == SIZE:
        return size
    _refuse_error(run, size.error, size.has_poison(), run.result_type)
    return size.number


@per_lane("shape.from_extent_tensor", "shape.to_extent_tensor")
def convert_shape(run: Run, shape: Value) -> Value:
    return shape_result(run, as_shape(run, shape))


@per_lane("shape.size_to_index")
def size_to_index(run: Run, size: Value) -> Value:
    return size_result(run, as_size(size))


@per_lane("shape.index_to_size")
def index_to_size(run: Run, number: Int) -> Size:
    run.undefined_unless_poison(number.is_negative, number.poison, "the index is negative")
    return Size(number)
