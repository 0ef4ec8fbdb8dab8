"""Running a source and a target on the same inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from semantics.errors import Unsupported
from semantics.execution.calls import call
from semantics.execution.conversion import converted
from semantics.execution.frame import Frame
from semantics.execution.hosts import check_hosts
from semantics.execution.inputs import Inputs
from semantics.execution.launches import check_launches, launches_in, rule_out_new_races
from semantics.execution.layout import Layout
from semantics.execution.names import Name, Role
from semantics.execution.outcome import Outcome
from semantics.execution.run import Run
from semantics.execution.settings import ExecutionSettings, Goal
from semantics.execution.support import KERNEL
from semantics.execution.warps import captured_first, needs_every_lane, with_lane_ids
from semantics.ir import Attributes, Function, Op, Program, Variable, walk
from semantics.ir.arguments import CONSTANT, NOUNDEF, UNIFORM
from semantics.ir.types import Type
from semantics.memory.escapes import left_behind, publish
from semantics.memory.footprint import footprint_of
from semantics.readings import Assumption, ReadingLog, Switch
from semantics.terms import BOOL, TRUE, Model, any_of
from semantics.values import Lanes, Mask, Value

LANES = Assumption(
    "lanes",
    "Arguments differ per lane unless uniform, any non-empty set of lanes may be active on entry, "
    "and only active lanes are observed.",
)
UNIFORM_KERNEL_ARGUMENTS = Assumption(
    "kernel-arguments", "Each argument of a kernel has the same value in all lanes."
)


@dataclass(frozen=True)
class Execution:
    inputs: Inputs
    mask: Mask
    arguments: list[Lanes]
    source: Outcome
    target: Outcome  # its results are in the source's types

    @property
    def settings(self) -> ExecutionSettings:
        return self.inputs.settings

    def under(self, max_work: int) -> "Execution | None":
        """The execution under a higher limit on work, if that would follow no loop further."""
        settings = replace(self.settings, max_work=max_work)
        if min(self.source.work_wanted, self.target.work_wanted) <= settings.work_limit:
            return None
        return replace(self, inputs=replace(self.inputs, settings=settings))


def execute(
    source: Program, target: Program, settings: ExecutionSettings, model: Model | None = None
) -> Execution:
    """Run both sides on symbolic inputs, or on the model's. Neither sees the other."""
    readings = ReadingLog(settings.switches)
    has_shape_ops = any(map(_is_shape_op, (*source.ops(), *target.ops())))
    indexes_tensors = not settings.summarises and any(
        map(_addresses_a_tensor, (*source.ops(), *target.ops()))
    )
    layout = Layout(readings, settings.summarises, has_shape_ops, indexes_tensors, settings.vscale)
    layout = replace(
        layout,
        memory=footprint_of((source, target), lambda: layout.index_width),
        reduces_loosely=_reduces_loosely(source) and not _reduces_loosely(target),
    )
    old, new = source.entry, target.entry
    inputs = Inputs(settings, layout, readings, model, _shape_inputs(source), old.attributes)
    try:
        check_launches(source, target)
        check_hosts(source, target, settings.registry)
        # Code that launches kernels runs once, so every lane runs it alike.
        is_host = bool(launches_in(source))
        is_full = is_host or needs_every_lane(old)
        if is_full and not is_host:
            readings.note(LANES)
        mask = (TRUE,) * settings.lanes if is_full else _entry_mask(inputs)
        arguments = with_lane_ids(old, _arguments(inputs, old, is_host))
        passed = _in_types(layout, arguments, old.argument_types, new.argument_types, len(mask))
        after = _run(Run(inputs, target, mask, is_source=False), target, passed)
        before = _run(Run(inputs, source, mask, is_source=True), source, arguments)
        if settings.goal is Goal.PROOF:
            rule_out_new_races(before, after)
        after.results = _in_types(
            layout, after.results, new.result_types, old.result_types, len(mask)
        )
    except Unsupported as error:
        error.location = error.location or old.location
        raise
    return Execution(inputs, mask, arguments, before, after)


def _reduces_loosely(program: Program) -> bool:
    kinds = (op.attributes.get("op") for op in program.ops() if op.name == "gpu.subgroup_reduce")
    return any(kind in (frozenset(["minnumf"]), frozenset(["maxnumf"])) for kind in kinds)


