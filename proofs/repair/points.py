"""Values to try for symbolic constants: small, extreme, and related to each other."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from random import Random

from proofs.repair.columns import Point
from semantics.floats.formats import FloatFormat
from semantics.terms import Sort

EXHAUSTIVE_BITS = 10

# Of two earlier constants, a fresh value and the width. Random values almost never meet these.
_RELATIONS: tuple[Callable[[int, int, int, int], int], ...] = (
    *(lambda a, b, r, w: a, lambda a, b, r, w: -a, lambda a, b, r, w: ~a),
    *(lambda a, b, r, w: a + 1, lambda a, b, r, w: a - 1, lambda a, b, r, w: w - a),
    *(lambda a, b, r, w: a & r, lambda a, b, r, w: a | r, lambda a, b, r, w: ~a & r),
    *(lambda a, b, r, w: ~a | r, lambda a, b, r, w: a * (r % 8), lambda a, b, r, w: r << a % w),
    *(lambda a, b, r, w: 1 << a % w, lambda a, b, r, w: -1 << a % w),
    *(lambda a, b, r, w: (1 << w) - 1 >> a % w, lambda a, b, r, w: (1 << a % w) - 1),
    *(lambda a, b, r, w: a + b, lambda a, b, r, w: a - b, lambda a, b, r, w: a * b),
    *(lambda a, b, r, w: a & b, lambda a, b, r, w: a | b, lambda a, b, r, w: a ^ b),
)


def bits_in(sort: Sort) -> int:
    return sort.width if isinstance(sort, FloatFormat) else sort


def points(sorts: Sequence[Sort], count: int, numbers: Sequence[int] = ()) -> list[Point]:
    """At most `count`, the same in every run. `numbers` are the pair's own literals."""
    if sum(map(bits_in, sorts)) <= EXHAUSTIVE_BITS:
        return list(product(*(range(1 << bits_in(sort)) for sort in sorts)))
    return list(_random_points(tuple(sorts), count, tuple(numbers)))


@lru_cache(maxsize=64)
def _random_points(sorts: tuple[Sort, ...], count: int, numbers: tuple[int, ...]) -> list[Point]:
    random = Random(0)
    return list(dict.fromkeys(_point(sorts, random, numbers) for _ in range(count * 3 // 2)))[
        :count
    ]


def _point(sorts: Sequence[Sort], random: Random, numbers: Sequence[int]) -> Point:
    chosen: dict[int, int] = {}
    for position in random.sample(range(len(sorts)), len(sorts)):
        sort = sorts[position]
        earlier = [bits for other, bits in chosen.items() if type(sorts[other]) is type(sort)]
        is_related = earlier and random.random() < 0.4
        if isinstance(sort, FloatFormat):
            bits = some_float(sort, random)
            if is_related:
                bits = random.choice(earlier) ^ random.choice((0, sort.sign_mask))
        else:
            bits = some_integer(sort, random, numbers)
            if is_related:
                a, b = random.choices(earlier, k=2)
                bits = random.choice(_RELATIONS)(a, b, bits, sort)
        chosen[position] = bits % (1 << bits_in(sort))
    return tuple(chosen[position] for position in range(len(sorts)))


def some_integer(width: int, random: Random, numbers: Sequence[int] = ()) -> int:
    near, power = random.choice((-1, 0, 0, 1)), 1 << random.randrange(width)
    ranges = (
        *((-2, 4), (-16, 16), (0, min(width, 16)), (0, width)),
        *(
            (power + near,) * 2,
            (-power + near,) * 2,
            (random.choice((width, *numbers)) + near,) * 2,
        ),
        *(((1 << width - 1) - 3, (1 << width - 1) + 2), (0, 1 << width), (-power, power)),
    )
    factor = power if random.random() < 0.1 else 1
    return random.randint(*random.choice(ranges)) * factor % (1 << width)


def some_float(format: FloatFormat, random: Random) -> int:
    lowest = format.min_exponent - format.mantissa_bits
    kinds = (
        random.choice([*special_floats(format)]),
        format.encode(1, random.randint(lowest, -format.min_exponent + 1)),
        format.encode(1, random.randint(-4, 4)),
        format.encode(random.randint(1, 20), random.randint(-2, 1)),
        random.randint(0, format.largest),
        random.randint(0, format.largest),
    )
    return random.choice(kinds) | random.choice((0, 0, format.sign_mask))


def special_floats(format: FloatFormat) -> Iterator[int]:
    """Their magnitudes."""
    one = format.encode(1)
    yield from (0, one, format.infinity, format.nan, format.largest, 1, one + 1, one - 1)
    yield from (format.encode(1, format.min_exponent), format.encode(3))
