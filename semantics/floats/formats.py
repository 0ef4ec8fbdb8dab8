"""Float formats: what each bit pattern means, and how an exact number rounds to one."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Context, Decimal, Inexact
from enum import Enum
from functools import cached_property
from itertools import count


class Rounding(Enum):
    """IEEE 754's rounding directions, under their SMT-LIB names."""

    NEAREST_EVEN = "RNE"
    NEAREST_AWAY = "RNA"
    UPWARD = "RTP"
    DOWNWARD = "RTN"
    TOWARD_ZERO = "RTZ"

    def is_outward(self, negative: bool) -> bool:
        """Whether this directed mode moves a number of that sign away from zero."""
        return self is (Rounding.DOWNWARD if negative else Rounding.UPWARD)

    @property
    def is_nearest(self) -> bool:
        return self in (Rounding.NEAREST_EVEN, Rounding.NEAREST_AWAY)


class Specials(Enum):
    """Which bit patterns are not numbers."""

    IEEE = "the top exponent holds infinities and NaNs"
    NAN_ALL_ONES = "no infinity; the all-ones magnitude is NaN"
    NAN_NEGATIVE_ZERO = "no infinity; the pattern of -0 is the one NaN"
    NONE = "every pattern is a number"


@dataclass(frozen=True)
class FloatFormat:
    """A binary float format, which is also the IR's float type."""

    name: str
    exponent_bits: int
    mantissa_bits: int
    bias: int
    specials: Specials = Specials.IEEE

    def __str__(self) -> str:
        return self.name

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def is_scale(self) -> bool:
        """Only an exponent: no sign, no zero and no subnormals."""
        return self.mantissa_bits == 0

    @cached_property
    def is_ieee(self) -> bool:
        return self.specials is Specials.IEEE

    @cached_property
    def width(self) -> int:
        return self.exponent_bits + self.mantissa_bits + (not self.is_scale)

    @cached_property
    def precision(self) -> int:
        return self.mantissa_bits + 1

    @cached_property
    def min_exponent(self) -> int:
        """The exponent of the smallest normal number."""
        return (not self.is_scale) - self.bias

    @cached_property
    def sign_mask(self) -> int:
        return 0 if self.is_scale else 1 << (self.width - 1)

    @cached_property
    def magnitude_mask(self) -> int:
        return (1 << (self.exponent_bits + self.mantissa_bits)) - 1

    @cached_property
    def largest(self) -> int:
        """The bits of the largest finite number."""
        if self.is_ieee:
            return self.magnitude_mask - (1 << self.mantissa_bits)
        return self.magnitude_mask - (self.specials is Specials.NAN_ALL_ONES)

    @cached_property
    def infinity(self) -> int:
        """The bits of +inf, or of what stands in for it: NaN, else the largest number."""
        if self.is_ieee:
            return self.largest + 1
        return self.largest if self.specials is Specials.NONE else self.nan

    @cached_property
    def nan(self) -> int:
        """The bits of the default quiet NaN."""
        if self.is_ieee:
            return self.infinity | 1 << (self.mantissa_bits - 1)
        if self.specials is Specials.NAN_NEGATIVE_ZERO:
            return self.sign_mask
        return self.magnitude_mask

    def is_nan(self, bits: int) -> bool:
        if self.specials is Specials.NAN_NEGATIVE_ZERO:
            return bits == self.sign_mask
        return bits & self.magnitude_mask > self.largest + self.is_ieee

    def is_infinite(self, bits: int) -> bool:
        return self.is_ieee and bits & self.magnitude_mask == self.infinity

    def is_finite(self, bits: int) -> bool:
        return not self.is_nan(bits) and not self.is_infinite(bits)

    def is_negative(self, bits: int) -> bool:
        return bool(bits & self.sign_mask)

    def decode(self, bits: int) -> tuple[int, int]:
        """A finite pattern's value as (signed significand, exponent of two)."""
        field, fraction = divmod(bits & self.magnitude_mask, 1 << self.mantissa_bits)
        if field or self.is_scale:
            fraction |= 1 << self.mantissa_bits
        exponent = max(field - self.bias, self.min_exponent) - self.mantissa_bits
        return -fraction if bits & self.sign_mask else fraction, exponent

    def encode(
        self, significand: int, exponent: int = 0, rounding: Rounding = Rounding.NEAREST_EVEN
    ) -> int:
        """The pattern that significand * 2**exponent rounds to. An exact zero is +0."""
        if not significand:
            return 0
        negative, size = significand < 0, abs(significand)
        binade = max(size.bit_length() - 1 + exponent, self.min_exponent)
        shift = binade - self.mantissa_bits - exponent
        kept = shift_rounding(size, shift, negative, rounding) if shift > 0 else size << -shift
        # A significand that rounds up to the next power of two carries into the exponent.
        magnitude = max(((binade + self.bias - 1) << self.mantissa_bits) + kept, 0)
        if magnitude > self.largest:
            overflows = rounding.is_nearest or rounding.is_outward(negative)
            magnitude = self.infinity if overflows else self.largest
        if not magnitude and self.specials is Specials.NAN_NEGATIVE_ZERO:
            return 0
        return magnitude | self.sign_mask if negative else magnitude

    def encode_ratio(
        self, top: int, bottom: int, exponent: int = 0, rounding: Rounding = Rounding.NEAREST_EVEN
    ) -> int:
        """The pattern that top / bottom * 2**exponent rounds to."""
        guard = self.precision + 2 + bottom.bit_length()
        quotient, rest = divmod(abs(top) << guard, abs(bottom))
        sticky = quotient << 1 | bool(rest)
        negative = (top ^ bottom) < 0
        return self.encode(-sticky if negative else sticky, exponent - guard - 1, rounding)

    def ordinal(self, bits: int) -> int:
        """The position of a non-NaN pattern on the number line; both zeros are at 0."""
        magnitude = bits & self.magnitude_mask
        return -magnitude if bits & self.sign_mask else magnitude

    def ulp_distance(self, a: int, b: int) -> int | None:
        """How many steps lie between two patterns, or None if either is NaN."""
        if self.is_nan(a) or self.is_nan(b):
            return None
        return abs(self.ordinal(a) - self.ordinal(b))

    def decimal(self, bits: int) -> str:
        """The exact value where that is short, else the shortest text that reads back the same."""
        if self.is_nan(bits):
            return "NaN"
        sign = "-" if self.is_negative(bits) else ""
        if self.is_infinite(bits):
            return f"{sign}inf"
        significand, exponent = self.decode(bits & self.magnitude_mask)
        if not significand:
            return f"{sign}0.0"
        top, bottom = Decimal(significand << max(exponent, 0)), Decimal(1 << max(-exponent, 0))
        context = Context(prec=9)
        number = context.divide(top, bottom)
        if context.flags[Inexact]:
            for digits in count(3):
                context = Context(prec=digits)
                number = context.divide(top, bottom)
                if self.encode_ratio(*number.as_integer_ratio()) == bits & self.magnitude_mask:
                    break
        number = number.normalize(context)
        if not -5 <= number.adjusted() < 12:
            return f"{sign}{number:e}"
        text = f"{number:f}"
        return sign + (text if "." in text else f"{text}.0")


