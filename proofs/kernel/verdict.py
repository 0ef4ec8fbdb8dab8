"""From a pair to its verdict. No other code says `proved`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from proofs.decision import Cause
from proofs.kernel.answers import Sat, Solver, Undecided, Unsat
from proofs.kernel.combining import at_every_size
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query, query_for
from proofs.kernel.replay import Refutation, Replay
from proofs.kernel.rules.induction import Induction
from rewrites.claim import Pair, Verdict
from semantics.errors import NeedsEveryElement, NeedsVscale
from semantics.execution.opaque import change_of_opaque_ops
from semantics.execution.settings import ExecutionSettings
from semantics.execution.support import check_interface, check_support, sees_lanes
from semantics.ir.graph import may_loop
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE

IDENTICAL = "identical functions"
INDUCTION = "induction"
DOES_IT_RUN_LONGER = "Does some input run past the bound on loops?"
SHARE_OF_TIME = 0.6  # a size that is hard to prove must leave time to refute the next
GLANCE_SECONDS = 0.5
VSCALES = (1, 2)
SHARE_FOR_INDUCTION = 0.35
SHARE_IF_BOUNDED = 0.25  # for a query that can refute, but not prove
LITTLE_WORK = 3_000


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    strategy: str = ""
    reason: str = ""
    cause: Cause | None = None
    replay: Replay | None = None
    assumptions: tuple[Assumption, ...] = ()


class Search(Protocol):
    """Untrusted help. Each call may raise Undecided."""

    def quick_refutation(self, settings: ExecutionSettings) -> Refutation | None:
        """A counterexample that is cheaper to find some other way than from the query."""

    def settle(self, obligation: Obligation, seconds: float) -> Refutation | None:
        """Make attempts on the obligation until one succeeds, or give a counterexample."""

    def induction(self, query: Query, seconds: float) -> Induction | None:
        """Make attempts at a proof by induction. The query is the first one made of the pair."""

    def first_bound(self, at_most: int) -> int:
        """A low bound on loops, under which the first query is quick to make."""

    def deepest_bound(self, query: Query, at_most: int) -> int:
        """As high a bound on loops as seems affordable, judging by this query."""

    def long_run_refutation(self, query: Query, seconds: float) -> Refutation | None:
        """A counterexample on which loops run past the query's bound."""

    def is_ever_defined(self, query: Query, seconds: float) -> bool:
        """Whether the source is free of UB on some input. If not, a proof says nothing."""


def subgroup_sizes_of(
    pair: Pair, settings: ExecutionSettings, requested: Sequence[int]
) -> tuple[int, ...]:
    """The sizes to check. Without a subgroup op, one lane speaks for all of them."""
    has_lanes = any(sees_lanes(side, settings.registry) for side in (pair.source, pair.target))
    return tuple(requested) if has_lanes else ()


def judge(
    pair: Pair, settings: ExecutionSettings, sizes: Sequence[int], solver: Solver, search: Search
) -> Judgement:
    """Raises Unsupported for what has no semantics."""
    check_support(pair.source, settings.registry)
    check_support(pair.target, settings.registry)
    check_interface(pair.source, pair.target)
    if change := change_of_opaque_ops(pair.source, pair.target, settings.registry):
        return Judgement(Verdict.UNKNOWN, reason=change, cause=Cause.APPROXIMATION)
    each_size = [
        replace(settings, subgroup_size=size)
        for size in subgroup_sizes_of(pair, settings, sizes) or [None]
    ]
    with suppress(NeedsEveryElement, NeedsVscale):
        return _at_each_size(pair, each_size, solver, search)
    each_size = [replace(at_size, summarises=False) for at_size in each_size]
    with suppress(NeedsVscale):
        return _at_each_size(pair, each_size, solver, search)
    return _at_small_vscales(pair, each_size, solver, search)


def _at_small_vscales(
    pair: Pair, each_size: Sequence[ExecutionSettings], solver: Solver, search: Search
) -> Judgement:
    """Any of them can refute, but together they prove nothing."""
    judgements = []
    for vscale in VSCALES:
        share = 1 if vscale == VSCALES[-1] else SHARE_OF_TIME
        scaled = [replace(at_size, vscale=vscale) for at_size in each_size]
        judged = _at_each_size(pair, scaled, solver.within(share * solver.deadline.left), search)
        if judged.verdict is Verdict.REFUTED or judged.strategy == IDENTICAL:
            return judged
        judgements.append(judged)
    unknown = (judged for judged in judgements if judged.verdict is Verdict.UNKNOWN)
    reason = f"scalable vectors were tried only at vscale {' and '.join(map(str, VSCALES))}"
    reason = "; ".join(filter(None, (reason, judged.reason)))
    return next(unknown, replace(judged, verdict=Verdict.BOUNDED, reason=reason))


def _at_each_size(
    pair: Pair, each_size: Sequence[ExecutionSettings], solver: Solver, search: Search
) -> Judgement:
    if not _are_identical(pair) and (found := search.quick_refutation(each_size[0])):
        return _refuted(found)
    judgements: dict[int | None, Judgement] = {}
    assumptions: dict[Assumption, None] = {}
    for settings in each_size:
        share = 1 if settings is each_size[-1] else SHARE_OF_TIME
        way = _with_loops if may_loop(pair.source) or may_loop(pair.target) else _at_bound
        judged = way(pair, settings, solver.within(share * solver.deadline.left), search)
        assumptions |= dict.fromkeys(judged.assumptions)
        if judged.verdict is Verdict.REFUTED:
            return judged
        judgements[settings.subgroup_size] = judged
    verdict = at_every_size(judged.verdict for judged in judgements.values())
    size, judged = next(item for item in judgements.items() if item[1].verdict is verdict)
    if verdict is not Verdict.UNKNOWN and any(
        j.verdict is not verdict for j in judgements.values()
    ):
        judged = replace(judged, reason=f"at {size} lanes, {judged.reason}")
    return replace(judged, assumptions=tuple(assumptions))


