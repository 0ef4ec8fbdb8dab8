"""The same bits under the types that a lowering gives them."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from semantics.errors import Unsupported
from semantics.execution.world import Site, World
from semantics.floats.formats import FloatFormat
from semantics.ir.types import AggregateType, ShapedType, Type
from semantics.terms import any_of, concat
from semantics.values import Aggregate, Float, Int, Scalar, Shaped, Value, scalars_of


def converted(
    world: World, values: Sequence[Value], old: Sequence[Type], new: Sequence[Type]
) -> list[Value]:
    """Regroup the scalars in order. A wide integer and its halves, low one first, are the same."""
    if tuple(old) == tuple(new):
        return list(values)
    if len(old) == len(new) > 1:
        triples = zip(values, old, new, strict=True)
        return [converted(world, [value], [a], [b])[0] for value, a, b in triples]
    unsupported = Unsupported("conversion", f"{_spelled(old)} to {_spelled(new)}")
    match values, old, new:
        case [Shaped(is_summary=True) as summary], [ShapedType() as a], [ShapedType() as b] if (
            a.shape == b.shape and a.scalable == b.scalable
        ):
            (element,) = _regrouped(world, list(summary.elements), [b.element], unsupported)
            return [replace(summary, elements=(element,))]
    if not all(isinstance(value, Int | Float | Shaped | Aggregate) for value in values):
        raise unsupported
    _scalar_types(world, old)  # refuses summaries
    scalars = [scalar for value in values for scalar in scalars_of(value)]
    pending = iter(_regrouped(world, scalars, _scalar_types(world, new), unsupported))
    return [world.build(type, lambda type, site: next(pending), Site("")) for type in new]


def _spelled(types: Sequence[Type]) -> str:
    return ", ".join(map(str, types)) or "nothing"


def _scalar_types(world: World, types: Sequence[Type]) -> list[Type]:
    found: list[Type] = []
    for type in types:
        if isinstance(type, AggregateType):
            found += _scalar_types(world, type.fields)
        elif isinstance(type, ShapedType):
            found += [type.element] * prod(world.shape_of(type))
        else:
            found.append(type)
    return found


def _regrouped(
    world: World, scalars: list[Scalar], types: Sequence[Type], unsupported: Unsupported
) -> list[Scalar]:
    pending = scalars[::-1]
    made: list[Scalar] = []
    for type in types:
        if not pending:
            raise unsupported
        scalar, width = pending.pop(), world.width_of(type)
        if isinstance(scalar, Float) or isinstance(type, FloatFormat):
            if not (isinstance(scalar, Float) and scalar.format == type):
                raise unsupported
        elif scalar.width == 2 * width:
            pending.append(Int(scalar.bits.extract(width, width), scalar.poison))
            scalar = Int(scalar.bits.extract(0, width), scalar.poison)
        elif 2 * scalar.width == width and pending and pending[-1].bits.width == scalar.width:
            high = pending.pop()
            scalar = Int(concat(high.bits, scalar.bits), any_of((high.poison, scalar.poison)))
        elif scalar.width != width:
            raise unsupported
        made.append(scalar)
    if pending:
        raise unsupported
    return made
