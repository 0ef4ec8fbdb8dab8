"""One query for all the elements or lanes whose failures differ only in their variables."""

from collections.abc import Hashable

from proofs.strategies.normalising import conjuncts
from semantics.terms import TRUE, Term, all_of
from semantics.terms.traversal import subterms

MAX_DISTINCT = 16
MAX_STEPS = 400_000


def cases_of(formula: Term) -> tuple[Term, list[Term]]:
    """A premise and cases: the formula is the premise and any one case."""
    parts = conjuncts(formula)
    alternatives = max((p for p in parts if p.op == "or"), key=lambda p: p.serial, default=None)
    if alternatives is None:
        return TRUE, [formula]
    return all_of(part for part in parts if part is not alternatives), list(alternatives.args)


def distinct_cases(formula: Term) -> list[Term]:
    """Formulas such that, if none has a model, neither has this one.

    Each case keeps only the premises that are about its own variables, which can only add models,
    and renaming variables neither adds nor removes one.
    """
    premise, cases = cases_of(formula)
    if len(cases) < 2:
        return [formula]
    steps = 0
    about: dict[Term, list[tuple[Term, set[Term]]]] = {}
    for part in conjuncts(premise):
        terms = subterms([part])
        free = [term for term in terms if term.op == "variable"]
        if (steps := steps + len(terms)) > MAX_STEPS:
            return [formula]
        if free:
            about.setdefault(free[-1], []).append((part, set(free)))
    distinct: dict[Hashable, Term] = {}
    for case in cases:
        terms = subterms([case])
        own = {term for term in terms if term.op == "variable"}
        premises = [part for term in terms for part, free in about.get(term, ()) if free <= own]
        local = all_of([*premises, case])
        distinct.setdefault(_shape(local), local)
        if (steps := steps + len(terms)) > MAX_STEPS or len(distinct) > MAX_DISTINCT:
            return [formula]
    return list(distinct.values()) if len(distinct) < len(cases) else [formula]


def _shape(formula: Term) -> Hashable:
    """The formula's structure, with variables known by the order in which they are met."""
    numbers, order = {formula: 0}, [formula]
    rows = []
    for term in order:
        for arg in term.args:
            if arg not in numbers:
                numbers[arg] = len(order)
                order.append(arg)
        payload = None if term.op == "variable" else term.payload
        rows.append((term.op, term.sort, payload, *(numbers[arg] for arg in term.args)))
    return tuple(rows)
