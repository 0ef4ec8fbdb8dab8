"""The claims of a file that states rewrites as @src and @tgt."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rewrites.claim import BadInput, Claim, Found, Unchecked
from rewrites.definitions.claims import with_own_definitions
from rewrites.definitions.library import BadDefinition, Library
from rewrites.definitions.reading import definitions_in, is_definition
from rewrites.files.axes import axes_for
from rewrites.files.conditions import conditions_for
from rewrites.files.constants import has_computed_constants, read_each
from rewrites.files.directives import (
    Directive,
    apply_directives,
    find_directives,
    misspelt_directives,
)
from rewrites.files.families import expand
from rewrites.files.pairs import (
    Sides,
    find_sides,
    lookalike_pairs,
    make_pair,
    partner_name,
    standalone_text,
    unpaired,
)
from rewrites.files.scopes import Scopes
from rewrites.files.templates import Template
from rewrites.mlir.module import Module
from rewrites.mlir.outline import Span
from rewrites.mlir.parsers import Parser
from rewrites.mlir.recovery import recover
from rewrites.mlir.tool import batches
from rewrites.text import Chunk, InputError, Source, Text, bad_source

_HUNK = re.compile(r"(?m)^@@ -\d[\d,]* \+\d[\d,]* @@")


def claims_in_text(text: str, file: str) -> Iterator[Claim | BadInput]:
    found = claims_in_file(Text(text, file))
    return (each for each in found if not isinstance(each, Unchecked))


def claims_in_file(source: Source, mlir_opt: str | None = None) -> Iterator[Found]:
    try:
        parser = Parser.named(mlir_opt)
        chunks = parser.load(source).split()
    except InputError as error:
        yield bad_source(source, error)
        return
    if any(_HUNK.search(chunk.text) for chunk in chunks):
        yield bad_source(source, InputError("this is a patch, which `mlir-refine review` checks"))
        return
    # A bad directive for a whole chunk is found once for each pair, and told once.
    told = set()
    parsed = (
        each
        for batch in batches(chunks, lambda chunk: len(chunk.text))
        for each in zip(batch, read_each(batch, parser), strict=True)
    )
    definitions = Library()  # they hold until a later chunk defines the op anew
    for chunk, result in parsed:
        for found in _claims_in_chunk(chunk, result, parser):
            if isinstance(found, Library):
                definitions = definitions.overridden_by(found)
            elif isinstance(found, Claim):
                yield with_own_definitions(found, definitions) if definitions else found
            elif found not in told:
                told.add(found)
                yield found


def _claims_in_chunk(
    chunk: Chunk, result: Module | InputError, parser: Parser
) -> Iterator[Found | Library]:
    yield from map(chunk.bad_input, misspelt_directives(chunk))
    module, rejections = recover(
        chunk, result, lambda rest: read_each([rest], parser)[0], partner_name
    )
    yield from (chunk.bad_input(rejection.error) for rejection in rejections)
    if module is None:
        return
    try:
        yield definitions_in(module)
    except BadDefinition as error:  # without it, no verdict on this chunk would mean anything
        yield BadInput(error.location, error.message)
        return
    found = list(find_sides(module))
    if not found and not rejections:
        for stray in (each for each in find_directives(chunk) if each.keyword == "EXPECT"):
            yield chunk.bad_input(InputError("this EXPECT has no @src and @tgt pair", stray.line))
    spare = unpaired(module, [sides for sides in found if isinstance(sides, tuple)])
    defining = {helper for each in spare if is_definition(each) for helper in each.with_callees}
    spare = [each for each in spare if each not in defining]
    yield from map(chunk.bad_input, lookalike_pairs(spare))
    for each in () if rejections else spare:  # a rejected function may be its caller
        if each.has_body:
            yield Unchecked(chunk.at(each.line), f"@{each.name}, which is in no @src and @tgt pair")
    owners: list[tuple[Span, Sides | None]] = []
    owners += [(span, None) for rejection in rejections for _, span in rejection.functions]
    owners += [(side.span, sides) for sides in found if isinstance(sides, tuple) for side in sides]
    scopes = Scopes(chunk, owners, (each.span for each in spare))
    for sides in found:
        try:
            if isinstance(sides, InputError):
                raise sides
            yield from _claims(sides, parser, *scopes.layers(sides))
        except InputError as error:
            yield chunk.bad_input(error)


def _claims(
    sides: Sides, parser: Parser, shared: list[Directive], own: list[Directive]
) -> Iterator[Claim]:
    source, target = sides
    claim = Claim(source.function.location, source.name, source_hash=source.hash)
    claim = apply_directives(claim, shared, own)
    axes = axes_for(sides, shared, own)
    conditions = conditions_for(axes, shared, own)
    if not axes and not conditions and not has_computed_constants(source.module.outline):
        yield replace(claim, pairs=(make_pair(source, target),))
        return
    in_force = {each.line for each in axes} | {each.line for each in conditions}
    header = "".join(
        f"// {each.keyword}: {each.value}\n" for each in (*shared, *own) if each.line in in_force
    )
    claim = replace(claim, statement=standalone_text(source, target, header))
    template = Template(sides, conditions, parser)
    yield from (
        expand(claim, template, axes) if axes else [replace(claim, pairs=(template.pair({}),))]
    )
