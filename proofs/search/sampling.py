"""Evaluating a formula on chosen inputs: round ones, special ones, ties, and its own constants."""

from collections.abc import Iterator, Mapping
from itertools import count, islice
from random import Random

from proofs.kernel.answers import Deadline
from proofs.strategies.normalising import conjuncts
from semantics.execution.names import FreeVariable, Name, Role
from semantics.floats.formats import FloatFormat
from semantics.terms import BOOL, Model, Term
from semantics.terms.traversal import Evaluator, subterms

# Effort is counted in terms evaluated, not seconds, so that a run is repeatable.
ROUNDS = {"first": (32, 60_000), "more": (600, 400_000), "last": (3_000, 300_000)}
FRESH_SAMPLES = 32
RESTART = 99
LARGE = 2_000


class Sampling:
    """Looks for models of one formula in rounds, each going on where the last one stopped."""

    def __init__(self, free_variables: Mapping[Term, FreeVariable], formula: Term) -> None:
        self._holds = Evaluator(formula)
        self._samples = iter(Sampler(formula, free_variables))

    def models(self, round: str, deadline: Deadline, at_most: int | None = None) -> Iterator[Model]:
        samples, steps = ROUNDS[round]
        for model in islice(
            self._samples, max(4, min(at_most or samples, steps // len(self._holds.terms)))
        ):
            if deadline.left <= 0:
                return
            if self._holds(model):
                yield model


class Sampler:
    """An endless, repeatable series of models, the most readable kinds first."""

    def __init__(self, formula: Term, free_variables: Mapping[Term, FreeVariable]) -> None:
        self._random = Random(0)
        depth: dict[Term, int] = {}
        for term in subterms([formula]):
            depth[term] = 1 + max(map(depth.__getitem__, term.args), default=0)
        # The deepest part is taken for the failure, and the others for preconditions.
        self._parts = Evaluator(*sorted(conjuncts(formula), key=lambda part: depth.get(part, 0)))
        terms = self._parts.terms
        self._first_poison = 16 if len(terms) < LARGE else 2  # a large formula gets few samples
        self._free = [
            (term, free_variables.get(term) or FreeVariable(Name(term.payload), Role.CHOICE))
            for term in terms
            if term.op == "variable"
        ]
        constants = [term for term in terms if term.is_constant and term.sort != BOOL]
        self._integers = [t.payload for t in constants if isinstance(t.sort, int)] or [0]
        self._floats = [t for t in constants if isinstance(t.sort, FloatFormat)]

    def __iter__(self) -> Iterator[Model]:
        """Later ones keep most of the best so far, which finds its way into a precondition."""
        best: Model = {}
        best_score = -1
        for number in count():
            model = self._sample(number)
            if number >= FRESH_SAMPLES and number % 3:
                changed = self._random.sample(list(model), min(len(model), 1 + len(model) // 4))
                model = best | {name: model[name] for name in changed}
                model = self._jittered(best) if number % 3 == 2 else model
            if number >= FRESH_SAMPLES - 1:
                *premises, _ = self._parts.of_roots(model)
                score = sum(premises)
                # Wander until every precondition holds, stay there a while, then start afresh.
                is_stuck = best_score == len(premises) and number % 3 != 2
                if score >= best_score + is_stuck or number % RESTART == 0:
                    best, best_score = model, score
            yield model

    def _jittered(self, model: Model) -> Model:
        """Much the same magnitudes, with other low bits."""
        moved = dict(model)
        for term, free in self._free:
            if free.role is Role.NUMBER and self._random.random() < 0.6:
                reach = 1 << (free.format.mantissa_bits if free.format else 2)
                bits = model[term.payload] + self._random.randrange(-reach, reach)
                moved[term.payload] = bits % (1 << (term.width or 1))
        return moved

    def _sample(self, number: int) -> Model:
        random = self._random
        kinds = (self._round, self._special, self._own, self._ordinary, self._short, self._any)
        # Mostly one kind for all inputs, since many failures need them all special or all not.
        kind = random.choice((*kinds, None, None, None))
        if number < 12:
            kind = self._round if number < 6 else self._ordinary if number < 9 else self._special
        poison = 0.0
        if number >= self._first_poison and number % 4 >= 2:
            poison = random.choice((0.5, 2 / (1 + len(self._free))))
        active = 1 if number % 2 == 0 else random.choice((0.9, 0.5, 0.1))
        is_uniform: dict[str, bool] = {}
        latest: dict[object, int] = {}
        model: Model = {}
        for term, free in self._free:
            name, width = free.name, term.width
            if free.role is Role.POISON:
                value = int(random.random() < poison)
            elif free.role is Role.ACTIVE:
                value = int(random.random() < active)
            elif free.role is Role.SIZE:
                value = 2 if number < 4 else random.choice((0, 1, 1, 2, 3))
            elif free.role is Role.CHOICE or width <= 1:
                value = random.getrandbits(width or 1) if number or width <= 1 else 0
            elif is_uniform.setdefault(name.base, random.random() < 0.4) and name.base in latest:
                value = latest[name.base]
            elif number >= 4 and width in latest and random.random() < 0.15:
                value = self._near(latest[width], width, free.format)
            else:
                value = (kind or random.choice(kinds))(width, free.format)
            model[term.payload] = latest[name.base] = latest[width] = value % (1 << (width or 1))
        return model

    def _round(self, width: int, format: FloatFormat | None) -> int:
        number = self._random.choice((0, 1, 1, 2, 2, 3, 4, 5, 7, 8, -1, -2, -3))
        return format.encode(number, self._random.choice((0, 0, -1, -2))) if format else number

    def _special(self, width: int, format: FloatFormat | None) -> int:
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

    def _own(self, width: int, format: FloatFormat | None) -> int:
        if format is None or not self._floats:
            return self._near(self._random.choice(self._integers), width, format)
        term = self._random.choice(self._floats)
        is_finite = term.format.is_finite(term.payload)
        bits = format.encode(*term.format.decode(term.payload)) if is_finite else format.infinity
        return self._near(bits, width, format)

    def _near(self, bits: int, width: int, format: FloatFormat | None) -> int:
        opposite = bits ^ format.sign_mask if format else -bits
        return self._random.choice((bits, bits, bits + 1, bits - 1, opposite))

    def _ordinary(self, width: int, format: FloatFormat | None) -> int:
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

    def _short(self, width: int, format: FloatFormat | None) -> int:
        """Half the bits, so that products just overflow or tie; some too small to add anything."""
        random = self._random
        bits = (format.precision if format else width) // 2 + random.choice((0, 1))
        number = random.choice((1, 1, -1)) * (random.getrandbits(bits) | 1 << bits >> 1 | 1)
        if format is None:
            return number
        return format.encode(number, -bits - random.choice((0, 0, 3 * format.precision)))

    def _any(self, width: int, format: FloatFormat | None) -> int:
        return self._random.getrandbits(width)
