"""Ops that make vectors, and that move their elements or bits."""

from math import prod

from semantics.dialects.llvm.signatures import of_result_type, require_types
from semantics.dialects.vector import building, positions, rearranging, scalable
from semantics.dialects.vector.grid import Grid, tabulate
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType, Type
from semantics.values import Aggregate, Int, Scalar, Value, where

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


def _require_position(run: Run, position: int, part: Type, whole: Type) -> None:
    """What LLVM's verifier asks, and MLIR's does not."""
    assert isinstance(part, ShapedType)
    assert isinstance(whole, ShapedType)
    length, room = (prod(filter(None, type.shape or ())) for type in (part, whole))
    is_past_end = position + length > room and part.scalable == whole.scalable
    if position < 0 or position % length or is_past_end:
        raise Unsupported("attribute", f"pos {position} of {run.op.name}")


@per_lane("llvm.intr.vector.extract")
def extract_subvector(run: Run, vector: Value, *, pos: int) -> Value:
    _require_position(run, pos, run.result_type, run.op.operands[0].type)
    return scalable.extract(run, vector, pos=pos)


@per_lane("llvm.intr.vector.insert")
def insert_subvector(run: Run, vector: Value, subvector: Value, *, pos: int) -> Value:
    part = run.op.operands[1].type
    _require_position(run, pos, part, run.result_type)
    return scalable.inserted(run, subvector, part, Grid.of(run, 0, vector), pos)


@per_lane("llvm.intr.get.active.lane.mask")
def active_lane_mask(run: Run, base: Int, count: Int) -> Value:
    require_types(run, base.width == count.width)
    first, end = (operand.bits.resized(base.width + 32) for operand in (base, count))
    mask = tabulate(run, lambda index: Int.boolean((first + index[0]).ult(end)))
    return of_result_type(run, mask).poisoned(base.poison | count.poison)
