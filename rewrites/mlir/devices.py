"""What the modules around a function say about its device: targets and built-in variables."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rewrites.mlir.building import attribute_text, attributes_of
from rewrites.mlir.syntax import RawOp
from semantics.ir import Function, Op, Region, Variable, walk
from semantics.ir.flags import DEVICE

_TARGET_ATTRIBUTES = ("spirv.target_env", "targets")


def with_device(function: Function, enclosing: Sequence[RawOp]) -> Function:
    """The function, with the targets of the nearest module that names any."""
    for module in reversed(enclosing):
        if text := " ".join(filter(None, (attribute_text(module, a) for a in _TARGET_ATTRIBUTES))):
            return replace(function, attributes={**function.attributes, DEVICE: text})
    return function


def with_built_ins(function: Function, lookup: Callable[[str], RawOp | None]) -> Function:
    """The function, with one op such as `spirv.Load.SubgroupId` for each load of a built-in.

    A built-in variable is read-only and holds an id, so it needs no model of memory.
    """
    built_ins: dict[Variable, str] = {}
    for op in walk(function.body):
        if op.name == "spirv.mlir.addressof" and (found := lookup(str(op.attributes["variable"]))):
            stated = attributes_of(found)
            if isinstance(name := stated.get("built_in") or stated.get("builtin"), str):
                built_ins[op.results[0]] = name
    if not built_ins:
        return function
    users = (op for op in walk(function.body) if op.name != "spirv.Load")
    only_loaded = built_ins.keys() - {operand for op in users for operand in op.operands}

    def rewritten(op: Op) -> Op:
        if op.name == "spirv.Load" and op.operands[0] in built_ins:
            return replace(op, name=f"spirv.Load.{built_ins[op.operands[0]]}", operands=())
        return replace(op, regions=tuple(map(region, op.regions)))

    def region(blocks: Region) -> Region:
        kept = ([op for op in block.ops if only_loaded.isdisjoint(op.results)] for block in blocks)
        pairs = zip(blocks, kept, strict=True)
        return tuple(replace(block, ops=tuple(map(rewritten, ops))) for block, ops in pairs)

    return replace(function, body=region(function.body))
