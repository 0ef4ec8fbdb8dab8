"""Notes on the switches that would remove a refutation."""

from contextlib import suppress
from dataclasses import replace

from proofs.kernel.answers import Undecided
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import query_for
from proofs.kernel.replay import Replay, replay
from proofs.search.effort import Effort
from proofs.search.refutation import refute
from rewrites.claim import Pair
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.settings import Goal
from semantics.readings import Switch

SWITCH_SECONDS = 1.0
MAX_WORK = 3_000  # each switch costs a replay, which no deadline interrupts


def notes_on_switches(
    pair: Pair, found: Replay, sizes: tuple[int, ...], effort: Effort
) -> list[str]:
    notes: list[str] = []
    if max(found.query.execution.source.work, found.query.execution.target.work) > MAX_WORK:
        return notes
    has_poison = any(value and ".poison" in str(name) for name, value in found.model.items())
    for switch in found.query.execution.inputs.readings.consulted:
        if switch is not Switch.DEFINED_INPUTS or has_poison:
            with suppress(Undecided, Unsupported, NeedsEveryElement):
                notes += _effect_of(switch, pair, found, sizes, effort.within(SWITCH_SECONDS))
    return notes


def _effect_of(
    switch: Switch, pair: Pair, found: Replay, sizes: tuple[int, ...], effort: Effort
) -> list[str]:
    settings = found.query.execution.settings
    flipped = replace(settings, switches=settings.switches ^ {switch}, goal=Goal.PROOF)
    flag = f"--reading {'' if switch in flipped.switches else 'no-'}{switch}"
    if replay(pair, flipped, found.model, effort.schedule):
        return []
    try:
        for size in sizes or (None,):
            query = query_for(pair, replace(flipped, subgroup_size=size))
            if refute(pair, Obligation(query), effort.on(query), polish=False):
                return []
    except Undecided:
        return [f"this counterexample goes away under {flag}"]
    return [f"the refutation goes away under {flag}"]
