"""Loads and stores at affine indices."""

from collections.abc import Iterator, Sequence
from itertools import product

from semantics.dialects.affine.exact import indices
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.ir.affine import AffineMap
from semantics.ir.types import Type
from semantics.memory import access
from semantics.memory.arithmetic import plus
from semantics.memory.memref import MemRef
from semantics.terms import any_of
from semantics.values import Int, Shaped, Value, as_scalar, scalars_of


@per_lane("affine.load")
def load(run: Run, memref: MemRef, *operands: Int, map: AffineMap) -> Value:
    return access.load(run, memref, indices(run, map, operands))


@per_lane("affine.store")
def store(run: Run, value: Value, memref: MemRef, *operands: Int, map: AffineMap) -> None:
    access.store(run, memref, indices(run, map, operands), value)


@per_lane("affine.prefetch")
def prefetch(
    run: Run,
    *operands: Value,
    map: AffineMap,
    is_write: Attribute,
    locality_hint: Attribute,
    is_data_cache: Attribute,
) -> None:
    """A hint, which no program can observe."""


def _slice(run: Run, start: Sequence[Int], vector: Type) -> Iterator[list[Int]]:
    """The indices of the vector's elements, which lie along the memref's last dimensions."""
    shape = run.layout.shape_of(vector)
    if len(shape) > len(start):
        raise Unsupported("op", f"{run.op.name} of a vector of higher rank than its memref")
    for offsets in product(*map(range, (1,) * (len(start) - len(shape)) + shape)):
        yield [Int(plus(at.bits, n), at.poison) for at, n in zip(start, offsets, strict=True)]


@per_lane("affine.vector_load")
def vector_load(run: Run, memref: MemRef, *operands: Int, map: AffineMap) -> Value:
    """As for `vector.load`, an element outside the memref is poison."""
    start, elements = indices(run, map, operands), []
    access.require_usable(run, memref)
    run.undefined_if(any_of(index.poison for index in start), "an index is poison")
    for at in _slice(run, start, run.result_type):
        is_inside = access.in_bounds(memref, at)
        with run.only_if(is_inside):
            elements.append(as_scalar(access.load(run, memref, at)).poisoned(~is_inside))
    return Shaped(tuple(elements))


@per_lane("affine.vector_store")
def vector_store(run: Run, value: Value, memref: MemRef, *operands: Int, map: AffineMap) -> None:
    places = list(_slice(run, indices(run, map, operands), run.op.operands[0].type))
    for at, element in zip(places, scalars_of(value), strict=True):
        access.store(run, memref, at, element)
