"""Ops that have a meaning, but not one that we know. A pair may hold them if it leaves them alone.

A proof assumes nothing of such an op. It may have any effect, look at other lanes, have UB or
never return. So both sides must run the same ones, in the same order and with the same lanes, and
only then do they share the results. A counterexample must hold whatever the results are.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from semantics.errors import Unsupported
from semantics.execution.events import is_observable, perform_event
from semantics.execution.names import Name, Role
from semantics.execution.registry import Registry
from semantics.execution.run import Run
from semantics.execution.settings import Goal
from semantics.ir import Op, Program, Region, Variable, walk
from semantics.ir.dialects import is_upstream
from semantics.ir.types import AggregateType, MemRefType, NamedType, PointerType, ShapedType, Type
from semantics.readings import Assumption
from semantics.terms import FALSE, any_of
from semantics.values import Lanes, Scalar, Value
from semantics.values.handle import is_handle

OPAQUE_OPS = Assumption(
    "opaque-ops",
    "In a counterexample, an op without a meaning here returns, without UB, some value on which "
    "the failure does not depend.",
)
_COUNTER_BITS = 20  # more than enough for the most ops that a run executes


@dataclass
class _Executions:
    count: int = 0


def is_opaque(op: Op, registry: Registry) -> bool:
    return op.name not in registry.ops and not is_observable(op)


def ops_in_view(region: Region, registry: Registry) -> Iterator[Op]:
    """Every op but those inside an opaque one, which never run."""
    for op in (op for block in region for op in block.ops):
        yield op
        for inner in () if is_opaque(op, registry) else op.regions:
            yield from ops_in_view(inner, registry)


def check_can_be_opaque(op: Op, is_terminator: bool) -> None:
    types = [value.type for value in (*op.operands, *captured_by(op), *op.results)]
    has_hidden_data = any("dense_resource" in each.printed_attributes for each in _with_nested(op))
    is_ours = op.name.startswith(("gcn.", "refine."))
    if is_terminator or is_ours or has_hidden_data or not all(map(_is_plain_data, types)):
        raise Unsupported("op", op.name, op.location)


def change_of_opaque_ops(source: Program, target: Program, registry: Registry) -> str:
    """Why the pair is `unknown`, if it is. With one of MLIR's own ops, the gap is ours."""
    before, after = (_opaque_ops(program, registry) for program in (source, target))
    for ops, others, verb in (before, after, "removes or changes"), (after, before, "adds"):
        surplus = Counter(map(_identity, ops)) - Counter(map(_identity, others))
        if op := next((op for op in ops if _identity(op) in surplus), None):
            if op.registered and not is_upstream(op.name):
                return f"the rewrite {verb} {_without_meaning(op)}"
            raise Unsupported("op", op.name, op.location)
    return ""


def captured_by(op: Op) -> tuple[Variable, ...]:
    """The values from outside that its regions use."""
    inner = _with_nested(op)[1:]
    blocks = [block for each in (op, *inner) for region in each.regions for block in region]
    defined = {value for block in blocks for value in block.arguments}
    defined.update(value for each in inner for value in each.results)
    return tuple(dict.fromkeys(v for each in inner for v in each.operands if v not in defined))


def opaque_op(run: Run, operands: Sequence[Lanes]) -> list[Lanes]:
    """The operands include the captured values."""
    op = run.op
    run.approximates(f"the difference may depend on {_without_meaning(op)}")
    if run.goal is Goal.REFUTATION:
        return _any_results(run)
    # The executor runs an op once for all lanes that reach it together. So two executions with
    # the same number, which match on every input, are made by the same lanes.
    executions = run.state(_Executions)
    executions.count += 1
    with run.as_op(replace(op, operands=(*op.operands, *captured_by(op)))):
        kind = f"{op.name} {_identity(op)}, execution {executions.count}"
        results = perform_event(run, kind, operands, reading=None)
    last = run.inputs.free(Name("last opaque op"), _COUNTER_BITS, Role.SIZE)
    run.outcome.stopped |= any_of(run.mask) & last.eq(executions.count)
    return results


def forbid_refutation(run: Run) -> None:
    """No run that gets here counts as a counterexample."""
    if run.goal is Goal.REFUTATION and any_of(run.mask) is not FALSE:
        run.inputs.axioms.append(~any_of(run.mask))


def any_value(run: Run, type: Type) -> Value:
    """A value, or poison, that a counterexample may not depend on."""

    def element(type: Type, name: Name) -> Scalar:
        bits = run.choose("opaque", run.layout.width_of(type), universal=True)
        return run.layout.scalar(type, bits, run.choose("poison", 1, universal=True).bit(0))

    if is_handle(type) or _has_open_size(type) or run.layout.is_indexed(type):
        forbid_refutation(run)
        return run.inputs.zero(type)
    return run.layout.build(type, element)


def _any_results(run: Run) -> list[Lanes]:
    op = run.op
    run.assume(OPAQUE_OPS)
    # An op without results may be there to state an assumption. A region may hold anything, and
    # any op may write to memory.
    if (op.operands and not op.results) or op.regions or run.layout.memory:
        forbid_refutation(run)
    return [tuple(any_value(run, result.type) for _ in run.each_lane()) for result in op.results]


def _has_open_size(type: Type) -> bool:
    return isinstance(type, ShapedType) and (type.shape is None or None in type.shape)


def _is_plain_data(type: Type) -> bool:
    """Not a pointer or a buffer, through which an op could reach memory behind our back."""
    if isinstance(type, AggregateType):
        return not any(map(is_handle, type.fields)) and all(map(_is_plain_data, type.fields))
    if isinstance(type, ShapedType):
        return not isinstance(type.element, NamedType)
    return is_handle(type) or not isinstance(type, NamedType | MemRefType | PointerType)


def _opaque_ops(program: Program, registry: Registry) -> list[Op]:
    functions = {program.entry.name: program.entry, **program.callees}.values()
    ops = (op for function in functions for op in ops_in_view(function.body, registry))
    return [op for op in ops if is_opaque(op, registry)]


def _with_nested(op: Op) -> list[Op]:
    return [op, *(inner for region in op.regions for inner in walk(region))]


def _identity(op: Op) -> str:
    """Equal for two ops that differ only in which values they are given."""
    numbers: dict[Variable, int] = {}

    def values(variables: Sequence[Variable]) -> list[tuple[int, str]]:
        return [(numbers.setdefault(v, len(numbers)), str(v.type)) for v in variables]

    def spelled(op: Op) -> list[object]:
        regions = [
            [(values(b.arguments), [(values(o.operands), spelled(o)) for o in b.ops]) for b in each]
            for each in op.regions
        ]
        return [op.name, op.printed_attributes, values(op.results), op.successors, regions]

    whole = [str(operand.type) for operand in op.operands], spelled(op)
    return sha256(repr(whole).encode()).hexdigest()


def _without_meaning(op: Op) -> str:
    return f"{op.name}, which has no meaning here (give it one with --define)"
