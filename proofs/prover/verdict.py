"""One pair at one subgroup size: refuted, vacuous, bounded or proved, in that order."""

from contextlib import suppress
from dataclasses import dataclass

from proofs.prover.query import Query, refinement_query
from proofs.prover.refutation import Refutation, more_readable, refute
from proofs.prover.search import Search
from proofs.solvers.answers import Undecided
from proofs.strategies.ladder import Ladder
from rewrites.claim import Pair, Verdict
from semantics.execution.executor import execute
from semantics.execution.world import World
from semantics.terms import FALSE, TRUE, all_of


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    strategy: str
    reason: str = ""
    refutation: Refutation | None = None


def query_for(pair: Pair, world: World) -> Query:
    return refinement_query(execute(pair.source, pair.target, world))


def examine(pair: Pair, query: Query, ladder: Ladder) -> Finding:
    execution = query.execution
    world, source = execution.world, execution.source
    found = None
    if world.preferences:
        with suppress(Undecided):
            found = refute(
                pair, query, ladder.within(ladder.deadline.left / 3), all_of(world.preferences)
            )
    if found := found or refute(pair, query, ladder):
        found = more_readable(pair, query, found, ladder)
        return Finding(Verdict.REFUTED, found.strategy, refutation=found)
    strategy = ladder.decided_by

    # No input is left if even a target that is always UB would refine the source.
    is_defined = all_of([*world.facts, ~source.undefined])
    aside = ladder.aside("Is the source free of UB on some input?")
    survivors = Search(Query(execution, is_defined, [], True), [TRUE], aside).candidates()
    if next(survivors, None) is None:
        return Finding(Verdict.VACUOUS, strategy, "the source has UB on every input")
    runs_longer = is_defined & (source.cut_off | execution.target.cut_off)
    if runs_longer is not FALSE:
        reason = f"some inputs need more than {world.unroll} loop trips or nested calls (--unroll)"
        try:
            aside = ladder.aside("Does some input run past the bound on loops?")
            if next(aside.models(runs_longer), None) is not None:
                return Finding(Verdict.BOUNDED, strategy, reason)
        except Undecided:
            return Finding(Verdict.BOUNDED, strategy, reason.replace("need", "may need"))
    if not query.observes:
        return Finding(Verdict.VACUOUS, strategy, "nothing is observable: no result and no event")
    return Finding(Verdict.PROVED, strategy)
