"""The exact remainder and root, against the host's and against their definitions."""

import math
from itertools import product

import pytest

from semantics.floats.formats import F16, Rounding
from semantics.terms import constant, fp
from tests.semantics.floats.formulas import exact, half


def test_a_remainder_rounds_its_quotient_to_nearest_even():
    for a, b in product(range(-13, 14), (2, 3, -4, 6)):
        assert fp.ieee_remainder(half(a), half(b)) is half(math.remainder(a, b)), (a, b)


@pytest.mark.parametrize("patterns", [range(1, 40), range(0x3C00, 0x4400, 16)], ids=str)
def test_a_root_lies_between_its_two_roundings(patterns):
    for number in (constant(bits, F16) for bits in patterns):
        down, up = (fp.sqrt(number, mode) for mode in (Rounding.DOWNWARD, Rounding.UPWARD))
        assert exact(down) ** 2 <= exact(number) <= exact(up) ** 2
        assert up.payload - down.payload == (exact(down) ** 2 != exact(number))
        assert fp.sqrt(number) is half(math.sqrt(exact(number)))
