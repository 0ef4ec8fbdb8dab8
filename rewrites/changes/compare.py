"""The claims of `compare`: functions of the same name in two files."""

from collections import Counter
from collections.abc import Iterator

from rewrites.changes.claims import claim_of_change, counterpart, with_directives
from rewrites.claim import BadInput, Claim, Found, Unchecked
from rewrites.files.scopes import Scopes
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.parsers import Parser
from rewrites.mlir.recovery import recover
from rewrites.text import InputError, Source, bad_source


def claims_from_comparison(
    before: Source, after: Source, mlir_opt: str | None = None
) -> Iterator[Found]:
    errors: list[BadInput] = []
    old, new = _modules(before, mlir_opt, errors), _modules(after, mlir_opt, errors)
    yield from errors
    if not any(new):
        return
    targets = _chunk_by_chunk(old, new) if len(old) == len(new) else _by_name(old, new)
    for module in filter(None, old):
        chunk = module.outline.chunk
        owners = [(source.span, source) for source in module.definitions]
        scopes = Scopes(chunk, owners, (each.span for each in module.declarations))
        for source in module.definitions:
            claim = Claim(chunk.at(source.line), source.name, source_hash=source.hash)
            change = claim_of_change(claim, source, targets.get(source))
            yield with_directives(change, scopes.layers(source))
    compared = {each for one in filter(None, targets.values()) for each in (one, *one.references)}
    names = {name for module in filter(None, old) for name in module.by_name}
    for each in (each for module in filter(None, new) for each in module.definitions):
        if each not in compared and each.name not in names and not errors:
            place = each.module.outline.chunk.at(each.line)
            yield Unchecked(place, f"@{each.name}, which only the second file has")


def _modules(source: Source, mlir_opt: str | None, errors: list[BadInput]) -> list[Module | None]:
    try:
        parser = Parser.named(mlir_opt)
        chunks = parser.load(source).split()
    except InputError as error:
        errors.append(bad_source(source, error))
        return []
    modules = []
    for chunk, result in zip(chunks, parser.read_each(chunks), strict=True):
        module, rejections = recover(chunk, result, parser.try_read)
        errors += [chunk.bad_input(rejection.error) for rejection in rejections]
        modules.append(module)
    return modules


def _chunk_by_chunk(
    old: list[Module | None], new: list[Module | None]
) -> dict[Definition, Definition | None]:
    return {
        source: counterpart(source, after)
        for before, after in zip(old, new, strict=True)
        if before and after
        for source in before.definitions
    }


def _by_name(
    old: list[Module | None], new: list[Module | None]
) -> dict[Definition, Definition | None]:
    """With the files split differently, only a name that each has once tells which is which."""
    sources, targets = (
        [each for module in filter(None, side) for each in module.definitions]
        for side in (old, new)
    )
    counts = Counter(each.name for each in sources), Counter(each.name for each in targets)
    unique = {t.name: t for t in targets if counts[0][t.name] == counts[1][t.name] == 1}
    return {source: unique.get(source.name) for source in sources}
