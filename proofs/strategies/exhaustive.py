"""Evaluating a formula on every input, when there are so few that this beats a solver."""

from collections.abc import Iterator
from itertools import product

from proofs.kernel.answers import Answer, Deadline, Sat, Unknown, Unsat
from semantics.terms import Model, Term
from semantics.terms.traversal import Evaluator

NAME = "exhaustive evaluation"
MAX_STEPS = 20_000


def all_models(formula: Term) -> Iterator[Model] | None:
    """None if there are too many assignments, or if an assignment does not fix the value."""
    holds = Evaluator(formula)
    free = [term for term in holds.terms if term.op == "variable"]
    bits = sum(term.width or 1 for term in free)
    # SMT-LIB leaves a conversion out of range open, which one value would not cover.
    is_open = any(term.op in ("call", "fp.to_sbv", "fp.to_ubv") for term in holds.terms)
    if is_open or len(holds.terms) << bits > MAX_STEPS:
        return None
    names = [term.payload for term in free]
    rows = product(*(range(1 << (term.width or 1)) for term in free))
    return filter(holds, (dict(zip(names, row, strict=True)) for row in rows))


def exhaustively(formula: Term, deadline: Deadline) -> Answer:
    if (models := all_models(formula)) is None:
        return Unknown()
    model = next(models, None)
    return Unsat(NAME) if model is None else Sat(NAME, model)
