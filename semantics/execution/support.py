"""Refusing, before anything runs, what has no semantics. Dead code counts too."""

from semantics.errors import Unsupported
from semantics.execution.attributes import (
    MUST_PROGRESS,
    describes_function,
    is_marker,
    keeps_progress_to_its_loops,
    promises_of,
)
from semantics.execution.opaque import check_can_be_opaque, is_opaque, ops_in_view
from semantics.execution.registry import Registry
from semantics.ir import Attributes, Function, Op, Program
from semantics.ir.arguments import CONSTANT, NOUNDEF, UNIFORM

KERNEL = ("gpu.kernel", "kernel", "nvvm.kernel", "rocdl.kernel")

# How a value is passed. It matters only if the two sides differ in it.
_PASSING = {"llvm.signext", "llvm.zeroext", "llvm.inreg"}
_REPLACEABLE = (frozenset({"weak"}), frozenset({"linkonce"}))


def check_support(program: Program, registry: Registry) -> None:
    functions = (program.entry, *program.callees.values())
    for function in functions:
        inert = (
            name for name, value in function.attributes.items() if describes_function(name, value)
        )
        _refuse(function, function.attributes, {*inert, *registry.function_attributes, *KERNEL})
        on_arguments = {NOUNDEF, UNIFORM, CONSTANT} if function is program.entry else {NOUNDEF}
        for attributes in function.argument_attributes:
            _refuse(function, attributes, _PASSING | on_arguments)
        for attributes in function.result_attributes:
            _refuse(function, attributes, _PASSING | {NOUNDEF})
        linkage = function.attributes.get("linkage") or function.attributes.get("llvm.linkage")
        if function.name in program.callees and linkage in _REPLACEABLE:
            name = f"@{function.name}, which the linker may replace"
            raise Unsupported("call", f"to {name}", function.location)
    if not program.entry.body:
        raise Unsupported(
            "function", f"@{program.entry.name} without a body", program.entry.location
        )
    regions = [*(f.body for f in functions), *(r for op in program.ops() for r in op.regions)]
    terminators = {id(block.ops[-1]) for region in regions for block in region if block.ops}
    for op in (op for function in functions for op in ops_in_view(function.body, registry)):
        semantics = registry.ops.get(op.name)
        if is_opaque(op, registry):
            check_can_be_opaque(op, is_terminator=id(op) in terminators)
        if semantics and not op.registered and not _is_well_formed(op, semantics.arity):
            raise Unsupported("op", f"{op.name} with these operands or results", op.location)
        try:
            if semantics:
                semantics.keywords(op)
        except Unsupported as error:
            error.location = op.location
            raise


def _is_well_formed(op: Op, arity: int | None) -> bool:
    """MLIR verifies nothing about an op that it does not know."""
    return len(op.results) == 1 and arity in (None, len(op.operands)) and not op.regions


def check_interface(source: Program, target: Program) -> None:
    """Code outside the pair relies on how values are passed, so both sides must agree on it."""
    declared = (name for name, callee in source.callees.items() if not callee.body)
    callees = [(source.callees[n], target.callees[n]) for n in declared if n in target.callees]
    for old, new in ((source.entry, target.entry), *callees):
        # Lowering another kind of function is what gives it a calling convention.
        if old.kind in (new.kind, "func.func") and _convention(old) != _convention(new):
            raise Unsupported("change", "of calling convention", new.location)
        before, after = (
            [_PASSING & stated.keys() for stated in (*f.argument_attributes, *f.result_attributes)]
            for f in (old, new)
        )
        if before != after and any((*before, *after)):
            names = ", ".join(sorted(set().union(*before, *after)))
            raise Unsupported("change", f"of {names}", new.location)
    _check_promises(source, target)


def _check_promises(source: Program, target: Program) -> None:
    """Nothing checks that a function keeps its promises, so the target may make no new one."""
    shared = [name for name in target.callees if name in source.callees]
    pairs = [
        (source.entry, target.entry),
        *((source.callees[n], target.callees[n]) for n in shared),
    ]
    for old, new in pairs:
        before, after = promises_of(old), promises_of(new)
        # A declaration's promises decide what a call to it means, so it may not drop one either.
        if changed := after - before if new.body else after ^ before:
            raise Unsupported("change", f"of {', '.join(sorted(changed))}", new.location)
        if not keeps_progress_to_its_loops(old, new):
            raise Unsupported("change", f"of {MUST_PROGRESS}", new.location)
    for name, new in target.callees.items():
        if name not in shared and new.body and (promises := promises_of(new)):
            raise Unsupported("attribute", f"{min(promises)} of a new function", new.location)


def _convention(function: Function) -> object:
    return function.attributes.get("CConv") or frozenset({"ccc"})


def _refuse(function: Function, attributes: Attributes, allowed: set[str]) -> None:
    for name, value in attributes.items():
        if not (name in allowed or is_marker(name)) or (
            name in (NOUNDEF, UNIFORM, CONSTANT, *KERNEL) and value is not True
        ):
            raise Unsupported("attribute", name, function.location)


def sees_lanes(program: Program, registry: Registry) -> bool:
    return any(registry.ops[op.name].sees_lanes for op in program.ops() if op.name in registry.ops)
