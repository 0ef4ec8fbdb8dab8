"""The `ops` command: what has semantics."""

import json

from semantics.execution.registry import builtin_registry
from semantics.floats.formats import FORMATS
from semantics.readings import SWITCH_MEANINGS

_TYPES = ("iN", "siN", "uiN", "index", *FORMATS, "vector", "tensor")
_SHAPE_TYPES = ("!shape.shape", "!shape.size", "!shape.witness")


def listing(format: str) -> str:
    ops = sorted(builtin_registry().ops.items())
    if format == "json":
        entries = [
            {"name": name, "elementwise": op.elementwise, "arity": op.arity, "flags": op.flags}
            for name, op in ops
        ]
        types = (*_TYPES, *_SHAPE_TYPES)
        document = {"schema": 1, "ops": entries, "types": types, "readings": SWITCH_MEANINGS}
        return json.dumps(document, indent=2) + "\n"
    width = max(len(name) for name, _ in ops)
    lines = [f"{'op':<{width}}  operands  elementwise  flags and attributes"]
    for name, op in ops:
        arity = "any" if op.arity is None else op.arity
        elementwise = "yes" if op.elementwise else ""
        lines.append(
            f"{name:<{width}}  {arity:<8}  {elementwise:<11}  {', '.join(op.flags)}".rstrip()
        )
    lines += ["", f"{len(ops)} ops, on these types: {', '.join((*_TYPES, *_SHAPE_TYPES))}"]
    return "\n".join(lines) + "\n"
