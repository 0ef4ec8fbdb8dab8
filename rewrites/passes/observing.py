"""Runs each function through the passes as it is written, and again with observers.

Observers give a test that returns nothing something to compare. They also change what passes do:
one on a spare result turns off the patterns that drop that result, and any of them is an op that
a pass cannot move or convert. So no single run speaks for the function.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice

from rewrites.mlir.module import Definition, Module
from rewrites.mlir.tool import Tool
from rewrites.passes.flags import Stage
from rewrites.passes.observers import (
    as_spirv_call,
    observer_ids,
    with_calls_as_observers,
    with_observers,
)
from rewrites.passes.running import Change, made_readable, run_for_generic_form, run_passes
from rewrites.text import InputError


@dataclass
class Changes:
    """What the passes make of one function."""

    as_written: Change
    observed: list[Change] = field(default_factory=list)  # the one with most observers first
    obstacle: str = ""  # why some unused value could not be observed
    joint_failure: InputError | None = None  # of its module as written, if no function fails alone


def changes_of(
    tool: Tool, stages: Sequence[Stage], functions: Sequence[Definition]
) -> dict[Definition, Changes]:
    as_written = run_for_generic_form(tool, stages, functions)
    found = {
        function: Changes(change, joint_failure=change.joint_failure)
        for function, change in as_written.items()
    }
    accepted = [each for each in functions if isinstance(found[each].as_written.target, Definition)]
    tried: dict[Definition, set[str]] = {each: set() for each in accepted}
    for spare_results in True, False:
        observe = cache(partial(with_observers, spare_results=spare_results))
        sources = {}
        for function in accepted:
            source = _same_in(observe(function.module), function)
            if source is not function and (ids := observer_ids(source)) and ids != tried[function]:
                sources[function], tried[function] = source, ids
        results = run_for_generic_form(tool, stages, sources.values())
        changes = {function: results[source] for function, source in sources.items()}
        blocked = [
            function
            for function, change in changes.items()
            if isinstance(change.target, InputError) and _involves_spirv(found[function].as_written)
        ]
        changes |= _with_spirv_calls(tool, stages, blocked, spare_results)
        for function, change in changes.items():
            if obstacle := _obstacle(change):
                found[function].obstacle = obstacle
            else:
                found[function].observed.append(change)
    every = [change for each in found.values() for change in (each.as_written, *each.observed)]
    readable = iter(made_readable(tool, stages, every))
    for each in found.values():
        each.as_written, *observed = islice(readable, 1 + len(each.observed))
        each.observed = [change for change in observed if not _obstacle(change)]
        each.obstacle = next(filter(None, map(_obstacle, observed)), each.obstacle)
    return found


def _involves_spirv(change: Change) -> bool:
    sides = (change.source, change.target)
    return any(isinstance(side, Definition) and side.op.name == "spirv.func" for side in sides)


def _with_spirv_calls(
    tool: Tool, stages: Sequence[Stage], functions: list[Definition], spare_results: bool
) -> dict[Definition, Change]:
    observe = cache(partial(with_observers, spare_results=spare_results, spelling=as_spirv_call))
    restore = cache(with_calls_as_observers)
    sources = {function: _same_in(observe(function.module), function) for function in functions}
    results = run_passes(tool, stages, sources.values())
    changes = {}
    for function, calling in sources.items():
        source, target = _same_in(restore(calling.module), calling), results[calling].target
        if isinstance(target, Definition) and observer_ids(source):
            changes[function] = Change(source, _same_in(restore(target.module), target))
    return changes


def _same_in(module: Module, function: Definition) -> Definition:
    return module.symbols[function.scope, function.name]


def _obstacle(change: Change) -> str:
    target = change.target
    if isinstance(target, InputError):
        if "materialization" in target.message:
            return "the passes cannot convert an unused value back for its observer"
        return f"the passes fail once an unused value has an observer: {target.message}"
    if target is None or not observer_ids(change.source) <= _ids_with_kernels(target):
        return "the passes lost the observer of an unused value"
    return ""


def _ids_with_kernels(function: Definition) -> set[str]:
    """Outlining moves an observer into a kernel. The verdict is then about `gpu.launch_func`."""
    kernels = (each for each in function.references if each.op.name == "gpu.func")
    return observer_ids(function).union(*map(observer_ids, kernels))
