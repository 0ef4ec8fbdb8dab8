"""Whether two outputs of the passes differ only in the code that observers kept alive."""

import re
from collections import Counter

from rewrites.mlir.lexing import without_spans
from rewrites.mlir.module import Definition, canonical
from rewrites.mlir.syntax import RawOp
from rewrites.mlir.types import split_signature
from rewrites.passes.observers import observer_id, observer_ids

# An op with results and no memory among its operands has no effect, but for these.
_EFFECT_IN_NAME = re.compile(r"call|asm|cstr|assert|atomic|barrier|launch|^mpi\.", re.IGNORECASE)
_MEMORY_TYPE = re.compile(r"memref<|ptr\b|!gpu\.|!async\.")


def differs_only_in_dead_code(more_observed: Definition, less_observed: Definition) -> bool:
    """If so, a proof for the first covers the second."""
    ours, theirs = more_observed.with_callees, less_observed.with_callees
    kept = observer_ids(less_observed)
    if len(ours) != len(theirs) or not _context(less_observed) <= _context(more_observed):
        return False
    return all(
        other.generic in _without_observers(function, kept)
        for function, other in zip(ours, theirs, strict=True)
    )


def _context(function: Definition) -> set[str]:
    """Its modes, and the globals that it uses."""
    return {*function.modes, *(each.generic for each in function.used_globals)}


def _without_observers(function: Definition, kept: set[str]) -> list[str]:
    """Its text with only those observers: as it is, and with the dead code removed."""
    ops = list(function.op.descendants())
    observers = [op for op in ops if observer_id(op) not in (None, *kept)]
    if not observers:
        return [function.generic]
    uses = Counter(name for op in ops for name in op.operands)
    uses.subtract(name for op in observers for name in op.operands)
    dead: dict[int, RawOp] = {}
    for op in reversed(ops):  # users come before what they use
        if op.results and not any(uses[name] for name in op.results) and _is_inert(op, function):
            newly = [each for each in (op, *op.descendants()) if each.start not in dead]
            uses.subtract(name for each in newly for name in each.operands)
            dead |= {each.start: each for each in newly}
    return [_without(function, observers), _without(function, [*observers, *dead.values()])]


def _is_inert(op: RawOp, function: Definition) -> bool:
    operand_types = split_signature(op.signature)[0]
    blocks = [block for region in op.regions for block in region]
    return (
        function.module.is_registered(op.name)
        and not _EFFECT_IN_NAME.search(op.name)
        and not any(map(_MEMORY_TYPE.search, operand_types))
        and all(
            inner.results and _is_inert(inner, function)
            for block in blocks
            for inner in block.ops[:-1]
        )
    )


def _without(function: Definition, ops: list[RawOp]) -> str:
    start, end = function.op.start, function.op.end
    spans = [(op.start - start, op.end - start) for op in ops]
    return canonical(
        re.sub(r"\n\s*\n", "\n", without_spans(function.module.generic[start:end], spans))
    )
