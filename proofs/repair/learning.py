"""The smallest formula that separates sound examples from unsound ones.

A set of examples is an integer, with one bit for each.
"""

import math
from collections.abc import Iterable, Sequence
from heapq import nlargest
from typing import NamedTuple

from proofs.repair.formulas import Formula, Predicate

BEAM = 24
LONGEST_CONJUNCTION = 3
MOST_PREDICATES = 4
# One more unit of cost must win this share of the sound examples, or it only fits their accidents.
PRICE = 0.06


class _Conjunction(NamedTuple):
    predicates: tuple[Predicate, ...]
    accepted: int
    cost: float


def set_of(answers: Iterable[object]) -> int:
    return sum(1 << position for position, answer in enumerate(answers) if answer)


class Learner:
    """`accepted` has, for each predicate, the examples on which it holds."""

    def __init__(
        self, predicates: Sequence[Predicate], accepted: Sequence[int], good: int, bad: int
    ) -> None:
        self._good, self._bad = good, bad
        cheapest: dict[int, _Conjunction] = {}
        known = good | bad
        pairs = sorted(zip(predicates, accepted, strict=True), key=lambda pair: pair[0].cost)
        for predicate, examples in pairs:
            if (holds := examples & known) not in cheapest and holds not in (0, known):
                cheapest[holds] = _Conjunction((predicate,), holds, predicate.cost)
                cheapest[known ^ holds] = _Conjunction(
                    (predicate.negated(),), known ^ holds, predicate.cost
                )
        self._literals = list(cheapest.values())

    def simple(self, required: int = 0, ignored: int = 0) -> Formula | None:
        """One conjunction that rejects every unsound example and accepts the required ones."""
        found = self._conjunction(self._good & ~ignored, self._bad, required, PRICE)
        return found and Formula((found.predicates,))

    def exact(self) -> Formula | None:
        """A short formula that accepts the sound examples and no other."""
        formulas = []
        for price in 0, PRICE:
            if accepting := self._cover(self._good, self._bad, price):
                formulas.append(Formula(tuple(each.predicates for each in accepting)))
            if rejecting := self._cover(self._bad, self._good, price):
                formulas.append(Formula(tuple(map(self._opposites, rejecting)), "and"))
        return min(formulas, key=lambda formula: formula.cost, default=None)

    def exclusions(self) -> Formula | None:
        """A conjunction of any length that accepts the sound examples and no other."""
        necessary = [each for each in self._literals if not self._good & ~each.accepted]
        chosen: list[Predicate] = []
        left = self._bad
        while left:
            best = min(necessary, key=lambda each: (each.accepted & left).bit_count(), default=None)
            if best is None or best.accepted & left == left:
                return None
            chosen += best.predicates
            left &= best.accepted
        return Formula((tuple(chosen),))

    def _opposites(self, conjunction: _Conjunction) -> tuple[Predicate, ...]:
        by_examples = {each.accepted: each.predicates[0] for each in self._literals}
        by_predicate = {id(predicate): examples for examples, predicate in by_examples.items()}
        known = self._good | self._bad
        return tuple(by_examples[known ^ by_predicate[id(p)]] for p in conjunction.predicates)

    def _cover(self, wanted: int, unwanted: int, price: float) -> list[_Conjunction] | None:
        chosen: list[_Conjunction] = []
        while wanted:
            if not (found := self._conjunction(wanted, unwanted, 0, price)):
                return None
            chosen.append(found)
            if sum(len(each.predicates) for each in chosen) > MOST_PREDICATES:
                return None
            wanted &= ~found.accepted
        return chosen

    def _conjunction(
        self, wanted: int, unwanted: int, required: int, price: float
    ) -> _Conjunction | None:
        """A beam search, ranked by FOIL's information gain."""
        total = wanted.bit_count()
        prior = math.log(total / (total + unwanted.bit_count())) if total else 0

        def worth(each: _Conjunction) -> tuple[float, float]:
            return (each.accepted & wanted).bit_count() / total - price * each.cost, -each.cost

        def gain(each: _Conjunction) -> float:
            hits, misses = ((each.accepted & some).bit_count() for some in (wanted, unwanted))
            return (
                hits * (math.log(hits / (hits + misses)) - prior) * math.pow(1 - PRICE, each.cost)
            )

        useful = [e for e in self._literals if e.accepted & wanted and not required & ~e.accepted]
        best, beam = None, [_Conjunction((), wanted | unwanted, 0)]
        for _ in range(LONGEST_CONJUNCTION):
            longer: dict[int, _Conjunction] = {}
            for start in beam:
                for literal in useful:
                    accepted, cost = start.accepted & literal.accepted, start.cost + literal.cost
                    rival = longer.get(accepted)
                    if accepted & wanted and (rival is None or cost < rival.cost):
                        predicates = start.predicates + literal.predicates
                        longer[accepted] = _Conjunction(predicates, accepted, cost)
            done = [each for each in longer.values() if not each.accepted & unwanted]
            best = max([*done, best] if best else done, key=worth, default=None)
            hopeful = [
                each
                for each in longer.values()
                if each.accepted & unwanted and (not best or worth(each) > worth(best))
            ]
            # What every wanted example meets is likely to belong, however little it gains alone.
            necessary = [each for each in hopeful if not wanted & ~each.accepted]
            beam = nlargest(BEAM, hopeful, key=gain) + nlargest(BEAM // 2, necessary, key=gain)
        return best
