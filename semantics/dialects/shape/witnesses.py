"""Constraints, and the code that relies on them."""

from semantics.dialects.cf import split_on
from semantics.dialects.scf import leave_region
from semantics.dialects.shape.combining import are_equal, is_broadcastable
from semantics.dialects.shape.values import Witness
from semantics.execution.events import stop
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control, per_lane
from semantics.execution.run import Run
from semantics.readings import Assumption
from semantics.terms import all_of, any_of, truth
from semantics.values import Int, Lanes, Value

WITNESSES = Assumption(
    "witnesses",
    "A witness passes or fails, and the target must agree. Assuming one that fails stops the "
    "program, and the target must then stop too.",
)


def _witness(run: Run, passes: Int) -> Witness:
    run.assume(WITNESSES)
    return Witness(passes)


@per_lane("shape.const_witness")
def constant_witness(run: Run, *, passing: bool) -> Witness:
    return _witness(run, Int.boolean(truth(passing)))


@per_lane("shape.cstr_require")
def require(run: Run, condition: Int, *, msg: str) -> Witness:
    return _witness(run, condition)


@per_lane("shape.cstr_broadcastable")
def require_broadcastable(run: Run, *shapes: Value) -> Witness:
    return _witness(run, is_broadcastable(run, *shapes))


@per_lane("shape.cstr_eq")
def require_equal(run: Run, *shapes: Value) -> Witness:
    return _witness(run, are_equal(run, *shapes))


@per_lane("shape.assuming_all")
def require_all(run: Run, *witnesses: Witness) -> Witness:
    passes = Int.boolean(all_of(witness.passes.is_true for witness in witnesses))
    return _witness(run, passes.poisoned(any_of(witness.has_poison() for witness in witnesses)))


@control("shape.assuming")
def assuming(frame: Frame, witness: Lanes) -> list[Lanes]:
    run, op = frame.run, frame.run.op
    run.assume(WITNESSES)
    passes = tuple(lane.passes for lane in witness if isinstance(lane, Witness))
    stop(run, split_on(run, passes, run.mask)[1])
    exits = frame.run_region(op.regions[0], [], run.mask)
    return frame.joined(exits, [result.type for result in op.results])


branch("shape.assuming_yield", "shape.yield")(leave_region)
