"""Proving that a precondition excludes no value of the constants at which the rewrite is sound.

That is: for all excluded constants, some input makes the rewrite fail. Witnesses stand in for
"some input", which can only make the claim harder to prove. So if no excluded constants survive
every witness, the precondition is the weakest.
"""

from collections.abc import Sequence
from enum import Enum

from proofs.kernel.answers import Deadline, Sat, Unsat
from proofs.repair.columns import Point
from proofs.repair.examples import Examples, gives_a_value
from proofs.repair.trials import Trials
from proofs.repair.witnesses import Witness
from semantics.terms import Term, all_of, any_of, variable
from semantics.terms.traversal import substitute, subterms, variables

MOST_WITNESSES = 24
POINTS_TO_RANK_BY = 120


class Strength(Enum):
    """Constants at which the source always has UB count as neither sound nor unsound."""

    UNKNOWN = ""
    WEAKEST_BUT_FOR_POISON = "any sound case that it excludes has a source that is always poison"
    WEAKEST = "proved to be the weakest precondition"


def strength(
    holds: Term, examples: Examples, trials: Trials, deadline: Deadline
) -> Strength | Point:
    """Or else a sound point that the precondition excludes."""
    query = examples.query
    if not _is_exact(examples):
        return Strength.UNKNOWN
    fails = query.premise & any_of(violation.condition for violation in query.violations)
    chosen = _covering(examples, examples.unsound[:POINTS_TO_RANK_BY])
    claim, matters = Strength.WEAKEST, query.is_defined
    while len(chosen) <= MOST_WITNESSES:
        survives = all_of(~_at(fails, each, n, examples) for n, each in enumerate(chosen))
        answer = trials.solve(~holds & matters & survives, query, deadline.left)
        if not isinstance(answer, Sat):
            return claim if isinstance(answer, Unsat) else Strength.UNKNOWN
        point = examples.point_in(answer.model)
        if _covering(examples, [point]) or examples.refutes(point):
            better = [each for each in _covering(examples, [point]) if each not in chosen]
            if not better:
                break
            chosen += better
        elif claim is Strength.WEAKEST and not examples.labelled([point])[0]:
            claim, matters = Strength.WEAKEST_BUT_FOR_POISON, gives_a_value(query)
        else:
            return point
    return Strength.UNKNOWN


def _is_exact(examples: Examples) -> bool:
    """A failure in the query must be a real one, at every subgroup size."""
    execution = examples.query.execution
    conditions = [violation.condition for violation in examples.query.violations]
    return not (
        execution.source.approximations
        or execution.target.approximations
        or execution.settings.subgroup_size
        or any(term.op == "call" for term in subterms([examples.query.premise, *conditions]))
    )


def _at(fails: Term, witness: Witness, number: int, examples: Examples) -> Term:
    """Each witness gets choices of its own, on both sides, which may be made in its favour."""
    execution = examples.query.execution
    sides = execution.source, execution.target
    choices = {c.variable for s in sides for c in (*s.universal_choices, *s.existential_choices)}
    values = {
        term: variable(f"{term.payload}/witness{number}", term.sort)
        if term in choices or term not in witness
        else witness[term]
        for term in variables(fails)
        if term not in examples.variables
    }
    return substitute(fails, values)


def _covering(examples: Examples, unsound: Sequence[Point]) -> list[Witness]:
    """A few witnesses that between them refute as many of the points as can be."""
    refuted = [set(examples.refuted_by(witness, unsound)) for witness in examples.witnesses]
    left: set[Point] = set().union(*refuted)
    chosen: list[Witness] = []
    while left and len(chosen) < MOST_WITNESSES:
        best = max(range(len(refuted)), key=lambda number: len(refuted[number] & left))
        chosen.append(examples.witnesses[best])
        left -= refuted[best]
    return chosen
