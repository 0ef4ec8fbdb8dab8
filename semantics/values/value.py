"""What every kind of value can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Self, TypeAlias, TypeVar

from semantics.concrete import Element
from semantics.errors import Unsupported
from semantics.records import record
from semantics.terms import FALSE, TRUE, Term

Evaluate: TypeAlias = Callable[[Term], int]


@record
class Mismatch:
    """When one element of a target's value fails to refine the source's."""

    condition: Term
    element: int | None = None
    bits: tuple[Term, Term] | None = None  # the source's and the target's, for guessing choices
    index: tuple[Term, ...] | None = None  # in place of `element`, in a function of the index


class Value(ABC):
    __slots__ = ()

    @abstractmethod
    def merged(self, condition: Term, other: Self) -> Self:
        """This value where the condition holds, and the other elsewhere."""

    @abstractmethod
    def poisoned(self, condition: Term) -> Self:
        """This value, but all poison where the condition holds."""

    @abstractmethod
    def has_poison(self) -> Term:
        """When any part is poison."""

    @abstractmethod
    def mismatches(self, target: Self, nans_equal: bool) -> Iterator[Mismatch]:
        """The ways in which `target` can fail to refine this value."""

    @abstractmethod
    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        """The elements to show in a counterexample."""


def require_like(value: Value, other: Value) -> None:
    """Values of one type have one form, except for an unranked tensor that a cast has made."""
    if type(value) is not type(other):
        raise Unsupported("type", "an unranked tensor whose rank varies")


V = TypeVar("V", bound=Value)
Lanes: TypeAlias = tuple[Value, ...]
Mask: TypeAlias = tuple[Term, ...]


def where(condition: Term, then: V, otherwise: V) -> V:
    if condition is TRUE or then is otherwise:
        return then
    return otherwise if condition is FALSE else then.merged(condition, otherwise)
