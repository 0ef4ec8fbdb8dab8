"""A case for each value of a select's condition. In each, the two sides may become one term."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

from proofs.strategies.abstraction import is_costly_op
from proofs.strategies.elements import cases_of
from proofs.strategies.normalising import Normaliser
from semantics.terms import BOOL, FALSE, TRUE, Term, any_of
from semantics.terms.traversal import subterms

MAX_DEPTH = 4
MAX_STEPS = 30_000
MAX_LEFT = 3  # cases that do not vanish, before splitting is given up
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
    if len(subterms([formula])) < MIDDLING.stop and vanishes(formula, 0, _before_costly_op):
        return FALSE
    premise, cases = cases_of(formula)
    if len(cases) == 1:
        return formula
    hard = (case for case in cases if not vanishes(case, 0, _before_costly_op))
    left = list(islice(hard, MAX_LEFT + 1))
    if len(left) in (len(cases), MAX_LEFT + 1):
        return formula
    return normaliser.formula(premise & any_of(left))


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
    conditions = dict.fromkeys(t.args[0] for t in operands if t.op == "ite" and t.sort != BOOL)
    # The plainest is most likely a select of the program's own, not a step of some op's semantics.
    return min(islice(conditions, 16), key=lambda term: len(subterms([term])), default=None)
