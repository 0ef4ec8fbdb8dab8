"""Inputs to try at each value of the symbolic constants, written as terms over those constants.

One such witness, such as `x = smax - c`, can show a rewrite unsound for every bad `c` at once.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from random import Random

from proofs.repair.points import some_float, some_integer, special_floats
from semantics.execution.names import FreeVariable, Role
from semantics.terms import FALSE, TRUE, Term

Witness = Mapping[Term, Term]

MIXED_WITNESSES = 80  # with several inputs, beyond those that give them all the same kind of value
RANDOM_VALUES = 16


def witnesses(inputs: Mapping[Term, FreeVariable], constants: Sequence[Term]) -> list[Witness]:
    random = Random(0)
    values = {
        term: list(dict.fromkeys(_values(term, variable, constants, random)))
        for term, variable in inputs.items()
    }
    numbers = [term for term, variable in inputs.items() if variable.role is Role.NUMBER]
    flags = [
        term for term, variable in inputs.items() if variable.role in (Role.POISON, Role.ACTIVE)
    ]

    def mixed() -> dict[Term, Term]:
        return {term: random.choice(options) for term, options in values.items()}

    found: list[Witness] = [
        {term: options[number % len(options)] for term, options in values.items()}
        for number in range(max(map(len, values.values()), default=1))
    ]
    found += [mixed() for _ in range(MIXED_WITNESSES * (len(numbers) > 1))]
    flipped = flags[:MIXED_WITNESSES] * 2
    return found + [mixed() | {flag: ~values[flag][0]} for flag in flipped]


def _values(
    term: Term, variable: FreeVariable, constants: Sequence[Term], random: Random
) -> Iterator[Term]:
    if variable.role in (Role.POISON, Role.ACTIVE):
        yield TRUE if variable.role is Role.ACTIVE else FALSE
    elif variable.role is not Role.NUMBER:
        yield from map(term.like, (1, 2) if variable.role is Role.SIZE else (0, 1, -1))
    elif format := variable.format:
        alike = [constant for constant in constants if constant.width == term.width]
        for magnitude in (*map(term.like, special_floats(format)), *alike):
            yield from (magnitude, magnitude ^ format.sign_mask)
        yield from (term.like(some_float(format, random)) for _ in range(RANDOM_VALUES))
    else:
        yield from _integers(term, [constant.resized(term.width) for constant in constants])
        yield from (term.like(some_integer(term.width, random)) for _ in range(RANDOM_VALUES))


def _integers(like: Term, constants: Sequence[Term]) -> Iterator[Term]:
    one, ones, smin = like.like(1), like.like(-1), like.like(1 << like.width - 1)
    yield from (ones, like.like(0), one, smin, smin - 1, smin + 1, one + 1, ones - 1)
    for c in constants:
        yield from (c, -c, ~c, c - 1, c + 1, smin - c, smin - 1 - c, c ^ smin)
        yield from (one << c, ones.lshr(c), smin.ashr(c), smin.lshr(c), c & -c)
        yield from (ones.udiv(c), ones.udiv(c) + 1, (smin - 1).sdiv(c), smin.sdiv(c))
    for a, b in permutations(constants[:3], 2):
        yield from (a - b, a - b - 1, a * b, a ^ b, -(a + b), smin - a - b, smin - 1 - a - b)
        yield from (a.udiv(b), a << b, a.lshr(b))
