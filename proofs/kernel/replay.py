"""Confirming a counterexample by running both sides on it, with no solver's word for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from proofs.kernel.answers import Solver, model_of
from proofs.kernel.quantifiers import independent_groups
from proofs.kernel.refinement import Query, query_for
from rewrites.claim import Pair
from semantics.execution.settings import ExecutionSettings, Goal
from semantics.terms import TRUE, Model, Term
from semantics.terms.traversal import Evaluator, substitute, subterms, variables

CAN_THE_SOURCE_MATCH = "Does some choice of the source match the target at this one input?"
MAX_CASES = 2_500


@dataclass(frozen=True)
class Replay:
    """A run on constants in which the target fails, whatever the source chooses."""

    model: Model
    query: Query
    violated: Term  # some of the violations, one of which holds under every choice

    @property
    def rests_on_choices(self) -> bool:
        return (self.query.premise & self.violated) is not TRUE


@dataclass(frozen=True)
class Refutation:
    replay: Replay
    strategy: str  # what found the input


def replay(pair: Pair, settings: ExecutionSettings, model: Model, solver: Solver) -> Replay | None:
    query = query_for(pair, replace(settings, goal=Goal.REFUTATION), model)
    execution = query.execution
    if any(axiom is not TRUE for axiom in execution.inputs.axioms):
        return None
    choices = [*execution.source.universal_choices, *execution.target.universal_choices]
    counts = {choice.variable: len(choice.options) for choice in choices}
    groups = independent_groups([violation.condition for violation in query.violations], counts)
    for group in sorted(groups, key=lambda group: group is not TRUE):
        if _always_holds(query.premise & group, counts, solver):
            return Replay(model, query, group)
    return None


def _always_holds(failure: Term, counts: Mapping[Term, int], solver: Solver) -> bool:
    """A choice that feeds a transcendental is split into its cases, for MPFR to evaluate each."""
    pending = [failure]
    for _ in range(MAX_CASES):
        if not pending:
            return True
        term = pending.pop()
        if term is TRUE:
            continue
        if not Evaluator(term)({}):
            return False
        calls = [part for part in subterms([term]) if part.op == "call"]
        listed = next((v for v in variables(*calls) if counts[v] or v.width == 1), None)
        if listed is not None:
            cases = range(counts[listed] or 2)
            pending += [substitute(term, {listed: listed.like(case)}) for case in cases]
        elif model_of(solver.solve(~term, CAN_THE_SOURCE_MATCH)) is not None:
            return False
    return False
