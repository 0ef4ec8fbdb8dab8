"""Takes modules through passes, and finds what became of each function."""

from collections.abc import Sequence
from dataclasses import dataclass

from rewrites.changes.claims import counterpart, is_unchanged
from rewrites.claim import AFTER_THE_PASSES
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.outline import Outline
from rewrites.mlir.skew import without_defaults
from rewrites.mlir.tool import GENERIC_FORM, Tool
from rewrites.passes.flags import Stage
from rewrites.passes.observers import observer_ids, with_observers
from rewrites.text import Chunk, InputError


@dataclass(frozen=True)
class Outcome:
    source: Definition  # with its observers
    target: Definition | InputError | None  # None if the passes removed it

    @property
    def is_unchanged(self) -> bool:
        return isinstance(self.target, Definition) and is_unchanged(self.source, self.target)


@dataclass(frozen=True)
class _Job:
    """Text to run the passes on, for the sake of these functions in it."""

    text: str
    sources: list[Definition]


def outcomes(
    tool: Tool, stages: Sequence[Stage], modules: Sequence[Module]
) -> dict[Definition, Outcome]:
    """What became of each function of the modules."""
    observed = {
        plain: source
        for module in modules
        for plain, source in zip(
            module.definitions, with_observers(module).definitions, strict=True
        )
    }
    results = _run(tool, stages, list(observed.values()))
    found = {plain: results[source] for plain, source in observed.items()}
    # An observer on a spare result turns off the very patterns that drop such results or calls.
    retries = {
        plain: source
        for module in modules
        for plain, source in zip(
            module.definitions, with_observers(module, spare_results=False).definitions, strict=True
        )
        if found[plain].is_unchanged and source.generic != observed[plain].generic
    }
    results = _run(tool, stages, list(retries.values()))
    found |= {plain: results[source] for plain, source in retries.items()}
    return found | _blocked_by_observers(tool, stages, found)


def _blocked_by_observers(
    tool: Tool, stages: Sequence[Stage], found: dict[Definition, Outcome]
) -> dict[Definition, Outcome]:
    """A conversion may be unable to cast a value back for its observer. That is our doing."""
    suspects = [
        plain
        for plain, outcome in found.items()
        if isinstance(outcome.target, InputError)
        and "materialization" in outcome.target.message
        and observer_ids(outcome.source)
    ]
    error = InputError("the passes cannot convert an unused value back for its observer")
    return {
        plain: Outcome(found[plain].source, error)
        for plain, outcome in _run(tool, stages, suspects).items()
        if not isinstance(outcome.target, InputError)
    }


def _run(
    tool: Tool, stages: Sequence[Stage], sources: list[Definition]
) -> dict[Definition, Outcome]:
    """Run whole modules. Where that fails, one function is usually to blame, so run each alone."""
    by_module: dict[Module, list[Definition]] = {}
    for source in sources:
        by_module.setdefault(source.module, []).append(source)
    found = _run_jobs(tool, stages, [_Job(key.generic, group) for key, group in by_module.items()])
    alone = [
        _Job(_without_others(source), [source])
        for source, outcome in found.items()
        if isinstance(outcome.target, InputError) and len(source.module.definitions) > 1
    ]
    return found | _run_jobs(tool, stages, alone)


def _run_jobs(tool: Tool, stages: Sequence[Stage], jobs: list[_Job]) -> dict[Definition, Outcome]:
    texts: list[str | InputError] = [job.text for job in jobs]
    for stage in stages:
        outputs = iter(tool.run(_texts(texts), (*stage.passes, GENERIC_FORM)))
        texts = [next(outputs) if isinstance(text, str) else text for text in texts]
    found: dict[Definition, Outcome] = {}
    changed: dict[Module, _Job] = {}
    for job, text in zip(jobs, texts, strict=True):
        file = job.sources[0].module.outline.chunk.file + AFTER_THE_PASSES
        module = tool.module(Outline(Chunk("", file)), text)
        found |= _match(job, module)
        if isinstance(module, Module) and not all(found[each].is_unchanged for each in job.sources):
            changed[module] = job
    for job, readable in zip(changed.values(), _readable(tool, list(changed)), strict=True):
        found |= _match(job, readable)
    return found


def _match(job: _Job, output: Module | InputError) -> dict[Definition, Outcome]:
    return {
        source: Outcome(
            source, counterpart(source, output) if isinstance(output, Module) else output
        )
        for source in job.sources
    }


def _readable(tool: Tool, modules: list[Module]) -> list[Module | InputError]:
    """The same modules with text to show: in custom form, unless printing that loses something."""
    printed = tool.run([module.generic for module in modules], ())
    chunks = [
        Chunk(text if isinstance(text, str) else module.generic, module.outline.chunk.file)
        for module, text in zip(modules, printed, strict=True)
    ]
    return [
        again
        if isinstance(again, Module) and _contents(again) == _contents(module)
        else tool.read([Chunk(module.generic, module.outline.chunk.file)])[0]
        for module, again in zip(modules, tool.read(chunks), strict=True)
    ]


def _contents(module: Module) -> list[str]:
    return [without_defaults(symbol.generic) for symbol in module.symbols.values()]


def _texts(texts: list[str | InputError]) -> list[str]:
    return [text for text in texts if isinstance(text, str)]


def _without_others(source: Definition) -> str:
    module, needed = source.module, set(source.with_callees)
    pieces, done = [], 0
    for other in module.definitions:
        if other not in needed:
            pieces.append(module.generic[done : other.op.start])
            done = other.op.end
    return "".join(pieces) + module.generic[done:]
