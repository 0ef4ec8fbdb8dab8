"""The evaluator's arithmetic in every mode, against exact fractions and a list of all numbers."""

import operator
import random
from bisect import bisect_left
from functools import cache

import pytest

from semantics.floats.formats import E8M0, F16, F64, FORMATS, FloatFormat, Rounding
from semantics.floats.packing import pack, rounds_twice_harmlessly
from semantics.terms import constant, fp
from tests.semantics.constants import value_of

F8 = FORMATS["f8E3M4"]


@cache
def sizes(format):
    """By their bits. Infinity stands at the power of two where the numbers would go on."""
    return [value_of(format, bits) for bits in range(format.infinity + 1)]


def rounded(format, exact, mode):
    numbers, size = sizes(format), abs(exact)
    above = min(bisect_left(numbers, size), format.infinity)
    below = above - (numbers[above] != size or above == format.infinity)
    excess = (size - numbers[below]) - (numbers[above] - size)
    goes_up = {
        Rounding.NEAREST_EVEN: excess > 0 or (excess == 0 and below % 2),
        Rounding.NEAREST_AWAY: excess >= 0,
        Rounding.UPWARD: exact > 0,
        Rounding.DOWNWARD: exact < 0,
        Rounding.TOWARD_ZERO: False,
    }[mode]
    return (above if goes_up else below) | (format.sign_mask if exact < 0 else 0)


@pytest.mark.parametrize("mode", Rounding)
@pytest.mark.parametrize(
    ("build", "compute", "arity"),
    [
        (fp.add, operator.add, 2),
        (fp.multiply, operator.mul, 2),
        (fp.divide, operator.truediv, 2),
        (fp.fma, lambda a, b, c: a * b + c, 3),
    ],
)
def test_arithmetic_rounds_once(build, compute, arity, mode):
    rng = random.Random(0)
    for _ in range(300):
        row = [rng.randint(1, F8.largest) | rng.choice([0, F8.sign_mask]) for _ in range(arity)]
        if exact := compute(*(value_of(F8, bits) for bits in row)):
            found = build(*(constant(bits, F8) for bits in row), mode)
            assert found.payload == rounded(F8, exact, mode)


def test_a_square_root_lies_between_its_roundings():
    for bits in (*range(1, 64), *range(64, F16.infinity, 61)):
        down, nearest, up = (
            value_of(F16, fp.sqrt(constant(bits, F16), mode).payload)
            for mode in (Rounding.DOWNWARD, Rounding.NEAREST_EVEN, Rounding.UPWARD)
        )
        square = value_of(F16, bits)
        assert down**2 < square < up**2 or down**2 == square == up**2
        assert sizes(F16)[bisect_left(sizes(F16), down) + (down != up)] == up
        assert nearest == (up if square > ((down + up) / 2) ** 2 else down)


def test_infinity_swallows_the_largest_number():
    for mode in Rounding:
        infinity, lowest = constant(F8.infinity, F8), constant(F8.largest | F8.sign_mask, F8)
        assert fp.add(infinity, lowest, mode) is fp.add(lowest, infinity, mode) is infinity


@pytest.mark.parametrize(("exponent", "bits"), [(-200, 0), (-127, 0), (-126, 1), (127, 254)])
def test_packing_a_scale(exponent, bits):
    assert pack(fp.number(F64, 1, exponent), E8M0, Rounding.NEAREST_EVEN).payload == bits


def with_bits(precision, bias):
    return FloatFormat(f"{precision} {bias}", 8, precision - 1, bias)


@pytest.mark.parametrize(
    ("mode", "enough", "too_little"),
    [
        (Rounding.UPWARD, (4, 7), (3, 7)),
        (Rounding.UPWARD, (4, 7), (4, 6)),
        (Rounding.NEAREST_EVEN, (10, 11), (9, 11)),
        (Rounding.NEAREST_EVEN, (10, 11), (10, 10)),
        (Rounding.NEAREST_EVEN, (12, 7), (11, 7)),
    ],
)
def test_how_wide_a_format_must_be_to_round_twice(mode, enough, too_little):
    narrow = with_bits(4, 7)
    assert rounds_twice_harmlessly("fp.mul", mode, with_bits(*enough), narrow)
    assert not rounds_twice_harmlessly("fp.mul", mode, with_bits(*too_little), narrow)
    assert not rounds_twice_harmlessly("fp.fma", mode, F64, narrow)
    assert not rounds_twice_harmlessly("fp.mul", Rounding.NEAREST_AWAY, F64, narrow)
