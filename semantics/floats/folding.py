"""The real numbers for which a constant may stand, when `reassoc` has folded others into it."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product

from semantics.floats.expressions import rounded, value_of
from semantics.floats.formats import FloatFormat
from semantics.terms import Term

MAX_FOLDED_CONSTANTS = 5


def meanings_of(constant: Term, foldings: Mapping[Fraction, list[Fraction]]) -> list[Fraction]:
    value = value_of(constant) or Fraction(0)
    others = (exact if value > 0 else -exact for exact in foldings.get(abs(value), ()))
    return list(dict.fromkeys([value, *others]))


def foldings_of(
    constants: set[Fraction], format: FloatFormat, has_reciprocals: bool
) -> dict[Fraction, list[Fraction]]:
    """For each size that folding up to three constants gives, the real ones that it stands for."""
    sizes = sorted({abs(constant) for constant in constants})[:MAX_FOLDED_CONSTANTS]
    given = [(size, size) for size in sizes]
    found: dict[Fraction, list[Fraction]] = defaultdict(list)
    # As c / c / x, a reciprocal could be made without the flag that allows one.
    barred = set() if has_reciprocals else {1 / size for size in sizes}
    # A detour such as (c + 1) - 1 would let another number stand for c.
    barred |= {*sizes, Fraction(1)}
    latest = given
    for _ in range(2):
        steps = []
        for (a, x), (b, y) in product(latest, [*given, (Fraction(1), Fraction(1))]):
            steps += [(a + b, x + y), (abs(a - b), abs(x - y)), (a * b, x * y), (a / b, x / y)]
            steps += [(b / a, y / x)] if has_reciprocals or b in sizes else []
        results = ((rounded(size, format), exact) for size, exact in dict.fromkeys(steps))
        latest = [(size, exact) for size, exact in results if size and exact]
        for size, exact in latest:
            found[size] += [exact] * (exact != size and exact not in barred)
    return found
