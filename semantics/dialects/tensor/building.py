"""Ops that make a tensor from scalars, from a region, or by joining tensors."""

from collections.abc import Callable, Sequence

from semantics.dialects.scf import leave_region
from semantics.dialects.tensor.operands import (
    DYNAMIC,
    is_no_size,
    mixed,
    operand,
    poison_of,
    ranked,
    result,
)
from semantics.dialects.vector import building
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control, per_lane
from semantics.execution.run import Run, possible_lanes
from semantics.execution.templates import at_every_index
from semantics.execution.tensors import Tensors
from semantics.floats.formats import FloatFormat
from semantics.ir import Attribute, walk
from semantics.ir.types import IndexType, IntType, ShapedType
from semantics.memory.arithmetic import minus, plus
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, Term, any_of
from semantics.values import Int, Lanes, Scalar, Value, as_scalar, where
from semantics.values.tensor import Point, Tensor, is_inside

branch("tensor.yield")(leave_region)

EMPTY_TENSOR = Assumption("empty-tensor", "Each element of tensor.empty is poison.")

_PLAIN_TYPES = (IntType, IndexType, FloatFormat, ShapedType)


def _stated_sizes(run: Run, dynamic: Sequence[Int]) -> tuple[Point, Term, Term]:
    """The result's sizes, when they are poison, and when they are invalid."""
    static = [DYNAMIC if size is None else size for size in ranked(run, run.result_type)]
    sizes, poison = mixed(static, dynamic)
    return sizes, poison, any_of(is_no_size(run, size) for size in sizes)


@per_lane("tensor.splat")
def splat(run: Run, scalar: Scalar, *dynamic: Int) -> Value:
    if not dynamic:
        return building.splat(run, scalar)
    run.layout.width_of(run.element_type)  # refuses elements that are not numbers
    sizes, poison, invalid = _stated_sizes(run, dynamic)
    return result(run, sizes, lambda index: scalar, poison, invalid)


@per_lane("tensor.empty")
def empty(run: Run, *dynamic: Int) -> Value:
    run.assume(EMPTY_TENSOR)
    ranked(run, run.result_type)
    return splat(run, poison_of(run, run.result_type), *dynamic)


@per_lane("tensor.from_elements")
def from_elements(run: Run, *elements: Scalar) -> Value:
    if isinstance(type := run.result_type, ShapedType) and run.layout.is_indexed(type):
        run.layout.width_of(type.element)
        return Tensors.of(run.inputs).listing(type, elements)
    return building.from_elements(run, *elements)


@per_lane("tensor.concat")
def concat(run: Run, *values: Value, dim: int) -> Value:
    def along(index: Point, at: Term) -> Point:
        return (*index[:dim], at, *index[dim + 1 :])

    parts = [operand(run, number, value) for number, value in enumerate(values)]
    first, invalid = parts[0], FALSE
    starts = [first.sizes[dim].like(0)]
    for part in parts:
        starts.append(plus(starts[-1], part.sizes[dim]))
        expected = along(first.sizes, part.sizes[dim])
        invalid |= is_no_size(run, starts[-1]) | any_of(map(Term.ne, part.sizes, expected))

    def element(index: Point) -> Scalar:
        found = first[index]
        for part, start in zip(parts[1:], starts[1:], strict=False):
            own = part[along(index, minus(index[dim], start))]
            found = where(index[dim].uge(start), own, found)
        return found

    poison = any_of(part.shapeless for part in parts)
    return result(run, along(first.sizes, starts[-1]), element, poison, invalid)


def _in_each_lane(run: Run, compute: Callable[[int], Value]) -> list[Lanes]:
    """An inactive lane's value is never read, so it borrows an active one's."""
    if run.layout.summarises and not run.layout.is_extent_tensor(run.result_type):
        raise NeedsEveryElement
    values = {}
    for lane in possible_lanes(run.mask):
        for _ in run.each_lane([lane]):
            values[lane] = compute(lane)
    return [tuple(values.get(lane, next(iter(values.values()))) for lane in range(len(run.mask)))]


def _yielded(
    frame: Frame, sizes: Point, shapeless: Term, is_needed: Callable[[Point], Term]
) -> Tensor:
    """What the op's region gives at each index, in the current lane."""
    run, lane = frame.run, frame.run.lane
    (body,), lanes = run.op.regions, range(len(run.mask))
    run.layout.width_of(run.element_type)
    for op in walk(body):
        types = [variable.type for variable in (*op.operands, *op.results)]
        is_plain = all(isinstance(t, _PLAIN_TYPES) or str(t).startswith("!shape") for t in types)
        if not is_plain or "callee" in op.attributes or op.name.startswith("gpu."):
            raise Unsupported("op", f"{op.name} inside {run.op.name}", op.location)

    def element(index: Point) -> list[Scalar]:
        guard = run.guard & is_needed(index)
        mask = tuple(guard if other == lane else FALSE for other in lanes)
        arguments = [(Int(at.resized(run.layout.index_width)),) * len(lanes) for at in index]
        return [as_scalar(frame.run_trip(body, arguments, mask)[0][lane])]

    return at_every_index(run, sizes, shapeless, element)[0]


@control("tensor.generate")
def generate(frame: Frame, *dynamic: Lanes) -> list[Lanes]:
    run = frame.run

    def in_lane(lane: int) -> Value:
        sizes, poison, invalid = _stated_sizes(run, _indices(dynamic, lane))
        tensor = _yielded(frame, sizes, poison | invalid, lambda index: TRUE)
        return result(run, sizes, tensor.__getitem__, poison, invalid)

    return _in_each_lane(run, in_lane)


@control("tensor.pad")
def pad(
    frame: Frame,
    source: Lanes,
    *dynamic: Lanes,
    static_low: tuple[int, ...] = (),
    static_high: tuple[int, ...] = (),
    nofold: Attribute = (),
) -> list[Lanes]:
    """The region gets the index in the result."""
    run = frame.run

    def in_lane(lane: int) -> Value:
        inner = operand(run, 0, source[lane])
        amounts, poison = mixed(static_low + static_high, _indices(dynamic, lane))
        low, high = amounts[: len(static_low)], amounts[len(static_low) :]
        ends = tuple(map(plus, low, inner.sizes))
        sizes = tuple(map(plus, ends, high))
        invalid = any_of(is_no_size(run, size) for size in (*amounts, *ends, *sizes))
        poison |= inner.shapeless

        def is_padding(index: Point) -> Term:
            return ~is_inside(tuple(map(minus, index, low)), inner.sizes)

        padding = _yielded(frame, sizes, poison | invalid, is_padding)

        def element(index: Point) -> Scalar:
            own = inner[tuple(map(minus, index, low))]
            chosen: Scalar = where(is_padding(index), padding[index], own)
            return chosen

        return result(run, sizes, element, poison, invalid)

    return _in_each_lane(run, in_lane)


def _indices(operands: Sequence[Lanes], lane: int) -> list[Int]:
    return [index for lanes in operands if isinstance(index := lanes[lane], Int)]
