"""What memory holds: a log of writes, over contents that are an uninterpreted function.

A read is a chain of if-then-else over the writes that may reach it, so no query needs arrays.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from semantics.execution.inputs import Inputs
from semantics.execution.settings import Goal
from semantics.floats.formats import FloatFormat
from semantics.ir.types import IntType
from semantics.memory.arithmetic import all_equal, equal, minus, plus
from semantics.memory.buffers import Buffer, Place, Storage, same_number
from semantics.memory.given import OUTSIDE, given_cell
from semantics.memory.inverse import copied_from
from semantics.memory.parts import Forget
from semantics.memory.writes import (
    EPOCH_BITS,
    Copy,
    Escape,
    Escapes,
    Free,
    Havoc,
    Log,
    Store,
    Write,
)
from semantics.terms import (
    FALSE,
    TRUE,
    Symbol,
    Term,
    any_of,
    call,
    concat,
    constant,
    ite,
    truth,
)
from semantics.values import Scalar, as_scalar, where


@dataclass
class Snapshot:
    """One side's memory at one moment."""

    inputs: Inputs
    log: Log
    length: int
    escapes: Escapes
    frees: tuple[Free, ...]
    accesses_before: int
    lent: Mapping[Buffer, Term] = field(default_factory=dict)  # the buffers that must be alive
    _reads: dict[Place, Scalar] = field(default_factory=dict, init=False, compare=False)

    @property
    def has_effects(self) -> bool:
        """Whether anything has been done to memory that is visible outside."""
        changed = [free.buffer for free in self.frees]
        changed += (w.place.buffer for w in self.writes if isinstance(w, Store))
        changed += (w.target.buffer for w in self.writes if isinstance(w, Copy))
        return not all(buffer.is_local for buffer in changed)

    @cached_property
    def finest_write(self) -> int:
        """The fewest bytes that may be poison while their neighbours are not."""
        assert self.inputs.layout.memory
        stores = (write.place for write in self.writes if isinstance(write, Store))
        copies = (v for w in self.writes if isinstance(w, Copy) for v in (w.source, w.target))
        alignments = (*(place.alignment for place in stores), *(v.alignment for v in copies))
        return min((self.inputs.layout.memory.cell_bytes, *alignments))

    @property
    def writes(self) -> list[Write]:
        return self.log.writes[: self.length]

    def are_same(self, a: Buffer, b: Buffer) -> Term:
        if a is b:
            return TRUE
        if a.storage is Storage.CONSTANT or b.storage is Storage.CONSTANT:
            return truth(a.number is b.number and a.storage is b.storage)
        if a.is_local == b.is_local:
            return self.log.are_same(a.number, b.number)
        local, other = (a, b) if a.is_local else (b, a)
        escape = self.escapes.get(local)
        return FALSE if escape is None else escape.when & same_number(escape.number, other.number)

    def is_dead(self, buffer: Buffer) -> Term:
        frees = self.frees
        if frees and self._is_private(buffer):
            frees = tuple([free for free in frees if free.buffer.number is buffer.number])
        return any_of([free.when & self.are_same(free.buffer, buffer) for free in frees])

    def _is_private(self, buffer: Buffer) -> bool:
        """It has no other name, and no unknown op can reach it."""
        return buffer.is_local and buffer not in self.escapes

    def is_lent(self, buffer: Buffer) -> Term:
        """Perhaps under another name, as when an unknown op has handed an allocation back."""
        return any_of(when & self.are_same(lent, buffer) for lent, when in self.lent.items())

    def read(self, place: Place) -> Scalar:
        """The scalar at the place. It is poison if any of its bytes is."""
        if place not in self._reads:
            self._reads[place] = self._read(place)
        return self._reads[place]

    def near(self, place: Place) -> Iterator[int]:
        """The positions of the writes that may reach the place, newest first."""
        is_private = self._is_private(place.buffer)
        return self.log.near(place, self.are_same, self.length, is_private=is_private)

    def _read(self, place: Place) -> Scalar:
        found: list[tuple[Term, Scalar]] = []
        for position in self.near(place):
            write = self.log.writes[position]
            if (step := self._straddles(write, place)) is not None:
                return self._assembled(place, [self.read(part) for part in pieces(place, step)])
            hits, value = self._written(position, place)
            if value is not None:
                found.append((hits, value))
            if hits is TRUE:
                break
        self.log.links += len(found)
        value = found.pop()[1] if found and found[-1][0] is TRUE else self._initial(place)
        for hits, newer in reversed(found):
            value = as_scalar(where(hits, newer, value))
        return value

    def overlap(self, a: Place, b: Place) -> Term:
        """Whether the two places have a byte in common."""
        same = self.are_same(a.buffer, b.buffer)
        if same is FALSE:
            return FALSE
        if a.root is not None and a.root == b.root:
            return same & all_equal(a.indices, b.indices)
        if a.size == b.size == a.alignment == b.alignment:
            return same & equal(a.address, b.address)
        return same & plus(minus(a.address, b.address), a.size - 1).ult(a.size + b.size - 1)

    def _straddles(self, write: Write, place: Place) -> int | None:
        """If the write may cover just a part of the place, a size at which that cannot happen."""
        if isinstance(write, Havoc | Forget):
            return None
        other = write.place if isinstance(write, Store) else write.target
        step = min(place.alignment, other.alignment)
        if step == place.size or (place.root is not None and place.root == other.root):
            return None
        if isinstance(write, Store):
            is_apart = self.overlap(place, write.place) is FALSE
        else:
            is_apart = self.are_same(place.buffer, other.buffer) is FALSE
        # A float is more than its bytes: a later op may be fused or rearranged with what made it.
        is_float = isinstance(place.type, FloatFormat)
        return None if is_apart or (is_float and _is_all_or_nothing(write, place, step)) else step

    def _written(self, position: int, place: Place) -> tuple[Term, Scalar | None]:
        """When the write covers the place, and what it leaves there."""
        match self.log.writes[position]:
            case Store(guard, stored, value):
                hits = guard & self.overlap(place, stored)
                return hits, None if hits is FALSE else self._part(value, stored, place)
            case Copy(guard, source, target):
                hits = guard & self.are_same(place.buffer, target.buffer)
                if hits is not FALSE:
                    is_inside, origin = copied_from(source, target, place)
                    if (hits := hits & is_inside) is not FALSE:
                        return hits, replace(self, length=position).read(origin)
            case Havoc(guard, name, epoch, escapes):
                if outside := seen_from_outside(place.buffer, escapes):
                    value = self._given(name, epoch, outside.number, place)
                    return guard & outside.when, value
            case Forget(guard, name, part):
                if (hits := guard & part.holds(place.buffer, self.are_same)) is not FALSE:
                    number = place.buffer.number  # but the sides may number an allocation apart
                    number = number.like(0) if part.probe.buffer.is_local else number
                    return hits, self._given(name, constant(0, EPOCH_BITS), number, place)
        return FALSE, None

    def _part(self, value: Scalar, stored: Place, place: Place) -> Scalar:
        """What a read of the place gets from a stored value that covers it."""
        if stored.type == place.type:
            return value
        bits = self._padded(value.bits, 8 * stored.size)
        if stored.size > place.size:
            bits = bits.lshr(minus(place.address, stored.address).resized(bits.width) << 3)
        return self._scalar(place, bits, value.poison)

    def _padded(self, bits: Term, width: int) -> Term:
        """No spec says what a store of an `i1` leaves in the rest of its byte. Replays take 0."""
        if bits.width == width or self.inputs.settings.goal is Goal.REFUTATION:
            return bits.resized(width)
        return concat(call(Symbol(f"padding of {bits.width} bits"), width - bits.width, bits), bits)

    def _scalar(self, place: Place, bits: Term, poison: Term) -> Scalar:
        layout = self.inputs.layout
        return layout.scalar(place.type, bits.resized(layout.width_of(place.type)), poison)

    def _assembled(self, place: Place, parts: list[Scalar]) -> Scalar:
        bits = concat(*(part.bits for part in reversed(parts)))
        return self._scalar(place, bits, any_of(part.poison for part in parts))

    def _initial(self, place: Place) -> Scalar:
        buffer = place.buffer
        if buffer in self.log.constants:
            return self._constant(place)
        if buffer.is_local:
            return self._scalar(place, constant(0, 8), TRUE)
        return self._given(OUTSIDE, constant(0, EPOCH_BITS), buffer.number, place)

    def _constant(self, place: Place) -> Scalar:
        size, elements = self.log.constants[place.buffer]
        if place.size > min(size, place.alignment):
            step = min(size, place.alignment)
            return self._assembled(place, [self._constant(part) for part in pieces(place, step)])
        shift = size.bit_length() - 1
        bits = _looked_up(elements, place.address.lshr(shift), 8 * size)
        return self._scalar(place, _part_of_cell(bits, size, place), FALSE)

    def _given(self, name: str, epoch: Term, number: Term, place: Place) -> Scalar:
        """Contents that both sides share. They come in cells, each of which may be poison."""
        inputs = self.inputs
        assert inputs.layout.memory
        size = inputs.layout.memory.cell_bytes
        step = min(size, place.alignment)
        if place.size > step:
            parts = [self._given(name, epoch, number, part) for part in pieces(place, step)]
            return self._assembled(place, parts)
        address = place.address if place.size == size else place.address & -size
        bits, poison = given_cell(inputs, name, epoch, number, address)
        return self._scalar(place, _part_of_cell(bits, size, place), poison)


