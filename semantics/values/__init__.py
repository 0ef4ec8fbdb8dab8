"""Symbolic values: what one lane holds in one SSA value."""

from semantics.values.composite import EVERY, Aggregate, Scalar, Shaped, as_scalar, scalars_of
from semantics.values.floating import Float
from semantics.values.integer import Int
from semantics.values.tensor import Tensor
from semantics.values.value import Evaluate, Lanes, Mask, Mismatch, Value, where

__all__ = [
    "EVERY",
    "Aggregate",
    "Evaluate",
    "Float",
    "Int",
    "Lanes",
    "Mask",
    "Mismatch",
    "Scalar",
    "Shaped",
    "Tensor",
    "Value",
    "as_scalar",
    "scalars_of",
    "where",
]
