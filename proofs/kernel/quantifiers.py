"""Removing "for all choices of the source" from a formula, by instantiating it with guesses.

If the formula holds for all choices, it holds for the guessed ones. So if the instantiated formula
is unsatisfiable, the original is too, however the guesses were found.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import TypeAlias

from semantics.execution.outcome import Choice
from semantics.terms import Term, any_of
from semantics.terms.traversal import Rewriter, subterms

# For each choice variable, a term over the inputs and the target's choices.
Guess: TypeAlias = Mapping[Term, Term]


def instantiation(choices: Sequence[Choice], guess: Guess) -> Rewriter:
    """Puts the guess in place of each choice, or a default if the op does not allow the guess."""
    instantiate = Rewriter()
    for choice in choices:
        value = guess.get(choice.variable)
        if value is None or value.sort != choice.variable.sort:
            value = choice.variable.like(0)
        if choice.witnesses:
            subject = [instantiate(term) for term in choice.subject]
            allowed = choice.witnesses(subject, ())
            if value not in allowed and value not in choice.witnesses(subject, subterms([value])):
                value = allowed[0]
        instantiate.done[choice.variable] = value
    return instantiate


def constraining_terms(choices: Sequence[Choice]) -> dict[Term, tuple[Term, ...]]:
    """For a choice that may take only some values, the terms on which those depend."""
    return {choice.variable: choice.subject for choice in choices if choice.witnesses}


def independent_groups(
    conditions: Sequence[Term],
    variables: Collection[Term],
    constraints: Mapping[Term, tuple[Term, ...]] | None = None,
) -> list[Term]:
    """The conditions, with those that depend on a common variable joined by `or`.

    "For all x and y, A(x) or B(y)" is "for all x, A(x); or for all y, B(y)". So each group can have
    a guess of its own, which saves listing every combination of guesses for many elements.
    """
    if not variables:
        return list(conditions)
    constraints = constraints or {}
    leader: dict[Term, Term] = {}  # union-find over the terms that depend on some variable

    def find(term: Term) -> Term:
        while leader[term] is not term:
            leader[term] = term = leader[leader[term]]
        return term

    for term in subterms(chain(conditions, *constraints.values())):
        dependent = [find(part) for part in term.args if part in leader]
        if dependent or term in variables:
            leader[term] = term
            for other in dependent:
                leader[other] = term
    # Afterwards, since a variable that an earlier query made is older than what constrains it here.
    for variable, subject in constraints.items():
        for part in subject:
            if variable in leader and part in leader:
                leader[find(part)] = find(variable)
    groups: dict[Term, list[Term]] = {}
    for condition in conditions:
        key = find(condition) if condition in leader else condition
        groups.setdefault(key, []).append(condition)
    return [any_of(group) for group in groups.values()]