def seen_from_outside(buffer: Buffer, escapes: Escapes) -> Escape | None:
    """When, and under which number, code outside the function can read and write the buffer."""
    if buffer.storage is Storage.CONSTANT:
        return None
    return escapes.get(buffer) if buffer.is_local else Escape(TRUE, buffer.number)


def pieces(place: Place, size: int) -> Iterator[Place]:
    """The place cut into integers of so many bytes, the least significant first."""
    for start in range(0, place.size, size):
        address = plus(place.address, start)
        yield Place(place.buffer, address, IntType(8 * size), size, min(size, place.alignment))


def _is_all_or_nothing(write: Store | Copy, place: Place, step: int) -> bool:
    """Whether the write plainly fills the place in one piece, or else misses it."""
    if isinstance(write, Store):
        return write.place.size == place.size and equal(write.place.address, place.address) is TRUE
    found = [copied_from(write.source, write.target, part) for part in pieces(place, step)]
    start = found[0][1].address
    return all(is_inside is FALSE for is_inside, _ in found) or all(
        (is_inside & equal(origin.address, plus(start, n * step))) is TRUE
        for n, (is_inside, origin) in enumerate(found)
    )


def _part_of_cell(bits: Term, size: int, place: Place) -> Term:
    """The bits of an aligned cell of this size, from where the place starts in it."""
    if place.size == size:
        return bits
    return bits.lshr((place.address & (size - 1)).resized(bits.width) << 3)


def _looked_up(table: tuple[int, ...], index: Term, width: int) -> Term:
    """The entry at an index that is in range. A table with one entry is a splat."""
    if index.is_constant:
        return constant(table[index.payload % len(table)], width)
    level = [constant(entry, width) for entry in table]
    for position in range((len(table) - 1).bit_length()):
        pairs = (level[n : n + 2] for n in range(0, len(level), 2))
        level = [ite(index.bit(position), pair[-1], pair[0]) for pair in pairs]
    return level[0]
