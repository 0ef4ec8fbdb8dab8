"""What a search conjectures about a pair's loops, for a run that serves induction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class NoInduction(Exception):
    """One arbitrary trip cannot stand for all the trips of some loop."""


class Slot(NamedTuple):
    """One thing that a loop carries from trip to trip: a value, or a part of memory."""

    in_source: bool
    loop: int  # among the loops that the side cuts open, in the order entered
    number: int


@dataclass(frozen=True)
class Cuts:
    """How to cut loops open. The kernel checks all that it says of the slots."""

    from_trips: int = 0  # a loop that is known to make fewer trips is run instead
    unchanged: frozenset[Slot] = frozenset()  # each keeps the value that it had on entry
    leaders: Mapping[Slot, Slot] = field(default_factory=dict)  # each has the value of another
