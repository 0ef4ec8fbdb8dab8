"""The log of all that one side does to memory."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias

from semantics.ir import Op
from semantics.memory.arithmetic import split
from semantics.memory.buffers import Buffer, Place, same_number
from semantics.memory.parts import Forget
from semantics.memory.views import View
from semantics.terms import (
    FALSE,
    Term,
)
from semantics.values import Scalar

EPOCH_BITS = 20


@dataclass(frozen=True, slots=True)
class Escape:
    """When an allocation has become visible outside, and its number there."""

    when: Term
    number: Term


Escapes: TypeAlias = Mapping[Buffer, Escape]


@dataclass(frozen=True, slots=True)
class Store:
    guard: Term
    place: Place
    value: Scalar


@dataclass(frozen=True, slots=True)
class Copy:
    guard: Term
    source: View
    target: View


@dataclass(frozen=True, slots=True)
class Havoc:
    """Memory that is visible outside gets the contents that the inputs have for this epoch."""

    guard: Term
    name: str
    epoch: Term
    escapes: Escapes


@dataclass(frozen=True, slots=True)
class Free:
    when: Term
    buffer: Buffer
    op: Op
    steps_before: int


Write: TypeAlias = Store | Copy | Havoc | Forget
# Two aligned stores of one family overlap only if the constant parts of their addresses are equal.
_Family: TypeAlias = tuple[Buffer, Term | None, int, int]


@dataclass
class Log:
    """One side's writes, oldest first. It only grows."""

    writes: list[Write] = field(default_factory=list)
    # For each constant buffer, the size of an element and the bits of each.
    constants: dict[Buffer, tuple[int, tuple[int, ...]]] = field(default_factory=dict)
    links: int = 0  # in the chains of all reads so far, as a measure of work
    _stores: dict[_Family, dict[int, list[int]]] = field(default_factory=dict)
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
            family, shift = _family_of(write.place)
            self._stores.setdefault(family, defaultdict(list))[shift].append(len(self.writes))
        else:
            self._others.append(len(self.writes))
        self.writes.append(write)

    def near(
        self, place: Place, are_same: Callable[[Buffer, Buffer], Term], length: int
    ) -> list[int]:
        """Of the first `length` writes, the positions of those that may reach it, newest first."""
        own, shift = _family_of(place)
        found = list(self._others)
        for family, by_shift in self._stores.items():
            if family == own and place.alignment == place.size:
                found += by_shift.get(shift, ())
            elif are_same(family[0], place.buffer) is not FALSE:
                found += chain(*by_shift.values())
        return sorted((n for n in found if n < length), reverse=True)


def _family_of(place: Place) -> tuple[_Family, int]:
    symbolic, shift = split(place.address)
    return (place.buffer, symbolic, place.size, place.alignment), shift
