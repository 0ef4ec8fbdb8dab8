"""A case for each value of a select's condition. In each, the two sides may become one term."""

from collections import Counter
from collections.abc import Callable

from proofs.strategies.abstraction import is_costly_op
from proofs.strategies.elements import cases_of
from proofs.strategies.normalising import Normaliser
from semantics.terms import BOOL, FALSE, TRUE, Term, any_of
from semantics.terms.traversal import subterms

MAX_DEPTH = 4
MAX_STEPS = 100_000
WIDELY_USED = 32
MIDDLING = range(50, 500)  # terms: fewer are quick to solve, and more are slow to rewrite


def split_on_selects(formula: Term, normaliser: Normaliser) -> Term:
    """The formula without the cases that normalise away once their conditions are fixed."""
    steps = MAX_STEPS

    def vanishes(case: Term, depth: int, pick: Callable[[list[Term]], Term | None]) -> bool:
        nonlocal steps
        if case is FALSE or depth == MAX_DEPTH or steps < 0:
            return case is FALSE
        terms = subterms([case])
        steps -= len(terms)
        condition = pick(terms)
        if condition is None:
            return False
        arms = (normaliser.assuming({condition: value})(case) for value in (TRUE, FALSE))
        return all(vanishes(normaliser.formula(arm), depth + 1, pick) for arm in arms)

    if vanishes(formula, 0, _widely_used):
        return FALSE
    premise, cases = cases_of(formula)
    left = [case for case in cases if not vanishes(case, 0, _before_costly_op)]
    return formula if len(left) == len(cases) else normaliser.formula(premise & any_of(left))


def _widely_used(terms: list[Term]) -> Term | None:
    """A condition that many lanes or elements share."""
    uses = Counter(arg for term in terms for arg in term.args if arg.sort == BOOL)
    selects = (term.args[0] for term in terms if term.op == "ite")
    shared = [*selects, *(term for term in uses if term.op == "variable")]
    most = max(shared, key=uses.__getitem__, default=None)
    return most if most is not None and uses[most] >= WIDELY_USED else None


def _before_costly_op(terms: list[Term]) -> Term | None:
    costly = (term for term in terms if is_costly_op(term) or term.op == "call")
    operands = subterms(arg for term in costly for arg in term.args)
    if not operands and len(terms) in MIDDLING:  # many cheap ops cost as much
        operands = terms
    return next((term.args[0] for term in operands if term.op == "ite" and term.sort != BOOL), None)
