"""Ops that read or replace one element."""

from semantics.dialects.arith import casts
from semantics.dialects.shape.extents import extent_along
from semantics.dialects.shape.values import Shape, Size
from semantics.dialects.tensor.operands import as_point, operand, updated
from semantics.dialects.vector.positions import OUT_OF_BOUNDS
from semantics.execution.registry import elementwise, per_lane
from semantics.execution.run import Run
from semantics.terms import Term, all_of
from semantics.values import Int, Scalar, Value, where
from semantics.values.tensor import Point, Tensor, is_inside

elementwise("tensor.bitcast")(casts.bitcast)


def _checked(run: Run, tensor: Tensor, position: tuple[Int, ...]) -> tuple[Point, Term]:
    """The index, and when it names no element."""
    index, poison = as_point(position)
    invalid = poison | ~is_inside(index, tensor.sizes)
    run.assume(OUT_OF_BOUNDS, invalid)
    return index, invalid


@per_lane("tensor.extract")
def extract(run: Run, value: Value, *position: Int) -> Value:
    if isinstance(value, Shape):
        found = extent_along(value, Size(position[0]))
        run.assume(OUT_OF_BOUNDS, found.error)
        return found.number.poisoned(found.error)
    tensor = operand(run, 0, value)
    index, invalid = _checked(run, tensor, position)
    return tensor[index].poisoned(invalid)


@per_lane("tensor.insert")
def insert(run: Run, scalar: Scalar, value: Value, *position: Int) -> Value:
    tensor = operand(run, 1, value)
    place, invalid = _checked(run, tensor, position)

    def element(index: Point) -> Scalar:
        chosen: Scalar = where(all_of(map(Term.eq, index, place)), scalar, tensor[index])
        return chosen

    return updated(run, tensor, element, invalid)
