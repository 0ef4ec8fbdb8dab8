"""Vectors, tensors, structs and arrays."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from semantics.concrete import Element
from semantics.records import record
from semantics.terms import FALSE, Term, all_of, any_of, ite
from semantics.values.floating import Float
from semantics.values.integer import Int
from semantics.values.value import Evaluate, Mismatch, Value, require_like, where

Scalar: TypeAlias = Int | Float

EVERY = -1  # the position of an element that stands for any


@record
class Shaped(Value):
    """A vector or tensor: every element in row-major order, or one that stands for any of them."""

    elements: tuple[Scalar, ...]
    is_summary: bool = False
    sizes: tuple[Term, ...] = ()  # of a summary's axes; an unranked tensor has two for them all
    shapeless: Term = FALSE  # when it is poison as a whole, so that dynamic sizes mean nothing
    is_dynamic: bool = False  # its type leaves some size open

    @property
    def is_inhabited(self) -> Term:
        return all_of(size.ne(0) for size in self.sizes)

    def has_sizes_of(self, other: Shaped) -> Term:
        return all_of(a.eq(b) for a, b in zip(self.sizes, other.sizes, strict=True))

    def merged(self, condition: Term, other: Shaped) -> Shaped:
        require_like(self, other)
        pairs: Iterator[tuple[Value, Value]] = zip(self.elements, other.elements, strict=True)
        return Shaped(
            tuple(as_scalar(where(condition, a, b)) for a, b in pairs),
            self.is_summary,
            tuple(ite(condition, a, b) for a, b in zip(self.sizes, other.sizes, strict=True)),
            ite(condition, self.shapeless, other.shapeless),
            self.is_dynamic,
        )

    def poisoned(self, condition: Term) -> Shaped:
        elements = tuple(element.poisoned(condition) for element in self.elements)
        shapeless = self.shapeless | condition if self.is_dynamic else self.shapeless
        return replace(self, elements=elements, shapeless=shapeless)

    def has_poison(self) -> Term:
        return self.shapeless | (self.is_inhabited & any_of(e.poison for e in self.elements))

    def mismatches(self, target: Shaped, nans_equal: bool) -> Iterator[Mismatch]:
        require_like(self, target)
        yield Mismatch(~self.shapeless & (target.shapeless | ~self.has_sizes_of(target)))
        inhabited = self.is_inhabited
        pairs: Iterator[tuple[Value, Value]] = zip(self.elements, target.elements, strict=True)
        for position, (mine, theirs) in enumerate(pairs):
            for found in mine.mismatches(theirs, nans_equal):
                yield Mismatch(inhabited & found.condition, position, found.bits)

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        if not evaluate(self.is_inhabited | self.shapeless):
            return ()
        return tuple(known for element in self.elements for known in element.known(evaluate))


@record
class Aggregate(Value):
    """A struct or an array."""

    fields: tuple[Value, ...]

    def merged(self, condition: Term, other: Aggregate) -> Aggregate:
        pairs = zip(self.fields, other.fields, strict=True)
        return Aggregate(tuple(where(condition, a, b) for a, b in pairs))

    def poisoned(self, condition: Term) -> Aggregate:
        return Aggregate(tuple(field.poisoned(condition) for field in self.fields))

    def has_poison(self) -> Term:
        return any_of(field.has_poison() for field in self.fields)

    def mismatches(self, target: Aggregate, nans_equal: bool) -> Iterator[Mismatch]:
        pairs = zip(scalars_of(self), scalars_of(target), strict=True)
        for position, (mine, theirs) in enumerate(pairs):
            for found in mine.mismatches(theirs, nans_equal):  # type: ignore[arg-type]
                yield Mismatch(found.condition, position, found.bits)

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        return tuple(known for field in self.fields for known in field.known(evaluate))


def as_scalar(value: Value) -> Scalar:
    assert isinstance(value, Int | Float)
    return value


def scalars_of(value: Value) -> list[Scalar]:
    """The numbers in a value, in order."""
    if isinstance(value, Aggregate):
        return [scalar for field in value.fields for scalar in scalars_of(field)]
    return list(value.elements) if isinstance(value, Shaped) else [as_scalar(value)]
