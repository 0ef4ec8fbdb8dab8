"""Numbers on which rewrites tend to go wrong: round ones, special ones, ties, and own constants."""

from collections.abc import Iterable
from random import Random

from semantics.floats.formats import FloatFormat
from semantics.terms import BOOL, Term


class Numbers:
    """Each method draws the bits of one kind of number. They may exceed the width."""

    def __init__(self, random: Random, terms: Iterable[Term] = ()) -> None:
        self._random = random
        constants = [term for term in terms if term.is_constant and term.sort != BOOL]
        self._integers = [t.payload for t in constants if isinstance(t.sort, int)] or [0]
        self._floats = [t for t in constants if isinstance(t.sort, FloatFormat)]
        self.kinds = (self.round, self.special, self.own, self.ordinary, self.short, self.any)

    def round(self, width: int, format: FloatFormat | None) -> int:
        number = self._random.choice((0, 1, 1, 2, 2, 3, 4, 5, 7, 8, -1, -2, -3))
        return format.encode(number, self._random.choice((0, 0, -1, -2))) if format else number

    def special(self, width: int, format: FloatFormat | None) -> int:
        random = self._random
        if format is None:
            power = 1 << random.randrange(width)
            top = 1 << (width - 1)
            return random.choice(
                (0, 1, -1, -1, top, top, top + 1, top - 1, width, power, power - 1)
            )
        smallest_normal = 1 << format.mantissa_bits
        sizes = (0, 0, format.infinity, format.nan, format.infinity + 1, format.largest, 1)
        size = random.choice((*sizes, smallest_normal, smallest_normal - 1, format.encode(1)))
        return size | random.choice((0, format.sign_mask))

    def own(self, width: int, format: FloatFormat | None) -> int:
        if format is None or not self._floats:
            return self.near(self._random.choice(self._integers), width, format)
        term = self._random.choice(self._floats)
        is_finite = term.format.is_finite(term.payload)
        bits = format.encode(*term.format.decode(term.payload)) if is_finite else format.infinity
        return self.near(bits, width, format)

    def near(self, bits: int, width: int, format: FloatFormat | None) -> int:
        opposite = bits ^ format.sign_mask if format else -bits
        return self._random.choice((bits, bits, bits + 1, bits - 1, opposite))

    def ordinary(self, width: int, format: FloatFormat | None) -> int:
        random = self._random
        sign = random.choice((1, 1, -1))
        if format is None:
            return sign * random.getrandbits(random.randint(1, width))
        # Two short runs of bits, so that results often lie on or beside a tie.
        low = random.randint(1, format.precision)
        sparse = random.getrandbits(3) << max(low - 3, 0) | random.getrandbits(2)
        fraction = random.choice((random.getrandbits(format.precision), sparse))
        significand = 1 << format.mantissa_bits | fraction & ((1 << format.mantissa_bits) - 1)
        spread = random.choice((2, 2, format.precision))
        return format.encode(
            sign * significand, random.randint(-spread, spread) - format.mantissa_bits
        )

    def short(self, width: int, format: FloatFormat | None) -> int:
        """Half the bits, so that products just overflow or tie; some too small to add anything."""
        random = self._random
        bits = (format.precision if format else width) // 2 + random.choice((0, 1))
        number = random.choice((1, 1, -1)) * (random.getrandbits(bits) | 1 << bits >> 1 | 1)
        if format is None:
            return number
        return format.encode(number, -bits - random.choice((0, 0, 3 * format.precision)))

    def any(self, width: int, format: FloatFormat | None) -> int:
        return self._random.getrandbits(width)
