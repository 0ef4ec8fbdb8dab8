"""The claims of `opt`: each function of a test, before and after each run of passes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rewrites.changes.claims import failed, with_directives
from rewrites.changes.surroundings import changes_around, not_compared
from rewrites.claim import BadInput, Claim, Found, Unchecked
from rewrites.files.axes import axes_for
from rewrites.files.directives import Directive, misspelt_directives
from rewrites.files.scopes import Scopes
from rewrites.lit.calls import OptCalls, Skipped
from rewrites.lit.run_lines import find_run_lines
from rewrites.mlir.module import Definition, Module, short_hash
from rewrites.mlir.outline import Outline, Span
from rewrites.mlir.parsers import Parser
from rewrites.mlir.recovery import Rejection, recover
from rewrites.mlir.tool import Tool, batches, find_tool
from rewrites.passes.families import claim_of_family
from rewrites.passes.flags import Stage, scripted_pass, trusted_stage, untrusted_stage
from rewrites.passes.judging import judge
from rewrites.passes.observing import Changes, changes_of
from rewrites.text import (
    SPLIT_MARKER,
    Chunk,
    Crashed,
    InputError,
    OverLimit,
    Source,
    TimedOut,
    bad_source,
)

Stages = tuple[Stage, ...]

_EXPECTED_ERROR = re.compile(r"//.*\bexpected-error\b")


@dataclass(frozen=True)
class ParsedChunk:
    chunk: Chunk
    module: Module | None  # what is left once the rejected functions are taken out
    rejections: list[Rejection]


@dataclass(frozen=True)
class Tested:
    """A function and how it was run, for those who want to run more like it."""

    claim: Claim  # its place, name, passes and hash
    definition: Definition
    directives: tuple[list[Directive], ...]
    tool: Tool
    stages: Stages


def claims_from_passes(*arguments: Any, **keywords: Any) -> Iterator[Found]:
    """`claims_and_tests` without the tests."""
    return _claims_in(claims_and_tests(*arguments, **keywords))


def claims_of_text(tool: Tool, stages: Stages, chunk: Chunk) -> Iterator[Found]:
    """For text of our own making, under passes that were already let through."""
    parsed = _parse(Parser(tool), [chunk])[chunk]
    return _claims_in(_claims_of_run(tool, stages, [parsed], is_trusted=True))


def _claims_in(found: Iterator[Found | Tested]) -> Iterator[Found]:
    return (each for each in found if not isinstance(each, Tested))


def claims_and_tests(
    source: Source,
    mlir_opt: str | None,
    flags: tuple[str, ...] | None,
    timeout: float,
    needs_run_line: bool = True,
) -> Iterator[Found | Tested]:
    """Run `flags`, or else the file's RUN lines. `timeout` bounds each launch, in seconds."""
    try:
        stage = trusted_stage(flags or ())
        tool = find_tool(mlir_opt, timeout, stage.setup)
        parser = Parser(tool)
        file = parser.load(source)
        if flags:
            tool.check_flags(stage.passes)
        runs = [(stage,)] if flags else list(dict.fromkeys(runs_in(file, tool)))
        if needs_run_line and all(isinstance(run, Unchecked) for run in runs):
            raise InputError("no RUN line calls mlir-opt; give the passes after `--`")
        yield from map(file.bad_input, misspelt_directives(file))
        parsed: dict[Chunk, ParsedChunk] = {}
        for run in runs:
            if not isinstance(run, tuple):
                yield run
                continue
            # Flags typed by hand seldom say that the file has chunks, and splitting does no harm.
            marker = run[0].split_marker or (SPLIT_MARKER if flags else None)
            # A batch at a time, so that results come out as they are found.
            for batch in batches(file.split(marker) if marker else [file], lambda c: len(c.text)):
                parsed |= _parse(parser, [chunk for chunk in batch if chunk not in parsed])
                chunks = [parsed[chunk] for chunk in batch]
                yield from _claims_of_run(tool, run, chunks, is_trusted=bool(flags))
    except InputError as error:
        yield bad_source(source, error)


def runs_in(file: Chunk, tool: Tool) -> Iterator[Stages | BadInput | Unchecked]:
    """The passes of each RUN line, or why there are none."""
    calls = OptCalls()
    try:
        for run_line in find_run_lines(file.text):
            place = file.at(run_line.line)
            for call in calls.of(run_line):
                if isinstance(call, Skipped):
                    yield Unchecked(place, f"a RUN line that {call.why}")
                    continue
                try:
                    if isinstance(call, InputError):
                        raise call
                    stages = tuple(untrusted_stage(arguments, tool) for arguments in call)
                    for stage in stages:
                        tool.check_flags(stage.passes)
                    yield stages
                except InputError as error:
                    yield BadInput(place, error.message)
    except InputError as error:
        yield file.bad_input(error)


