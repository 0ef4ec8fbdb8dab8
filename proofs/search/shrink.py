"""Making a counterexample's inputs small, round and free of poison, with few lanes active."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain
from random import Random

from proofs.kernel.answers import Deadline
from semantics.execution.names import FreeVariable, Role
from semantics.floats.formats import FloatFormat
from semantics.terms import Model, Term

ROUND_ATTEMPTS = 300
SMALL_SIZES = 10

_ORDER = (Role.POISON, Role.ACTIVE, Role.SIZE, Role.CHOICE, Role.NUMBER)
_ROUND = "0 1 2 -1 3 0.5 4 -2 5 10 100 1000 1e4 1e8 1e16 0.1 0.2 0.3"


def shrink(
    model: Model,
    free_variables: Mapping[Term, FreeVariable],
    fails: Callable[[Model], bool],
    deadline: Deadline,
) -> Model:
    shrinker = _Shrinker(dict(model), free_variables, fails, deadline)
    shrinker.greedily()
    shrinker.simplify_functions()
    if shrinker.round_all_floats():
        shrinker.greedily()
    return shrinker.best


class _Shrinker:
    def __init__(
        self,
        best: Model,
        free_variables: Mapping[Term, FreeVariable],
        fails: Callable[[Model], bool],
        deadline: Deadline,
    ) -> None:
        self.best = best
        self._free_variables = free_variables
        self._fails = fails
        self._deadline = deadline

    def _attempt(self, changes: Model) -> bool:
        works = self._deadline.left > 0 and self._fails(self.best | changes)
        if works:
            self.best.update(changes)
        return works

    def greedily(self) -> None:
        before: Model | None = None
        while before != self.best and self._deadline.left > 0:
            before = dict(self.best)
            for role in _ORDER:
                terms = [term for term, free in self._free_variables.items() if free.role is role]
                self._clear([term.payload for term in terms if self.best.get(term.payload)])
                self._simplify([t for t in terms if self.best.get(t.payload) and t.width > 1])

    def _clear(self, names: Sequence[str]) -> None:
        """Zero as many as possible, by halves, the later ones first."""
        if names and not self._attempt(dict.fromkeys(names, 0)) and len(names) > 1:
            self._clear(names[len(names) // 2 :])
            self._clear(names[: len(names) // 2])

    def _simplify(self, terms: Sequence[Term]) -> None:
        """Equal values together, since the failure may need them equal, and then each alone."""
        alike: dict[tuple[int, int], list[Term]] = {}
        for term in terms:
            alike.setdefault((self.best[term.payload], term.width), []).append(term)
        together = [group for group in alike.values() if len(group) > 1]
        for group in (*together, *([term] for term in terms)):
            first, free = group[0], self._free_variables[group[0]]
            bits = self.best[first.payload]
            small = range(min(bits, SMALL_SIZES)) if free.role is Role.SIZE else ()
            for value in chain(
                small,
                _simpler_float(bits, free.format)
                if free.format
                else _simpler_integer(bits, first.width),
            ):
                grows = free.role is Role.SIZE and value > bits
                if self._deadline.left <= 0 or (
                    not grows and self._attempt({term.payload: value for term in group})
                ):
                    break

    def simplify_functions(self) -> None:
        """Forget the solver's value for an element of an input, where the typical one fails too."""
        for key in [key for key in self.best if isinstance(key, tuple)]:
            without = {other: value for other, value in self.best.items() if other != key}
            if self._deadline.left > 0 and self._fails(without):
                self.best = without

    def round_all_floats(self) -> bool:
        """A difference in rounding often survives no change to one input, but does to all."""
        floats = {
            term.payload: free.format for term, free in self._free_variables.items() if free.format
        }
        values = [(self.best.get(name, 0), format) for name, format in floats.items()]
        if all(
            bits in _round_floats(format) or not format.is_finite(bits) for bits, format in values
        ):
            return False
        random = Random(0)
        return any(
            self._attempt({name: random.choice(_round_floats(f)) for name, f in floats.items()})
            for _ in range(ROUND_ATTEMPTS * 4 // max(len(floats), 4))
        )


@cache
def _round_floats(format: FloatFormat) -> list[int]:
    numbers = (format.encode_ratio(*Fraction(text).as_integer_ratio()) for text in _ROUND.split())
    return list(filter(format.is_finite, dict.fromkeys([*numbers, format.sign_mask])))


def _before(bits: int, plain: Sequence[int]) -> Sequence[int]:
    return plain[: plain.index(bits)] if bits in plain else plain


def _simpler_integer(bits: int, width: int) -> Iterator[int]:
    """Patterns that read more easily than this one, the easiest first."""
    mask = (1 << width) - 1
    plain = [n & mask for n in (0, 1, 2, -1, 3, 4, -2, 5, 8, 1 << (width - 1), mask >> 1)]
    yield from _before(bits, plain)
    if bits in plain:
        return
    sign = -1 if bits >> (width - 1) else 1
    size = sign * bits & mask
    steps = range(0, size.bit_length(), 1 + size.bit_length() // 64)
    smaller = [*(1 << n for n in steps), *(size >> n << n for n in reversed(steps))]
    smaller += [*(size & ((1 << n) - 1) for n in steps), size // 2]
    yield from [size] * (sign < 0)
    yield from dict.fromkeys(sign * n & mask for n in smaller if n < size)


def _simpler_float(bits: int, format: FloatFormat) -> Iterator[int]:
    plain = _round_floats(format) + [format.infinity, format.nan] * (not format.is_finite(bits))
    yield from _before(bits, plain)
    if bits in plain:
        return
    if format.is_negative(bits):
        yield bits & format.magnitude_mask
    point = format.mantissa_bits
    exponent = ((bits & format.magnitude_mask) >> point) - format.bias
    for nearer in dict.fromkeys((0, int(exponent / 2), exponent - (exponent > 0) + (exponent < 0))):
        if nearer != exponent:
            yield bits + ((nearer - exponent) << point)
    shorter = (bits >> n << n for n in range(point, 0, -1))
    yield from (value for value in dict.fromkeys(shorter) if value != bits)
