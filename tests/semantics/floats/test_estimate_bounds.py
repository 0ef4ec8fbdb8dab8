"""How far an estimate may err, and where erf's is left to Python."""

import math

import numpy as np
import pytest

from semantics.floats.estimates import ESTIMATES, _erf_like, in_batches
from semantics.floats.formats import F32

MIXED = [2.0**-40, 2.0**-30, 2.0**-20, 0.02, 2.0**-5, -1.5, 29.0, 30.0, -30.5]


def test_an_error_of_500_ulps_does_not_tip_a_tie(monkeypatch):
    monkeypatch.setitem(ESTIMATES, "pow", lambda x, y: x**y * (1 + 500 * 2.0**-52))
    bits = in_batches("pow", F32)(np.float32([4097]), np.float32([2]))
    assert bits.tolist() == [F32.encode(4097**2)]


def test_python_is_asked_only_where_erf_is_curved():
    asked = []
    estimate = _erf_like(lambda x: asked.append(x) or math.erf(x), lambda erf: erf)
    expected = pytest.approx(list(map(math.erf, MIXED)), rel=2.0**-50, abs=0)
    assert estimate(np.array(MIXED)) == expected
    assert asked == [2.0**-5, -1.5, 29.0]
