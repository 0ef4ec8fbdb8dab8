"""Pairs that launch kernels. They are compared thread by thread, so their launches must match."""

from semantics.errors import Unsupported
from semantics.ir import Op, Program, walk


def launches_in(program: Program) -> list[Op]:
    return [op for op in program.ops() if op.name == "gpu.launch"]


def check_launches(source: Program, target: Program) -> None:
    """Refuse a rewrite that may move work between threads, as from a loop into a launch."""
    before, after = launches_in(source), launches_in(target)
    for launch in (*before, *after):
        inside = list(walk(launch.regions[0]))
        if any(op.name in ("scf.forall", "scf.parallel") for op in inside):
            raise Unsupported("op", "gpu.launch with a parallel loop inside", launch.location)
        if len(before) != len(after) and any(map(_may_have_effect, inside)):
            raise Unsupported("change", "of the number of gpu.launch ops", launch.location)


def _may_have_effect(op: Op) -> bool:
    computes = bool(op.results) and op.registered and "callee" not in op.attributes
    return not (computes or op.name in ("gpu.terminator", "scf.yield")) or "atomic" in op.name
