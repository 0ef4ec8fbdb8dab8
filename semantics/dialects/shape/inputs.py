"""Arbitrary shapes, sizes and witnesses, for arguments and the results of unknown ops."""

from collections.abc import Callable
from dataclasses import replace

from semantics.dialects.shape.positions import NEAR, POSITION, POSITION_BITS, Positions, position
from semantics.dialects.shape.values import SHAPE, SIZE, WITNESS, Shape, Size, Witness, index
from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.execution.registry import input_maker
from semantics.ir.types import IndexType, ShapedType, Type
from semantics.readings import Assumption, Switch
from semantics.terms import BOOL, FALSE, Symbol, Term, all_of, always_zero
from semantics.values import Int, Shaped, Value, where

RANK_BITS = 48  # no memory holds a longer shape
MAX_REPLAYED_RANK = 256
PREFERRED_RANK = 8
PREFERRED_EXTENT = 256

SHAPES = Assumption(
    "shapes",
    "An input that the source uses as a shape is a list of non-negative extents of any rank, or "
    "poison as a whole. A !shape.shape or !shape.size may also be an error.",
)


@input_maker
def _arbitrary(inputs: Inputs, type: Type, name: Name, defined: bool) -> Value | None:
    if type not in (SHAPE, SIZE, WITNESS) and not inputs.layout.is_extent_tensor(type):
        return None
    if isinstance(type, ShapedType) and not inputs.is_shape(name):
        return _any_indices(inputs, name, defined) if type.shape == (None,) else None
    poison = FALSE if defined else inputs.free(name.part("poison"), BOOL, Role.POISON)
    if type == WITNESS:
        return Witness(Int(inputs.free(name, 1, Role.NUMBER), poison))
    inputs.readings.note(SHAPES)
    if isinstance(type, ShapedType) and type.shape != (None,):
        (length,) = inputs.layout.shape_of(type)
        return Shaped(tuple(Int(_natural(inputs, name.part(n)), poison) for n in range(length)))
    is_valid = isinstance(type, ShapedType) or (
        type == SHAPE and inputs.readings.is_set(Switch.VALID_SHAPES)
    )
    error = FALSE if is_valid else inputs.free(name.part("error"), BOOL, Role.POISON)
    if type == SIZE:
        return Size(Int(_natural(inputs, name), poison), error)
    return replace(_any_list(inputs, name), error=error, poison=poison)


def _natural_bits(inputs: Inputs) -> int:
    return inputs.layout.index_width - 1


def _natural(inputs: Inputs, name: Name) -> Term:
    bits = _natural_bits(inputs)
    return inputs.free(name, bits, Role.SIZE).resized(bits + 1)


def _any_list(inputs: Inputs, name: Name) -> Shape:
    bits = _natural_bits(inputs)
    near = [_natural(inputs, name.part(number)) for number in range(NEAR)]
    far = Symbol(f"extent of {name}", lambda place: 1)  # 1 is harmless where no solver looked

    def extent(place: Term) -> Int:
        return _at(
            place, list(map(Int, near)), Int(inputs.apply(far, bits, place).resized(bits + 1))
        )

    return _listed(inputs, _any_length(inputs, name, min(RANK_BITS, bits)), extent)


def _any_indices(inputs: Inputs, name: Name, defined: bool) -> Shape:
    """A `tensor<?xindex>` that is not a shape: it has any size, and any index or poison in it."""
    near = [
        inputs.arbitrary_scalar(IndexType(), name.part(n), defined=defined) for n in range(NEAR)
    ]
    far, far_poison = Symbol(f"element of {name}"), Symbol(f"poison in {name}", always_zero)

    def element(place: Term) -> Int:
        poison = FALSE if defined else inputs.apply(far_poison, 1, place).bit(0)
        elsewhere = Int(inputs.apply(far, inputs.layout.index_width, place), poison)
        return _at(place, [Int(value.bits, value.poison) for value in near], elsewhere)

    return _listed(inputs, _any_length(inputs, name, _natural_bits(inputs)), element)


def _any_length(inputs: Inputs, name: Name, bits: int) -> Term:
    return inputs.free(name.part("rank"), bits, Role.SIZE)


def _at(place: Term, near: list[Int], elsewhere: Int) -> Int:
    for number, value in enumerate(near):
        elsewhere = where(place.eq(number), value, elsewhere)
    return elsewhere


class _Unranked(dict[tuple[Term, ...], Shape]):
    """The shapes of the unranked tensors met so far, by their sizes."""

    def __init__(self, inputs: Inputs) -> None:
        super().__init__()


def shape_of_unranked(inputs: Inputs, tensor: Shaped) -> Shape:
    """An unranked tensor's two sizes stand for its shape, so each determines the other."""
    known = inputs.description(_Unranked)
    if (sizes := tensor.sizes) not in known:
        shape = _function_of(inputs, sizes)
        is_empty = shape.positions.somewhere(shape.extent.bits.eq(0), shape.longest)
        inputs.axioms.append(is_empty.ne(tensor.is_inhabited))
        for others, other in known.items():
            inputs.axioms.append(all_of(map(Term.eq, sizes, others)) | ~shape.equals(other))
        known[sizes] = shape
    return known[sizes]


def _function_of(inputs: Inputs, sizes: tuple[Term, ...]) -> Shape:
    """Unless a model says otherwise, the shape is the two sizes."""
    bits = _natural_bits(inputs)
    rank = inputs.apply(Symbol("rank of a tensor", lambda *_: 2), min(RANK_BITS, bits), *sizes)
    extents = Symbol("extent of a tensor", lambda a, b, place: {0: b, 1: a}.get(place, 1))
    return _listed(
        inputs,
        rank,
        lambda place: Int(inputs.apply(extents, bits, *sizes, place).resized(bits + 1)),
    )


def _listed(inputs: Inputs, rank: Term, extent: Callable[[Term], Int]) -> Shape:
    if rank.is_constant:
        # A list that is cut short is as real an input, and the replay tells if it still fails.
        places = map(position, reversed(range(min(rank.payload, MAX_REPLAYED_RANK))))
        return Shape.listing(inputs, [extent(place) for place in places])
    inputs.preferences.append(rank.ule(PREFERRED_RANK))
    inputs.realisable.append(rank.ule(MAX_REPLAYED_RANK))
    rank = rank.resized(POSITION_BITS)
    padded = where(POSITION.ult(rank), extent(POSITION), index(inputs.layout, 1))
    positions = Positions.of(inputs)
    positions.prefer(padded.bits.ule(PREFERRED_EXTENT))
    return Shape(positions, rank, padded, None)
