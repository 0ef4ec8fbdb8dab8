"""Roundings that NumPy lacks, on columns of floats. A column of one row stands for a constant."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[Any]


def _two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The sum, and exactly what its rounding lost (Dekker's Fast2Sum)."""
    total, is_larger = a + b, np.abs(a) > np.abs(b)
    return total, np.where(is_larger, b, a) - (total - np.where(is_larger, a, b))


def sum_rounded_up(a: Floats, b: Floats) -> Floats:
    total, lost = _two_sum(a, b)
    return np.nextafter(total, np.inf, out=total, where=lost > 0)


def fma(a: Floats, b: Floats, c: Floats) -> Floats:
    """A double holds the product. Rounding the sum twice can harm only if it lands on a tie."""
    total = np.empty(max(len(a), len(b), len(c)))
    total[:] = a
    total *= b
    total += c
    result, format = total.astype(a.dtype), np.finfo(a.dtype)
    lost_bits = 52 - format.nmant
    low: NDArray[Any] = total.view(np.uint64).astype(
        np.uint32 if lost_bits <= 32 else np.uint64, copy=False
    )
    may_tie = low & ((1 << lost_bits) - 1) == 1 << (lost_bits - 1)
    may_tie |= np.abs(result) <= format.smallest_normal  # subnormals have other ties
    if may_tie.any():
        rows = np.flatnonzero(may_tie & (total != result))
        result[rows] = _fma_through_odd(*(x[rows] if len(x) > 1 else x for x in (a, b, c)))
    return result


def _fma_through_odd(a: Floats, b: Floats, c: Floats) -> Floats:
    """The sum is rounded to odd, so rounding it again is harmless."""
    total, lost = _two_sum(a.astype(np.float64) * b.astype(np.float64), c.astype(np.float64))
    is_inexact_and_even = np.isfinite(total) & (lost != 0) & (total.view(np.uint64) & 1 == 0)
    odd = np.where(is_inexact_and_even, np.nextafter(total, np.copysign(np.inf, lost)), total)
    return odd.astype(a.dtype)


def f32_from_bf16(bits: NDArray[Any]) -> Floats:
    wide: NDArray[Any] = bits.astype(np.uint32) << 16
    return wide.view(np.float32)


def bf16_from_f32(a: Floats) -> NDArray[Any]:
    """The bits of the nearest, with ties to even. Any NaN gives the default one."""
    bits = a.view(np.uint32)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return np.where(np.isnan(a), 0x7FC0, rounded).astype(np.uint16)
