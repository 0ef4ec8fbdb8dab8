"""The names of a query's variables, and what each stands for."""

from __future__ import annotations

from enum import Enum, auto

from semantics.floats.formats import FloatFormat
from semantics.records import record
from semantics.values import EVERY


@record
class Name:
    """It is the same in every run of the pair, so that a model from one run fits another."""

    base: str
    lane: int | None = None
    element: int | None = None

    def __str__(self) -> str:
        lane = "" if self.lane is None else f"@{self.lane}"
        element = {None: "", EVERY: "#any"}.get(self.element, f"#{self.element}")
        return f"{self.base}{lane}{element}"

    def part(self, suffix: object) -> Name:
        return Name(f"{self.base}.{suffix}", self.lane, self.element)


class Role(Enum):
    """What a free variable stands for, which says how to sample and shrink it."""

    NUMBER = auto()
    POISON = auto()
    ACTIVE = auto()
    SIZE = auto()
    CHOICE = auto()


@record
class FreeVariable:
    """An input or a choice of the target. A counterexample gives each a value."""

    name: Name
    role: Role
    format: FloatFormat | None = None
