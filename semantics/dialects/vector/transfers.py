"""`vector.transfer_read` and `vector.transfer_write`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import prod

from semantics.dialects.tensor.operands import as_point
from semantics.dialects.vector.bases import Base, Write
from semantics.dialects.vector.grid import Grid, Index, indices
from semantics.dialects.vector.region_mask import region_mask, region_passthru
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.ir.affine import AffineMap, AffineOperand
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, any_of
from semantics.values import Int, Shaped, Value, scalars_of, where
from semantics.values.tensor import Point

TRANSFER_BOUNDS = Assumption(
    "transfer-bounds",
    "A vector transfer is UB on a memref, and poison on a tensor, if its mask is poison, or if an "
    "element that is not masked off has a negative start, an index that overflows, or one outside "
    "an axis that is `in_bounds` or is not the vector's.",
)


@dataclass(frozen=True)
class _Transfer:
    """How a vector lies in its base."""

    shape: Index  # the vector's, without the axes of an element that is itself a vector
    axes: tuple[int | None, ...]  # for each of those, the base's axis. None broadcasts
    in_bounds: tuple[bool, ...]

    @staticmethod
    def of(run: Run, vector: Type, map: Attribute, in_bounds: tuple[bool, ...]) -> "_Transfer":
        if not isinstance(map, AffineMap):
            raise Unsupported("attribute", f"permutation_map of {run.op.name}, in this form")
        axes = tuple(r.position if isinstance(r, AffineOperand) else None for r in map.results)
        shape = run.layout.shape_of(vector)[: len(axes)]
        return _Transfer(shape, axes, in_bounds or (False,) * len(axes))

    def offsets(self, index: Index) -> Index:
        """The vector's index in the base's order of axes, without those that broadcast."""
        pairs = ((axis, at) for axis, at in zip(self.axes, index, strict=True) if axis is not None)
        return tuple(at for _, at in sorted(pairs))

    def accesses(
        self, base: Base, position: Sequence[Value], masks: Sequence[Value]
    ) -> Iterator[tuple[Index, Term, Point]]:
        """For each offset from the start: when the base is touched there, and at which index."""
        run, moving = base.run, sorted(axis for axis in self.axes if axis is not None)
        run.assume(TRANSFER_BOUNDS)
        start, is_poison = as_point([at for at in position if isinstance(at, Int)])
        checked = {axis for axis, known in zip(self.axes, self.in_bounds, strict=True) if not known}
        extent = self.offsets(self.shape)
        bits = [scalars_of(mask) for mask in masks]
        if (around := region_mask(run)) is not None:
            bits.append(list(around))
        if any(len(mask) != prod(extent) for mask in bits):
            raise Unsupported("op", f"{run.op.name} with a mask of another shape")
        base.invalid_if(any_of(bit.poison for bit in chain(*bits)), "the mask is poison")
        is_bad_start = is_poison | any_of(at.slt(0) for at in start)
        is_used, is_broken = FALSE, []
        for number, offsets in enumerate(indices(extent)):
            by_axis = dict(zip(moving, offsets, strict=True))
            index = base.moved(start, [by_axis.get(axis, 0) for axis in range(len(start))])
            is_set = all_of(mask[number].bits.bit(0) for mask in bits)
            fits = [at.ult(size) for at, size in zip(index, base.sizes, strict=True)]
            is_used |= is_set
            is_broken.append(
                is_set
                & any_of(index[a].slt(0) if a in checked else ~fits[a] for a in range(len(fits)))
            )
            yield offsets, is_set & all_of(fits[a] for a in moving if a in checked), index
        base.invalid_if(is_used & is_bad_start, "the start is negative or poison")
        base.invalid_if(any_of(is_broken), "an index is out of bounds")


def _require_same_elements(run: Run, base: Base, vector: Type, transfer: _Transfer) -> None:
    """The verifier also lets a transfer reinterpret bits, though nothing says how."""
    inner, shape = base.element_type, run.layout.shape_of(vector)
    numbers = inner.element if isinstance(inner, ShapedType) else inner
    assert isinstance(vector, ShapedType)
    if numbers != vector.element or transfer.shape + run.layout.shape_of(inner) != shape:
        raise Unsupported("op", f"{run.op.name} between {inner} and {vector}")


@per_lane("vector.transfer_read")
def read(
    run: Run,
    source: Value,
    *operands: Value,
    permutation_map: Attribute,
    in_bounds: tuple[bool, ...] = (),
) -> Value:
    transfer = _Transfer.of(run, run.result_type, permutation_map, in_bounds)
    base = Base.of(run, 0, source)
    _require_same_elements(run, base, run.result_type, transfer)
    position, (padding, *masks) = operands[: len(base.sizes)], operands[len(base.sizes) :]
    found = {
        offsets: padding if when is FALSE else where(when, base.read(when, index), padding)
        for offsets, when, index in list(transfer.accesses(base, position, masks))
    }
    cells = (scalars_of(found[transfer.offsets(index)]) for index in indices(transfer.shape))
    elements = list(chain(*cells))
    if (passthru := region_passthru(run)) is not None:
        mask = Grid(transfer.offsets(transfer.shape), region_mask(run) or ())
        bits = (mask[transfer.offsets(index)].bits.bit(0) for index in indices(transfer.shape))
        elements = [where(*parts) for parts in zip(bits, elements, passthru, strict=True)]
    return Shaped(tuple(elements)).poisoned(base.poison)


@per_lane("vector.transfer_write")
def write(
    run: Run,
    vector: Value,
    destination: Value,
    *operands: Value,
    permutation_map: Attribute,
    in_bounds: tuple[bool, ...] = (),
) -> Value | None:
    type = run.op.operands[0].type
    transfer = _Transfer.of(run, type, permutation_map, in_bounds)
    base = Base.of(run, 1, destination)
    _require_same_elements(run, base, type, transfer)
    elements, count = Grid.of(run, 0, vector).elements, prod(run.layout.shape_of(base.element_type))
    cells = (tuple(elements[first : first + count]) for first in range(0, len(elements), count))
    values: dict[Index, Value] = {
        transfer.offsets(index): Shaped(cell)
        if isinstance(base.element_type, ShapedType)
        else cell[0]
        for index, cell in zip(indices(transfer.shape), cells, strict=True)
    }
    accesses = transfer.accesses(base, operands[: len(base.sizes)], operands[len(base.sizes) :])
    return base.written([Write(when, index, values[at]) for at, when, index in accesses])
