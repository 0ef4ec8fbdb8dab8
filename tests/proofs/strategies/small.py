"""Terms that are small enough to evaluate on every input."""

from itertools import count, product

from semantics.terms import variable
from semantics.terms.traversal import Evaluator, subterms, variables

_numbers = count()


def fresh(how_many, sort):
    """Oldest first. Strategies order terms by age, which an earlier test must not have fixed."""
    return [variable(f"fresh {next(_numbers)}", sort) for _ in range(how_many)]


def size(*terms):
    return len(subterms(terms))


def assignments(*terms):
    free = variables(*terms)
    for row in product(*(range(1 << (v.width or 1)) for v in free)):
        yield {v.payload: value for v, value in zip(free, row, strict=True)}


def agree(a, b):
    return all(map(Evaluator(a.eq(b)), assignments(a, b)))
