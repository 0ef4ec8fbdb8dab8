"""Ops that make vectors, and that move their elements or bits."""

from math import prod

from semantics.dialects.llvm.signatures import of_result_type, require_types
from semantics.dialects.vector import building, positions, rearranging
from semantics.dialects.vector.grid import Grid, Index, tabulate
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType, Type
from semantics.values import Aggregate, Int, Scalar, Shaped, Value, where

per_lane("llvm.shufflevector")(rearranging.shuffle)
per_lane("llvm.extractelement")(positions.extract_at)
per_lane("llvm.intr.stepvector")(building.step)
per_lane("llvm.intr.vector.interleave2")(rearranging.interleave)


def _size_in_bits(run: Run, type: Type) -> int:
    if isinstance(type, ShapedType):
        return prod(filter(None, type.shape or ())) * run.layout.width_of(type.element)
    return run.layout.width_of(type)


@per_lane("llvm.bitcast")
def bitcast(run: Run, value: Value) -> Value:
    old, new = run.op.operands[0].type, run.result_type
    require_types(run, _size_in_bits(run, old) == _size_in_bits(run, new))
    return rearranging.bitcast(run, value)


@per_lane("llvm.mlir.zero")
def zero(run: Run) -> Value:
    return run.inputs.zero(run.result_type)


@per_lane("llvm.insertelement")
def insert_element(run: Run, vector: Value, element: Scalar, index: Int) -> Value:
    old, at = Grid.of(run, 0, vector), index.bits.at_least_32_bits()
    inserted = tabulate(run, lambda place: where(at.eq(place[0]), element, old[place]))
    return inserted.poisoned(index.poison | at.uge(len(old.elements)))


@per_lane("llvm.intr.vector.deinterleave2")
def deinterleave(run: Run, vector: Value) -> Value:
    return Aggregate(rearranging.deinterleave(run, vector))


def _span(run: Run, start: int, part: Index, whole: Index) -> slice:
    if start % part[0] or not 0 <= start <= whole[0] - part[0]:
        raise Unsupported("attribute", f"pos {start} of {run.op.name}")
    return slice(start, start + part[0])


@per_lane("llvm.intr.vector.extract")
def extract_subvector(run: Run, vector: Value, *, pos: int) -> Value:
    whole = Grid.of(run, 0, vector)
    span = _span(run, pos, run.layout.shape_of(run.result_type), whole.shape)
    return Shaped(tuple(whole.elements[span]))


@per_lane("llvm.intr.vector.insert")
def insert_subvector(run: Run, vector: Value, subvector: Value, *, pos: int) -> Value:
    whole, part = Grid.of(run, 0, vector), Grid.of(run, 1, subvector)
    elements = list(whole.elements)
    elements[_span(run, pos, part.shape, whole.shape)] = part.elements
    return Shaped(tuple(elements))


@per_lane("llvm.intr.get.active.lane.mask")
def active_lane_mask(run: Run, base: Int, count: Int) -> Value:
    require_types(run, base.width == count.width)
    first, end = (operand.bits.resized(base.width + 32) for operand in (base, count))
    mask = tabulate(run, lambda index: Int.boolean((first + index[0]).ult(end)))
    return of_result_type(run, mask).poisoned(base.poison | count.poison)
