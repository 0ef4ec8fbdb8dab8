"""The claim that a function's later version refines it. `opt` and `compare` both make it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rewrites.claim import BadInput, Claim, Pair, Settled, Verdict
from rewrites.directives import Directive, apply_directives
from rewrites.mlir.module import Definition, Module
from rewrites.reproducers import standalone
from rewrites.source import InputError
from semantics.ir import Location, Program
from semantics.readings import Switch
from semantics.types import IndexType, IntType, ShapedType, Type

# Upstream's ordinary lowerings assume these.
LOWERING_SWITCHES = {Switch.NANS_EQUAL: True, Switch.SPIRV_POISON: True}

_INDEX_FLAG = re.compile(r"index-bitwidth=([1-9]\d*)")
_INDEX_LAYOUT = re.compile(r"(?:#dlti\.dl_entry<index,|[<,] ?index =) (\d+)")
_WIDE_SPIRV_INDEX = re.compile(r"use-64bit-index(?!=(?:0|false|False|FALSE))")


def counterpart(source: Definition, module: Module) -> Definition | None:
    """The function of that name: in the same place or, as modules get renamed, the only one."""
    if found := module.symbols.get((source.scope, source.name)):
        return found
    candidates = module.by_name.get(source.name, [])
    is_unique = len(candidates) == len(source.module.by_name[source.name]) == 1
    return candidates[0] if is_unique else None


def is_unchanged(source: Definition, target: Definition) -> bool:
    before, after = ([each.generic for each in side.with_callees] for side in (source, target))
    return before == after


def unknown(claim: Claim, reason: str, *, timed_out: bool = False) -> Claim:
    return replace(claim, settled=Settled(Verdict.UNKNOWN, reason, timed_out))


def claim_of_change(
    claim: Claim, source: Definition, target: Definition | None
) -> Claim | BadInput:
    if target is None or not target.has_body:
        return unknown(claim, "the function is gone afterwards")
    if is_unchanged(source, target):
        return replace(claim, settled=Settled(Verdict.UNCHANGED))
    try:
        before, after = source.program, target.program
    except InputError as error:
        return BadInput(claim.location, error.message)
    switches = dict(LOWERING_SWITCHES)
    width = _index_width(before, after, " ".join(claim.pass_flags), source.module)
    if width == 32:
        switches[Switch.INDEX_32] = True
    elif width != 64:
        reason = f"index is lowered to i{width}; only 32 and 64 bits are supported"
        return replace(claim, settled=Settled(Verdict.UNSUPPORTED, reason))
    pair = Pair(before, after, "", source.listing, target.listing, standalone(source, target))
    return replace(claim, pairs=(pair,), switches=switches)


def with_directives(
    claim: Claim | BadInput, layers: Iterable[Iterable[Directive]]
) -> Claim | BadInput:
    if isinstance(claim, BadInput):
        return claim
    try:
        return apply_directives(claim, *layers)
    except InputError as error:
        line = error.line or claim.location.line
        return BadInput(Location(claim.location.file, line), error.message)


def _index_width(source: Program, target: Program, flags: str, module: Module) -> int:
    """What the lowering makes of `index`: as seen in the code, or else as it was asked to."""
    types = (*source.entry.argument_types, *(v.type for op in source.ops() for v in op.results))
    if IndexType() not in map(_element, types):
        return 64
    for before, after in _conversions(source, target):
        match _element(before), _element(after):
            case (IndexType(), IntType(width)) | (IntType(width), IndexType()):
                return width
    if asked := _INDEX_FLAG.search(flags):
        return int(asked[1])
    if "-to-spirv" in flags and not _WIDE_SPIRV_INDEX.search(flags):
        return 32
    layout = "llvm" in flags and _INDEX_LAYOUT.search(module.top.attributes)
    return int(layout[1]) if layout else 64


def _conversions(source: Program, target: Program) -> Iterator[tuple[Type, Type]]:
    old, new = source.entry, target.entry
    for before, after in (
        (old.argument_types, new.argument_types),
        (old.result_types, new.result_types),
    ):
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
    # A cast that the test wrote itself says nothing about the lowering.
    written = _casts(source)
    yield from (cast for cast in _casts(target) if cast not in written)


def _casts(program: Program) -> dict[tuple[Type, Type], None]:
    return {
        (op.operands[0].type, op.results[0].type): None
        for op in program.ops()
        if op.name == "builtin.unrealized_conversion_cast"
        and len(op.operands) == len(op.results) == 1
    }


def _element(type: Type) -> Type:
    return type.element if isinstance(type, ShapedType) else type
