"""The claims of a file that states rewrites as @src and @tgt."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rewrites.axes import axes_for
from rewrites.claim import BadInput, Claim
from rewrites.directives import Directive, apply_directives
from rewrites.families import expand
from rewrites.mlir import bundled
from rewrites.mlir.outline import Span
from rewrites.pairs import Sides, find_sides, make_pair, partner_name
from rewrites.recovery import recover
from rewrites.scopes import Scopes
from rewrites.source import Chunk, InputError, whole_file, whole_text
from semantics.ir import Location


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
    module, rejections = recover(chunk, bundled.try_read(chunk), bundled.try_read, partner_name)
    yield from (chunk.bad_input(rejection.error) for rejection in rejections)
    if module is None:
        return
    found = list(find_sides(module))
    owners: list[tuple[Span, Sides | None]] = []
    owners += [(span, None) for rejection in rejections for _, span in rejection.functions]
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
    if axes := axes_for(sides, shared, own):
        return expand(claim, sides, axes)
    return replace(claim, pairs=(make_pair(source, target),))
