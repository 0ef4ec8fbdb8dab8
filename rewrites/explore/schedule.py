"""Which variants to try next: every single edit, then more edits on top of promising variants."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from rewrites.explore.draft import Draft, Inapplicable
from rewrites.explore.edits import KINDS, Edit, Site, Vocabulary, edited

MOST_EDITS = 4
_MOST_PARENTS = 512
_EDITS_PER_DRAW = 3  # listing a parent's edits costs more than making one
_MOST_REPEATS = 300  # draws in a row that give nothing new, before we call the supply exhausted
_IDLE_WEIGHT = 0.3  # of a variant on which the passes did nothing


@dataclass(frozen=True)
class Variant:
    draft: Draft
    edits: tuple[Edit, ...] = ()
    words: tuple[str, ...] = ()  # one phrase for each edit
    kind: str = ""  # of the last edit

    def with_edit(self, edit: Edit, kind: str = "") -> "Variant | None":
        try:
            draft, words = edited(self.draft, [edit])
        except Inapplicable:
            return None
        return Variant(draft, (*self.edits, edit), self.words + words, kind)


class Schedule:
    """It goes by the seed and by what the passes did, never by verdicts, which depend on time."""

    def __init__(self, draft: Draft, vocabulary: Vocabulary, seed: str) -> None:
        self._root = Variant(draft)
        self._vocabulary = vocabulary
        self._random = Random(seed)
        self._seen: set[int | None] = {hash(draft.text)}
        self._avoided: set[str] = set()
        self._parents: dict[tuple[Hashable, str], Variant] = {}
        self._arrivals: Counter[tuple[Hashable, str]] = Counter()
        self._singles = self._new(self._single_edits())

    def take(self, count: int) -> list[Variant]:
        """Up to so many variants that were not taken before. None are left if it is empty."""
        return list(islice(self._singles, count)) or list(
            islice(self._new(self._combinations(), _MOST_REPEATS), count)
        )

    def record(self, variant: Variant, effect: Hashable) -> None:
        """Note what the passes did to a valid variant: None if nothing.

        One variant stands for all with the same effect and kind of edit, so a rare effect gets as
        many further edits as a common one.
        """
        key = (effect, variant.kind)
        has_room = key in self._parents or len(self._parents) < _MOST_PARENTS
        if len(variant.edits) < MOST_EDITS and has_room:
            rival = self._parents.setdefault(key, variant)
            if len(variant.edits) <= len(rival.edits):
                self._arrivals[key] += 1
                if self._random.randrange(self._arrivals[key]) == 0:
                    self._parents[key] = variant

    def avoid(self, variant: Variant) -> None:
        """Its last edit crashed or hung mlir-opt, and each repeat would cost several launches."""
        self._avoided.update(variant.words[-1:])

    def _new(
        self, variants: Iterator[Variant | None], patience: float = math.inf
    ) -> Iterator[Variant]:
        repeats = 0
        for variant in variants:
            key = hash(variant.draft.text) if variant else None
            if variant and key not in self._seen and self._avoided.isdisjoint(variant.words):
                self._seen.add(key)
                repeats = 0
                yield variant
            elif (repeats := repeats + 1) > patience:
                return

    def _single_edits(self) -> Iterator[Variant | None]:
        """The best edits of all places come first, in case there is no time for the rest."""
        ranked = [
            (rank * self._random.uniform(1, 2), kind, edit)
            for kind, sites in KINDS.items()
            for site in sites(self._root.draft, self._vocabulary)
            for rank, edit in enumerate(site, 1)
        ]
        for _, kind, edit in sorted(ranked, key=lambda entry: entry[0]):
            yield self._root.with_edit(edit, kind)

    def _combinations(self) -> Iterator[Variant | None]:
        random, parents = self._random, list(self._parents.values())
        weights = [
            (_IDLE_WEIGHT if effect is None else 1) / len(parent.edits) ** 2
            for (effect, _), parent in self._parents.items()
        ]
        listed: dict[tuple[int, str], list[Site]] = {}
        while parents:
            (parent,), kind = random.choices(parents, weights), random.choice(list(KINDS))
            if (sites := listed.get((id(parent), kind))) is None:
                sites = list(filter(None, KINDS[kind](parent.draft, self._vocabulary)))
                listed[id(parent), kind] = sites
            yield from () if sites else [None]
            for site in random.choices(sites, k=_EDITS_PER_DRAW) if sites else ():
                yield parent.with_edit(site[int(len(site) * random.random() ** 2)], kind)
