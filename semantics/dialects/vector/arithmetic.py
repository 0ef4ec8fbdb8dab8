"""Elementwise arithmetic."""

from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.values import Float


@elementwise("vector.fma")
def fma(run: Run, a: Float, b: Float, c: Float) -> Float:
    return arithmetic.fma(run, a, b, c)
