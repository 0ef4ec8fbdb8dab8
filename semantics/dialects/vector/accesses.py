"""Loads and stores of vectors: plain, masked, gathered and compressed."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations

from semantics.dialects.tensor.operands import as_point
from semantics.dialects.vector.bases import Base, Write
from semantics.dialects.vector.grid import indices
from semantics.dialects.vector.region_mask import MASKED_RESULT, region_mask
from semantics.dialects.vector.signatures import operand_axes, require_fit
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import MemRefType, ShapedType, Type
from semantics.readings import Assumption
from semantics.terms import TRUE, Term, all_of, any_of, constant, ite
from semantics.values import Int, Shaped, Value, as_scalar, scalars_of, where
from semantics.values.tensor import SIZE_BITS, Point

LOAD_BOUNDS = Assumption(
    "vector-load", "vector.load gives poison for each element that is out of bounds."
)
MASKED_ACCESS = Assumption(
    "masked-access",
    "A masked load or store, gather or scatter is UB if its mask is poison, or the index of an "
    "element that is set.",
)


def _start(run: Run, position: Sequence[Value], is_used: Term = TRUE) -> Point:
    start, is_poison = as_point([at for at in position if isinstance(at, Int)])
    run.undefined_if(is_used & is_poison, "an index is poison")
    return start


def _of_numbers(run: Run, value: Value) -> Base:
    base = Base.of(run, 0, value)
    run.layout.width_of(base.element_type)
    return base


def _block(base: Base, start: Point, vector: Type) -> list[Point]:
    """The index of each element of a vector that lies along the base's last axes."""
    return [base.moved(start, offsets) for offsets in indices(base.run.layout.shape_of(vector))]


@per_lane("vector.load")
def load(run: Run, memref: Value, *position: Value, nontemporal: bool = False) -> Value:
    base, start = Base.of(run, 0, memref), _start(run, position)

    def read(index: Point) -> Value:
        run.assume(LOAD_BOUNDS, ~base.holds(index))
        return base.read(base.holds(index), index).poisoned(~base.holds(index))

    if isinstance(base.element_type, ShapedType):
        return read(start)
    return Shaped(tuple(as_scalar(read(index)) for index in _block(base, start, run.result_type)))


@per_lane("vector.store")
def store(
    run: Run, vector: Value, memref: Value, *position: Value, nontemporal: bool = False
) -> None:
    base, start = Base.of(run, 1, memref), _start(run, position)
    if isinstance(base.element_type, ShapedType):
        base.written([Write(TRUE, start, vector)])
    else:
        pairs = zip(_block(base, start, run.op.operands[0].type), scalars_of(vector), strict=True)
        base.written([Write(TRUE, index, element) for index, element in pairs])


def _bits(run: Run, mask: Value) -> list[Term]:
    """When each element of the mask is set."""
    require_fit(run, operand_axes(run, -2) == operand_axes(run, -1))
    run.layout.shape_of(run.op.operands[-1].type)  # no one element stands for these
    run.assume(MASKED_ACCESS)
    run.undefined_if(mask.has_poison(), "the mask is poison")
    return [bit.bits.bit(0) for bit in scalars_of(mask)]


def _loaded(base: Base, places: Sequence[Point], bits: Sequence[Term], others: Value) -> Shaped:
    def element(index: Point, is_set: Term, other: Value) -> Value:
        base.run.undefined_if(is_set & ~base.holds(index), "an index is out of bounds")
        return where(is_set, base.read(is_set, index), other)

    return Shaped(tuple(map(as_scalar, map(element, places, bits, scalars_of(others)))))


def _stored(
    base: Base, places: Sequence[Point], bits: Sequence[Term], vector: Value
) -> Value | None:
    for index, is_set in zip(places, bits, strict=True):
        base.run.undefined_if(is_set & ~base.holds(index), "an index is out of bounds")
    return base.written(list(map(Write, bits, places, scalars_of(vector))))


