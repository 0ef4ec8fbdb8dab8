"""Ops that compare or combine shapes extent by extent. Poison in any extent spoils the result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce

from semantics.dialects.arith import integer
from semantics.dialects.shape.conversions import as_shape, as_size, shape_result, size_result
from semantics.dialects.shape.positions import Positions, position
from semantics.dialects.shape.values import SIZE, Shape, Size, index, longest_of
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.terms import Term, all_of, any_of, ite
from semantics.terms.traversal import by_age
from semantics.values import Int, Value


def _shapes(run: Run, values: Sequence[Value]) -> list[Shape]:
    return [as_shape(run, value) for value in values]


def _spoilt(shapes: Sequence[Shape]) -> Term:
    return any_of(shape.has_poison() for shape in shapes)


def _set(terms: Iterable[Term]) -> list[Term]:
    """In one order, so that like ops share their witness position."""
    return sorted(set(terms), key=by_age)


def _broadcast(run: Run, values: Sequence[Value]) -> Shape:
    shapes, positions = _shapes(run, values), Positions.of(run.inputs)
    ranks, extents = _set(s.rank for s in shapes), _set(s.extent.bits for s in shapes)
    rank = reduce(Term.umax, ranks, position(0))
    extent = reduce(lambda a, b: ite(a.eq(1), b, a), extents, index(run.layout, 1).bits)
    clash = any_of(mine.ne(1) & mine.ne(extent) for mine in extents)
    longest = longest_of(shapes)
    error = any_of(shape.error for shape in shapes) | positions.somewhere(clash, longest)
    return Shape(positions, rank, Int(extent), longest, error, _spoilt(shapes))


@per_lane("shape.broadcast")
def broadcast(run: Run, *shapes: Value, error: str = "") -> Value:
    return shape_result(run, _broadcast(run, shapes))


@per_lane("shape.is_broadcastable")
def is_broadcastable(run: Run, *shapes: Value) -> Int:
    result = _broadcast(run, shapes)
    return Int.boolean(~result.error).poisoned(result.poison)


@per_lane("shape.shape_eq")
def are_equal(run: Run, *values: Value) -> Int:
    shapes = _shapes(run, values)
    equal = all_of(shapes[0].equals(other) for other in shapes[1:])
    return Int.boolean(equal).poisoned(_spoilt(shapes))


@per_lane("shape.any")
def any_shape(run: Run, *values: Value) -> Value:
    """Operands that differ give an undefined result, but no UB."""
    if not values:
        raise Unsupported("op", f"{run.op.name} without operands")
    shapes, equal = _shapes(run, values), are_equal(run, *values)
    error = any_of(shape.error for shape in shapes)
    poison = equal.poison | ~(error | equal.is_true)
    return shape_result(run, replace(shapes[0], error=error, poison=poison))


@per_lane("shape.meet")
def meet(run: Run, a: Value, b: Value, *, error: str = "") -> Value:
    """No extent is unknown at run time, so the operands must be equal."""
    if isinstance(a, Size | Int):
        x, y = as_size(a), as_size(b)
        unlike = x.error | y.error | x.number.bits.ne(y.number.bits)
        return size_result(run, Size(x.number, unlike).poisoned(y.has_poison()))
    shape, equal = as_shape(run, a), are_equal(run, a, b)
    return shape_result(
        run, replace(shape, error=shape.error | ~equal.is_true, poison=equal.poison)
    )


def _extremum(run: Run, pick: Callable[[Run, Int, Int], Int], a: Value, b: Value) -> Value:
    if isinstance(a, Size) and isinstance(b, Size) and run.result_type == SIZE:
        size = Size(pick(run, a.number, b.number), a.error | b.error)
        return size.poisoned(a.has_poison() | b.has_poison())
    x, y = shapes = _shapes(run, (a, b))
    error = x.error | y.error | x.rank.ne(y.rank)
    extent, longest = pick(run, x.extent, y.extent), longest_of(shapes)
    return shape_result(run, Shape(x.positions, x.rank, extent, longest, error, _spoilt(shapes)))


@per_lane("shape.max")
def maximum(run: Run, a: Value, b: Value) -> Value:
    return _extremum(run, integer.signed_maximum, a, b)


@per_lane("shape.min")
def minimum(run: Run, a: Value, b: Value) -> Value:
    return _extremum(run, integer.signed_minimum, a, b)
