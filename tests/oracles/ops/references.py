"""Oracles that need no MLIR: MPFR with Python's integers, and ml_dtypes."""

from functools import cache

import gmpy2
import ml_dtypes
import numpy

from tests.oracles.ops.mlir_types import (
    DTYPES,
    IEEE_FIELDS,
    SCALE,
    SMALL_FLOATS,
    grouped,
    is_float,
    layout_of,
    scalar_types,
    signed,
    width_of,
)

_EXACT = gmpy2.context(precision=300)
_DIRECTIONS = {
    "nearest": gmpy2.RoundToNearest,
    "up": gmpy2.RoundUp,
    "down": gmpy2.RoundDown,
    "zero": gmpy2.RoundToZero,
    "away": gmpy2.RoundToZero,  # with one more bit, which then decides
}


class Integer(int):
    """An operand's unsigned value, which also knows its `width` and its `signed` value."""

    def __new__(cls, bits, width):
        number = super().__new__(cls, bits)
        number.width, number.signed = width, signed(bits, width)
        return number


def mpfr(inputs):
    return {
        case: dict(_referred(case, rows))
        for case, rows in inputs.items()
        if case.reference and SCALE not in case.results
    }


def _referred(case, rows):
    """A reference computes in the result's format, so each of its steps rounds once."""
    operands, types, results = (
        case.operands,
        scalar_types(case.operands),
        scalar_types(case.results),
    )
    format = next((type for type in results + types if is_float(type)), "f64")
    context = _context(format, case.rounding, spare_bits=case.rounding == "away")
    for row in rows:
        numbers = [
            number_of(type, bits)
            if is_float(type) and not case.on_bits
            else Integer(bits, width_of(type))
            for type, bits in zip(types, row, strict=True)
        ]
        values = zip(operands, grouped(operands, numbers), strict=True)
        with context:
            answer = case.reference(*(v if layout_of(t).kind else v[0] for t, v in values))
            if answer is None:
                continue
            encoded = tuple(
                _bits_of(type, number, case.rounding)
                if is_float(type) and not case.on_bits
                else int(number) % (1 << width_of(type))
                for type, number in zip(results, _flat(answer), strict=True)
            )
        if None not in encoded:
            yield row, encoded


def _flat(answer):
    if not isinstance(answer, list | tuple):
        return [answer]
    return [number for part in answer for number in _flat(part)]


@cache
def _context(type, rounding, *, spare_bits=0):
    """MPFR's exponents are one above IEEE's, and its `emin` is that of the least subnormal."""
    if type in IEEE_FIELDS:
        exponent_bits, fraction_bits = IEEE_FIELDS[type]
        highest = 1 << (exponent_bits - 1)
        lowest = 2 - highest
    else:  # overflow is left to `_bits_of`
        facts = ml_dtypes.finfo(SMALL_FLOATS[type])
        fraction_bits, lowest, highest = facts.nmant, facts.minexp, 1 << 20
    fraction_bits += spare_bits
    return gmpy2.context(
        precision=fraction_bits + 1,
        round=gmpy2.RoundAwayZero if rounding == "outward" else _DIRECTIONS[rounding],
        emin=lowest - fraction_bits + 1,
        emax=highest,
        subnormalize=True,
    )


@cache
def _small_numbers(type):
    patterns = numpy.arange(1 << width_of(type), dtype=numpy.uint8)
    with numpy.errstate(invalid="ignore"):
        return [
            gmpy2.mpfr(x, 53, _EXACT) for x in patterns.view(DTYPES[type]).astype(float).tolist()
        ]


def number_of(type, bits):
    if type in SMALL_FLOATS:
        return _small_numbers(type)[bits]
    exponent_bits, fraction_bits = IEEE_FIELDS[type]
    negative, magnitude = divmod(bits, 1 << (exponent_bits + fraction_bits))
    exponent, fraction = divmod(magnitude, 1 << fraction_bits)
    with _EXACT:
        if exponent == (1 << exponent_bits) - 1:
            size = gmpy2.nan() if fraction else gmpy2.inf()
        else:
            scale = max(exponent, 1) + 1 - (1 << exponent_bits - 1) - fraction_bits
            size = (fraction + (bool(exponent) << fraction_bits)) * gmpy2.exp2(scale)
        return -size if negative else size


def _bits_of(type, number, rounding):
    """None if the format cannot say it."""
    number = gmpy2.mul(number, gmpy2.mpfr(1))  # rounds in the caller's context
    if rounding == "away":
        number = _context(type, "outward").mul(number, 1)
    if type in SMALL_FLOATS:
        return _small_bits(type, float(number), rounding)
    exponent_bits, fraction_bits = IEEE_FIELDS[type]
    infinity = ((1 << exponent_bits) - 1) << fraction_bits
    sign = gmpy2.is_signed(number) << (exponent_bits + fraction_bits)
    if not gmpy2.is_regular(number):
        quiet_nan = infinity | (infinity & -infinity) >> 1
        return quiet_nan if gmpy2.is_nan(number) else sign | (infinity if number else 0)
    lowest = 2 - (1 << exponent_bits - 1)
    binade = max(gmpy2.get_exp(number) - 1, lowest)
    steps = abs(int(_EXACT.mul(number, _EXACT.exp2(fraction_bits - binade))))
    return sign | ((binade - lowest << fraction_bits) + steps)


@cache
def _small_limits(type):
    return float(ml_dtypes.finfo(DTYPES[type]).max), any(map(gmpy2.is_nan, _small_numbers(type)))


def _small_bits(type, number, rounding):
    largest, has_nan = _small_limits(type)
    if number != number and not has_nan:
        return None
    is_inward = rounding in ("zero", "down" if number > 0 else "up")
    if is_inward and largest < abs(number) < numpy.inf:
        number = numpy.copysign(largest, number)
    with numpy.errstate(all="ignore"):
        return int(numpy.array(number).astype(DTYPES[type]).view(numpy.uint8))


def dtypes(inputs):
    return {
        case: dict(zip(rows, _applied(case, rows), strict=True))
        for case, rows in inputs.items()
        if case.ufunc
        and all(type in DTYPES or type == "i1" for type in case.operands + case.results)
    }


def _applied(case, rows):
    def unsigned(type):
        return f"u{max(width_of(type) // 8, 1)}"

    columns = zip(case.operands, zip(*rows, strict=True), strict=True)
    arrays = [numpy.array(bits, unsigned(type)).view(DTYPES[type]) for type, bits in columns]
    (type,) = case.results
    with numpy.errstate(all="ignore"):
        result = case.ufunc(*arrays).astype(DTYPES.get(type, bool))
    return [(bits,) for bits in result.view(unsigned(type)).tolist()]
