"""Refusing, before anything runs, what has no semantics. Dead code counts too."""

from semantics.errors import Unsupported
from semantics.execution.events import is_observable
from semantics.execution.registry import Registry
from semantics.ir import Attributes, Function, Op, Program

NOUNDEF = "llvm.noundef"
UNIFORM = "refine.uniform"
CONSTANT = "refine.constant"
KERNEL = ("gpu.kernel", "kernel", "nvvm.kernel", "rocdl.kernel")

# These say how a function is linked, called or launched, and nothing about what it computes.
_INERT_ON_FUNCTIONS = {
    *("CConv", "linkage", "visibility_", "unnamed_addr", "dso_local", "llvm.emit_c_interface"),
    *("always_inline", "no_inline", "function_control", "llvm.linkage"),
    *("known_block_size", "known_grid_size", "gpu.known_block_size", "gpu.known_grid_size"),
    *("workgroup_attributions", "spirv.entry_point_abi", "spirv.target_env"),
}
# How a value is passed. It matters only if the two sides differ in it.
_PASSING = {"llvm.signext", "llvm.zeroext", "llvm.inreg"}
_REPLACEABLE = (frozenset({"weak"}), frozenset({"linkonce"}))


def check_support(program: Program, registry: Registry) -> None:
    on_functions = {*_INERT_ON_FUNCTIONS, *registry.function_attributes, *KERNEL}
    for function in (program.entry, *program.callees.values()):
        _refuse(function, function.attributes, on_functions)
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
    for op in program.ops():
        semantics = registry.ops.get(op.name)
        if semantics is None and not is_observable(op):
            raise Unsupported("op", op.name, op.location)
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


def _convention(function: Function) -> object:
    return function.attributes.get("CConv") or frozenset({"ccc"})


def _refuse(function: Function, attributes: Attributes, allowed: set[str]) -> None:
    for name, value in attributes.items():
        if name not in allowed or (
            name in (NOUNDEF, UNIFORM, CONSTANT, *KERNEL) and value is not True
        ):
            raise Unsupported("attribute", name, function.location)


def sees_lanes(program: Program, registry: Registry) -> bool:
    return any(registry.ops[op.name].sees_lanes for op in program.ops() if op.name in registry.ops)