def _contiguous(base: Base, operands: Sequence[Value]) -> tuple[list[Point], list[Term]]:
    run, (*position, mask, _) = base.run, operands
    bits = _bits(run, mask)
    return _block(base, _start(run, position, any_of(bits)), run.op.operands[-1].type), bits


@per_lane("vector.maskedload")
def masked_load(run: Run, memref: Value, *operands: Value) -> Value:
    base = _of_numbers(run, memref)
    return _loaded(base, *_contiguous(base, operands), operands[-1])


@per_lane("vector.maskedstore")
def masked_store(run: Run, memref: Value, *operands: Value) -> None:
    base = _of_numbers(run, memref)
    _stored(base, *_contiguous(base, operands), operands[-1])


def _packed(base: Base, operands: Sequence[Value]) -> tuple[list[Point], list[Term]]:
    """The elements that are set lie next to each other."""
    run, (*position, mask, _) = base.run, operands
    if len(run.layout.shape_of(run.op.operands[-1].type)) != 1:
        raise Unsupported("type", f"{run.op.operands[-1].type} in {run.op.name}")
    bits = _bits(run, mask)
    start, zero = _start(run, position, any_of(bits)), constant(0, SIZE_BITS)
    counts = accumulate((ite(is_set, zero.like(1), 0) for is_set in bits[:-1]), initial=zero)
    return [base.moved(start, [count]) for count in counts], bits


@per_lane("vector.expandload")
def expand_load(run: Run, memref: Value, *operands: Value) -> Value:
    base = _of_numbers(run, memref)
    return _loaded(base, *_packed(base, operands), operands[-1])


@per_lane("vector.compressstore")
def compress_store(run: Run, memref: Value, *operands: Value) -> None:
    base = _of_numbers(run, memref)
    _stored(base, *_packed(base, operands), operands[-1])


def _scattered(base: Base, operands: Sequence[Value], bits: Sequence[Term]) -> Iterator[Point]:
    """Only the last coordinate varies, by signed offsets."""
    run, (*position, offsets, _, _) = base.run, operands
    require_fit(run, operand_axes(run, -3) == operand_axes(run, -1))
    start = _start(run, position, any_of(bits))
    for offset, is_set in zip(scalars_of(offsets), bits, strict=True):
        run.undefined_if(is_set & offset.poison, "an offset is poison")
        yield base.moved(start, [offset.bits.resized(SIZE_BITS, signed=True)])


@per_lane("vector.gather")
def gather(run: Run, source: Value, *operands: Value) -> Value:
    """An element that a `vector.mask` turns off is poison."""
    base, bits = _of_numbers(run, source), _bits(run, operands[-2])
    outer = (
        _bits(run, Shaped(tuple(around))) if (around := region_mask(run)) else [TRUE] * len(bits)
    )
    bits = list(map(Term.__and__, bits, outer))
    run.undefined_if(base.poison & any_of(bits), "the tensor is poison")
    loaded = _loaded(base, list(_scattered(base, operands, bits)), bits, operands[-1])
    run.assume(MASKED_RESULT, ~all_of(outer))
    kept = zip(outer, loaded.elements, strict=True)
    return Shaped(tuple(element.poisoned(~is_set) for is_set, element in kept))


@per_lane("vector.scatter")
def scatter(run: Run, destination: Value, *operands: Value) -> Value | None:
    base, bits = _of_numbers(run, destination), _bits(run, operands[-2])
    type, results = run.op.operands[0].type, [result.type for result in run.op.results]
    require_fit(run, results == ([] if isinstance(type, MemRefType) else [type]))
    run.undefined_if(base.poison & any_of(bits), "the tensor is poison")
    places = list(_scattered(base, operands, bits))
    pairs = combinations(zip(bits, places, strict=True), 2)
    clashes = (a & b & all_of(map(Term.eq, here, there)) for (a, here), (b, there) in pairs)
    run.undefined_if(any_of(clashes), "two elements have the same index")
    return _stored(base, places, bits, operands[-1])
