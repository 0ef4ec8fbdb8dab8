"""One claim from all that the passes made of a function."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rewrites.changes.claims import claim_of_change, failed, unknown
from rewrites.claim import BadInput, Claim, Settled, Verdict
from rewrites.mlir.module import Definition
from rewrites.mlir.ops import CALLS
from rewrites.passes.dead_code import differs_only_in_dead_code
from rewrites.passes.observing import Changes
from rewrites.passes.running import Change
from rewrites.text import InputError

# These may specialise a private function to the calls that they can see.
_INTERPROCEDURAL = re.compile(r"sccp|int-range|unsigned-when-equivalent|remove-dead-values")


def judge(claim: Claim, changes: Changes) -> Claim | BadInput:
    """The claim, with a pair for each different output."""
    if isinstance(error := changes.as_written.target, InputError):
        return failed(claim, error)
    if _may_be_fitted_to_callers(changes, " ".join(claim.pass_flags)):
        reason = "the passes may fit a private function to its callers; it is checked in them"
        return unknown(claim, reason)
    parts = []
    if changes.obstacle and not changes.as_written.is_unchanged:
        if changes.observed or _has_visible_effect(changes.as_written.source):
            note = f"Not every unused value is compared, since {changes.obstacle}."
            claim = replace(claim, notes=(*claim.notes, note))
        else:
            parts.append(unknown(claim, changes.obstacle))
    for change in _distinct([*changes.observed, changes.as_written]):
        assert not isinstance(change.target, InputError)
        part = claim_of_change(claim, change.source, change.target)
        if isinstance(part, BadInput):
            return part
        if parts:
            part = replace(part, pairs=tuple(replace(pair, is_extra=True) for pair in part.pairs))
        parts.append(part)
    if error := changes.joint_failure:
        reason = f"on the whole module, though on no function alone, {error.message}"
        parts.append(failed(claim, error, reason))
    return merged(claim, parts)


def merged(claim: Claim, parts: list[Claim]) -> Claim:
    """A claim that holds if all of the parts do."""
    pairs = tuple(pair for part in parts for pair in part.pairs)
    settled: list[Settled] = [part.settled for part in parts if part.settled]
    return replace(
        claim,
        pairs=pairs,
        settled=min(settled, key=_worst_first, default=None),
        switches={name: is_set for part in parts for name, is_set in part.switches.items()},
        notes=tuple(dict.fromkeys(note for part in (claim, *parts) for note in part.notes)),
    )


def _worst_first(settled: Settled) -> tuple[bool, ...]:
    """A crash comes first, and a timeout after its equals: against a baseline it only warns."""
    verdict = settled.verdict
    is_other = verdict is not Verdict.UNKNOWN
    return verdict is Verdict.UNCHANGED, is_other, not settled.crashed, settled.timed_out


def _distinct(changes: list[Change]) -> Iterator[Change]:
    """Without those whose output is an earlier one's, less the code that its observers kept."""
    outputs: list[Definition] = []
    for change in changes:
        if not isinstance(target := change.target, Definition):
            yield change
        elif not any(differs_only_in_dead_code(earlier, target) for earlier in outputs):
            outputs.append(target)
            yield change


def _may_be_fitted_to_callers(changes: Changes, flags: str) -> bool:
    source, target = changes.as_written.source, changes.as_written.target
    return (
        isinstance(target, Definition)
        and (source.is_private or target.is_private)  # an earlier pass may have made it so
        and source in source.module.called
        and bool(_INTERPROCEDURAL.search(flags))
        and not all(change.is_unchanged for change in (changes.as_written, *changes.observed))
    )


def _has_visible_effect(definition: Definition) -> bool:
    """Whether there is anything to compare without observers: a result, a call or a store."""
    parents = (definition.op, *definition.op.descendants())
    blocks = [block for op in parents for region in op.regions for block in region]
    exits = (block.ops[-1] for block in definition.op.regions[0] if not block.ops[-1].successors)
    return any(op.operands for op in exits) or any(
        op.name in CALLS
        or not (op.results or op.regions)
        or not definition.module.is_registered(op.name)
        for block in blocks
        for op in block.ops[:-1]
    )
