"""The same bits under the types that a lowering gives them."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from semantics.errors import Unsupported
from semantics.execution.layout import Layout
from semantics.floats.formats import FloatFormat
from semantics.ir.types import AggregateType, MemRefType, ShapedType, Type
from semantics.terms import any_of, concat
from semantics.values import Aggregate, Float, Int, Scalar, Shaped, Tensor, Value, scalars_of
from semantics.values.tensor import Point


def converted(
    layout: Layout, values: Sequence[Value], old: Sequence[Type], new: Sequence[Type]
) -> list[Value]:
    """Regroup the scalars in order. A wide integer and its halves, low one first, are the same."""
    if tuple(old) == tuple(new):
        return list(values)
    if len(old) == len(new) > 1:
        triples = zip(values, old, new, strict=True)
        return [converted(layout, [value], [a], [b])[0] for value, a, b in triples]
    unsupported = Unsupported("conversion", f"{_spelled(old)} to {_spelled(new)}")
    match values, old, new:
        case _, [MemRefType() as m], [MemRefType() as n] if replace(m, spelling=n.spelling) == n:
            return list(values)  # they differ only in their memory space
        case [Shaped(is_summary=True) as summary], [ShapedType() as a], [ShapedType() as b] if (
            a.shape == b.shape and a.scalable == b.scalable
        ):
            (element,) = _regrouped(layout, list(summary.elements), [b.element], unsupported)
            return [replace(summary, elements=(element,))]
        case [Tensor() as tensor], [ShapedType() as a], [ShapedType() as b] if a.shape == b.shape:
            layout.width_of(b.element)

            def element_at(index: Point) -> Scalar:
                return _regrouped(layout, [tensor[index]], [b.element], unsupported)[0]

            if layout.is_indexed(b):
                return [replace(tensor, element=element_at)]
    if not all(isinstance(value, Int | Float | Shaped | Aggregate) for value in values):
        raise unsupported
    _scalar_types(layout, old)  # refuses summaries
    scalars = [scalar for value in values for scalar in scalars_of(value)]
    pending = iter(_regrouped(layout, scalars, _scalar_types(layout, new), unsupported))
    return [layout.build(type, lambda type, name: next(pending)) for type in new]


def _spelled(types: Sequence[Type]) -> str:
    return ", ".join(map(str, types)) or "nothing"


def _scalar_types(layout: Layout, types: Sequence[Type]) -> list[Type]:
    found: list[Type] = []
    for type in types:
        if isinstance(type, AggregateType):
            found += _scalar_types(layout, type.fields)
        elif isinstance(type, ShapedType):
            found += [type.element] * prod(layout.shape_of(type))
        else:
            found.append(type)
    return found


def _regrouped(
    layout: Layout, scalars: list[Scalar], types: Sequence[Type], unsupported: Unsupported
) -> list[Scalar]:
    pending = scalars[::-1]
    made: list[Scalar] = []
    for type in types:
        if not pending:
            raise unsupported
        scalar, width = pending.pop(), layout.width_of(type)
        changes_kind = isinstance(scalar, Float) != isinstance(type, FloatFormat)
        if changes_kind and scalar.bits.width == width <= 8:  # LLVM has no such float types
            scalar = layout.scalar(type, scalar.bits, scalar.poison)
        elif isinstance(scalar, Float) or isinstance(type, FloatFormat):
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
