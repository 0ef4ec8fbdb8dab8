"""Special and seeded random inputs, as rows of bit patterns with one for each scalar."""

from functools import cache
from itertools import product
from random import Random

import ml_dtypes

from tests.oracles.ops.mlir_types import (
    IEEE_FIELDS,
    SMALL_FLOATS,
    is_float,
    layout_of,
    scalar_types,
    width_of,
)
from tests.oracles.ops.size import EXHAUSTIVE_BITS, INPUTS_PER_CASE


def inputs_of(case):
    random, types = Random(str(case)), scalar_types(case.operands)
    domains = [
        [value % (1 << width_of(layout.element)) for value in case.domains.get(number, ())]
        for number, layout in enumerate(map(layout_of, case.operands))
        for _ in range(layout.count)
    ]
    if not case.domains and (case.exhaustive or sum(map(width_of, types)) <= EXHAUSTIVE_BITS):
        rows = list(product(*(range(1 << width_of(type)) for type in types)))
        random.shuffle(rows)  # a folder takes only the first ones
        return rows
    rows = (random_row(random, types) for _ in range(INPUTS_PER_CASE))
    within = (
        tuple(random.choice(d) if d else bits for bits, d in zip(row, domains, strict=True))
        for row in rows
    )
    return list(dict.fromkeys(within))


def random_row(random, types):
    """Rows of one kind meet the cases that need all their operands special, or all moderate."""
    kinds = random.choice([[_special], [_moderate], [_special, _moderate, _any]])
    row = []
    for number, type in enumerate(types):
        if number and type == types[number - 1] and random.random() < 0.15:
            row.append(_near(random, type, row[-1]))
        else:
            row.append(random.choice(kinds)(random, type))
    return tuple(row)


def _any(random, type):
    return random.getrandbits(width_of(type))


def _special(random, type):
    edges, others = _float_specials(type) if is_float(type) else _integer_specials(width_of(type))
    return random.choice(random.choice((edges, others))) % (1 << width_of(type))


def _near(random, type, bits):
    width = width_of(type)
    negated = bits ^ 1 << (width - 1) if is_float(type) else -bits
    return (random.choice((bits, negated)) + random.choice((-1, 0, 0, 1))) % (1 << width)


def _moderate(random, type):
    """A small integer, or a float near 1 that may have few bits, and so round to a tie."""
    width = width_of(type)
    if not is_float(type):
        return random.randint(-width // 4, width) % (1 << width)
    exponent_bits, fraction_bits = _fields(type)
    exponent = ((1 << exponent_bits - 1) + random.randint(-5, 5)) % (1 << exponent_bits)
    dropped = random.choice((0, random.randint(0, fraction_bits)))
    fraction = random.getrandbits(fraction_bits) >> dropped << dropped
    sign = random.random() < 0.3
    return ((sign << exponent_bits | exponent) << fraction_bits | fraction) % (1 << width)


def _fields(type):
    if type in IEEE_FIELDS:
        return IEEE_FIELDS[type]
    facts = ml_dtypes.finfo(SMALL_FLOATS[type])
    return facts.nexp, facts.nmant


@cache
def _integer_specials(width):
    top = 1 << (width - 1)
    powers = [1 << n for n in (7, 8, 11, 15, 16, 24, 31, 32, 53, width // 2) if n < width]
    others = [width - 1, width, *(power + step for power in powers for step in (-1, 0, 1, 3))]
    return [0, 1, -1, top, top - 1], [*others, *(-number for number in others), 2, -2, top + 1]


@cache
def _float_specials(type):
    exponent_bits, fraction_bits = _fields(type)
    binade, sign = 1 << fraction_bits, 1 << (exponent_bits + fraction_bits)
    one, infinity = ((1 << exponent_bits - 1) - 1) * binade, sign - binade
    edges = [0, one, infinity, infinity + binade // 2, infinity + 1]
    # Where integers and the narrower formats end.
    powers = [
        one + n * binade for n in (-127, -126, -25, -24, -14, -1, 1, 7, 8, 15, 16, 31, 32, 63)
    ]
    halves = [one + binade // 2, one + binade + binade // 4, one + binade + binade // 2]
    bounds = [binade, one, *(power for power in powers if 0 < power < infinity)]
    others = [
        1,
        infinity - 1,
        sign - 1,
        *halves,
        *(b + step for b in bounds for step in (-1, 0, 1)),
    ]
    return tuple([size | bit for size in sizes for bit in (0, sign)] for sizes in (edges, others))
