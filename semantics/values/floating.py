"""A float, or poison."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from semantics.concrete import Element, KnownFloat, Poison
from semantics.floats.formats import FloatFormat, Specials
from semantics.floats.packing import unpack
from semantics.records import record
from semantics.terms import FALSE, Term, concat, constant, fp, ite
from semantics.values.value import Evaluate, Mismatch, Value, where


@record
class Drift:
    """The value of an expression as written, and how far rearranging it could move that."""

    number: Term
    error: Term
    size: Term  # what it would be if nothing cancelled, which is the scale of its roundings
    flags: frozenset[str] = frozenset()  # of its last op: only one that shares some can join it


@record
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
    drift: Drift | None = None  # in a refutation, of an op that allows rearranging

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

    def unfusible(self) -> Float:
        return replace(self, factors=None, unrounded=None, drift=None)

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
            self._merged_drift(condition, other),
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

    def _merged_drift(self, condition: Term, other: Float) -> Drift | None:
        """A later op may be rearranged with either arm. One that has no bound is given none."""
        if not (self.drift or other.drift):
            return None
        unbounded = self.number.like(self.number.format.infinity)
        a, b = (x.drift or Drift(x.number, unbounded, unbounded) for x in (self, other))
        return Drift(
            ite(condition, a.number, b.number),
            ite(condition, a.error, b.error),
            ite(condition, a.size, b.size),
            a.flags | b.flags,
        )

    def poisoned(self, condition: Term) -> Float:
        if condition is FALSE:
            return self
        value = self.format, self.number, self.pattern, self.is_raw
        return Float(*value, self.poison | condition, self.factors, self.unrounded, self.drift)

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
