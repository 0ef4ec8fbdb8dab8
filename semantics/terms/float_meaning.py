"""IEEE 754 on bit patterns, by exact integer arithmetic and one rounding."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from typing import Any

from semantics.floats.formats import FloatFormat, Rounding, shift_rounding


@dataclass(frozen=True)
class _Arithmetic:
    format: FloatFormat
    rounding: Rounding

    def _size(self, a: int) -> int:
        return a & self.format.magnitude_mask

    def _sum(self, a: int, a_exponent: int, a_sign: int, c: int) -> int:
        """The exact number a * 2**a_exponent plus the finite float c."""
        f = self.format
        b, b_exponent = f.decode(c)
        low = min(a_exponent, b_exponent)
        total = (a << (a_exponent - low)) + (b << (b_exponent - low))
        if total:
            return f.encode(total, low, self.rounding)
        if a_sign == c & f.sign_mask:
            return a_sign
        return f.sign_mask if self.rounding is Rounding.DOWNWARD else 0

    def add(self, a: int, b: int) -> int:
        f = self.format
        if self._size(a) < f.infinity and self._size(b) < f.infinity:
            return self._sum(*f.decode(a), a & f.sign_mask, b)
        if f.is_nan(a) or f.is_nan(b) or a ^ b == f.sign_mask:
            return f.nan
        return a if f.is_infinite(a) else b

    def multiply(self, a: int, b: int) -> int:
        f = self.format
        sign = (a ^ b) & f.sign_mask
        small, large = sorted((self._size(a), self._size(b)))
        if large >= f.infinity:
            return f.nan if large > f.infinity or not small else sign | f.infinity
        (x, x_exponent), (y, y_exponent) = f.decode(a), f.decode(b)
        return sign | f.encode(x * y, x_exponent + y_exponent, self.rounding)

    def fma(self, a: int, b: int, c: int) -> int:
        f = self.format
        if max(self._size(a), self._size(b)) >= f.infinity:
            return self.add(self.multiply(a, b), c)
        if self._size(c) >= f.infinity:
            return c
        (x, x_exponent), (y, y_exponent) = f.decode(a), f.decode(b)
        return self._sum(x * y, x_exponent + y_exponent, (a ^ b) & f.sign_mask, c)

    def divide(self, a: int, b: int) -> int:
        f = self.format
        sign, top, bottom = (a ^ b) & f.sign_mask, self._size(a), self._size(b)
        if max(top, bottom) > f.infinity or (top == bottom and top in (0, f.infinity)):
            return f.nan
        if top == f.infinity or not bottom:
            return sign | f.infinity
        if bottom == f.infinity:
            return sign
        (x, x_exponent), (y, y_exponent) = f.decode(a), f.decode(b)
        return sign | f.encode_ratio(x, y, x_exponent - y_exponent, self.rounding)

    def remainder(self, a: int, b: int) -> int:
        """IEEE's remainder, whose quotient is rounded to nearest."""
        f = self.format
        if self._size(a) >= f.infinity or f.is_nan(b) or not self._size(b):
            return f.nan
        if f.is_infinite(b):
            return a
        (x, x_exponent), (y, y_exponent) = f.decode(a), f.decode(self._size(b))
        low = min(x_exponent, y_exponent)
        y <<= y_exponent - low
        times, rest = divmod(x << (x_exponent - low), y)
        if 2 * rest > y or (2 * rest == y and times & 1):
            rest -= y
        return f.encode(rest, low) if rest else a & f.sign_mask

    def sqrt(self, a: int) -> int:
        f = self.format
        if not self._size(a) or a == f.infinity:
            return a
        if a > f.infinity:
            return f.nan
        x, exponent = f.decode(a)
        guard = 2 * f.precision + 4 + exponent % 2
        root = isqrt(x << guard)
        sticky = root << 1 | (root * root != x << guard)
        return f.encode(sticky, (exponent - guard) // 2 - 1, self.rounding)

    def extreme(self, largest: bool, number_wins: bool, a: int, b: int) -> int:
        f = self.format
        if f.nan in (a, b):
            return (b if a == f.nan else a) if number_wins else f.nan
        pick = max if largest else min
        return pick(a, b, key=lambda bits: (f.ordinal(bits), not f.is_negative(bits)))

    def integer(self, a: int) -> int:
        x, exponent = self.format.decode(a)
        if exponent >= 0:
            return x << exponent
        negative = self.format.is_negative(a)
        size = shift_rounding(abs(x), -exponent, negative, self.rounding)
        return -size if negative else size

    def round_to_integral(self, a: int) -> int:
        f = self.format
        if self._size(a) >= f.infinity:
            return a
        return a & f.sign_mask | f.encode(self.integer(a))

    def convert(self, source: FloatFormat, a: int) -> int:
        f = self.format
        if source.is_nan(a):
            return f.nan
        sign = f.sign_mask if source.is_negative(a) else 0
        if source.is_infinite(a):
            return sign | f.infinity
        return sign | f.encode(*source.decode(a), self.rounding)


def float_meaning(
    op: str, sort: int | FloatFormat, first: int | FloatFormat, payload: Any
) -> Callable[..., int]:
    f = sort if isinstance(sort, FloatFormat) else first
    assert isinstance(f, FloatFormat)
    do = _Arithmetic(f, payload)
    meanings: dict[str, Callable[..., int]] = {
        "fp.add": do.add,
        "fp.mul": do.multiply,
        "fp.fma": do.fma,
        "fp.div": do.divide,
        "fp.rem": do.remainder,
        "fp.sqrt": do.sqrt,
        "fp.roundToIntegral": do.round_to_integral,
        "extreme": lambda a, b: do.extreme(payload[0], payload[1], a, b),
        "fp.neg": lambda a: a if a == f.nan else a ^ f.sign_mask,
        "fp.abs": lambda a: a & f.magnitude_mask,
        "fp.lt": lambda a, b: f.nan not in (a, b) and f.ordinal(a) < f.ordinal(b),
        "fp.eq": lambda a, b: f.nan not in (a, b) and f.ordinal(a) == f.ordinal(b),
        "fp.isNaN": f.is_nan,
        "fp.isInfinite": f.is_infinite,
        "fp.isZero": lambda a: not a & f.magnitude_mask,
        "fp.isNegative": f.is_negative,
        "to_bits": lambda a: a,
        "from_bits": lambda a: f.nan if f.is_nan(a) else a,
        "from_unsigned": lambda a: f.encode(a, 0, payload),
    }
    if isinstance(first, int):
        top = 1 << (first - 1)
        meanings["from_signed"] = lambda a: f.encode((a ^ top) - top, 0, payload)
    elif isinstance(sort, int):
        # Out of range SMT-LIB allows any value, and every op that converts makes it poison.
        meanings["fp.to_sbv"] = meanings["fp.to_ubv"] = lambda a: do.integer(a) % (1 << sort)
    else:
        meanings["convert"] = lambda a: do.convert(first, a)
    return meanings[op]
