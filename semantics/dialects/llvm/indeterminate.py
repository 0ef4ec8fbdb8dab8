"""`undef` and `freeze`.

An undef may differ at every use, even through derived values, which one term cannot say. So it is
bracketed: between one plain value, which allows less, and poison, which allows more.
"""

from collections.abc import Sequence
from dataclasses import replace

from semantics.execution.events import is_observable
from semantics.execution.frame import Frame
from semantics.execution.registry import Level, control, per_lane, semantics_of
from semantics.execution.run import Run
from semantics.execution.world import Role, Site
from semantics.ir import Op, Variable, walk
from semantics.ir.types import IndexType, IntType
from semantics.readings import Assumption
from semantics.terms import BOOL, FALSE, Term, truth
from semantics.values import Aggregate, Float, Int, Lanes, Shaped, Value, as_scalar, where

UNDEF = Assumption("undef", "An undef may differ at every use, and is less undefined than poison.")

_RETURNS = {"func.return", "llvm.return", "spirv.ReturnValue"}
_MOVES = {
    *("llvm.insertvalue", "llvm.extractvalue", "llvm.shufflevector", "spirv.VectorShuffle"),
    *("spirv.CompositeConstruct", "spirv.CompositeInsert", "spirv.CompositeExtract"),
}
_INDEXED_MOVES = {
    *("llvm.insertelement", "llvm.extractelement"),
    *("spirv.VectorInsertDynamic", "spirv.VectorExtractDynamic"),
}


def _is_only_moved(frame: Frame) -> bool:
    """Whether nothing computes with the op's result on its way to being observed."""
    ops = list(walk(frame.run.function.body))
    pending, seen = list(frame.run.op.results), set(frame.run.op.results)

    def observes(op: Op) -> bool:
        is_event = is_observable(op) and semantics_of(op) is None
        return is_event or (op.name in _RETURNS and not frame.callers)

    while pending:
        held = pending.pop()
        for user in (op for op in ops if held in op.operands and not observes(op)):
            is_indexed_move = user.name in _INDEXED_MOVES and user.operands[-1] != held
            if user.name not in _MOVES and not is_indexed_move:
                return False
            pending += set(user.results) - seen
            seen.update(user.results)
    return True


def _may_be_steered(frame: Frame) -> bool:
    """Whether a choice could say where an undef goes, and so differ at each end of the bracket."""
    body = frame.run.function.body
    steady = set(body[0].arguments)
    for op in walk(body):
        if _makes_no_choice(op) and steady.issuperset(op.operands):
            steady.update(op.results)
        if not steady.issuperset(_steering_operands(op)):
            return True
    return bool(frame.callers)


def _makes_no_choice(op: Op) -> bool:
    semantics = semantics_of(op)
    is_integral = all(isinstance(v.type, IntType | IndexType) for v in (*op.operands, *op.results))
    is_arithmetic = semantics is not None and semantics.level is Level.ELEMENT and is_integral
    return is_arithmetic or op.name.lower().endswith("constant")


def _steering_operands(op: Op) -> Sequence[Variable]:
    if op.name in _INDEXED_MOVES:
        return op.operands[-1:]
    if len(op.successors) > 1 or op.name == "scf.condition":
        return op.operands[:1]
    return op.operands if op.regions else ()


def _counts_as_poison(frame: Frame) -> Term:
    run = frame.run
    if run.world.replaying:
        return truth(run.is_source)
    if _is_only_moved(frame) and not (run.is_source and _may_be_steered(frame)):
        # Such an undef is the same end of the bracket on both sides, so one can refine another.
        return run.world.free(Site("undef"), BOOL, Role.POISON)
    # The plain value is tried too, because some ops have UB on a value and none on poison.
    return FALSE if run.is_source else ~run.either("plain undef")


@control("llvm.mlir.undef", "spirv.Undef")
def undef(frame: Frame) -> list[Lanes]:
    run = frame.run
    run.assume(UNDEF)
    run.doubt("an undef may differ at every use")
    poison = _counts_as_poison(frame)
    if not run.is_source or run.world.replaying:
        run.poison_may_be_undef |= poison

    def in_lane(lane: int) -> Value:
        run.enter_lane(lane)
        return run.any_result("undef", poison)

    return [tuple(map(in_lane, range(run.world.lanes)))]


@per_lane("llvm.freeze")
def freeze(run: Run, value: Value) -> Value:
    if isinstance(value, Aggregate):
        return Aggregate(tuple(freeze(run, field) for field in value.fields))
    if isinstance(value, Shaped):
        elements = tuple(as_scalar(freeze(run, value.elements[n])) for n in run.each_element(value))
        return replace(value, elements=elements)
    scalar = as_scalar(value)
    if scalar.poison is FALSE:
        return scalar
    bits = run.choose("frozen", scalar.bits.width)
    anything = Float.from_bits(bits, scalar.format) if isinstance(scalar, Float) else Int(bits)
    return where(scalar.poison, anything, replace(scalar, poison=FALSE))
