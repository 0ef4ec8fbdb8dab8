"""From a variant that fails to the fewest edits that do, and to the ops that are to blame."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from proofs.explore.messages import Cause
from proofs.explore.screening import Screen
from rewrites.explore.draft import Draft, Inapplicable
from rewrites.explore.edits import Edit, edited
from rewrites.explore.edits.ops import cut, essential_ops, removals
from rewrites.explore.schedule import Variant


@dataclass(frozen=True)
class Core:
    """The ops that are left of a failing variant when no more can be taken out."""

    names: dict[str, str]  # by id

    @property
    def cause(self) -> Cause:
        return frozenset(self.names.values())

    def is_in(self, draft: Draft) -> bool:
        """Some of its ops may have become siblings: a loop's fault is the same for any body."""
        ops = essential_ops(draft)
        return self.names.keys() <= ops.keys() and not self.names.items().isdisjoint(ops.items())

    def is_like(self, other: "Core") -> bool:
        """Whether they have the same cause, or one is a part of the other."""
        mine, theirs = self.names.items(), other.names.items()
        return self.cause == other.cause or mine <= theirs or theirs <= mine

    def is_most_of(self, draft: Draft) -> bool:
        """If so, a failure of the draft would very likely be this one again."""
        return self.is_in(draft) and 2 * len(self.names) > len(essential_ops(draft))


def with_fewest_edits(variant: Variant, original: Draft, screen: Screen) -> Variant:
    sizes = range(1, len(variant.edits))
    smaller = []
    for edits in (edits for size in sizes for edits in combinations(variant.edits, size)):
        with suppress(Inapplicable):
            draft, words = edited(original, edits)
            smaller.append(Variant(draft, edits, words))
    trials = screen.trials.of([each.draft for each in smaller])
    return next(
        (v for v, trial in zip(smaller, trials, strict=True) if screen.fails(trial)), variant
    )


def core_of(draft: Draft, screen: Screen) -> Core:
    """Each round finds the ops that can go on their own, and drops as many as can go together."""
    while True:
        edits = list(removals(draft))
        trials = screen.trials.of([_with(draft, [edit]) for edit in edits])
        harmless = [edit for edit, trial in zip(edits, trials, strict=True) if screen.fails(trial)]
        if not harmless:
            return Core(essential_ops(draft))
        drafts = [_with(draft, harmless[:count]) for count in range(len(harmless), 1, -1)]
        together = zip(drafts, screen.trials.of(drafts), strict=True)
        smaller = next((d for d, trial in together if screen.fails(trial)), None)
        draft = smaller or _with(draft, harmless[:1])


def unexplained(suspects: Sequence[Variant], core: Core, screen: Screen) -> list[Variant]:
    """The failing variants that lack the core, or still fail when it is cut out of them."""
    cuts = [partial(cut, id) for id in reversed(core.names)]
    holders = [at for at, suspect in enumerate(suspects) if core.is_in(suspect.draft)]
    trials = screen.trials.of([_with(suspects[at].draft, cuts) for at in holders])
    explained = {at for at, trial in zip(holders, trials, strict=True) if not screen.fails(trial)}
    return [suspect for at, suspect in enumerate(suspects) if at not in explained]


def _with(draft: Draft, edits: Iterable[Edit]) -> Draft:
    """An edit is passed over if an earlier one took its op away."""
    for edit in edits:
        with suppress(Inapplicable):
            draft, _ = edited(draft, [edit])
    return draft
