"""Transcendentals in batches against MPFR, one input at a time."""

import math

import numpy as np
import pytest

from semantics.floats.estimates import ESTIMATES, in_batches
from semantics.floats.formats import F16, F32, F64
from semantics.floats.reference import reference
from semantics.terms.batches import from_bits


def agrees(name, format, *columns):
    with np.errstate(all="ignore"):
        got = in_batches(name, format)(*(from_bits(column, format) for column in columns))
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return got.tolist() == [reference(name, format, *row)[0] for row in rows]


@pytest.mark.parametrize("format", [F16, F32], ids=str)
@pytest.mark.parametrize("name", ESTIMATES)
def test_a_batch_is_correctly_rounded(name, format):
    random = np.random.default_rng(0)
    sizes = [0, 1, format.largest, format.infinity, format.nan]
    sizes += [format.encode(n, power) for n in (1, 3, 5, 9) for power in (-30, -12, -1, 0, 1)]
    edges = [size | sign for size in sizes for sign in (0, format.sign_mask)]
    x = np.array([*edges, *random.integers(1 << format.width, size=100)])
    assert agrees(
        name, format, *([x, random.permutation(x)] if name in ("pow", "atan2", "hypot") else [x])
    )


@pytest.mark.parametrize("name", ["erf", "erfc"])
def test_each_piece_of_erf_is_as_close_as_the_c_library(name):
    for power in range(-34, 7):
        x = np.linspace(1, 2, 9) * 2.0**power * (-1) ** power
        exact = [getattr(math, name)(each) for each in x]
        assert ESTIMATES[name](x) == pytest.approx(exact, rel=2.0**-50, abs=1e-300)


def test_mpfr_decides_a_close_call(monkeypatch):
    """4097 squared is a tie between two floats, and the least error would tip it."""
    base, two = np.array([F32.encode(4097)]), np.array([F32.encode(2)])
    for error in 2.0**-45, -(2.0**-45):
        monkeypatch.setitem(ESTIMATES, "pow", lambda x, y, error=error: x**y * (1 + error))
        assert agrees("pow", F32, base, two)


def test_a_double_has_no_estimate():
    assert in_batches("exp", F64) is None
