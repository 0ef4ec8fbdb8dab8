"""The claim that a function's later version refines it. `opt` and `compare` both make it."""

from collections.abc import Iterable
from dataclasses import replace

from rewrites.changes.index_width import index_widths
from rewrites.changes.reproducers import standalone
from rewrites.claim import BadInput, Claim, Pair, Settled, Verdict
from rewrites.files.directives import Directive, apply_directives
from rewrites.mlir.module import Definition, Module, TooDeep
from rewrites.text import Crashed, InputError, TimedOut
from semantics.ir import Location
from semantics.readings import Switch

# Upstream's ordinary lowerings assume these.
LOWERING_SWITCHES = {
    Switch.NANS_EQUAL: True,
    Switch.SPIRV_POISON: True,
    Switch.VARYING_KERNEL_ARGUMENTS: True,
}


def counterpart(source: Definition, module: Module) -> Definition | None:
    """The function of that name: the only one, the one in the same place, or its converted copy."""
    candidates, namesakes = module.by_name.get(source.name, []), source.module.by_name[source.name]
    if len(candidates) == len(namesakes) == 1:
        return candidates[0]
    is_numbered = any(name.startswith("#") for name in source.scope)
    if is_numbered and module.unnamed_scopes != source.module.unnamed_scopes:
        return None
    in_place = module.symbols.get((source.scope, source.name))
    if not in_place:
        return None
    places = {each.scope for each in namesakes}
    copies = [each for each in candidates if each.has_body and each.scope not in places]
    if not is_unchanged(source, in_place):
        # For OpenCL, `convert-gpu-to-spirv` leaves an empty stub in the place of the kernel.
        copies = [each for each in copies if each.op.name == "spirv.func" != in_place.op.name]
    copies = [each for each in copies if not is_unchanged(source, each)]
    if len(namesakes) > 1:  # a copy's module is named after the original's
        own = "".join(source.scope[-1:])
        copies = [each for each in copies if own and "".join(each.scope).endswith(own)]
    if copies:
        return copies[0] if len(copies) == 1 else None
    return in_place


def is_unchanged(source: Definition, target: Definition) -> bool:
    """Every symbol that a function reaches counts as a part of it, and so do its modes."""
    return source.generic == target.generic and _context(source) == _context(target)


def _context(function: Definition) -> object:
    return function.modes, [(each.generic, each.modes) for each in function.references]


def _changed_behind_unknown_op(source: Definition, target: Definition) -> str | None:
    """Two unknown ops count as the same event by their text, which says only a symbol's name."""
    before, after = map(_named_by_unknown_ops, (source, target))
    for (op, name), symbol in before.items():
        if (op, name) in after and not is_unchanged(symbol, after[op, name]):
            return f"the unknown op {op} names @{name}, which has changed"
    return None


def _named_by_unknown_ops(entry: Definition) -> dict[tuple[str, str], Definition]:
    return {
        (op.name, symbol.name): symbol
        for function in entry.with_callees
        if function.named
        for op in function.op.descendants()
        if not function.module.is_registered(op.name)
        for symbol in function.named_in(op.properties + op.attributes)
    }


def unknown(claim: Claim, reason: str) -> Claim:
    return replace(claim, settled=Settled(Verdict.UNKNOWN, reason))


def failed(claim: Claim, error: InputError, reason: str = "") -> Claim:
    """The claim on a function for which mlir-opt gave this error in place of an output."""
    settled = Settled(
        Verdict.UNKNOWN,
        reason or error.message,
        timed_out=isinstance(error, TimedOut),
        crashed=isinstance(error, Crashed),
        tool_failed=True,
    )
    return replace(claim, settled=settled)


def claim_of_change(
    claim: Claim,
    source: Definition,
    target: Definition | None,
    flags: str = "",
    *,
    with_text: bool = True,
) -> Claim | BadInput:
    """The text of listings and reproducers costs more than many a proof."""
    if target is None or not target.has_body:
        return unknown(claim, "the function is gone afterwards, or cannot be told from a namesake")
    if is_unchanged(source, target):
        return replace(claim, settled=Settled(Verdict.UNCHANGED))
    try:
        before, after = source.program, target.program
    except TooDeep as error:
        return unknown(claim, error.message)
    except InputError as error:
        return BadInput(claim.location, error.message)
    if reason := _changed_behind_unknown_op(source, target):
        return unknown(claim, reason)
    switches = dict(LOWERING_SWITCHES)
    width, *others = sorted(index_widths(source, after, flags or " ".join(claim.pass_flags)))
    if others:
        return unknown(claim, f"the flags and the code make index both i{width} and i{others[0]}")
    if width == 32:
        switches[Switch.INDEX_32] = True
    elif width != 64:
        reason = f"index is lowered to i{width}; only 32 and 64 bits are supported"
        return replace(claim, settled=Settled(Verdict.UNSUPPORTED, reason))
    text = (source.listing, target.listing, standalone(source, target)) if with_text else ()
    pair = Pair(before, after, "", *text)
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
