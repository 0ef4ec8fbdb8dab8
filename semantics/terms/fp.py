"""Constructors for float terms. `=` on them tells the zeros apart, and NaN equals NaN."""

from semantics.floats.formats import FloatFormat, Rounding
from semantics.terms.term import BOOL, Term, constant, make

NEAREST = Rounding.NEAREST_EVEN


def number(format: FloatFormat, significand: int, exponent: int = 0) -> Term:
    return constant(format.encode(significand, exponent), format)


def add(a: Term, b: Term, rounding: Rounding = NEAREST) -> Term:
    return make("fp.add", a.sort, (a, b), rounding)


def multiply(a: Term, b: Term, rounding: Rounding = NEAREST) -> Term:
    return make("fp.mul", a.sort, (a, b), rounding)


def divide(a: Term, b: Term, rounding: Rounding = NEAREST) -> Term:
    return make("fp.div", a.sort, (a, b), rounding)


def fma(a: Term, b: Term, c: Term, rounding: Rounding = NEAREST) -> Term:
    return make("fp.fma", a.sort, (a, b, c), rounding)


def sqrt(a: Term, rounding: Rounding = NEAREST) -> Term:
    return make("fp.sqrt", a.sort, (a,), rounding)


def ieee_remainder(a: Term, b: Term) -> Term:
    return make("fp.rem", a.sort, (a, b))


def round_to_integral(a: Term, rounding: Rounding) -> Term:
    return make("fp.roundToIntegral", a.sort, (a,), rounding)


def extreme(a: Term, b: Term, *, largest: bool, number_wins: bool) -> Term:
    """IEEE 754-2019's minimum, maximum, minimumNumber or maximumNumber: -0 is below +0."""
    return make("extreme", a.sort, (a, b), (largest, number_wins))


def negate(a: Term) -> Term:
    return make("fp.neg", a.sort, (a,))


def absolute(a: Term) -> Term:
    return make("fp.abs", a.sort, (a,))


def less(a: Term, b: Term) -> Term:
    return make("fp.lt", BOOL, (a, b))


def equal(a: Term, b: Term) -> Term:
    """Numeric equality: the zeros are equal, and NaN equals nothing."""
    return make("fp.eq", BOOL, (a, b))


def is_nan(a: Term) -> Term:
    return make("fp.isNaN", BOOL, (a,))


def is_infinite(a: Term) -> Term:
    return make("fp.isInfinite", BOOL, (a,))


def is_zero(a: Term) -> Term:
    return make("fp.isZero", BOOL, (a,))


def is_negative(a: Term) -> Term:
    """True of -0, and never of NaN."""
    return make("fp.isNegative", BOOL, (a,))


def is_integer(a: Term) -> Term:
    """True of the infinities too."""
    return equal(round_to_integral(a, Rounding.TOWARD_ZERO), a)


def from_bits(bits: Term, format: FloatFormat) -> Term:
    return make("from_bits", format, (bits,))


def to_bits(a: Term) -> Term:
    """NaN gives the default quiet NaN."""
    return make("to_bits", a.format.width, (a,))


def convert(a: Term, format: FloatFormat, rounding: Rounding = NEAREST) -> Term:
    return make("convert", format, (a,), rounding)


def from_integer(bits: Term, format: FloatFormat, rounding: Rounding, *, signed: bool) -> Term:
    return make("from_signed" if signed else "from_unsigned", format, (bits,), rounding)


def to_integer(a: Term, width: int, *, signed: bool) -> Term:
    """Toward zero; unspecified out of range."""
    return make("fp.to_sbv" if signed else "fp.to_ubv", width, (a,), Rounding.TOWARD_ZERO)
