"""Arithmetic on sizes, and the ops that visit extents one by one, up to the bound on loops."""

from collections.abc import Callable
from itertools import count

from semantics.dialects.arith import division, integer
from semantics.dialects.cf import deciding, split
from semantics.dialects.shape.conversions import as_shape, as_size, rank_of, size_result
from semantics.dialects.shape.values import SIZE, Size, index, longest_of
from semantics.execution.edges import Edge, Leave, is_empty
from semantics.execution.frame import Frame
from semantics.execution.registry import control, per_lane
from semantics.execution.run import Run
from semantics.values import Int, Lanes, Value


@per_lane("shape.const_size")
def constant_size(run: Run, *, value: int) -> Size:
    return Size(index(run.layout, value))


def _arithmetic(run: Run, compute: Callable[[Run, Int, Int], Int], a: Value, b: Value) -> Value:
    x, y = as_size(a), as_size(b)
    error, poison = x.error | y.error, x.has_poison() | y.has_poison()
    with run.only_if(~error | poison):  # an error is passed on, not computed with
        return size_result(run, Size(compute(run, x.number, y.number), error).poisoned(poison))


@per_lane("shape.add")
def add(run: Run, a: Value, b: Value) -> Value:
    return _arithmetic(run, integer.add, a, b)


@per_lane("shape.mul")
def multiply(run: Run, a: Value, b: Value) -> Value:
    return _arithmetic(run, integer.multiply, a, b)


def _floor_divide(run: Run, a: Int, b: Int) -> Int:
    if run.result_type == SIZE:
        for x in a, b:
            run.undefined_unless_poison(x.is_negative, x.poison, "an operand is negative")
    return division.signed_floor_divide(run, a, b)


@per_lane("shape.div")
def divide(run: Run, a: Value, b: Value) -> Value:
    return _arithmetic(run, _floor_divide, a, b)


@per_lane("shape.num_elements")
def count_elements(run: Run, value: Value) -> Value:
    shape = as_shape(run, value)
    bound = run.settings.unroll if shape.longest is None else shape.longest
    if shape.longest is None:
        run.cut_off(run.guard & ~shape.error & ~shape.poison & shape.rank.ugt(bound))
    product = shape.positions.product(shape.extent.bits, bound)
    return size_result(run, Size(Int(product, shape.has_poison()), shape.error))


@control("shape.reduce")
def reduce_extents(frame: Frame, operand: Lanes, *initial: Lanes) -> list[Lanes]:
    run, op = frame.run, frame.run.op
    shapes, (body,) = [as_shape(run, value) for value in operand], op.regions
    deciding(run, tuple(rank_of(run, shape) for shape in shapes), run.mask, "shape")
    longest = longest_of(shapes)
    trips = run.settings.unroll if longest is None else longest
    mask, failed = split(run.mask, [~shape.error for shape in shapes])
    frame.cut_off(failed)  # nothing says what becomes of the initial values then
    carried, exits = list(initial), []
    for trip in count():
        mask, done = split(mask, [shape.rank.ugt(trip) for shape in shapes])
        frame.diverge(mask, done)
        exits += [] if is_empty(done) else [Edge(Leave.REGION, done, carried)]
        if is_empty(mask) or trip == trips:
            break
        extents: Lanes = tuple(shape.extent_at(shape.rank - 1 - trip) for shape in shapes)
        if body[0].arguments[1].type == SIZE:
            extents = tuple(map(as_size, extents))
        with frame.iteration(trip):
            axis = (index(run.layout, trip),) * len(mask)
            carried = frame.run_trip(body, [axis, extents, *carried], mask)
    if longest is None:
        frame.cut_off(mask)
    return frame.joined(exits, [result.type for result in op.results])
