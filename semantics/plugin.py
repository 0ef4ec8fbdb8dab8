"""All that a Python plugin needs. The built-in dialects are written with the same names."""

from semantics.errors import Unsupported
from semantics.execution.edges import Edge, Leave
from semantics.execution.frame import Frame
from semantics.execution.registry import across_lanes, branch, control, elementwise, per_lane
from semantics.execution.run import Run
from semantics.floats.fastmath import float_op
from semantics.ir import Attribute, OpaqueAttribute
from semantics.terms import FALSE, TRUE, Term, all_of, any_of, constant, ite
from semantics.values import Float, Int, Lanes, Shaped, Value, where

__all__ = [
    "FALSE",
    "TRUE",
    "Attribute",
    "Edge",
    "Float",
    "Frame",
    "Int",
    "Lanes",
    "Leave",
    "OpaqueAttribute",
    "Run",
    "Shaped",
    "Term",
    "Unsupported",
    "Value",
    "across_lanes",
    "all_of",
    "any_of",
    "branch",
    "constant",
    "control",
    "elementwise",
    "float_op",
    "ite",
    "per_lane",
    "where",
]
