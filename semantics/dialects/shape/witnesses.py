"""Constraints, which are assertions, and the code that relies on them."""

from dataclasses import dataclass

from semantics.dialects.cf import ASSERTIONS, BRANCHES
from semantics.dialects.scf import leave_region
from semantics.dialects.shape.combining import are_equal, is_broadcastable
from semantics.dialects.shape.values import Witness
from semantics.execution.events import stop
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control, per_lane
from semantics.execution.run import Run
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, any_of, truth
from semantics.values import Int, Lanes

WITNESSES = Assumption(
    "witnesses",
    "A constraint that fails stops the program, as an assertion does, and constraints have no "
    "order among themselves. `shape.assuming` only orders code.",
)


@dataclass
class _Constraints:
    # When a constraint has stopped the program, but a later one could as well have come first.
    unordered_stop: Term = FALSE


def _constrain(run: Run, conditions: list[Int]) -> list[Lanes]:
    run.assume(WITNESSES)
    run.assume(ASSERTIONS)
    state, stopped_before = run.state(_Constraints), run.outcome.stopped
    for lane in run.each_lane():
        poison = conditions[lane].poison
        run.assume(BRANCHES, poison)
        run.undefined_if(poison, "the condition is poison", despite_stop=state.unordered_stop)
    stop(run, tuple(guard & ~c.is_true for guard, c in zip(run.mask, conditions, strict=True)))
    state.unordered_stop |= run.outcome.stopped & ~stopped_before
    return [tuple(map(Witness, conditions))]


@per_lane("shape.const_witness")
def constant_witness(run: Run, *, passing: bool) -> Witness:
    run.assume(WITNESSES)
    return Witness(Int.boolean(truth(passing)))


@control("shape.cstr_require")
def require(frame: Frame, condition: Lanes, *, msg: str) -> list[Lanes]:
    return _constrain(frame.run, [lane for lane in condition if isinstance(lane, Int)])


@control("shape.cstr_broadcastable")
def require_broadcastable(frame: Frame, *shapes: Lanes) -> list[Lanes]:
    run = frame.run
    return _constrain(
        run, [is_broadcastable(run, *(s[n] for s in shapes)) for n in run.each_lane()]
    )


@control("shape.cstr_eq")
def require_equal(frame: Frame, *shapes: Lanes) -> list[Lanes]:
    run = frame.run
    return _constrain(run, [are_equal(run, *(s[n] for s in shapes)) for n in run.each_lane()])


@per_lane("shape.assuming_all")
def require_all(run: Run, *witnesses: Witness) -> Witness:
    run.assume(WITNESSES)
    passes = Int.boolean(all_of(witness.passes.is_true for witness in witnesses))
    return Witness(passes.poisoned(any_of(witness.has_poison() for witness in witnesses)))


@control("shape.assuming")
def assuming(frame: Frame, witnesses: Lanes) -> list[Lanes]:
    run, op = frame.run, frame.run.op
    run.assume(WITNESSES)
    for guard, witness in zip(run.mask, witnesses, strict=True):
        assert isinstance(witness, Witness)
        run.state(_Constraints).unordered_stop &= ~guard | witness.passes.is_true
    exits = frame.run_region(op.regions[0], [], run.mask)
    return frame.joined(exits, [result.type for result in op.results])


branch("shape.assuming_yield", "shape.yield")(leave_region)
