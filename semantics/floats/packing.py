"""Small float formats held inside a wider IEEE one, for formats that a solver does not have."""

from collections.abc import Callable

from semantics.floats.formats import F32, F64, FloatFormat, Rounding, Specials
from semantics.terms import FALSE, Term, constant, fp, ite


def carrier_of(format: FloatFormat) -> FloatFormat:
    """An IEEE format with two more bits of precision, in which the format's normals are normal."""
    return F64 if format.is_scale else F32


def is_nan_pattern(bits: Term, format: FloatFormat) -> Term:
    if format.specials is Specials.NAN_NEGATIVE_ZERO:
        return bits.eq(format.nan)
    if format.specials is Specials.NONE:
        return FALSE
    return (bits & format.magnitude_mask).ugt(format.largest + format.is_ieee)


def unpack(bits: Term, format: FloatFormat) -> Term:
    """The number that the bits stand for, in the carrier."""
    wide = carrier_of(format)
    magnitude = (bits & format.magnitude_mask).resized(wide.width)
    rebias = (wide.bias - format.bias) << wide.mantissa_bits
    size = (magnitude << (wide.mantissa_bits - format.mantissa_bits)) + rebias
    if rebias and not format.is_scale:
        for top in reversed(range(format.mantissa_bits)):  # a subnormal's leading one
            below = format.min_exponent - format.mantissa_bits + top + wide.bias - 1
            normalised = (magnitude << (wide.mantissa_bits - top)) + (below << wide.mantissa_bits)
            size = ite(magnitude.ult(2 << top), normalised, size)
        size = ite(magnitude.ne(0), size, 0)
    if format.is_ieee:
        size = ite(magnitude.ne(format.infinity), size, wide.infinity)
    signed = ite((bits & format.sign_mask).eq(0), size, size | wide.sign_mask)
    return fp.from_bits(ite(~is_nan_pattern(bits, format), signed, wide.nan), wide)


def pack(number: Term, format: FloatFormat, rounding: Rounding) -> Term:
    """The bits that a number in the carrier rounds to. This mirrors `FloatFormat.encode`."""
    wide, bits = number.format, fp.to_bits(number)
    negative = bits.bit(wide.width - 1)
    field = (bits & wide.magnitude_mask).lshr(wide.mantissa_bits)
    fraction = bits & ((1 << wide.mantissa_bits) - 1)
    significand = ite(field.eq(0), fraction, fraction | 1 << wide.mantissa_bits)
    exponent = field.umax(1)
    lowest = format.min_exponent + wide.bias
    binade, shift = exponent, bits.like(wide.mantissa_bits - format.mantissa_bits)
    if lowest > 1:
        binade = exponent.umax(lowest)
        shift = (shift + (binade - exponent)).umin(wide.precision + 1)
    kept = significand.lshr(shift)
    rest, half = significand - (kept << shift), bits.like(1) << (shift - 1)
    outward = {Rounding.UPWARD: ~negative, Rounding.DOWNWARD: negative}.get(rounding, FALSE)
    rounds_up = {
        Rounding.NEAREST_EVEN: rest.ugt(half) | (rest.eq(half) & kept.bit(0)),
        Rounding.NEAREST_AWAY: rest.uge(half),
    }.get(rounding, outward & rest.ne(0))
    size = ((binade - lowest) << format.mantissa_bits) + ite(rounds_up, kept + 1, kept)
    if format.is_scale:
        size = ite(size.ne(0), size - 1, 0)
    too_large = constant(format.infinity, format.width)
    if not rounding.is_nearest:
        too_large = ite(outward | fp.is_infinite(number), too_large, format.largest)
    packed = ite(size.ugt(format.largest), too_large, size.resized(format.width))
    if format.specials is Specials.NAN_NEGATIVE_ZERO:
        negative &= packed.ne(0)
    return ite(~fp.is_nan(number), ite(negative, packed | format.sign_mask, packed), format.nan)


def rounded_to_odd(compute: Callable[[Rounding], Term], final: Rounding) -> Term:
    """An operation's result in the carrier, such that rounding it again is harmless."""
    down, up = compute(Rounding.DOWNWARD), compute(Rounding.UPWARD)
    takes_down = fp.to_bits(down).bit(0)
    if final is Rounding.DOWNWARD:  # an exact zero sum is -0 in this mode alone
        takes_down |= fp.equal(down, up)
    return ite(takes_down, down, up)


def rounds_twice_harmlessly(
    op: str, mode: Rounding, wide: FloatFormat, narrow: FloatFormat
) -> bool:
    """Whether an op on narrow operands may be rounded to `wide` first, in the same mode.

    Two roundings in one direction are one. To nearest, 2p + 2 bits keep a sum, product, quotient
    or root from landing on a midpoint that it was not on (Figueroa, 1995). Where the wide result
    can be subnormal, and so has fewer bits, a product needs 3p to stay exact near a midpoint.
    """
    p = narrow.precision
    if op not in ("fp.add", "fp.mul", "fp.div", "fp.sqrt") or wide.bias < narrow.bias:
        return False
    if not mode.is_nearest:
        return wide.precision >= p
    has_room = wide.precision >= 3 * p or wide.min_exponent <= narrow.min_exponent - p
    return mode is Rounding.NEAREST_EVEN and wide.precision >= 2 * p + 2 and has_room
