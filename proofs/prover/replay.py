"""Running both sides on constants, to confirm a counterexample with no solver's word for it."""

from collections.abc import Mapping
from dataclasses import dataclass

from proofs.prover.query import Query, Violation, refinement_query
from proofs.prover.search import independent_groups
from proofs.strategies.ladder import Ladder
from rewrites.claim import Pair
from semantics.executor import execute
from semantics.terms import FALSE, TRUE, Model, Term, constant
from semantics.terms.traversal import Evaluator, substitute, subterms, variables
from semantics.world import World

MAX_CASES = 2_500


@dataclass(frozen=True)
class Replay:
    query: Query
    violations: list[Violation]  # those that hold when the source makes its plain choices
    rests_on_choices: bool


def replay(pair: Pair, world: World, model: Model, ladder: Ladder) -> Replay | None:
    """The run on the model's inputs, if the target fails there whatever the source chooses."""
    execution = execute(pair.source, pair.target, world.fresh(model=model))
    query = refinement_query(execution)
    if not query.violations or any(fact is not TRUE for fact in execution.world.facts):
        return None
    choices = [*execution.source.own_choices, *execution.target.own_choices]
    counts = {choice.variable: len(choice.options) for choice in choices}
    groups = independent_groups([v.condition for v in query.violations], set(counts))
    for group in sorted(groups, key=lambda group: group is not TRUE):
        failure = query.premise & group
        if _always(failure, counts, ladder):
            plain = Evaluator(*(v.condition for v in query.violations)).all_values({})
            inside = set(subterms([group]))
            holding = [v for v in query.violations if plain[v.condition]]
            holding.sort(key=lambda v: (v.hazard is None, v.condition not in inside))
            return Replay(query, holding, failure is not TRUE)
    return None


def _always(failure: Term, counts: Mapping[Term, int], ladder: Ladder) -> bool:
    """Whether a term over choices alone is true. A solver cannot evaluate MPFR, so we list those."""
    pending = [failure]
    for _ in range(MAX_CASES):
        if not pending:
            return True
        term = pending.pop()
        if term is TRUE:
            continue
        if term is FALSE or not Evaluator(term)({}):
            return False
        calls = [part for part in subterms([term]) if part.op == "call"]
        listed = next((v for v in variables(*calls) if counts[v] or v.width == 1), None)
        if listed is not None:
            cases = range(counts[listed] or 2)
            pending += [substitute(term, {listed: constant(n, listed.sort)}) for n in cases]
        elif next(ladder.aside().models(~term), None) is not None:
            return False
    return False
