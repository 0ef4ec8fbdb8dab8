"""A case for each value of a select's condition, where costly ops read the select."""

from proofs.strategies.abstraction import is_costly_op
from proofs.strategies.elements import cases_of
from proofs.strategies.normalising import Normaliser
from semantics.terms import BOOL, FALSE, TRUE, Term, any_of
from semantics.terms.traversal import subterms

MAX_DEPTH = 4
MAX_STEPS = 100_000


def split_on_selects(formula: Term, normaliser: Normaliser) -> Term:
    """The formula without the cases that normalise away once their conditions are fixed."""
    steps = MAX_STEPS

    def vanishes(case: Term, depth: int) -> bool:
        nonlocal steps
        if case is FALSE:
            return True
        terms = subterms([case])
        steps -= len(terms)
        condition = _condition_before_costly_op(terms)
        if condition is None or depth == MAX_DEPTH or steps < 0:
            return False
        arms = (normaliser.assuming({condition: value})(case) for value in (TRUE, FALSE))
        return all(vanishes(normaliser.formula(arm), depth + 1) for arm in arms)

    premise, cases = cases_of(formula)
    left = [case for case in cases if not vanishes(case, 0)]
    return formula if len(left) == len(cases) else normaliser.formula(premise & any_of(left))


def _condition_before_costly_op(terms: list[Term]) -> Term | None:
    operands = subterms(
        arg for term in terms if is_costly_op(term) or term.op == "call" for arg in term.args
    )
    return next((term.args[0] for term in operands if term.op == "ite" and term.sort != BOOL), None)