def _with_loops(
    pair: Pair, settings: ExecutionSettings, solver: Solver, search: Search
) -> Judgement:
    """By induction, or else with loops unrolled: a little, then further, then on long inputs."""
    shallow = replace(settings, unroll=search.first_bound(settings.unroll))
    query = query_for(pair, replace(shallow, max_work=min(settings.max_work, LITTLE_WORK)))
    if _are_identical(pair):
        return _on_query(pair, query, solver, search)
    induction = search.induction(query, SHARE_FOR_INDUCTION * solver.deadline.left)
    if induction and induction.proof and induction.is_about(pair, query.execution.settings):
        return _on_query(pair, query, solver, search, induction)
    same = query.execution.under(settings.max_work)
    query = replace(query, execution=same) if same else query_for(pair, shallow)
    judged = _on_unrolled(pair, query, solver, search)
    if judged.cause is Cause.TIMEOUT and query.runs_past_bound is not FALSE:
        query = query_for(pair, replace(shallow, unroll=min(shallow.unroll, 1)))
        judged = _on_query(pair, query, solver, search)
    elif judged.verdict is Verdict.BOUNDED:
        unroll = search.deepest_bound(query, settings.unroll)
        if unroll > shallow.unroll:
            deep = query_for(pair, replace(settings, unroll=unroll))
            deeper = _on_unrolled(pair, deep, solver, search)
            judged = judged if deeper.cause is Cause.TIMEOUT else deeper
    if judged.verdict is not Verdict.BOUNDED:
        return judged
    found = search.long_run_refutation(query, solver.deadline.left)
    return _refuted(found) if found else judged


def _on_unrolled(pair: Pair, query: Query, solver: Solver, search: Search) -> Judgement:
    runs_longer = solver.within(GLANCE_SECONDS).solve(query.runs_past_bound, DOES_IT_RUN_LONGER)
    share = 1 if isinstance(runs_longer, Unsat) else SHARE_IF_BOUNDED
    return _on_query(pair, query, solver.within(share * solver.deadline.left), search)


def _at_bound(pair: Pair, settings: ExecutionSettings, solver: Solver, search: Search) -> Judgement:
    return _on_query(pair, query_for(pair, settings), solver, search)


def _on_query(
    pair: Pair, query: Query, solver: Solver, search: Search, induction: Induction | None = None
) -> Judgement:
    try:
        judged = _settled(pair, query, solver, search, induction)
    except Undecided as error:
        judged = Judgement(Verdict.UNKNOWN, reason=error.reason, cause=error.cause)
    if judged.verdict is Verdict.REFUTED:
        return judged
    readings = (induction.query if induction else query).execution.inputs.readings
    return replace(judged, assumptions=tuple(readings.assumptions))


def _settled(
    pair: Pair, query: Query, solver: Solver, search: Search, induction: Induction | None
) -> Judgement:
    is_identical = _are_identical(pair)
    if is_identical:  # the source can make each choice as the target does, in loops of any length
        strategy = IDENTICAL
    elif induction:
        strategy = INDUCTION
    else:
        obligation = Obligation(query)
        if found := search.settle(obligation, solver.deadline.left):
            return _refuted(found)
        if obligation.proof is None:
            raise Undecided(Cause.APPROXIMATION, "the search ended without a proof")
        strategy = obligation.proof.strategy

    try:
        if not search.is_ever_defined(
            query, GLANCE_SECONDS if is_identical else solver.deadline.left
        ):
            return Judgement(Verdict.VACUOUS, strategy, "the source has UB on every input")
    except Undecided:
        if not (is_identical or induction):
            raise
    if not (is_identical or induction) and query.runs_past_bound is not FALSE:
        answer = solver.solve(query.runs_past_bound, DOES_IT_RUN_LONGER)
        if not isinstance(answer, Unsat):
            if any(s.cut_off is TRUE for s in (query.execution.source, query.execution.target)):
                limit = f"{query.execution.settings.work_limit:,}"
                reason = f"every input needs more loop trips or nested calls than {limit} ops allow"
                return Judgement(Verdict.BOUNDED, strategy, f"{reason} (--unroll)")
            need = "need" if isinstance(answer, Sat) else "may need"
            bound = f"more than {query.execution.settings.unroll} loop trips or nested calls"
            return Judgement(Verdict.BOUNDED, strategy, f"some inputs {need} {bound} (--unroll)")
    if not (query.observes or (induction and induction.query.observes)):
        return Judgement(Verdict.VACUOUS, strategy, "nothing is observable: no result and no event")
    return Judgement(Verdict.PROVED, strategy)


def _refuted(found: Refutation) -> Judgement:
    assumptions = tuple(found.replay.query.execution.inputs.readings.assumptions)
    return Judgement(Verdict.REFUTED, found.strategy, replay=found.replay, assumptions=assumptions)


def _are_identical(pair: Pair) -> bool:
    source, target = pair.source, pair.target
    is_renamed = replace(target.entry, name=source.entry.name) == source.entry
    return is_renamed and replace(target, entry=source.entry) == source
