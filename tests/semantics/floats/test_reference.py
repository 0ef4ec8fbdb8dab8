"""The correctly rounded transcendentals against which a replay is judged."""

import math

import numpy as np
import pytest

from semantics.floats.arithmetic import sort_of
from semantics.floats.formats import F16, FORMATS
from semantics.floats.reference import reference

FNUZ = FORMATS["f8E4M3FNUZ"]


@pytest.mark.parametrize("name", ["sin", "atan", "expm1"])
def test_it_rounds_once(name):
    """The host's f64 result is so near that it rounds to the same f16."""
    for bits in (*range(0, 0x4400, 7), *range(0x8000, 0xC400, 7)):
        expected = np.float16(getattr(math, name)(np.uint16(bits).view(np.float16)))
        assert reference(name, F16, bits)[0] == expected.view(np.uint16)


@pytest.mark.parametrize(
    ("name", "operands", "bits", "is_exact"),
    [
        ("sqrt", [0x4400], 0x4000, True),
        ("sqrt", [0xC400], F16.nan, True),
        ("log", [0], 0xFC00, True),
        ("exp", [0xFC00], 0, True),
        ("exp", [0xFBFF], 0, False),
        ("powi", [0x4000, 16], 0x7C00, False),
        ("powi", [0xBC00, 2**40 + 1], 0xBC00, True),
        ("powi", [0x4200, 7], 0x6846, False),  # 2187 is a tie, and goes up to the even 2188
        ("powi", [0x4700, 4], 0x68B0, False),  # 2401 goes down to 2400
    ],
)
def test_values(name, operands, bits, is_exact):
    assert reference(name, F16, *operands) == (bits, is_exact)


def test_a_format_without_negative_zero_gives_zero():
    assert reference("log", FNUZ, sort_of(FNUZ).encode(1)) == (0, True)
    assert reference("sin", FNUZ, sort_of(FNUZ).sign_mask) == (0, True)
