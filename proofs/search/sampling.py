"""Looking for a model by evaluating a formula on chosen inputs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from random import Random

from proofs.kernel.answers import Deadline
from proofs.search.numbers import Numbers
from proofs.strategies.normalising import conjuncts, fixed_variables
from semantics.execution.names import FreeVariable, Name, Role
from semantics.terms import Model, Term, all_of
from semantics.terms.traversal import Evaluator, subterms

# The most samples, and terms evaluated, in each round. Seconds would make a run unrepeatable.
FIRST_SAMPLES, FIRST_STEPS = 32, 60_000
LAST_SAMPLES, LAST_STEPS = 1_500, 300_000
FEWEST_SAMPLES, FRESH_SAMPLES = 6, 32
ROOMY_SIZES = (5, 8, 17, 33)  # a whole vector fits
RESTART = 99
LARGE = 2_000
# In these samples all memrefs share a buffer, and each starts so many elements after the last.
OVERLAPPING = {1: 1, 5: -1}


class Sampling:
    """Looks for models of one formula in rounds, each going on where the last one stopped."""

    def __init__(self, free_variables: Mapping[Term, FreeVariable], formula: Term) -> None:
        terms = subterms([formula])
        depth: dict[Term, int] = {}
        for term in terms:
            depth[term] = 1 + max(map(depth.__getitem__, term.args), default=0)
        # The deepest part is taken for the failure, and the others for preconditions.
        self._parts = sorted(conjuncts(formula), key=lambda part: depth.get(part, 0))
        self._free = {
            term: free_variables.get(term) or FreeVariable(Name(term.payload), Role.CHOICE)
            for term in terms
            if term.op == "variable"
        }
        self._size = len(terms)
        self._samples = iter(_Sampler(self._parts, self._free))

    def models(self, round: str, deadline: Deadline) -> Iterator[Model]:
        """The first and last rounds go one by one, and the one between in batches."""
        if round == "more":
            from proofs.search.batch_sampling import batched_models  # NumPy is slow to load

            yield from batched_models(self._parts, self._free, deadline)
            return
        most, steps = (
            (FIRST_SAMPLES, FIRST_STEPS) if round == "first" else (LAST_SAMPLES, LAST_STEPS)
        )
        for model, holds in islice(
            self._samples, max(FEWEST_SAMPLES, min(most, steps // self._size))
        ):
            if deadline.left <= 0:
                return
            if holds:
                yield model


class _Sampler:
    """An endless, repeatable series of models, the most readable kinds first."""

    def __init__(self, parts: Sequence[Term], free: Mapping[Term, FreeVariable]) -> None:
        self._random = Random(0)
        self._parts = Evaluator(*parts)
        terms = self._parts.terms
        self._first_poison = 16 if len(terms) < LARGE else 2  # a large formula gets few samples
        self._free = list(free.items())
        fixed = fixed_variables(all_of(parts))  # chance would never hit each lane's own id
        self._fixed: Model = {term.payload: value.payload for term, value in fixed.items()}
        self._numbers = Numbers(self._random, terms)
        # With no input left, the question is whether some choice gives the target's constant.
        self._matches_a_value = all(each.role is Role.CHOICE for each in free.values())

    def __iter__(self) -> Iterator[tuple[Model, bool]]:
        """Each model, and whether it holds. Later ones keep most of the best so far, and so find
        their way into a precondition."""
        best: Model = {}
        best_score = -1
        for number in count():
            model = self._sample(number)
            if number >= FRESH_SAMPLES and number % 3:
                changed = self._random.sample(list(model), min(len(model), 1 + len(model) // 4))
                model = best | {name: model[name] for name in changed}
                model = self._jittered(best) if number % 3 == 2 else model
            model |= self._fixed
            *premises, failure = self._parts.of_roots(model) or [True]
            if number >= FRESH_SAMPLES - 1:
                score = sum(premises)
                # Wander until every precondition holds, stay there a while, then start afresh.
                is_stuck = best_score == len(premises) and number % 3 != 2
                if score >= best_score + is_stuck or number % RESTART == 0:
                    best, best_score = model, score
            yield model, bool(failure) and all(premises)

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
        random, numbers = self._random, self._numbers
        kinds = numbers.kinds
        # Mostly one kind for all inputs, since many failures need them all special or all not.
        kind = random.choice((*kinds, None, None, None))
        if number < 12:
            kind = (
                numbers.round if number < 6 else numbers.ordinary if number < 9 else numbers.special
            )
        poison = 0.0
        if number >= self._first_poison and number % 4 >= 2:
            poison = random.choice((0.5, 2 / (1 + len(self._free))))
        active = 1 if number % 2 == 0 else random.choice((0.9, 0.5, 0.1))
        is_uniform: dict[str, bool] = {}
        latest: dict[object, int] = {}
        model: Model = {}
        starts = count(8, OVERLAPPING.get(number, 0))
        for term, free in self._free:
            name, width = free.name, term.width
            if free.role is Role.POISON:
                value = int(random.random() < poison)
            elif free.role is Role.ACTIVE:
                value = int(random.random() < active)
            elif number in OVERLAPPING and name.base.endswith((".shares", ".buffer")):
                value = 1
            elif number in OVERLAPPING and name.base.endswith(".base"):
                value = next(starts) % 16
            elif free.role is Role.SIZE:
                sizes = ROOMY_SIZES if number % 5 == 4 else (0, 1, 1, 2, 3)
                value = 2 if number < 4 else random.choice(sizes)
            elif self._matches_a_value and width > 2 and number % 2:
                value = numbers.own(width, None)
            elif free.role is Role.CHOICE or width <= 1:
                value = random.getrandbits(width or 1) if number or width <= 1 else 0
            elif is_uniform.setdefault(name.base, random.random() < 0.4) and name.base in latest:
                value = latest[name.base]
            elif number >= 4 and width in latest and random.random() < 0.15:
                value = numbers.near(latest[width], width, free.format)
            else:
                value = (kind or random.choice(kinds))(width, free.format)
            model[term.payload] = latest[name.base] = latest[width] = value % (1 << (width or 1))
        return model
