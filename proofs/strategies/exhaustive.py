"""Evaluating a formula on every input, when there are so few that this beats a solver."""

from collections.abc import Iterator, Sequence
from itertools import product

from proofs.kernel.answers import Answer, Deadline, Sat, Unknown, Unsat
from semantics.terms import Model, Term
from semantics.terms.traversal import Evaluator, subterms

NAME = "exhaustive evaluation"
MAX_STEPS = 3_000  # terms times assignments
MAX_BATCHED_STEPS = 1_500_000_000


def _free_variables(terms: Sequence[Term]) -> list[Term] | None:
    """None if their values do not fix the formula's."""
    # SMT-LIB leaves a conversion out of range open, which one value would not cover.
    is_open = any(term.op in ("call", "fp.to_sbv", "fp.to_ubv") for term in terms)
    return None if is_open else [term for term in terms if term.op == "variable"]


def _bits(variables: Sequence[Term]) -> int:
    return sum(variable.width or 1 for variable in variables)


def all_models(formula: Term) -> Iterator[Model] | None:
    """None if there are too many assignments to try one by one."""
    terms = subterms([formula])
    free = _free_variables(terms)
    if free is None or len(terms) << _bits(free) > MAX_STEPS:
        return None
    names = [term.payload for term in free]
    rows = product(*(range(1 << (term.width or 1)) for term in free))
    return filter(Evaluator(formula), (dict(zip(names, row, strict=True)) for row in rows))


def exhaustively(formula: Term, deadline: Deadline) -> Answer:
    if (models := all_models(formula)) is None:
        return Unknown()
    model = next(models, None)
    return Unsat(NAME) if model is None else Sat(NAME, model)


def exhaustively_in_batches(formula: Term, deadline: Deadline) -> Answer:
    """For a few more bits, where the solver has not been quick."""
    terms = subterms([formula])
    free = _free_variables(terms)
    if free is None or len(terms) << _bits(free) > MAX_BATCHED_STEPS or not _is_hard(terms):
        return Unknown()
    from semantics.terms.batches import BatchEvaluator, every_assignment  # NumPy is slow to load

    holds = BatchEvaluator(formula)
    if holds.steps_per_row << _bits(free) > MAX_BATCHED_STEPS:
        return Unknown()
    for columns in every_assignment(free):
        if deadline.left <= 0:
            return Unknown()
        for row in holds(columns)[0].nonzero()[0][:1]:
            return Sat(NAME, {term.payload: int(columns[term][row]) for term in free})
    return Unsat(NAME)


def _is_hard(terms: Sequence[Term]) -> bool:
    """Solvers are slow on products and quotients, even of a few bits."""
    return any(term.op.endswith(("mul", "div", "rem", "fp.add", "fma", "sqrt")) for term in terms)