def shift_rounding(size: int, shift: int, negative: bool, rounding: Rounding) -> int:
    """Round the magnitude size / 2**shift, of a number with that sign, to an integer."""
    kept = size >> shift
    rest, half = size - (kept << shift), 1 << (shift - 1)
    if rounding is Rounding.NEAREST_EVEN:
        return kept + (rest > half or (rest == half and kept & 1))
    if rounding is Rounding.NEAREST_AWAY:
        return kept + (rest >= half)
    return kept + (rest > 0 and rounding.is_outward(negative))


F16 = FloatFormat("f16", 5, 10, 15)
BF16 = FloatFormat("bf16", 8, 7, 127)
F32 = FloatFormat("f32", 8, 23, 127)
F64 = FloatFormat("f64", 11, 52, 1023)
F128 = FloatFormat("f128", 15, 112, 16383)
E8M0 = FloatFormat("f8E8M0FNU", 8, 0, 127, Specials.NAN_ALL_ONES)

FORMATS = {
    format.name: format
    for format in (
        F16,
        BF16,
        FloatFormat("tf32", 8, 10, 127),
        F32,
        F64,
        F128,
        FloatFormat("f8E5M2", 5, 2, 15),
        FloatFormat("f8E4M3", 4, 3, 7),
        FloatFormat("f8E3M4", 3, 4, 3),
        FloatFormat("f8E4M3FN", 4, 3, 7, Specials.NAN_ALL_ONES),
        FloatFormat("f8E5M2FNUZ", 5, 2, 16, Specials.NAN_NEGATIVE_ZERO),
        FloatFormat("f8E4M3FNUZ", 4, 3, 8, Specials.NAN_NEGATIVE_ZERO),
        FloatFormat("f8E4M3B11FNUZ", 4, 3, 11, Specials.NAN_NEGATIVE_ZERO),
        E8M0,
        FloatFormat("f6E2M3FN", 2, 3, 1, Specials.NONE),
        FloatFormat("f6E3M2FN", 3, 2, 3, Specials.NONE),
        FloatFormat("f4E2M1FN", 2, 1, 1, Specials.NONE),
    )
}
