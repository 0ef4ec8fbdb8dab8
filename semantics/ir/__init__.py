"""The IR: functions, ops, attributes and types, with no meaning attached."""

from semantics.ir.nodes import (
    DISCARDABLE,
    Attribute,
    Attributes,
    Block,
    Dense,
    FloatBits,
    Function,
    Location,
    Op,
    OpaqueAttribute,
    Program,
    Region,
    Variable,
    walk,
)

__all__ = [
    "DISCARDABLE",
    "Attribute",
    "Attributes",
    "Block",
    "Dense",
    "FloatBits",
    "Function",
    "Location",
    "Op",
    "OpaqueAttribute",
    "Program",
    "Region",
    "Variable",
    "walk",
]
