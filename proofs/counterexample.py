"""A replayed counterexample, as plain data for the reports."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from semantics.concrete import Element
from semantics.ir import Location


class Failure(StrEnum):
    NEW_UB = "new UB"
    NEW_POISON = "new poison"
    DIFFERENT_VALUE = "different value"
    DIFFERENT_EVENTS = "different events"


# A scalar has one element. So has a splat, which stands for every element of its shape.
# A large tensor has only its first elements.
Elements: TypeAlias = tuple[Element, ...]


@dataclass(frozen=True)
class Shown:
    """One SSA value. A value in a loop appears once per iteration."""

    name: str
    type: str
    op: str  # empty for an argument
    location: Location
    lanes: tuple[Elements | None, ...]  # one entry without subgroup ops; None is an inactive lane
    shape: tuple[int, ...] | None = None  # at run time; None for a scalar
    iteration: tuple[int, ...] = ()  # of each enclosing loop, from 0
    read_from: tuple[int | None, ...] = ()  # of an op that reads other lanes, each lane's source


@dataclass(frozen=True)
class Difference:
    """The element at which the two sides part."""

    what: str  # "result 0", "operand 1 of test.sink"
    element: int | None  # row-major position in a vector or tensor
    source: Element
    target: Element
    ulps: int | None = None


@dataclass(frozen=True)
class MemoryCell:
    """One scalar in a buffer."""

    address: int  # in bytes
    type: str
    names: tuple[str, ...]  # of the elements that hold it: `%a[1]`, `%b[0]`
    initial: Element
    source: Element | None = None  # at the moment when the memories differ, if they do
    target: Element | None = None
    differs: bool = False


@dataclass(frozen=True)
class ShownBuffer:
    memrefs: tuple[str, ...]  # the arguments and globals that lie in it
    cells: tuple[MemoryCell, ...]  # those that either side touches
    omitted: int = 0
    size: int | None = None  # in bytes, if it matters


@dataclass(frozen=True)
class Counterexample:
    failure: Failure
    op: str  # the target op that has UB, first makes the poison, or computes the differing value
    location: Location
    inputs: tuple[Shown, ...]
    source: tuple[Shown, ...]  # in execution order
    target: tuple[Shown, ...]  # ends where the target has UB
    difference: Difference | None = None  # None for new UB and different events
    detail: str = ""  # why the op has UB, or how the events differ
    subgroup_size: int | None = None  # None without subgroup ops
    failing_lanes: tuple[int, ...] = ()
    buffers: tuple[ShownBuffer, ...] = ()
