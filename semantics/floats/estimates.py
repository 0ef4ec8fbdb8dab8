"""Correctly rounded transcendentals of many operands at once.

NumPy computes each in double precision. MPFR is asked only where that result lies so near the
middle between two floats that its error could change the rounding.
"""

import math
from collections.abc import Callable

import numpy as np

from semantics.floats.formats import F16, F32, FloatFormat
from semantics.floats.reference import reference
from semantics.terms.batches import Column, Operation, bits_type, to_bits

# NumPy and the C library err by a few ULPs of a double. This allows for over 500.
RELATIVE_ERROR = 2.0**-43
_TYPES = {F16: np.float16, F32: np.float32}
# Of erf(x) / x in powers of x², the highest first. Below 2⁻⁵, the next term is under 2⁻⁶⁰.
_ERF_SERIES = np.array([1 / 216, -1 / 42, 1 / 10, -1 / 3, 1]) * (2 / math.sqrt(math.pi))
_ERF_LINEAR, _ERF_CURVED, _ERF_FLAT = 2.0**-30, 2.0**-5, 30  # the sizes at which its shape changes


def _erf_like(function: Callable[[float], float], from_erf: Operation) -> Operation:
    """NumPy has no erf and Python's is slow, but it is a series near zero and flat far out."""

    def estimate(x: Column) -> Column:
        size = np.abs(x)
        if size.max() <= _ERF_LINEAR:  # as in most batches
            return from_erf(x * _ERF_SERIES[-1])
        if size.min() >= _ERF_FLAT:
            return from_erf(np.sign(x))
        result = from_erf(np.where(size <= _ERF_LINEAR, x * _ERF_SERIES[-1], np.sign(x)))
        is_near = (size > _ERF_LINEAR) & (size < _ERF_CURVED)
        is_curved = (size >= _ERF_CURVED) & (size < _ERF_FLAT)
        result[is_near] = from_erf(x[is_near] * np.polyval(_ERF_SERIES, x[is_near] ** 2))
        result[is_curved] = np.fromiter(map(function, x[is_curved].tolist()), np.float64)
        return result

    return estimate


ESTIMATES: dict[str, Operation] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "cbrt")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    **{name: getattr(np, name) for name in ("exp", "exp2", "expm1", "atan2", "hypot", "pow")},
    **{name: getattr(np, name) for name in ("log", "log2", "log10", "log1p")},
    "exp10": lambda x: np.pow(10.0, x),
    "rsqrt": lambda x: 1 / np.sqrt(x + 0.0),  # MPFR's is positive at -0
    "erf": _erf_like(math.erf, lambda erf: erf),
    "erfc": _erf_like(math.erfc, lambda erf: 1 - erf),
}


def in_batches(name: str, format: FloatFormat) -> Operation | None:
    """What `reference` gives, from columns of floats to a column of bits."""
    if name not in ESTIMATES or format not in _TYPES:
        return None

    def rounded(*operands: Column) -> Column:
        estimate = ESTIMATES[name](*(operand.astype(np.float64) for operand in operands))
        inner, outer = np.empty((2, len(estimate)), _TYPES[format])
        np.multiply(estimate, 1 - RELATIVE_ERROR, out=inner)
        np.multiply(estimate, 1 + RELATIVE_ERROR, out=outer)
        bits = to_bits(inner, format)
        for row in np.flatnonzero(np.abs(inner) < np.abs(outer)):
            at = (np.broadcast_to(x, len(bits))[row].view(bits_type(format)) for x in operands)
            bits[row] = reference(name, format, *map(int, at))[0]
        return bits

    return rounded
