"""Which variants to try next: every single edit, then more edits on top of promising variants."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, islice
from operator import itemgetter
from random import Random
from typing import NamedTuple

from rewrites.explore.draft import Draft, Inapplicable
from rewrites.explore.edits import KINDS, Edit, Vocabulary, edited

_MOST_EDITS = 4
_MOST_PARENTS = 256
_EDITS_PER_DRAW = 3  # listing a parent's edits costs more than making one
_MOST_EMPTY_DRAWS = 500  # in a row, before we take it that no variant is left
# Most faults that take two edits need a flag or a type, and then the right number.
_PARENT_WEIGHTS = {"flags": 4, "types": 2}
_KINDS_TO_DRAW = (*KINDS, "constants", "constants", "constants", "flags", "types", "attributes")
_IDLE_WEIGHT = 0.3  # of a variant on which the passes did nothing


@dataclass(frozen=True)
class Variant:
    draft: Draft
    edits: tuple[Edit, ...] = ()
    words: tuple[str, ...] = ()  # one phrase for each edit
    kind: str = ""  # of the last edit


class _Niche(NamedTuple):
    """Variants that agree in this are so alike that one of them is enough to build on."""

    effect: Hashable
    kind: str
    edits: int

    @property
    def weight(self) -> float:
        return (
            (1 if self.effect else _IDLE_WEIGHT) * _PARENT_WEIGHTS.get(self.kind, 1) / self.edits**3
        )


@dataclass
class _Parent:
    variant: Variant
    untried: dict[str, Iterator[Variant]] = field(default_factory=dict)  # by kind of edit


class Schedule:
    """It goes by the seed and by what the passes did, never by verdicts, which depend on time."""

    def __init__(self, draft: Draft, vocabulary: Vocabulary, seed: str) -> None:
        self._vocabulary = vocabulary
        self._random = Random(seed)
        self._seen = {hash(draft.text)}
        self._avoided: set[str] = set()
        self._parents: dict[_Niche, _Parent] = {}
        self._arrivals: Counter[_Niche] = Counter()
        self._singles = self._children(Variant(draft), KINDS)

    def take(self, count: int) -> list[Variant]:
        """Up to so many variants that were not taken before. None are left if it is empty."""
        return list(islice(self._singles, count)) or list(islice(self._combinations(), count))

    def record(self, variant: Variant, effect: Hashable) -> None:
        """Note what the passes did to a valid variant: None if nothing.

        Each niche has one parent, so a rare effect gets as many further edits as a common one.
        """
        niche = _Niche(effect, variant.kind, len(variant.edits))
        has_room = niche in self._parents or len(self._parents) < _MOST_PARENTS
        if niche.edits < _MOST_EDITS and has_room:
            self._arrivals[niche] += 1
            if self._random.randrange(min(self._arrivals[niche], 8)) == 0:
                self._parents[niche] = _Parent(variant)

    def avoid(self, variant: Variant) -> None:
        """Its last edit crashed or hung mlir-opt, and each repeat would cost more launches."""
        self._avoided.update(variant.words[-1:])

    def _children(self, parent: Variant, kinds: Iterable[str]) -> Iterator[Variant]:
        """The best edits of all places come first, in case there is no time for the rest."""
        ranked = [
            (rank * self._random.uniform(1, 3), kind, edit)
            for kind in kinds
            for site in KINDS[kind](parent.draft, self._vocabulary)
            for rank, edit in enumerate(site, 1)
        ]
        for _, kind, edit in sorted(ranked, key=itemgetter(0)):
            try:
                draft, words = edited(parent.draft, [edit])
            except Inapplicable:
                continue
            if self._avoided.isdisjoint(words) and hash(draft.text) not in self._seen:
                self._seen.add(hash(draft.text))
                yield Variant(draft, (*parent.edits, edit), parent.words + words, kind)

    def _combinations(self) -> Iterator[Variant]:
        parents, empty_draws = list(self._parents.values()), 0
        summed = list(accumulate(niche.weight for niche in self._parents))
        while parents and empty_draws < _MOST_EMPTY_DRAWS:
            (parent,) = self._random.choices(parents, cum_weights=summed)
            kind = self._random.choice(_KINDS_TO_DRAW)
            if kind not in parent.untried:
                parent.untried[kind] = self._children(parent.variant, [kind])
            children = list(islice(parent.untried[kind], _EDITS_PER_DRAW))
            empty_draws = 0 if children else empty_draws + 1
            yield from children
