"""How a memref's indices reach the bytes of a buffer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod

from semantics.ir.types import Type
from semantics.memory.arithmetic import (
    all_equal,
    equal,
    exact_product,
    plus,
    signed,
    times,
    widened,
)
from semantics.memory.buffers import Buffer, Place, same_number
from semantics.records import record
from semantics.terms import FALSE, TRUE, Term, all_of, any_of, truth
from semantics.values import Evaluate


@record
class Cell:
    """The size of an element, which is a scalar or a vector of them."""

    element: Type
    scalar: Type
    scalar_bytes: int
    bytes: int


@record
class Strided:
    """MLIR's memref descriptor. Only `base` counts bytes; the rest counts elements."""

    base: Term
    offset: Term
    sizes: tuple[Term, ...]
    strides: tuple[Term, ...]
    cell: Cell

    def address(self, indices: Sequence[Term]) -> Term:
        if (known := self._constant_address(indices)) is not None:
            return plus(self.base, known)
        position = self.offset
        for index, stride in zip(indices, self.strides, strict=True):
            position = plus(position, times(index, stride))
        return plus(self.base, times(position, self.cell.bytes))

    def _constant_address(self, indices: Sequence[Term]) -> int | None:
        """From the base. It is a shortcut for unrolled loops."""
        if not self.offset.is_constant:
            return None
        position: int = self.offset.payload
        for index, stride in zip(indices, self.strides, strict=True):
            if not (index.is_constant and stride.is_constant):
                return None
            position += index.payload * stride.payload
        return position * self.cell.bytes

    @property
    def start(self) -> Term:
        """The address of the element whose indices are all zero."""
        return plus(self.base, times(self.offset, self.cell.bytes))

    @property
    def is_empty(self) -> Term:
        return any_of(size.eq(0) for size in self.sizes)

    @property
    def is_contiguous(self) -> Term:
        wanted = row_major(self.sizes)
        triples = zip(self.sizes, self.strides, wanted, strict=True)
        return all_of(size.eq(1) | equal(stride, dense) for size, stride, dense in triples)

    def holds(self, indices: Sequence[Term]) -> Term:
        return all_of([index.ult(size) for index, size in zip(indices, self.sizes, strict=True)])

    def listed(self, at_most: int) -> list[tuple[Term, ...]] | None:
        """The indices of every element, if they are known to be so few."""
        if self.is_empty is TRUE:
            return []
        if (
            all(n.is_constant for n in self.sizes)
            and prod(n.payload for n in self.sizes) <= at_most
        ):
            return list(product(*(map(n.like, range(n.payload)) for n in self.sizes)))
        return None

    def lies_within(self, size: Term) -> Term:
        """Whether every element lies in a buffer of so many bytes, by exact arithmetic."""
        low = high = widened(self.offset)
        for count, stride in zip(self.sizes, self.strides, strict=True):
            reach = exact_product(plus(count, -1), stride)
            low, high = plus(low, reach.smin(0)), plus(high, reach.smax(0))
        low, end = (widened(position) * self.cell.bytes for position in (low, plus(high, 1)))
        base, limit = (bytes.resized(low.width) for bytes in (self.base, size))
        return self.is_empty | ((base + low).sge(0) & (base + end).sle(limit))


def row_major(sizes: Sequence[Term]) -> tuple[Term, ...]:
    strides = [size.like(1) for size in sizes]
    for axis in reversed(range(len(sizes) - 1)):
        strides[axis] = times(strides[axis + 1], sizes[axis + 1])
    return tuple(strides)


@record
class Slice:
    """A root's index on one axis: `start`, plus `step` times the view's index on `axis`."""

    start: Term
    step: Term
    axis: int | None  # None if the view has dropped the axis

    def at(self, indices: Sequence[Term]) -> Term:
        if self.axis is None:
            return self.start
        return plus(self.start, times(indices[self.axis], self.step))


