"""The log of all that one side does to memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from heapq import merge
from itertools import chain, dropwhile
from typing import TypeAlias

from semantics.ir import Op
from semantics.memory.arithmetic import all_equal, split
from semantics.memory.buffers import Buffer, Place, same_number
from semantics.memory.parts import Forget
from semantics.memory.views import View
from semantics.records import record
from semantics.terms import (
    FALSE,
    Term,
)
from semantics.values import Scalar

EPOCH_BITS = 20


@record
class Escape:
    """When an allocation has become visible outside, and its number there."""

    when: Term
    number: Term


Escapes: TypeAlias = Mapping[Buffer, Escape]


@record
class Store:
    guard: Term
    place: Place
    value: Scalar


@record
class Copy:
    guard: Term
    source: View
    target: View


@record
class Havoc:
    """Memory that is visible outside gets the contents that the inputs have for this epoch."""

    guard: Term
    name: str
    epoch: Term
    escapes: Escapes


@record
class Free:
    when: Term
    buffer: Buffer
    op: Op
    steps_before: int


Write: TypeAlias = Store | Copy | Havoc | Forget
# Two aligned stores of one family overlap only if the constant parts of their addresses are equal.
_Family: TypeAlias = tuple[Term | None, int, int]
# A root, and the indices on its outer axes. It tells apart rows whose addresses are symbolic.
_Row: TypeAlias = tuple[object, tuple[Term, ...]] | None
_Stores: TypeAlias = dict[tuple[_Family, _Row], dict[int, list[int]]]


@dataclass
class Log:
    """One side's writes, oldest first. It only grows."""

    writes: list[Write] = field(default_factory=list)
    # For each constant buffer, the size of an element and the bits of each.
    constants: dict[Buffer, tuple[int, tuple[int, ...]]] = field(default_factory=dict)
    links: int = 0  # in the chains of all reads so far, as a measure of work
    _stores: dict[Buffer, _Stores] = field(default_factory=dict)
    _havocs: list[int] = field(default_factory=list)
    _others: list[int] = field(default_factory=list)
    _equalities: dict[tuple[Term, Term], Term] = field(default_factory=dict)

    def are_same(self, a: Term, b: Term) -> Term:
        """For buffer numbers. Each lane may have its own, and each read asks about all of them."""
        key = (a, b) if a.serial < b.serial else (b, a)
        if key not in self._equalities:
            self._equalities[key] = same_number(*key)
        return self._equalities[key]

    def add(self, write: Write) -> None:
        if isinstance(write, Store):
            family, row, shift = _keys_of(write.place)
            stores = self._stores.setdefault(write.place.buffer, {})
            positions = stores.setdefault((family, row), {}).setdefault(shift, [])
        else:
            positions = self._havocs if isinstance(write, Havoc) else self._others
        positions.append(len(self.writes))
        self.writes.append(write)

    def near(
        self,
        place: Place,
        are_same: Callable[[Buffer, Buffer], Term],
        length: int,
        *,
        is_private: bool,
    ) -> Iterator[int]:
        """Of the first `length` writes, the positions of those that may reach it, newest first."""
        own, own_row, shift = _keys_of(place)
        found = [self._others, [] if is_private else self._havocs]
        for buffer in [place.buffer] if is_private else self._stores:
            if are_same(buffer, place.buffer) is FALSE:
                continue
            is_exact = place.alignment == place.size and buffer == place.buffer
            for (family, row), by_shift in self._stores.get(buffer, {}).items():
                if is_exact and family == own:
                    found.append(by_shift.get(shift, []))
                elif not _are_apart(row, own_row):
                    found.append(sorted(chain(*by_shift.values())))
        newest_first = [reversed(positions) for positions in found if positions]
        merged = newest_first[0] if len(newest_first) == 1 else merge(*newest_first, reverse=True)
        return dropwhile(length.__le__, merged)


def _keys_of(place: Place) -> tuple[_Family, _Row, int]:
    symbolic, shift = split(place.address)
    # The last two indices are the innermost axis and the scalar's slot in its element.
    is_in_row = place.root is not None and not place.address.is_constant
    outer = place.indices[:-2] if is_in_row else ()
    return (symbolic, place.size, place.alignment), (place.root, outer) if outer else None, shift


def _are_apart(a: _Row, b: _Row) -> bool:
    return bool(a and b and a[0] == b[0] and all_equal(a[1], b[1]) is FALSE)
