"""`undef` and `freeze`.

An undef may differ at every use, even through derived values, which one term cannot say. So it is
under-approximated by one plain value, and over-approximated by poison.
"""

from collections.abc import Sequence
from dataclasses import replace

from semantics.execution.events import is_observable
from semantics.execution.frame import Frame
from semantics.execution.names import Name, Role
from semantics.execution.registry import Level, Registry, control, per_lane
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.ir import Op, Variable, walk
from semantics.ir.types import IndexType, IntType
from semantics.readings import Assumption
from semantics.terms import BOOL, FALSE, Term, truth
from semantics.values import Aggregate, Float, Int, Lanes, Shaped, Value, as_scalar, where

UNDEF = Assumption("undef", "An undef may differ at every use, and is less undefined than poison.")

_UNDEFS = ("llvm.mlir.undef", "spirv.Undef")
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
        is_event = is_observable(op) and op.name not in frame.run.settings.registry.ops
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
    """Whether a choice could say where an undef goes, which poison would hide."""
    body = frame.run.function.body
    steady = set(body[0].arguments)
    for op in walk(body):
        if _makes_no_choice(op, frame.run.settings.registry) and steady.issuperset(op.operands):
            steady.update(op.results)
        if not steady.issuperset(_steering_operands(op)):
            return True
    return bool(frame.callers)


def _makes_no_choice(op: Op, registry: Registry) -> bool:
    semantics = registry.ops.get(op.name)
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
    is_over = run.polarity is Polarity.OVER
    if run.goal is Goal.REFUTATION:
        return truth(is_over)
    if _is_only_moved(frame) and (is_over or not _may_be_steered(frame)):
        # Such an undef is poison on both sides or on neither, so that one can refine another.
        return run.inputs.free(Name("undef"), BOOL, Role.POISON)
    # The plain value is tried too, because some ops have UB on a value and none on poison.
    return ~run.either("plain undef") if is_over else FALSE


@control(*_UNDEFS)
def undef(frame: Frame) -> list[Lanes]:
    run = frame.run
    run.assume(UNDEF)
    run.approximates("an undef may differ at every use")
    poison = _counts_as_poison(frame)
    if run.polarity is Polarity.OVER:
        run.poison_may_be_undef |= poison
    return [tuple(run.any_result("undef", poison) for _ in run.each_lane())]


@per_lane("llvm.freeze")
def freeze(run: Run, value: Value) -> Value:
    is_undef = (
        op.name in _UNDEFS and op.results == run.op.operands for op in walk(run.function.body)
    )
    # A frozen undef is exactly any one value, so it needs no approximation.
    return run.any_result("frozen") if any(is_undef) else _frozen(run, value)


def _frozen(run: Run, value: Value) -> Value:
    if isinstance(value, Aggregate):
        return Aggregate(tuple(_frozen(run, field) for field in value.fields))
    if isinstance(value, Shaped):
        elements = tuple(
            as_scalar(_frozen(run, value.elements[n])) for n in run.each_element(value)
        )
        return replace(value, elements=elements)
    scalar = as_scalar(value)
    if scalar.poison is FALSE:
        return scalar
    bits = run.choose("frozen", scalar.bits.width)
    anything = Float.from_bits(bits, scalar.format) if isinstance(scalar, Float) else Int(bits)
    return where(scalar.poison, anything, replace(scalar, poison=FALSE))