@record
class View:
    """A buffer seen through a descriptor.

    Most views are slices of a root: a layout, such as an argument's, in which different indices
    reach different elements.
    """

    buffer: Buffer
    strided: Strided
    alignment: int  # divides the address of every scalar, and its size
    root: Strided | None = None
    slices: tuple[Slice, ...] = ()  # one for each axis of the root
    may_overrun: bool = False  # an element may lie outside the buffer
    can_be_freed: bool = False
    more_axes: Term | None = None  # of an unranked input, beyond the highest rank that a type has

    @staticmethod
    def whole(buffer: Buffer, strided: Strided, alignment: int | None = None) -> View:
        """A view that is its own root."""
        zero, one = strided.base.like(0), strided.base.like(1)
        slices = tuple(Slice(zero, one, axis) for axis in range(len(strided.sizes)))
        alignment = alignment or strided.cell.scalar_bytes
        return View(buffer, strided, alignment, strided, slices, can_be_freed=True)

    @property
    def sizes(self) -> tuple[Term, ...]:
        return self.strided.sizes

    @property
    def has_distinct_elements(self) -> bool:
        steps = (piece.step for piece in self.slices)
        return self.root is not None and all(step.is_constant and step.payload for step in steps)

    def reinterpreted(self, strided: Strided) -> View:
        """Any other elements of the buffer, or of none."""
        return replace(
            self, strided=strided, root=None, slices=(), may_overrun=True, more_axes=None
        )

    def sliced(self, slices: Sequence[Slice], sizes: Sequence[Term]) -> View:
        """`slices` gives the index on each of this view's axes from those of the new one."""
        old = self.strided
        offset, strides = old.offset, [old.base.like(1)] * len(sizes)
        for piece, stride in zip(slices, old.strides, strict=True):
            offset = plus(offset, times(piece.start, stride))
            if piece.axis is not None:
                strides[piece.axis] = times(piece.step, stride)

        def composed(outer: Slice) -> Slice:
            if outer.axis is None:
                return outer
            inner = slices[outer.axis]
            start = plus(outer.start, times(inner.start, outer.step))
            return Slice(start, times(inner.step, outer.step), inner.axis)

        strided = replace(old, offset=offset, sizes=tuple(sizes), strides=tuple(strides))
        slices = tuple(map(composed, self.slices))
        return replace(self, strided=strided, slices=slices, can_be_freed=False)

    def place(self, indices: Sequence[Term], slot: int | Term = 0) -> Place:
        """Of the element at these indices, or of one scalar of it if it is a vector."""
        cell, slot = self.strided.cell, self.strided.base.like(slot)
        if self.root is not None:
            indices = [piece.at(indices) for piece in self.slices]
        address = plus((self.root or self.strided).address(indices), times(slot, cell.scalar_bytes))
        size, alignment = cell.scalar_bytes, self.alignment
        return Place(
            self.buffer, address, cell.scalar, size, alignment, self.root, (*indices, slot)
        )

    def is_same_as(self, other: View) -> Term:
        """Whether nothing can tell the two apart, but that the other's allocation may be better."""
        a, b = self.strided, other.strided
        if len(a.sizes) != len(b.sizes):
            return FALSE
        same = same_number(self.buffer.number, other.buffer.number)
        if self.buffer.is_local:
            same &= self.buffer.size.ule(other.buffer.size) | other.buffer.is_vast
            same &= truth(self.buffer.alignment <= other.buffer.alignment)
        # MLIR leaves open the stride of an axis that has one element, and where nothing starts.
        triples = zip(a.sizes, a.strides, b.strides, strict=True)
        placed = all_of(size.eq(1) | equal(mine, theirs) for size, mine, theirs in triples)
        placed &= all_equal((a.base, a.offset), (b.base, b.offset))
        return same & all_equal(a.sizes, b.sizes) & (a.is_empty | placed)

    def described(self, evaluate: Evaluate) -> str:
        def listed(terms: Sequence[Term]) -> list[int]:
            return [signed(term.like(evaluate(term))) for term in terms]

        strided = self.strided
        (start,), sizes, strides = map(listed, ([strided.start], strided.sizes, strided.strides))
        shape = f", sizes {sizes}, strides {strides}" if sizes else ""
        return f"byte {start} of the buffer of {self.buffer.name}{shape}"

    def is_in_buffer(self, indices: Sequence[Term]) -> Term:
        """Whether the element at these indices, which are in bounds, lies in the buffer."""
        size, bytes = self.buffer.size, self.strided.cell.bytes
        return size.uge(bytes) & self.place(indices).address.ule(plus(size, -bytes))
