"""The claims of `opt`: each function of a test, before and after each run of passes."""

import re
from collections.abc import Iterator

from rewrites.changes.claims import claim_of_change, failed, unknown, with_directives
from rewrites.claim import BadInput, Claim
from rewrites.files.scopes import Scopes
from rewrites.lit.run_lines import find_run_lines, opt_calls
from rewrites.mlir.module import Module, short_hash
from rewrites.mlir.outline import Outline, Span
from rewrites.mlir.recovery import Rejection, recover
from rewrites.mlir.tool import Tool, find_tool
from rewrites.passes.flags import Stage, scripted_pass, trusted_stage, untrusted_stage
from rewrites.passes.observers import observer_ids
from rewrites.passes.running import Outcome, outcomes
from rewrites.text import (
    SPLIT_MARKER,
    Chunk,
    InputError,
    OverLimit,
    Source,
    bad_source,
    whole_file,
)

Stages = tuple[Stage, ...]
Reading = tuple[Chunk, Module | None, list[Rejection]]

# These may specialise a private function to the calls that they can see.
_INTERPROCEDURAL = re.compile(r"sccp|int-range|unsigned-when-equivalent|remove-dead-values")


def claims_from_passes(
    source: Source,
    mlir_opt: str | None,
    flags: tuple[str, ...] | None,
    timeout: float,
    needs_run_line: bool = True,
) -> Iterator[Claim | BadInput]:
    """Run `flags`, or else the file's RUN lines. `timeout` bounds each launch, in seconds."""
    try:
        file = whole_file(source)
        stage = trusted_stage(flags or ())
        tool = find_tool(mlir_opt, timeout, stage.setup)
        if flags:
            tool.check_flags(stage.passes)
        runs = [(stage,)] if flags else list(dict.fromkeys(_runs_in(file, tool)))
        if not runs and needs_run_line:
            raise InputError("no RUN line calls mlir-opt; give the passes after `--`")
        readings: dict[str | None, list[Reading]] = {}
        for run in runs:
            if isinstance(run, BadInput):
                yield run
                continue
            # Flags typed by hand seldom say that the file has chunks, and splitting does no harm.
            marker = run[0].split_marker or (SPLIT_MARKER if flags else None)
            if marker not in readings:
                readings[marker] = _read(tool, file.split(marker) if marker else [file])
            yield from _claims_of_run(tool, run, readings[marker], is_trusted=bool(flags))
    except InputError as error:
        yield bad_source(source, error)


def _runs_in(file: Chunk, tool: Tool) -> Iterator[Stages | BadInput]:
    for run_line in find_run_lines(file.text):
        try:
            for calls in opt_calls(run_line):
                stages = tuple(untrusted_stage(call, tool) for call in calls)
                for stage in stages:
                    tool.check_flags(stage.passes)
                yield stages
        except InputError as error:
            yield BadInput(file.at(run_line.line), error.message)


def _read(tool: Tool, chunks: list[Chunk]) -> list[Reading]:
    return [
        (chunk, *recover(chunk, result, lambda smaller: tool.read([smaller])[0]))
        for chunk, result in zip(chunks, tool.read(chunks), strict=True)
    ]


def _claims_of_run(
    tool: Tool, stages: Stages, readings: list[Reading], is_trusted: bool
) -> Iterator[Claim | BadInput]:
    flags = tuple(flag for stage in stages for flag in ("|", *stage.passes))[1:]
    refused = set()
    modules = [module for _, module, _ in readings if module]
    for untrusted in () if is_trusted else modules:
        if error := scripted_pass(untrusted):
            refused.add(untrusted)
            yield untrusted.outline.chunk.bad_input(error)
    found = outcomes(tool, stages, [module for module in modules if module not in refused])
    for chunk, module, rejections in readings:
        if module in refused:
            continue
        definitions = module.definitions if module else []
        spans = [definition.span for definition in definitions]
        spans += [span for rejection in rejections for _, span in rejection.functions]
        scopes = Scopes(chunk, [(span, span) for span in spans])
        for rejection in rejections:
            yield from _rejected(chunk, rejection, flags, scopes)
        for definition in definitions:
            claim = Claim(
                chunk.at(definition.line),
                definition.name,
                pass_flags=flags,
                source_hash=definition.hash,
            )
            yield with_directives(_judge(claim, found[definition]), scopes.layers(definition.span))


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
        settled = failed(claim, error, reason)
        yield with_directives(settled, scopes.layers(span))


def _judge(claim: Claim, outcome: Outcome) -> Claim | BadInput:
    source, target = outcome.source, outcome.target
    if isinstance(target, InputError):
        return failed(claim, target)
    if target and not outcome.is_unchanged:
        if target.has_body and not observer_ids(source) <= observer_ids(target):
            return unknown(claim, "the passes lost the observer of an unused value")
        has_known_callers = source.is_private and source in source.module.called
        if has_known_callers and _INTERPROCEDURAL.search(" ".join(claim.pass_flags)):
            reason = "the passes may fit a private function to its callers; it is checked in them"
            return unknown(claim, reason)
    return claim_of_change(claim, source, target)
