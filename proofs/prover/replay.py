"""Running both sides on constants, to confirm a counterexample with no solver's word for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

from proofs.prover.guesses import Guess, guesses
from proofs.prover.query import Query, Violation, refinement_query
from proofs.prover.search import CAN_MATCH, independent_groups
from proofs.strategies.ladder import Ladder
from rewrites.claim import Pair
from semantics.execution.executor import execute
from semantics.execution.world import World
from semantics.terms import FALSE, TRUE, Model, Term, constant
from semantics.terms.traversal import Evaluator, substitute, subterms, variables

MAX_CASES = 2_500


@dataclass(frozen=True)
class Replay:
    query: Query
    choices: Guess  # the source's, for showing; those left out are 0
    violations: list[Violation]  # those that hold under these choices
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
            shown, holding = (
                ({}, _holding(query, {})) if failure is TRUE else _closest(query, ladder)
            )
            inside = set(subterms([group]))
            holding.sort(key=lambda v: (v.hazard is None, v.condition not in inside))
            return Replay(query, shown, holding, failure is not TRUE)
    return None


def _holding(query: Query, choices: Guess) -> list[Violation]:
    model: Model = {variable.payload: value.payload for variable, value in choices.items()}
    values = Evaluator(*(violation.condition for violation in query.violations)).of_roots(model)
    return list(compress(query.violations, values))


def _closest(query: Query, ladder: Ladder) -> tuple[Guess, list[Violation]]:
    """The choices with which the source matches the most, and what still differs."""
    fixed = [
        {variable: value for variable, value in guess.items() if value.is_constant}
        for guess in ({}, *guesses(query, ladder.normalise))
    ]
    return min(((guess, _holding(query, guess)) for guess in fixed), key=lambda pair: len(pair[1]))


def _always(failure: Term, counts: Mapping[Term, int], ladder: Ladder) -> bool:
    """Whether it holds under all choices. Those that feed MPFR are listed: no solver has it."""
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
        elif next(ladder.aside(CAN_MATCH).models(~term), None) is not None:
            return False
    return False
