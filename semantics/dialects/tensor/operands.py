"""Between the values that ops pass and tensors as functions, which is how these ops see them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

from semantics.dialects.shape.positions import POSITION, Positions
from semantics.dialects.shape.values import Shape, ShapeOnlyTensor
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.execution.tensors import Tensors, element_among
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, Term, any_of
from semantics.values import Int, Scalar, Shaped, Value, as_scalar, where
from semantics.values.tensor import MAX_SHOWN, SIZE_BITS, Point, Tensor, every_point, point

DYNAMIC = -(1 << 63)  # in a list of static numbers, marks one that an operand gives

INVALID_TENSOR = Assumption(
    "invalid-tensor",
    "A tensor op gives poison if a size or padding is negative or too large, if sizes do not "
    "match, or if a slice that is not empty reaches out of bounds.",
)


def mixed(static: Sequence[int], dynamic: Sequence[Int]) -> tuple[Point, Term]:
    """The numbers that an attribute and operands give together, and when any is poison."""
    pending = iter(dynamic)
    numbers = [next(pending) if n == DYNAMIC else Int.of(n, SIZE_BITS) for n in static]
    return as_point(numbers)


def as_point(numbers: Sequence[Int]) -> tuple[Point, Term]:
    """Index operands, and when any is poison."""
    wide = tuple(number.bits.resized(SIZE_BITS, signed=True) for number in numbers)
    return wide, any_of(number.poison for number in numbers)


def is_no_size(run: Run, size: Term) -> Term:
    """Whether it is negative, or too large for an index."""
    return size.uge(1 << (run.layout.index_width - 1))


def ranked(run: Run, type: Type) -> tuple[int | None, ...]:
    if not isinstance(type, ShapedType) or type.shape is None:
        raise Unsupported("type", f"{type} in {run.op.name}")
    return type.shape


def poison_of(run: Run, type: Type) -> Scalar:
    """An element for a vector or tensor of the type."""
    return as_scalar(run.inputs.zero(cast(ShapedType, type).element)).poisoned(TRUE)


def operand(run: Run, position: int, value: Value) -> Tensor:
    """The value of the op's operand at this position."""
    type, make = run.op.operands[position].type, Tensors.of(run.inputs).make
    if isinstance(value, Tensor):
        return value
    if isinstance(value, Shape) and not isinstance(value, ShapeOnlyTensor):
        return make((value.rank,), lambda at: value.extent_at(value.rank - 1 - at[0]), value.poison)
    ranked(run, type)
    if not isinstance(value, Shaped):
        raise Unsupported("type", f"{type} in {run.op.name}")
    if value.is_summary:
        raise NeedsEveryElement
    shape, elements = run.layout.shape_of(type), value.elements
    if not elements:
        return make(point(shape), lambda index: poison_of(run, type))
    origin = Tensors.of(run.inputs).origin(value)
    return origin or make(point(shape), lambda index: element_among(elements, shape, index))


def result(
    run: Run, sizes: Point, element: Callable[[Point], Scalar], poison: Term, invalid: Term = FALSE
) -> Value:
    """The op's result, which is poison if an operand is or if the op is invalid."""
    invalid |= contradicts(sizes, ranked(run, run.result_type))
    run.assume(INVALID_TENSOR, invalid)
    tensor = Tensors.of(run.inputs).make(sizes, element, poison | invalid)
    return in_type(run, tensor, run.result_type)


def updated(
    run: Run,
    destination: Tensor,
    element: Callable[[Point], Scalar],
    poison: Term,
    invalid: Term = FALSE,
) -> Value:
    """Like `result`, for an op that writes into a destination.

    MLIR also says that such a result has the destination's sizes, so a counterexample must hold
    even if the target loses only its elements.
    """
    sizes, shapeless = destination.sizes, destination.shapeless
    lost = shapeless | poison | invalid
    if None in ranked(run, run.result_type) and lost is not shapeless:
        run.approximates(f"the difference may come from the sizes of an invalid {run.op.name}")
        if (run.goal, run.polarity) == (Goal.REFUTATION, Polarity.UNDER):
            run.assume(INVALID_TENSOR, invalid)
            return result(run, sizes, lambda index: element(index).poisoned(lost), shapeless)
    return result(run, sizes, element, shapeless | poison, invalid)


def contradicts(sizes: Point, shape: Sequence[int | None]) -> Term:
    axes = zip(sizes, shape, strict=True)
    return any_of(size.ne(stated) for size, stated in axes if stated is not None)


def in_type(run: Run, tensor: Tensor, type: Type) -> Value:
    """The tensor in the form that values of the type have. Its static sizes are taken as stated."""
    layout = run.layout
    if layout.is_indexed(type):
        assert isinstance(type, ShapedType)
        typed = Tensors.of(run.inputs).of_type(type, tensor.sizes.__getitem__, tensor.__getitem__)
        return replace(typed, shapeless=tensor.shapeless) if typed.is_dynamic else typed
    if layout.is_extent_tensor(type) and ranked(run, type) == (None,):
        return _as_shape(run, tensor)
    if layout.summarises and not layout.is_extent_tensor(type):
        raise NeedsEveryElement
    return Tensors.of(run.inputs).listed(tensor, type)


def _as_shape(run: Run, tensor: Tensor) -> Shape:
    """The `shape` dialect's form, in which positions count from the right."""
    (length,) = tensor.sizes
    if tensor.shapeless is TRUE:
        return Shape.listing(run.inputs, []).poisoned(TRUE)
    if (indices := every_point(tensor.sizes, MAX_SHOWN)) is not None:
        extents = [cast(Int, tensor[index]) for index in indices]
        return Shape.listing(run.inputs, extents).poisoned(tensor.shapeless)
    choices = len(run.outcome.universal_choices)
    extent = cast(Int, tensor[length - 1 - POSITION,])
    if len(run.outcome.universal_choices) > choices:
        raise Unsupported("shape", "whose extents depend on a choice")
    if run.inputs.are_concrete:  # too long to replay
        run.inputs.axioms.append(FALSE)
        return Shape.listing(run.inputs, [])
    padded = where(POSITION.ult(length), extent, Int.of(1, run.layout.index_width))
    return Shape(Positions.of(run.inputs), length, padded, None, poison=tensor.shapeless)
