"""Pairs that launch kernels. They are compared thread by thread, so their launches must match."""

import re
from collections.abc import Iterable

from semantics.errors import Unsupported
from semantics.execution.outcome import Outcome, UBCondition
from semantics.execution.registry import Registry
from semantics.ir import Op, Program, walk
from semantics.ir.types import MemRefType, PointerType
from semantics.memory.races import unmatched
from semantics.terms import FALSE

_CHANGES_MEMORY = re.compile(r"store|write|scatter|copy|atomic|dealloc|realloc")
_ALLOCATES = ("memref.alloc", "memref.alloca", "llvm.alloca")


def launches_in(program: Program) -> list[Op]:
    return [op for op in program.ops() if op.name == "gpu.launch"]


def with_callees(ops: Iterable[Op], program: Program) -> list[Op]:
    """The ops, and those of every function that they may call."""
    reached, waiting = list(ops), dict(program.callees)
    for op in reached:
        if callee := waiting.pop(str(op.attributes.get("callee")), None):
            reached += walk(callee.body)
    return reached


def check_launches(source: Program, target: Program, registry: Registry) -> None:
    """Refuse a rewrite that may move work between threads, as from a loop into a launch."""
    before, after = launches_in(source), launches_in(target)
    for launch in (*before, *after):
        inside = list(walk(launch.regions[0]))
        if any(op.name in ("scf.forall", "scf.parallel") for op in inside):
            raise Unsupported("op", "gpu.launch with a parallel loop inside", launch.location)
        if len(before) != len(after) and any(map(may_have_effect, inside)):
            raise Unsupported("change", "of the number of gpu.launch ops", launch.location)
    if before and any(_sees_lanes(op, registry) for op in (*source.ops(), *target.ops())):
        _check_host(source, registry)
        _check_host(target, registry)


def _sees_lanes(op: Op, registry: Registry) -> bool:
    return op.name in registry.ops and registry.ops[op.name].sees_lanes


def _check_host(program: Program, registry: Registry) -> None:
    """Each lane runs its own copy of the host's code, so the copies must not notice each other."""
    launched = {id(op) for launch in launches_in(program) for op in walk(launch.regions[0])}
    reached = [op for op in walk(program.entry.body) if id(op) not in launched]
    host = [op for op in with_callees(reached, program) if id(op) not in launched]
    own = {op.results[0] for op in host if op.name in _ALLOCATES}
    harmless = set(map(id, _stores_alike_in_all_lanes(program)))
    for op in host:
        if _sees_lanes(op, registry):
            raise Unsupported("op", f"{op.name} outside the function's gpu.launch", op.location)
        buffers = {x for x in op.operands if isinstance(x.type, MemRefType | PointerType)}
        changes = op.name in registry.ops and _CHANGES_MEMORY.search(op.name)
        if changes and buffers - own and id(op) not in harmless:
            what = f"{op.name} outside a gpu.launch that has a subgroup op"
            raise Unsupported("op", what, op.location)


def _stores_alike_in_all_lanes(program: Program) -> list[Op]:
    """Any other value may rest on a choice, which each copy of the host makes for itself."""
    block = program.entry.body[0]
    alike = {*block.arguments, *(op.results[0] for op in block.ops if op.name == "arith.constant")}
    return [op for op in block.ops if op.name.endswith("store") and alike.issuperset(op.operands)]


def rule_out_new_races(source: Outcome, target: Outcome) -> None:
    """For a proof, a thread of the target may touch shared memory only where the source's does.

    Then the target races only if the source does, though no second thread is ever run.
    """
    known = {(access.guard, access.where, access.writes) for access in source.launch_accesses}
    if all((a.guard, a.where, a.writes) in known for a in target.launch_accesses):
        return
    is_new = unmatched(source.launch_accesses, target.launch_accesses) & ~target.cut_off
    if is_new is not FALSE:
        why = "a new access in a gpu.launch may race with another thread"
        target.approximations[why] = None
        target.ub_conditions.append(UBCondition(is_new, why, target.launch_accesses[0].op, 0, 0))


def may_have_effect(op: Op) -> bool:
    computes = bool(op.results) and op.registered and "callee" not in op.attributes
    return not (computes or op.name in ("gpu.terminator", "scf.yield")) or "atomic" in op.name
