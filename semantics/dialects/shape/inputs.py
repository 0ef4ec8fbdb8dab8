"""Arbitrary shapes, sizes and witnesses, for arguments and the results of unknown ops."""

from collections.abc import Callable
from dataclasses import replace

from semantics.dialects.shape.positions import NEAR, POSITION, POSITION_BITS, Positions, position
from semantics.dialects.shape.values import SHAPE, SIZE, WITNESS, Shape, Size, Witness
from semantics.execution.world import MAKERS, Role, Site, World
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption, Switch
from semantics.terms import BOOL, FALSE, Symbol, Term, all_of, ite
from semantics.values import Int, Shaped, Value

RANK_BITS = 48  # no memory holds a longer list, and sums of ranks do not wrap
MAX_REPLAYED_RANK = 256
PREFERRED_RANK = 8
PREFERRED_EXTENT = 256

SHAPES = Assumption(
    "shapes",
    "A shape or extent tensor that is an input is a list of non-negative extents of any rank, or "
    "poison as a whole. A !shape.shape or !shape.size may also be an error.",
)


def _arbitrary(world: World, type: Type, site: Site, defined: bool) -> Value | None:
    if type not in (SHAPE, SIZE, WITNESS) and not world.is_extent_tensor(type):
        return None
    poison = FALSE if defined else world.free(site.part("poison"), BOOL, Role.POISON)
    if type == WITNESS:
        return Witness(Int(world.free(site, 1, Role.NUMBER), poison))
    world.assumptions[SHAPES] = None
    if isinstance(type, ShapedType) and type.shape != (None,):
        (length,) = world.shape_of(type)
        return Shaped(tuple(Int(_natural(world, site.part(n)), poison) for n in range(length)))
    is_valid = isinstance(type, ShapedType) or (
        type == SHAPE and world.reading(Switch.VALID_SHAPES)
    )
    error = FALSE if is_valid else world.free(site.part("error"), BOOL, Role.POISON)
    if type == SIZE:
        return Size(Int(_natural(world, site), poison), error)
    return replace(_any_list(world, site), error=error, poison=poison)


MAKERS.append(_arbitrary)


def _natural_bits(world: World) -> int:
    return world.index_width - 1


def _natural(world: World, site: Site) -> Term:
    bits = _natural_bits(world)
    return world.free(site, bits, Role.SIZE).resized(bits + 1)


def _any_list(world: World, site: Site) -> Shape:
    bits = _natural_bits(world)
    near = [_natural(world, site.part(number)) for number in range(NEAR)]
    far = Symbol(f"extent of {site}", lambda place: 1)  # 1 is harmless where no solver looked

    def extent(place: Term) -> Term:
        found = world.apply(far, bits, place).resized(bits + 1)
        for number, value in enumerate(near):
            found = ite(place.eq(number), value, found)
        return found

    return _listed(world, world.free(site.part("rank"), min(RANK_BITS, bits), Role.SIZE), extent)


class _Unranked(dict[tuple[Term, ...], Shape]):
    """The shapes of the unranked tensors met so far, by their sizes."""


def shape_of_unranked(world: World, tensor: Shaped) -> Shape:
    """An unranked tensor's two sizes stand for its shape, so each determines the other."""
    known: _Unranked = world.shared.setdefault(_Unranked, _Unranked())
    if (sizes := tensor.sizes) not in known:
        shape = _function_of(world, sizes)
        is_empty = shape.positions.somewhere(shape.extent.bits.eq(0), shape.longest)
        world.facts.append(is_empty.ne(tensor.is_inhabited))
        for others, other in known.items():
            world.facts.append(all_of(map(Term.eq, sizes, others)) | ~shape.equals(other))
        known[sizes] = shape
    return known[sizes]


def _function_of(world: World, sizes: tuple[Term, ...]) -> Shape:
    """Unless a model says otherwise, the shape is the two sizes."""
    bits = _natural_bits(world)
    rank = world.apply(Symbol("rank of a tensor", lambda *_: 2), min(RANK_BITS, bits), *sizes)
    extents = Symbol("extent of a tensor", lambda a, b, place: {0: b, 1: a}.get(place, 1))
    return _listed(
        world, rank, lambda place: world.apply(extents, bits, *sizes, place).resized(bits + 1)
    )


def _listed(world: World, rank: Term, extent: Callable[[Term], Term]) -> Shape:
    if rank.is_constant:
        # A list that is cut short is as real an input, and the replay tells if it still fails.
        places = map(position, reversed(range(min(rank.payload, MAX_REPLAYED_RANK))))
        return Shape.listing(world, [Int(extent(place)) for place in places])
    world.preferences.append(rank.ule(PREFERRED_RANK))
    rank = rank.resized(POSITION_BITS)
    padded = ite(POSITION.ult(rank), extent(POSITION), 1)
    positions = Positions.of(world)
    positions.prefer(padded.ule(PREFERRED_EXTENT))
    return Shape(positions, rank, Int(padded), None)
