"""Elementwise arithmetic."""

from semantics import floats
from semantics.registry import elementwise
from semantics.run import Run
from semantics.values import Float


@elementwise("vector.fma")
def fma(run: Run, a: Float, b: Float, c: Float) -> Float:
    return floats.fma(run, a, b, c)
