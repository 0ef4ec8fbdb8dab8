"""Takes modules through passes, and finds what became of each function."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rewrites.changes.claims import counterpart, is_unchanged
from rewrites.claim import AFTER_THE_PASSES
from rewrites.mlir.lexing import without_spans
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.outline import Outline
from rewrites.mlir.skew import without_defaults
from rewrites.mlir.tool import GENERIC_FORM, Tool
from rewrites.mlir.wide_floats import with_exact_floats
from rewrites.passes.flags import Stage
from rewrites.text import Chunk, InputError, TimedOut


@dataclass(frozen=True)
class Change:
    """A function before and after the passes."""

    source: Definition
    target: Definition | InputError | None  # None if the passes removed it
    joint_failure: InputError | None = None  # of its module, if no function fails alone

    @cached_property
    def is_unchanged(self) -> bool:
        return isinstance(self.target, Definition) and is_unchanged(self.source, self.target)


@dataclass(frozen=True)
class _Job:
    """Text to run the passes on, for the sake of these functions in it."""

    text: str
    sources: list[Definition]


def run_passes(
    tool: Tool, stages: Sequence[Stage], sources: Iterable[Definition]
) -> dict[Definition, Change]:
    changes = run_for_generic_form(tool, stages, sources)
    return dict(zip(changes, made_readable(tool, stages, list(changes.values())), strict=True))


def run_for_generic_form(
    tool: Tool, stages: Sequence[Stage], sources: Iterable[Definition]
) -> dict[Definition, Change]:
    """Run whole modules. Where that fails, one function is usually to blame, so run each alone."""
    by_module: dict[Module, list[Definition]] = {}
    for source in sources:
        by_module.setdefault(source.module, []).append(source)
    found = _run_jobs(tool, stages, [_Job(key.generic, group) for key, group in by_module.items()])
    alone = [
        _Job(_without_others(source), [source])
        for source, change in found.items()
        if isinstance(change.target, InputError) and len(source.module.definitions) > 1
    ]
    changes = found | _run_jobs(tool, stages, alone)
    for group in by_module.values():
        error = found[group[0]].target
        # Being slow on many functions together is no fault.
        if not isinstance(error, InputError) or isinstance(error, TimedOut):
            continue
        if not any(isinstance(changes[source].target, InputError) for source in group):
            changes |= {each: replace(changes[each], joint_failure=error) for each in group}
    return changes


def _run_jobs(tool: Tool, stages: Sequence[Stage], jobs: list[_Job]) -> dict[Definition, Change]:
    texts: list[str | InputError] = [job.text for job in jobs]
    for stage in stages:
        inputs = [with_exact_floats(text) for text in texts if isinstance(text, str)]
        outputs = iter(tool.run(inputs, (*stage.passes, GENERIC_FORM)))
        texts = [next(outputs) if isinstance(text, str) else text for text in texts]
    found: dict[Definition, Change] = {}
    for job, text in zip(jobs, texts, strict=True):
        file = job.sources[0].module.outline.chunk.file + AFTER_THE_PASSES
        module = tool.module(Outline(Chunk("", file)), text)
        found |= {source: _matched(source, module) for source in job.sources}
    return found


def _matched(source: Definition, output: Module | InputError) -> Change:
    return Change(source, counterpart(source, output) if isinstance(output, Module) else output)


def made_readable(tool: Tool, stages: Sequence[Stage], changes: Sequence[Change]) -> list[Change]:
    """With targets that have text to show. It takes two launches, however many they are."""
    outputs = {
        at: change.target.module
        for at, change in enumerate(changes)
        if isinstance(change.target, Definition) and not change.is_unchanged
        if not change.target.module.outline.code
    }
    modules = list(dict.fromkeys(outputs.values()))
    readable = dict(zip(modules, _readable(tool, modules), strict=True))
    found = list(changes)
    for at, module in outputs.items():
        source = changes[at].source
        found[at] = _matched(source, readable[module])
        if isinstance(found[at].target, InputError) and len(module.definitions) > 1:
            (alone,) = _run_jobs(tool, stages, [_Job(_without_others(source), [source])]).values()
            found[at] = alone if alone.is_unchanged else _alone_readable(tool, alone)
    return found


def _alone_readable(tool: Tool, change: Change) -> Change:
    if not isinstance(change.target, Definition):
        return change
    return _matched(change.source, _readable(tool, [change.target.module])[0])


def _readable(tool: Tool, modules: list[Module]) -> list[Module | InputError]:
    """The same modules with text to show: in custom form, unless printing that loses something."""
    generic = [Chunk(with_exact_floats(each.generic), each.outline.chunk.file) for each in modules]
    printed = tool.run([chunk.text for chunk in generic], ())
    custom = [
        Chunk(with_exact_floats(text), chunk.file) if isinstance(text, str) else chunk
        for chunk, text in zip(generic, printed, strict=True)
    ]
    found = tool.read(custom)
    lossy = [
        at
        for at, again in enumerate(found)
        if not isinstance(again, Module) or _contents(again) != _contents(modules[at])
    ]
    for at, again in zip(lossy, tool.read([generic[at] for at in lossy]), strict=True):
        found[at] = again
    return found


def _contents(module: Module) -> list[str]:
    return [without_defaults(symbol.generic) for symbol in module.symbols.values()]


def _without_others(source: Definition) -> str:
    module, needed = source.module, {source, *source.references}
    others = (each.op for each in module.definitions if each not in needed)
    return without_spans(module.generic, [(op.start, op.end) for op in others])
