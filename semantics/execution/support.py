"""Refusing, before anything runs, what has no semantics. Dead code counts too."""

from semantics.errors import Unsupported
from semantics.execution.events import is_observable
from semantics.execution.registry import FUNCTION_ATTRIBUTES, Level, all_ops, semantics_of
from semantics.ir import Attributes, Function, Op, Program

NOUNDEF = "llvm.noundef"
UNIFORM = "refine.uniform"
KERNEL = ("gpu.kernel", "kernel", "nvvm.kernel", "rocdl.kernel")

# These say how a function is linked, called or launched, and nothing about what it computes.
_INERT_ON_FUNCTIONS = {
    *("CConv", "linkage", "visibility_", "unnamed_addr", "dso_local", "llvm.emit_c_interface"),
    *("always_inline", "no_inline", "function_control", "llvm.linkage"),
    *("known_block_size", "known_grid_size", "gpu.known_block_size", "gpu.known_grid_size"),
    *("workgroup_attributions", "spirv.entry_point_abi", "spirv.target_env"),
}
_INERT_ON_VALUES = {"llvm.signext", "llvm.zeroext", "llvm.inreg"}
_REPLACEABLE = (frozenset({"weak"}), frozenset({"linkonce"}))


def check_support(program: Program) -> None:
    all_ops()  # dialects name their function attributes as they load
    for function in (program.entry, *program.callees.values()):
        _refuse(
            function, function.attributes, {*_INERT_ON_FUNCTIONS, *FUNCTION_ATTRIBUTES, *KERNEL}
        )
        on_arguments = {NOUNDEF, UNIFORM} if function is program.entry else {NOUNDEF}
        for attributes in function.argument_attributes:
            _refuse(function, attributes, _INERT_ON_VALUES | on_arguments)
        for attributes in function.result_attributes:
            _refuse(function, attributes, _INERT_ON_VALUES | {NOUNDEF})
        linkage = function.attributes.get("linkage") or function.attributes.get("llvm.linkage")
        if function.name in program.callees and linkage in _REPLACEABLE:
            name = f"@{function.name}, which the linker may replace"
            raise Unsupported("call", f"to {name}", function.location)
    if not program.entry.body:
        raise Unsupported(
            "function", f"@{program.entry.name} without a body", program.entry.location
        )
    for op in program.ops():
        semantics = semantics_of(op)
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


def check_extensions(source: Function, target: Function) -> None:
    """A caller that relies on one extension of an integer would see the other."""
    pairs = (
        *zip(source.argument_attributes, target.argument_attributes, strict=False),
        *zip(source.result_attributes, target.result_attributes, strict=False),
    )
    if any({*old, *new} >= {"llvm.signext", "llvm.zeroext"} for old, new in pairs):
        raise Unsupported("change", "between llvm.signext and llvm.zeroext", target.location)


def _refuse(function: Function, attributes: Attributes, allowed: set[str]) -> None:
    for name, value in attributes.items():
        if name not in allowed or (name in (NOUNDEF, UNIFORM, *KERNEL) and value is not True):
            raise Unsupported("attribute", name, function.location)


def sees_lanes(program: Program) -> bool:
    levels = (semantics.level for op in program.ops() if (semantics := semantics_of(op)))
    return Level.LANES in levels
