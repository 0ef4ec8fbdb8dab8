"""Symbolic values: what one lane holds in one SSA value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self, TypeAlias, TypeVar

from semantics.concrete import Element, KnownFloat, KnownInt, Poison
from semantics.formats import FloatFormat, Specials
from semantics.packing import unpack
from semantics.terms import FALSE, TRUE, Term, all_of, any_of, concat, constant, fp, ite

Evaluate: TypeAlias = Callable[[Term], int]


@dataclass(frozen=True, slots=True)
class Mismatch:
    """When one element of a target's value fails to refine the source's."""

    condition: Term
    element: int | None = None
    bits: tuple[Term, Term] | None = None  # the source's and the target's, for guessing choices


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


V = TypeVar("V", bound=Value)
Lanes: TypeAlias = tuple[Value, ...]
Mask: TypeAlias = tuple[Term, ...]


def where(condition: Term, then: V, otherwise: V) -> V:
    if condition is TRUE or then is otherwise:
        return then
    return otherwise if condition is FALSE else then.merged(condition, otherwise)


@dataclass(frozen=True, slots=True)
class Int(Value):
    bits: Term
    poison: Term = FALSE

    @staticmethod
    def of(number: int, width: int) -> Int:
        return Int(constant(number, width))

    @staticmethod
    def boolean(condition: Term) -> Int:
        return Int(ite(condition, constant(1, 1), 0))

    @property
    def width(self) -> int:
        return self.bits.width

    @property
    def is_true(self) -> Term:
        return self.bits.bit(0)

    @property
    def is_negative(self) -> Term:
        return self.bits.slt(0)

    @property
    def is_minimum(self) -> Term:
        return self.bits.eq(1 << (self.width - 1))

    def merged(self, condition: Term, other: Int) -> Int:
        return Int(ite(condition, self.bits, other.bits), ite(condition, self.poison, other.poison))

    def poisoned(self, condition: Term) -> Int:
        return self if condition is FALSE else Int(self.bits, self.poison | condition)

    def has_poison(self) -> Term:
        return self.poison

    def mismatches(self, target: Int, nans_equal: bool) -> Iterator[Mismatch]:
        differs = target.poison | self.bits.ne(target.bits)
        yield Mismatch(~self.poison & differs, bits=(self.bits, target.bits))

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        return (Poison() if evaluate(self.poison) else KnownInt(self.width, evaluate(self.bits)),)


@dataclass(frozen=True, slots=True)
class Float(Value):
    """A number, and apart from it the bits that it has if it is NaN.

    Arithmetic reads only the number, so a choice of NaN that nothing looks at drops out of a query.
    """

    format: FloatFormat
    number: Term  # in the format's carrier if the format is not IEEE-style
    pattern: Term  # gives a NaN its sign and payload
    is_raw: bool  # the pattern is the value's bits, NaN or not; always so if not IEEE-style
    poison: Term = FALSE
    factors: tuple[Term, Term] | None = None  # of a multiplication that allows contraction
    unrounded: Float | None = None  # the operand of a truncation that allows contraction

    @staticmethod
    def from_bits(bits: Term, format: FloatFormat, poison: Term = FALSE) -> Float:
        number = fp.from_bits(bits, format) if format.is_ieee else unpack(bits, format)
        return Float(format, number, bits, True, poison)

    @staticmethod
    def of(format: FloatFormat, significand: int, exponent: int = 0) -> Float:
        """The constant significand * 2**exponent."""
        return Float.from_bits(constant(format.encode(significand, exponent), format.width), format)

    @property
    def bits(self) -> Term:
        return self.pattern if self.is_raw else ite(self.is_nan, self._nan, fp.to_bits(self.number))

    @property
    def _nan(self) -> Term:
        f = self.format
        payload = self.pattern.extract(0, f.mantissa_bits)
        sign = self.pattern.extract(f.width - 1, 1)
        return concat(sign, constant(-1, f.exponent_bits), ite(payload.ne(0), payload, f.nan))

    @property
    def is_nan(self) -> Term:
        return fp.is_nan(self.number)

    @property
    def is_infinite(self) -> Term:
        return fp.is_infinite(self.number)

    @property
    def is_zero(self) -> Term:
        return fp.is_zero(self.number)

    @property
    def is_subnormal(self) -> Term:
        smallest_normal = fp.number(self.number.format, 1, self.format.min_exponent)
        return ~self.is_zero & fp.less(fp.absolute(self.number), smallest_normal)

    @property
    def is_signalling(self) -> Term:
        if not self.format.is_ieee:
            return FALSE
        return self.is_nan & ~self._nan.bit(self.format.mantissa_bits - 1)

    @property
    def sign_bit(self) -> Term:
        stated = (self.pattern & self.format.sign_mask).ne(0)
        return stated if self.is_raw else ite(self.is_nan, stated, fp.is_negative(self.number))

    def negated(self) -> Float:
        return self._signed(fp.negate(self.number), self.pattern ^ self.format.sign_mask)

    def absolute(self) -> Float:
        return self._signed(fp.absolute(self.number), self.pattern & self.format.magnitude_mask)

    def with_sign(self, negative: Term) -> Float:
        size = self.absolute()
        return where(negative, size.negated(), size)

    def _signed(self, number: Term, pattern: Term) -> Float:
        if self.format.is_ieee:
            return Float(self.format, number, pattern, self.is_raw, self.poison)
        if self.format.specials is Specials.NAN_NEGATIVE_ZERO:  # zero and NaN have no sign
            pattern = ite(self.is_zero | self.is_nan, self.pattern, pattern)
        return Float.from_bits(pattern, self.format, self.poison)

    def merged(self, condition: Term, other: Float) -> Float:
        return Float(
            self.format,
            ite(condition, self.number, other.number),
            ite(condition, self.pattern, other.pattern),
            self.is_raw and other.is_raw,
            ite(condition, self.poison, other.poison),
            self._merged_factors(condition, other),
            self._merged_unrounded(condition, other),
        )

    def _merged_factors(self, condition: Term, other: Float) -> tuple[Term, Term] | None:
        """A product stays fusible. Any other number x is x * 1, which fusing leaves alone."""
        if not (self.factors or other.factors):
            return None
        one = fp.number(self.number.format, 1)
        (a, b), (c, d) = (value.factors or (value.number, one) for value in (self, other))
        return ite(condition, a, c), ite(condition, b, d)

    def _merged_unrounded(self, condition: Term, other: Float) -> Float | None:
        if not (wide := self.unrounded or other.unrounded):
            return None
        arms = (
            x.unrounded if x.unrounded and x.unrounded.format == wide.format else x
            for x in (self, other)
        )
        numbers = (fp.convert(arm.number, wide.number.format) for arm in arms)
        return replace(wide, number=ite(condition, *numbers))

    def poisoned(self, condition: Term) -> Float:
        return self if condition is FALSE else replace(self, poison=self.poison | condition)

    def has_poison(self) -> Term:
        return self.poison

    def mismatches(self, target: Float, nans_equal: bool) -> Iterator[Mismatch]:
        differs = self.number.ne(target.number)
        if self.is_raw and target.is_raw and not nans_equal:
            differs = self.pattern.ne(target.pattern)
        elif not nans_equal:
            differs |= self.is_nan & self._nan.ne(target._nan)
        yield Mismatch(
            ~self.poison & (target.poison | differs), None, (self.pattern, target.pattern)
        )

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        return (
            Poison() if evaluate(self.poison) else KnownFloat(self.format, evaluate(self.bits)),
        )


Scalar: TypeAlias = Int | Float


@dataclass(frozen=True, slots=True)
class Shaped(Value):
    """A vector or tensor: every element in row-major order, or one that stands for any of them."""

    elements: tuple[Scalar, ...]
    is_summary: bool = False
    sizes: tuple[Term, ...] = ()  # of a summary's axes; an unranked tensor has one for them all
    shapeless: Term = FALSE  # when it is poison as a whole, so that dynamic sizes mean nothing
    is_dynamic: bool = False  # its type leaves some size open

    @property
    def is_inhabited(self) -> Term:
        return all_of(size.ne(0) for size in self.sizes)

    def has_sizes_of(self, other: Shaped) -> Term:
        return all_of(a.eq(b) for a, b in zip(self.sizes, other.sizes, strict=True))

    def merged(self, condition: Term, other: Shaped) -> Shaped:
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


@dataclass(frozen=True, slots=True)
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
