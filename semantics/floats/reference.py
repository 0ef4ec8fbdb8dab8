"""Correctly rounded transcendental functions, from MPFR."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from semantics.floats.arithmetic import sort_of
from semantics.floats.formats import FloatFormat

_MPFR_NAMES = {"rsqrt": "rec_sqrt"}
_REACH = 17_000  # an exponent past that of every format, which yet keeps the integers here small


@lru_cache(maxsize=65_536)
def reference(name: str, format: FloatFormat, *operands: int) -> tuple[int, bool]:
    """The result's bits in the format, and whether it is exact.

    Operands are bits in `sort_of(format)`, but for the exponent of `powi`, which is an integer.
    """
    import gmpy2  # slow to import, and few functions need it

    sort = sort_of(format)

    def number(bits: int) -> object:
        if not sort.is_finite(bits):
            size = gmpy2.nan() if sort.is_nan(bits) else gmpy2.inf()
        else:
            significand, exponent = sort.decode(bits & sort.magnitude_mask)
            size = gmpy2.mul_2exp(gmpy2.mpfr(significand), max(exponent, 0))
            size = gmpy2.div_2exp(size, max(-exponent, 0))
        return -size if sort.is_negative(bits) else size

    # Toward zero with a sticky bit, so that rounding to the format rounds just once.
    precision = max(sort.precision + 1, operands[-1].bit_length())
    with gmpy2.context(precision=precision, round=gmpy2.RoundToZero, emin=-_REACH, emax=_REACH):
        arguments = [number(bits) for bits in operands]
        if name == "powi":
            arguments[1] = gmpy2.mpfr(operands[1])
        is_power = name in ("pow", "powi")
        function: Any = pow if is_power else getattr(gmpy2, _MPFR_NAMES.get(name, name))
        result = function(*arguments)
        is_exact = not gmpy2.get_context().inexact
    if gmpy2.is_nan(result):
        return format.nan, True
    sign = format.sign_mask if gmpy2.is_signed(result) else 0
    if gmpy2.is_infinite(result):
        return format.infinity | sign, True
    if gmpy2.is_zero(result):
        return (0 if format.is_nan(sign) else sign), is_exact
    significand, exponent = map(int, result.as_mantissa_exp())
    sticky = 2 * abs(significand) + (not is_exact)
    bits = format.encode(-sticky if gmpy2.is_signed(result) else sticky, exponent - 1)
    if is_exact and format.is_finite(bits):
        kept, scale = format.decode(bits)
        return bits, kept * Fraction(2) ** (scale - exponent) == significand
    return bits, False
