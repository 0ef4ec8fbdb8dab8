"""The claims of a file that states rewrites as @src and @tgt."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rewrites.claim import BadInput, Claim
from rewrites.directives import Directive, apply_directives
from rewrites.families import axes_for, expand
from rewrites.mlir import bundled
from rewrites.mlir.lexing import blank_spans
from rewrites.mlir.module import Module
from rewrites.mlir.outline import Outline, Span
from rewrites.pairs import Sides, find_sides, make_pair, partner_name
from rewrites.scopes import Scopes
from rewrites.source import Chunk, InputError, whole_file, whole_text
from semantics.ir import Location

_MAX_ERRORS_PER_CHUNK = 20


def claims_in_file(path: Path) -> Iterator[Claim | BadInput]:
    try:
        text = whole_file(path).text
    except InputError as error:
        yield BadInput(Location(str(path), error.line or 1), error.message)
    else:
        yield from claims_in_text(text, str(path))


def claims_in_text(text: str, file: str) -> Iterator[Claim | BadInput]:
    try:
        chunks = whole_text(text, file).split()
    except InputError as error:
        yield BadInput(Location(file, 1), error.message)
    else:
        for chunk in chunks:
            # A bad directive for the whole chunk is found once for each pair, and told once.
            told = set()
            for found in _claims_in_chunk(chunk):
                if isinstance(found, Claim):
                    yield found
                elif found not in told:
                    told.add(found)
                    yield found


def _claims_in_chunk(chunk: Chunk) -> Iterator[Claim | BadInput]:
    module, errors, dropped = _read_what_is_valid(chunk)
    yield from map(chunk.bad_input, errors)
    if module is None:
        return
    found = list(find_sides(module))
    owners: list[tuple[Span, Sides | None]] = [(span, None) for span in dropped]
    owners += [(side.span, sides) for sides in found if isinstance(sides, tuple) for side in sides]
    scopes = Scopes(chunk, owners)
    for sides in found:
        try:
            if isinstance(sides, InputError):
                raise sides
            yield _claim(sides, *scopes.layers(sides))
        except InputError as error:
            yield chunk.bad_input(error)


def _claim(sides: Sides, shared: list[Directive], own: list[Directive]) -> Claim:
    source, target = sides
    claim = Claim(source.function.location, source.name, source_hash=source.hash)
    claim = apply_directives(claim, shared, own)
    pair = make_pair(source, target)
    if any(directive.keyword == "FORALL" for directive in shared + own) and (
        axes := axes_for(sides, shared, own)
    ):
        return expand(claim, sides, axes)
    return replace(claim, pairs=(pair,))


def _read_what_is_valid(chunk: Chunk) -> tuple[Module | None, list[InputError], list[Span]]:
    """The chunk without the functions that MLIR rejects, why it does, and where they were."""
    errors: list[InputError] = []
    dropped: list[Span] = []
    while len(errors) < _MAX_ERRORS_PER_CHUNK:
        try:
            return bundled.read(chunk), errors, dropped
        except InputError as error:
            errors.append(error)
        if not (spans := _pair_at(chunk, errors[-1].line)):
            break
        dropped += spans
        chunk = replace(chunk, text=blank_spans(chunk.text, spans))
    return None, errors, dropped


def _pair_at(chunk: Chunk, line: int | None) -> list[Span]:
    """The function on that line and its partner, if other pairs would be left without them."""
    if line is None:
        return []
    outline = Outline(chunk)
    for name, (start, end) in outline.functions:
        if outline.line_of(start) <= line <= outline.line_of(end):
            names = {name, partner_name(name)}
            if any(partner_name(other) and other not in names for other, _ in outline.functions):
                return [span for other, span in outline.functions if other in names]
    return []