def _is_shape_op(op: Op) -> bool:
    return op.name.startswith("shape.")


def _takes_shapes(op: Op) -> bool:
    """`shape_of` and `dim` take any tensor, and ask only for its sizes."""
    return _is_shape_op(op) and op.name not in ("shape.shape_of", "shape.dim")


def _addresses_a_tensor(op: Op) -> bool:
    has_tensor = any(getattr(operand.type, "kind", "") == "tensor" for operand in op.operands)
    return op.name.startswith("tensor.") or (op.name.startswith("vector.") and has_tensor)


def _shape_inputs(source: Program) -> Callable[[Name], bool]:
    """Which lists of indices are shapes. That restricts them, so the target has no say."""
    if not any(map(_is_shape_op, source.ops())):
        return lambda name: False
    ops = list(walk(source.entry.body))

    def may_reach_shape_op(argument: Variable) -> bool:
        held = {argument}
        for op in (op for op in ops if not held.isdisjoint(op.operands)):
            if _takes_shapes(op) or op.regions or op.successors or "callee" in op.attributes:
                return True
            if op.name.endswith(("yield", "condition", "tensor.reshape")):
                return True
            if op.name in ("tensor.cast", "arith.select"):
                held.update(op.results)
        return False

    arguments = enumerate(source.entry.body[0].arguments)
    others = {f"arg{number}" for number, value in arguments if not may_reach_shape_op(value)}
    return lambda name: name.base not in others


def _entry_mask(inputs: Inputs) -> Mask:
    lanes = inputs.settings.lanes
    if inputs.settings.subgroup_size is None:
        return (TRUE,)
    inputs.readings.note(LANES)
    if lanes == 1 or inputs.readings.is_set(Switch.ALL_LANES_ACTIVE):
        return (TRUE,) * lanes
    mask = tuple(inputs.free(Name("active", lane), BOOL, Role.ACTIVE) for lane in range(lanes))
    inputs.axioms.append(any_of(mask))
    return mask


def _arguments(inputs: Inputs, function: Function, is_host: bool) -> list[Lanes]:
    lanes, readings = inputs.settings.lanes, inputs.readings
    are_uniform = lanes == 1 or is_host
    if (
        function.argument_types
        and lanes > 1
        and any(name in function.attributes for name in KERNEL)
    ):
        are_uniform = not readings.is_set(Switch.VARYING_KERNEL_ARGUMENTS)
        if are_uniform:
            readings.note(UNIFORM_KERNEL_ARGUMENTS)

    def argument(type: Type, attributes: Attributes, name: Name) -> Value:
        if CONSTANT in attributes:
            return inputs.arbitrary_splat(type, name)
        is_defined = NOUNDEF in attributes or readings.is_set(Switch.DEFINED_INPUTS)
        return inputs.arbitrary(type, name, defined=is_defined)

    captured = captured_first(function)
    # Any other input is then UB, and one buffer for all lanes makes a far smaller query.
    are_captures_uniform = Switch.UNIFORM_CAPTURES in inputs.settings.switches
    arguments = []
    for number, type in enumerate(function.argument_types):
        attributes, base = function.argument_attributes[number], f"arg{number}"
        if are_uniform or UNIFORM in attributes or CONSTANT in attributes:
            arguments.append((argument(type, attributes, Name(base)),) * lanes)
        elif are_captures_uniform and function.body[0].arguments[number] in captured:
            arguments.append((argument(type, attributes, Name(base, 0)),) * lanes)
        else:
            arguments.append(tuple(argument(type, attributes, Name(base, n)) for n in range(lanes)))
    return arguments


def _in_types(
    layout: Layout, values: list[Lanes], old: Sequence[Type], new: Sequence[Type], lanes: int
) -> list[Lanes]:
    rows = [converted(layout, [v[lane] for v in values], old, new) for lane in range(lanes)]
    return list(zip(*rows, strict=True))


def _run(run: Run, program: Program, arguments: list[Lanes]) -> Outcome:
    frame = Frame(run, program)
    for check in run.settings.registry.entry_checks:
        check(run)
    results = call(frame, program.entry, arguments)
    run.outcome.results = publish(run, results, run.entry_mask)
    run.outcome.memory = left_behind(run, results)
    run.outcome.returns = [(op, edge.mask) for op, edge in frame.returns]
    return run.outcome
