"""Buffers, and the places of scalars in them."""

from __future__ import annotations

from dataclasses import field
from enum import Enum, IntEnum, auto

from semantics.ir.types import Type
from semantics.records import record
from semantics.terms import FALSE, TRUE, Term, concat, constant

POOL_BITS = 16
SERIAL_BITS = 36


class Storage(Enum):
    OUTSIDE = auto()  # an argument's, or one that an unknown op returned
    GLOBAL = auto()
    CONSTANT = auto()
    HEAP = auto()
    STACK = auto()


class Pool(IntEnum):
    """The high bits of a buffer's number. Buffers of different pools are never the same."""

    OUTSIDE = 0  # of arguments and globals
    ESCAPED = 1  # allocations, by where they first escape
    LOCAL = 2  # allocations, in the order in which they are made
    CONSTANT = 3
    FIRST_DISTINCT = 4  # each argument has a pool of its own when arguments do not alias


def buffer_number(pool: int, serial: Term | int) -> Term:
    return concat(constant(pool, POOL_BITS), constant(0, SERIAL_BITS).like(serial))


def pool_of(number: Term) -> Term:
    return number.extract(SERIAL_BITS, POOL_BITS)


def serial_of(number: Term) -> Term:
    return number.extract(0, SERIAL_BITS)


def same_number(a: Term, b: Term) -> Term:
    if a is b or (a.is_constant and b.is_constant):
        return TRUE if a is b else FALSE
    return pool_of(a).eq(pool_of(b)) & serial_of(a).eq(serial_of(b))


@record
class Buffer:
    """One allocation. Two of these are the same memory where their numbers are equal."""

    number: Term
    size: Term  # in bytes
    storage: Storage = field(hash=False)
    alignment: int = field(hash=False)  # that its start is known to have
    name: str = field(default="", compare=False)  # for reports
    is_vast: Term = field(default=FALSE, compare=False)  # too large to count, so `size` may wrap
    is_local: bool = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "is_local", self.storage in (Storage.HEAP, Storage.STACK))


@record
class Place:
    """Where one scalar lies."""

    buffer: Buffer
    address: Term  # in bytes, from the start of the buffer
    type: Type
    size: int  # in bytes
    alignment: int  # divides the address and the size
    # A layout in which different indices reach different scalars, and the indices in it. Comparing
    # those spares the solver the products of sizes and indices in the addresses.
    root: object = field(default=None, hash=False)
    indices: tuple[Term, ...] = ()
