"""Ops that read a tensor's sizes, or change what its type says of them."""

from dataclasses import replace

from semantics.dialects.shape.conversions import convert_shape, rank_of
from semantics.dialects.shape.extents import shape_of_tensor
from semantics.dialects.tensor.operands import contradicts, in_type, operand, ranked
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.execution.tensors import Tensors
from semantics.ir.types import ShapedType, Type
from semantics.terms import FALSE, TRUE, Term, all_of, constant, ite
from semantics.values import Int, Scalar, Shaped, Tensor, Value, where
from semantics.values.tensor import SIZE_BITS, Point, point

_WRONG_SIZE = "the tensor does not have the stated size"


def _is_unranked(type: Type) -> bool:
    return isinstance(type, ShapedType) and type.shape is None


def _sizes(run: Run, tensor: Value) -> tuple[Point, Term]:
    """Those of the op's first operand, and when they are poison. No element is needed."""
    if not (isinstance(tensor, Shaped) and tensor.is_summary):
        function = operand(run, 0, tensor)
        return function.sizes, function.shapeless
    return tensor.sizes, tensor.shapeless


@per_lane("tensor.dim")
def dimension(run: Run, tensor: Value, axis: Int) -> Int:
    why = "the axis is out of range"
    if isinstance(tensor, Shaped) and _is_unranked(run.op.operands[0].type):
        shape, place = shape_of_tensor(run, tensor), axis.bits.resized(SIZE_BITS, signed=True)
        run.undefined_unless_poison(place.uge(shape.rank), axis.poison | shape.poison, why)
        return shape.extent_at(shape.rank - 1 - place).poisoned(axis.poison)
    sizes, shapeless = _sizes(run, tensor)
    run.undefined_unless_poison(axis.bits.uge(len(sizes)), axis.poison, why)
    found = constant(0, SIZE_BITS)
    for number, size in enumerate(sizes):
        found = ite(axis.bits.eq(number), size, found)
    return Int(found.resized(run.result_width), axis.poison | shapeless)


@per_lane("tensor.rank")
def rank(run: Run, tensor: Value) -> Int:
    type = run.op.operands[0].type
    if _is_unranked(type):
        return rank_of(run, shape_of_tensor(run, tensor))
    return Int.of(len(ranked(run, type)), run.result_width)


def _at_rank(run: Run, unranked: Shaped, rank: int) -> Tensor:
    """An unranked input, which must have this rank.

    One element stands for it elsewhere. A proof takes that for the element at the free index,
    and a replay for all of them.
    """
    if (name := Tensors.of(run.inputs).unranked_inputs.get(unranked)) is None:
        raise Unsupported("op", f"{run.op.name} of an unranked tensor that is not an input")
    shape, tensors = shape_of_tensor(run, unranked), Tensors.of(run.inputs)
    run.undefined_if(shape.rank.ne(rank), _WRONG_SIZE)
    extents = (shape.extent_at(place) for place in point(range(rank))[::-1])
    sizes = tuple(extent.bits.resized(SIZE_BITS) for extent in extents)
    (element,) = unranked.elements
    if run.inputs.are_concrete:
        return tensors.make(sizes, lambda index: element)
    run.approximates("a counterexample has one value in all of an unranked input")
    name = name.part(f"rank{rank}")
    elements = tensors.arbitrary_elements(run.element_type, name, defined=element.poison is FALSE)

    def element_at(index: Point) -> Scalar:
        is_compared = all_of(map(Term.eq, index, tensors.witness(sizes)))
        chosen: Scalar = where(is_compared, element, elements(index))
        return chosen

    return tensors.make(sizes, element_at)


@per_lane("tensor.cast")
def cast(run: Run, tensor: Value) -> Value:
    old, new = run.op.operands[0].type, run.result_type
    if run.layout.is_extent_tensor(old) and run.layout.is_extent_tensor(new):
        return convert_shape(run, tensor)
    if new == old:
        return tensor
    if _is_unranked(new):
        if run.layout.summarises:
            raise NeedsEveryElement
        return replace(operand(run, 0, tensor), is_dynamic=True)  # its rank stays known
    shape = ranked(run, new)
    if run.layout.summarises and _is_unranked(old):
        raise NeedsEveryElement
    if isinstance(tensor, Shaped) and _is_unranked(old):
        tensor = _at_rank(run, tensor, len(shape))
    sizes, shapeless = _sizes(run, tensor)
    if len(sizes) != len(shape):
        run.undefined_unless_poison(TRUE, shapeless, _WRONG_SIZE)
        return run.inputs.zero(new).poisoned(TRUE)
    if any(size is not None for size in shape):
        run.undefined_unless_poison(contradicts(sizes, shape), shapeless, _WRONG_SIZE)
    if not (isinstance(tensor, Shaped) and tensor.is_summary):
        return in_type(run, operand(run, 0, tensor), new)
    sizes = tuple(s if n is None else s.like(n) for s, n in zip(sizes, shape, strict=True))
    is_dynamic = None in shape
    return Shaped(tensor.elements, True, sizes, shapeless if is_dynamic else FALSE, is_dynamic)
