"""The claims of `compare`: functions of the same name in two files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rewrites.changes.claims import claim_of_change, counterpart, unknown, with_directives
from rewrites.changes.surroundings import changes_around, not_compared
from rewrites.claim import BadInput, Claim, Found, Unchecked
from rewrites.files.scopes import Scopes
from rewrites.mlir.lexing import STRING
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.parsers import Parser
from rewrites.mlir.recovery import recover
from rewrites.text import InputError, Source, bad_source

_RESOURCE = re.compile(rf"dense_resource<({STRING}|[\w$.-]+)>")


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
            change = claim_of_change(claim, source, target := targets.get(source))
            if target and isinstance(change, Claim) and (name := _other_resource(source, target)):
                reason = f"the contents of the resource {name} differ, or are not in the files"
                change = replace(change, settled=unknown(claim, reason).settled)
            yield with_directives(change, scopes.layers(source))
    if not errors:
        yield from _unchecked(list(filter(None, old)), list(filter(None, new)), targets)


def _unchecked(
    old: list[Module], new: list[Module], targets: dict[Definition, Definition | None]
) -> Iterator[Unchecked]:
    found = defaultdict(list)
    for target in filter(None, targets.values()):
        found[target.module].append(target)
    lost = {source.name for source, target in targets.items() if not target}  # these are `unknown`
    names = {source.name for source in targets}
    for module in new:
        for each in not_compared(module, targets, found[module]):
            if each.name not in lost:
                which = "a second version of " * (each.name in names) + f"@{each.name}"
                yield Unchecked(
                    module.place_of(each.op), f"{which}, which only the second file has"
                )
    if len(old) == len(new):
        for before, after in zip(old, new, strict=True):
            yield from changes_around(before, after)
    elif others := [each for module in old for each in module.globals.values()]:
        place = others[0].module.place_of(others[0].op)
        yield Unchecked(place, "globals and modules, as the files are split differently")


def _other_resource(source: Definition, target: Definition) -> str | None:
    """A resource that both name, and that may not be the same. Generic form has only its name."""
    before, after = map(_resources, (source, target))
    return next((n for n, blob in before.items() if n in after and after[n] != (blob or "")), None)


def _resources(function: Definition) -> dict[str, str | None]:
    text = "".join(each.generic for each in (function, *function.references))
    blobs = function.module.outline.code.partition("{-#")[2] if "dense_resource" in text else ""
    found = {
        name: re.search(rf"(?<![\w$.-]){re.escape(name)}\s*:\s*({STRING})", blobs)
        for name in _RESOURCE.findall(text)
    }
    return {name: match[1].lower() if match else None for name, match in found.items()}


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
