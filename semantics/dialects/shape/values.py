"""Shapes, sizes and witnesses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from semantics.concrete import Element, KnownInt, KnownText, Poison
from semantics.dialects.shape.positions import POSITION, Positions, at, position
from semantics.execution.inputs import Inputs
from semantics.execution.layout import Layout
from semantics.ir.types import NamedType
from semantics.records import record
from semantics.terms import FALSE, Term, ite
from semantics.values import Evaluate, Int, Mismatch, Value, where

SHAPE = NamedType("!shape.shape")
SIZE = NamedType("!shape.size")
WITNESS = NamedType("!shape.witness")
ERROR = KnownText("error")


def index(layout: Layout, number: int) -> Int:
    return Int.of(number, layout.index_width)


def longest_of(shapes: Iterable[Shape]) -> int | None:
    bounds = [shape.longest for shape in shapes]
    return None if None in bounds else max(filter(None, bounds), default=0)


@record
class Shape(Value):
    """A `!shape.shape` or a `tensor<?xindex>`. A static extent tensor is an ordinary tensor."""

    positions: Positions
    rank: Term
    extent: Int  # a function of POSITION, which is 1 from the rank on
    longest: int | None  # a bound on the rank, where there is one
    error: Term = FALSE
    poison: Term = FALSE  # of the whole, rank included

    @staticmethod
    def listing(inputs: Inputs, extents: Sequence[Int]) -> Shape:
        positions, extent = Positions.of(inputs), index(inputs.layout, 1)
        for number, value in enumerate(reversed(extents)):
            extent = where(POSITION.eq(number), value, extent)
        positions.note(*map(position, range(len(extents))))
        return Shape(positions, position(len(extents)), extent, len(extents))

    def extent_at(self, place: Term) -> Int:
        """The extent at a position from the right."""
        self.positions.note(place)
        return Int(at(self.extent.bits, place), at(self.extent.poison, place) | self.poison)

    def equals(self, other: Shape) -> Term:
        """Errors are equal to each other."""
        differs = self.extent.bits.ne(other.extent.bits)
        alike = self.rank.eq(other.rank) & ~self._somewhere(differs, other)
        return self.error.eq(other.error) & (self.error | alike)

    def merged(self, condition: Term, other: Shape) -> Shape:
        return type(self)(
            self._shared_positions(other),
            ite(condition, self.rank, other.rank),
            where(condition, self.extent, other.extent),
            longest_of([self, other]),
            ite(condition, self.error, other.error),
            ite(condition, self.poison, other.poison),
        )

    def poisoned(self, condition: Term) -> Shape:
        return replace(self, poison=self.poison | condition)

    def has_poison(self) -> Term:
        return self.poison | (~self.error & self._somewhere(self.extent.poison, self))

    def mismatches(self, target: Shape, nans_equal: bool) -> Iterator[Mismatch]:
        (differs,) = self.extent.mismatches(target.extent, nans_equal)
        unlike = self.rank.ne(target.rank) | self._somewhere(differs.condition, target)
        wrong = self.error.ne(target.error) | (~self.error & unlike)
        yield Mismatch(~self.poison & (target.poison | wrong))

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        if evaluate(self.poison):
            return (Poison(),)
        if evaluate(self.error):
            return (ERROR,)
        places = map(position, reversed(range(evaluate(self.rank))))
        extents = (known for place in places for known in self.extent_at(place).known(evaluate))
        words = (str(e.signed) if isinstance(e, KnownInt) else "poison" for e in extents)
        return (KnownText(f"[{', '.join(words)}]"),)

    def _somewhere(self, condition: Term, other: Shape) -> Term:
        return self._shared_positions(other).somewhere(condition, longest_of([self, other]))

    def _shared_positions(self, other: Shape) -> Positions:
        # `Inputs.zero` makes its constant from concrete inputs of its own.
        return other.positions if self.positions.inputs.are_concrete else self.positions


class ShapeOnlyTensor(Shape):
    """A tensor of which only the shape is ever read."""

    __slots__ = ()

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        (shape,) = super().known(evaluate)
        return (KnownText(f"of shape {shape.text}") if isinstance(shape, KnownText) else shape,)


@record
class Size(Value):
    number: Int  # holds the poison, even of an error
    error: Term = FALSE

    def merged(self, condition: Term, other: Size) -> Size:
        number = where(condition, self.number, other.number)
        return Size(number, ite(condition, self.error, other.error))

    def poisoned(self, condition: Term) -> Size:
        return Size(self.number.poisoned(condition), self.error)

    def has_poison(self) -> Term:
        return self.number.poison

    def mismatches(self, target: Size, nans_equal: bool) -> Iterator[Mismatch]:
        unlike = self.number.bits.ne(target.number.bits)
        wrong = self.error.ne(target.error) | (~self.error & unlike)
        yield Mismatch(~self.has_poison() & (target.has_poison() | wrong))

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        is_error = evaluate(self.error & ~self.has_poison())
        return (ERROR,) if is_error else self.number.known(evaluate)


@record
class Witness(Value):
    passes: Int  # an i1

    def merged(self, condition: Term, other: Witness) -> Witness:
        return Witness(where(condition, self.passes, other.passes))

    def poisoned(self, condition: Term) -> Witness:
        return Witness(self.passes.poisoned(condition))

    def has_poison(self) -> Term:
        return self.passes.poison

    def mismatches(self, target: Witness, nans_equal: bool) -> Iterator[Mismatch]:
        return self.passes.mismatches(target.passes, nans_equal)

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        if evaluate(self.has_poison()):
            return (Poison(),)
        return (KnownText("passes" if evaluate(self.passes.bits) else "fails"),)
