"""Running a source and a target on the same inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from semantics.errors import Unsupported
from semantics.execution.conversion import converted
from semantics.execution.frame import Frame
from semantics.execution.outcome import Outcome
from semantics.execution.run import Run
from semantics.execution.support import KERNEL, NOUNDEF, UNIFORM
from semantics.execution.world import Role, Site, World
from semantics.ir import Attributes, Function, Op, Program
from semantics.ir.types import Type
from semantics.readings import Assumption, Switch
from semantics.terms import BOOL, TRUE, any_of
from semantics.values import Lanes, Mask

LANES = Assumption(
    "lanes",
    "Arguments differ per lane unless uniform, any non-empty set of lanes may be active on entry, "
    "and only active lanes are observed.",
)


@dataclass(frozen=True)
class Execution:
    world: World
    mask: Mask
    arguments: list[Lanes]
    source: Outcome
    target: Outcome  # its results are in the source's types


def execute(source: Program, target: Program, world: World) -> Execution:
    entry = source.entry
    try:
        mask, arguments = _entry_mask(world), _arguments(world, entry)
        passed = _in_types(world, arguments, entry.argument_types, target.entry.argument_types)
        # The target goes first: the source may choose to match what the target's flags allow.
        after = _run(Run(world, mask, is_source=False), target, passed)
        world.target_terms = cache(after.terms)
        before = _run(Run(world, mask, is_source=True), source, arguments)
        after.results = _in_types(
            world, after.results, target.entry.result_types, entry.result_types
        )
    except Unsupported as error:
        error.location = error.location or entry.location
        raise
    return Execution(world, mask, arguments, before, after)


def _entry_mask(world: World) -> Mask:
    if world.subgroup_size is None:
        return (TRUE,)
    world.assumptions[LANES] = None
    if world.lanes == 1 or world.reading(Switch.ALL_LANES_ACTIVE):
        return (TRUE,) * world.lanes
    mask = tuple(world.free(Site("active", lane), BOOL, Role.ACTIVE) for lane in range(world.lanes))
    world.facts.append(any_of(mask))
    return mask


def _arguments(world: World, function: Function) -> list[Lanes]:
    is_kernel = any(name in function.attributes for name in KERNEL)
    arguments = []
    for number, type in enumerate(function.argument_types):
        attributes = function.argument_attributes[number]
        is_uniform = world.lanes == 1 or is_kernel or UNIFORM in attributes
        sites = [
            Site(f"arg{number}", lane) for lane in ([None] if is_uniform else range(world.lanes))
        ]
        values = tuple(world.arbitrary(type, site, defined=NOUNDEF in attributes) for site in sites)
        arguments.append(values * world.lanes if is_uniform else values)
    return arguments


def _in_types(
    world: World, values: list[Lanes], old: Sequence[Type], new: Sequence[Type]
) -> list[Lanes]:
    rows = [converted(world, [v[lane] for v in values], old, new) for lane in range(world.lanes)]
    return list(zip(*rows, strict=True))


def _run(run: Run, program: Program, arguments: list[Lanes]) -> Outcome:
    entry = program.entry
    run.op_numbers = {id(op): number for number, op in enumerate(program.ops())}
    run.function = entry
    run.op = Op(entry.kind, (), (), {}, entry.location)
    frame = Frame(run, program)
    run.outcome.results = call(frame, entry, arguments)
    run.outcome.returns = [(op, edge.mask) for op, edge in frame.returns]
    return run.outcome


def call(frame: Frame, function: Function, arguments: Sequence[Lanes]) -> list[Lanes]:
    """Run a function in a fresh frame."""
    run = frame.run
    _require_defined(run, arguments, function.argument_attributes, "argument")
    caller, run.function = run.function, function
    frame.run_region(function.body, arguments, run.mask)
    run.function = caller
    results = frame.joined([edge for _, edge in frame.returns], function.result_types)
    _require_defined(run, results, function.result_attributes, "result")
    return results


def _require_defined(
    run: Run, values: Sequence[Lanes], attributes: Sequence[Attributes], what: str
) -> None:
    for number, (lanes, stated) in enumerate(zip(values, attributes, strict=True)):
        for lane, value in enumerate(lanes if NOUNDEF in stated else ()):
            run.enter_lane(lane)
            run.undefined_if(value.has_poison(), f"{what} {number} is noundef, but poison")
