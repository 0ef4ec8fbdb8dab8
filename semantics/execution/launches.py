"""Pairs that launch kernels. They are compared thread by thread, so their launches must match."""

from collections.abc import Iterable

from semantics.errors import Unsupported
from semantics.execution.outcome import Outcome, UBCondition
from semantics.ir import Op, Program, walk
from semantics.memory.races import unmatched
from semantics.terms import FALSE


def launches_in(program: Program) -> list[Op]:
    return [op for op in program.ops() if op.name == "gpu.launch"]


def with_callees(ops: Iterable[Op], program: Program) -> list[Op]:
    """The ops, and those of every function that they may call."""
    reached, waiting = list(ops), dict(program.callees)
    for op in reached:
        if callee := waiting.pop(str(op.attributes.get("callee")), None):
            reached += walk(callee.body)
    return reached


def check_launches(source: Program, target: Program) -> None:
    """Refuse a rewrite that may move work between threads, as from a loop into a launch."""
    before, after = launches_in(source), launches_in(target)
    for launch in (*before, *after):
        inside = list(walk(launch.regions[0]))
        if any(op.name in ("scf.forall", "scf.parallel") for op in inside):
            raise Unsupported("op", "gpu.launch with a parallel loop inside", launch.location)
        if len(before) != len(after) and any(map(may_have_effect, inside)):
            raise Unsupported("change", "of the number of gpu.launch ops", launch.location)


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