def _parse(parser: Parser, chunks: list[Chunk]) -> dict[Chunk, ParsedChunk]:
    return {
        chunk: ParsedChunk(chunk, *recover(chunk, result, parser.try_read))
        for chunk, result in zip(chunks, parser.read_each(chunks), strict=True)
    }


def _claims_of_run(
    tool: Tool, stages: Stages, chunks: list[ParsedChunk], is_trusted: bool
) -> Iterator[Found | Tested]:
    allowed = []
    for parsed in chunks:
        if parsed.module and not is_trusted and (error := scripted_pass(parsed.module)):
            yield parsed.chunk.bad_input(error)
        else:
            allowed.append(parsed)
    functions = [each for parsed in allowed if parsed.module for each in parsed.module.definitions]
    changes = changes_of(tool, stages, functions)
    for parsed in allowed:
        yield from _claims_of_chunk(tool, stages, parsed, changes)


def _claims_of_chunk(
    tool: Tool, stages: Stages, parsed: ParsedChunk, changes: dict[Definition, Changes]
) -> Iterator[Found | Tested]:
    chunk, module = parsed.chunk, parsed.module
    flags = tuple(flag for stage in stages for flag in ("|", *stage.passes))[1:]
    definitions = module.definitions if module else []
    spans = [definition.span for definition in definitions]
    spans += [span for rejection in parsed.rejections for _, span in rejection.functions]
    declarations = (each.span for each in module.declarations) if module else ()
    scopes = Scopes(chunk, [(span, span) for span in spans], declarations)
    expects_error = any(stage.verifies_diagnostics for stage in stages) and bool(
        _EXPECTED_ERROR.search(chunk.text)
    )
    for rejection in parsed.rejections:
        if expects_error and _is_diagnostic(rejection.error):
            yield Unchecked(chunk.at(rejection.error.line), "a test that expects an error")
        else:
            yield from _rejected(chunk, rejection, flags, scopes)
    if module:
        yield from dict.fromkeys(_unchecked(module, changes))
    for definition in definitions:
        place, name = chunk.at(definition.line), definition.name
        if expects_error and _is_diagnostic(changes[definition].as_written.target):
            yield Unchecked(place, f"@{name}, whose test expects an error")
            continue
        if expects_error and _is_diagnostic(changes[definition].joint_failure):
            changes[definition].joint_failure = None
        claim = Claim(place, name, pass_flags=flags, source_hash=definition.hash)
        layers = scopes.layers(definition.span)
        try:
            if axes := axes_for((definition, definition), *layers):
                family = claim_of_family(claim, definition, axes, layers, tool, stages)
                yield with_directives(family, layers)
            else:
                yield with_directives(judge(claim, changes[definition]), layers)
                yield Tested(claim, definition, layers, tool, stages)
        except InputError as error:
            yield chunk.bad_input(error)


def _unchecked(module: Module, changes: dict[Definition, Changes]) -> Iterator[Unchecked]:
    if loose := module.first_loose_op():
        yield Unchecked(module.place_of(loose), f"{loose.name}, which is in no function")
    outputs = {each: changes[each].as_written.target for each in module.definitions}
    targets = [each for each in outputs.values() if isinstance(each, Definition)]
    lost = {each.name for each, target in outputs.items() if not isinstance(target, Definition)}
    for after in dict.fromkeys(each.module for each in targets):
        yield from changes_around(module, after, with_code=not loose)
        for each in not_compared(after, outputs, targets):
            if each.name not in lost:  # that one is `unknown`
                namesakes = module.by_name.get(each.name)
                place = module.place_of(namesakes[0].op if namesakes else module.top)
                yield Unchecked(place, f"a function @{each.name} that the passes made")
    if not module.definitions and not loose:  # the passes are not run on such a chunk
        for each in [each for each in module.globals.values() if not each.is_module][:1]:
            yield Unchecked(module.place_of(each.op), f"@{each.name}, which no function uses")


def _is_diagnostic(output: object) -> bool:
    return isinstance(output, InputError) and not isinstance(output, Crashed | OverLimit | TimedOut)


def _rejected(
    chunk: Chunk, rejection: Rejection, flags: tuple[str, ...], scopes: Scopes[Span]
) -> Iterator[Claim | BadInput]:
    error = rejection.error
    if not rejection.functions or isinstance(error, OverLimit):
        yield chunk.bad_input(error)
        return
    outline = Outline(chunk)
    reason = f"{error.message} (line {error.line})" if error.line else error.message
    for name, span in rejection.functions:
        digest = short_hash(" ".join(outline.code[slice(*span)].split()))
        claim = Claim(
            chunk.at(outline.line_of(span[0])), name, pass_flags=flags, source_hash=digest
        )
        yield with_directives(failed(claim, error, reason), scopes.layers(span))
