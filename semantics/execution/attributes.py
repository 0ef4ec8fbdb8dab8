"""The attributes that do not change what a function computes. Any other one is refused."""

import re
from collections.abc import Iterator
from operator import ge

from semantics.ir import DISCARDABLE, Attribute, Function, Op, OpaqueAttribute, Region, walk
from semantics.ir.graph import COUNTED_LOOPS, FlowGraph

# These only steer a pass.
_HINT = re.compile(
    r"(?:llvm\.)?(?:loop_annotation|branch_weights)|spirv\.(?:loop|selection)_control"
    r"|no_inline|always_inline|inline_hint"
)
# Tests mark places with these. As a part of an op's own definition, one might mean anything.
_MARKER = re.compile(
    r"test[._].*|transform\..*|__\w+|tag|label|marker"
    r"|coalesce|slice_fusion_barrier|replace(?:d|ment_\d+)"  # those of MLIR's own test passes
)
# These say how a function is linked, launched or tuned.
_ON_FUNCTIONS = {
    *("CConv", "linkage", "visibility_", "unnamed_addr", "dso_local", "llvm.emit_c_interface"),
    *("llvm.linkage", "section", "alignment", "comdat", "frame_pointer", "uwtable_kind"),
    *("optimize_none", "function_entry_count", "tune_cpu", "target_cpu", "target_features"),
    *("prefer_vector_width", "vec_type_hint", "work_group_size_hint", "function_control"),
    *("known_block_size", "known_grid_size", "gpu.known_block_size", "gpu.known_grid_size"),
    *("workgroup_attributions", "spirv.entry_point_abi", "spirv.target_env"),
    *("convergent", "inlining_policy", "tied_operands"),
}
# LLVM's own names for the like, in a `passthrough` list.
_PASSED_THROUGH = (
    *("noinline", "alwaysinline", "inlinehint", "optnone", "optsize", "minsize", "cold", "hot"),
    *("frame-pointer", "target-cpu", "tune-cpu", "target-features", "prefer-vector-width"),
)
# To break one of these is UB. Ignoring that is safe as long as the target makes no new promise.
NO_MEMORY = "llvm.readnone"
_ON_CALLS_TOO = {"no_unwind", "will_return"}
_PROMISES = {NO_MEMORY, "memory_effects", *_ON_CALLS_TOO}
MUST_PROGRESS = "mustProgress"
_FUNCTION_CONTROLS = frozenset({"Pure", "Const"})  # SPIR-V's promises that it has no effects
# Those of SPIR-V's loop controls that only steer a pass. The others are promises.
_LOOP_CONTROLS = frozenset({"Unroll", "DontUnroll", "PeelCount", "PartialCount"})


def _spelling(value: Attribute | None) -> str:
    return value.spelling if isinstance(value, OpaqueAttribute) else ""


def is_hint(name: str, value: object) -> bool:
    """For an op's attribute."""
    if isinstance(value, OpaqueAttribute) and "parallelAccesses" in value.spelling:
        return False  # it promises that a loop's iterations are independent
    plain = name.removeprefix(DISCARDABLE)
    if plain == "spirv.loop_control" and isinstance(value, frozenset):
        return value <= _LOOP_CONTROLS
    is_marked = plain != name and is_marker(plain)
    return is_marked or name in _ON_CALLS_TOO or bool(_HINT.fullmatch(plain))


def is_marker(name: str) -> bool:
    return bool(_MARKER.fullmatch(name))


def describes_function(name: str, value: Attribute) -> bool:
    if name == "passthrough" and isinstance(value, tuple):
        keys = (entry[0] if isinstance(entry, tuple) and entry else entry for entry in value)
        return all(key in _PASSED_THROUGH for key in keys)
    return name in _ON_FUNCTIONS or name in _PROMISES or bool(_HINT.fullmatch(name))


def promises_of(function: Function) -> set[str]:
    """What it promises about its effects, spelled alike before and after a lowering."""
    promises = _PROMISES & function.attributes.keys() - {"memory_effects"}
    if effects := _spelling(function.attributes.get("memory_effects")):
        accesses = set(re.findall(r"= (\w+)", effects))
        if accesses != {"readwrite"}:
            promises.add(NO_MEMORY if accesses == {"none"} else effects)
    if isinstance(controls := function.attributes.get("function_control"), frozenset):
        promises |= controls & _FUNCTION_CONTROLS
    for op in walk(function.body):
        callee = op.attributes.get("callee", op.name)
        promises.update(f"{name} of @{callee}" for name in _ON_CALLS_TOO & op.attributes.keys())
        if _must_progress(op):
            promises.add(MUST_PROGRESS)
    return promises


def keeps_progress_to_its_loops(old: Function, new: Function) -> bool:
    """Whether each loop of the new function that must end is one that had to end before."""
    if not any(map(_must_progress, walk(new.body))):
        return True
    before, after = list(_must_end(old.body)), list(_must_end(new.body))
    return all(before) or (len(before) == len(after) and all(map(ge, before, after)))


def _must_progress(op: Op) -> bool:
    return any(f"{MUST_PROGRESS} = true" in _spelling(value) for value in op.attributes.values())


def _must_end(region: Region) -> Iterator[bool]:
    """For each loop, in the order written: whether it is UB, or impossible, to run for ever."""
    loops = FlowGraph(region).loops if len(region) > 1 else {}
    for position, block in enumerate(region):
        if position in loops.get(position, ()):
            own = (region[n] for n, headers in loops.items() if headers[-1:] == [position])
            yield any(_must_progress(each.ops[-1]) for each in own)
        for op in block.ops:
            if op.name in (*COUNTED_LOOPS, "scf.while"):
                yield op.name in COUNTED_LOOPS or _must_progress(op)
            for inner in op.regions:
                yield from _must_end(inner)


def limits_memory(function: Function) -> bool:
    """Whether a pass may move, merge or drop calls to it."""
    names = {NO_MEMORY, *_FUNCTION_CONTROLS}
    return any(each in names or "memory" in each for each in promises_of(function))
