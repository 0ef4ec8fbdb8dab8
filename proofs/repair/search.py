"""The search for repairs: small changes, preconditions, and conditions on a family's types."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from proofs.kernel.answers import Deadline
from proofs.repair import changes as edits
from proofs.repair.advice import REQUIRE, Repair
from proofs.repair.candidates import Judge
from proofs.repair.changes import Change, applied, changes_only_the_target, in_words
from proofs.repair.columns import Point
from proofs.repair.preconditions import Precondition, preconditions, strength_at
from proofs.repair.trials import Trials
from proofs.repair.weakest import Strength
from rewrites.claim import Verdict
from rewrites.edits.draft import Draft
from rewrites.edits.preconditions import symbolic_constants
from rewrites.text import InputError
from semantics.errors import Unsupported

MOST_OF_A_KIND = 2
MOST_PAIRS = 60  # of changes, tried one by one
MOST_INSTANCES_TO_WEIGH = 8  # for the proof that a precondition is the weakest in each
# These allow results that differ by more than a special value, so they are a last resort.
_LOOSE_FLAGS = ("arcp", "contract", "afn", "reassoc")


class Search:
    def __init__(self, draft: Draft, verdicts: Mapping[str, Verdict], trials: Trials) -> None:
        """`verdicts` has that of each instance, by its label."""
        self._draft, self._trials = draft, trials
        self._judge = Judge(draft, verdicts, trials)
        self._pair = draft.pair(self._judge.focus)
        self._has_constants = bool(symbolic_constants(self._pair.source.entry))
        settings = trials.execution_settings(self._pair)
        self._drops = edits.flags_to_drop(draft, settings.registry)
        self._freezes = edits.freezes(draft)
        self._demands = list(edits.demands(draft, has_lanes=bool(settings.subgroup_size)))
        flags = edits.flags_to_require(draft, settings.registry)
        self._flags: list[Change] = [each for each in flags if each.flag not in _LOOSE_FLAGS]
        self._loose_flags: list[Change] = [each for each in flags if each.flag in _LOOSE_FLAGS]

    def repairs(self) -> Iterator[Repair]:
        found = list(self._judge.on_types_alone())
        yield from found
        for step in (self._of_one_kind, self._with_preconditions):
            for repair in step():
                found.append(repair)
                yield repair
        if not found:
            yield from self._of_mixed_kinds()

    def for_a_reviewer(self, tested: Point | None) -> Iterator[Repair]:
        """What the pattern behind a sound test should do: test constants, or drop flags."""
        yield from self._preconditions_after((), tested)
        yield from self._by_changes(self._drops, self._trials.deadline)

    def _of_one_kind(self) -> Iterator[Repair]:
        deadline = self._share(0.4 if self._has_constants else 0.8)
        yield from self._by_changes(self._drops, deadline)
        yield from self._by_changes(self._freezes, deadline)
        by_flags = list(self._by_changes(self._flags, deadline))
        yield from by_flags
        yield from self._by_changes(self._demands, deadline)
        if self._loose_flags and not by_flags:
            loose = self._flags + self._loose_flags
            yield from self._by_changes(loose, deadline.within(deadline.left / 2))

    def _of_mixed_kinds(self) -> Iterator[Repair]:
        everything = self._drops + self._freezes + self._flags + self._demands
        yield from self._by_changes(everything, self._trials.deadline, may_narrow=True)

    def _by_changes(
        self, pool: Sequence[Change], deadline: Deadline, *, may_narrow: bool = False
    ) -> Iterator[Repair]:
        found = 0
        for changes in self._sufficient(pool, deadline):
            draft = applied(self._draft, changes)
            if repair := self._judge.repair(draft, in_words(changes), may_narrow=may_narrow):
                if all(map(changes_only_the_target, changes)) and repair.rewrite == draft.text:
                    repair = replace(repair, weakest=True, remark="it excludes no case")
                yield repair
                if (found := found + 1) == MOST_OF_A_KIND:
                    return

    def _sufficient(self, pool: Sequence[Change], deadline: Deadline) -> Iterator[Sequence[Change]]:
        """Smallest sets of changes. No change makes a sound rewrite unsound, which prunes much."""

        def verdict(changes: Sequence[Change]) -> Verdict:
            return self._judge.at_focus(applied(self._draft, changes), deadline)

        glance = deadline.within(deadline.left / 8)
        if not pool or self._judge.at_focus(applied(self._draft, pool), glance) is Verdict.REFUTED:
            return
        for size in 1, 2:
            is_enough = False
            for changes in list(combinations(pool, size))[: len(pool) + MOST_PAIRS]:
                if deadline.left > 0 and verdict(changes) is Verdict.PROVED:
                    is_enough = True
                    yield changes
            if is_enough:
                return
        if verdict(kept := list(pool)) is Verdict.PROVED:
            for change in reversed(pool):
                if verdict(rest := [each for each in kept if each != change]) is Verdict.PROVED:
                    kept = rest
            yield kept

    def _with_preconditions(self) -> Iterator[Repair]:
        if not self._has_constants:
            return
        alone = list(self._preconditions_after(()))
        yield from alone
        # Flags on the target can leave only trivial constants sound, such as zero.
        helpers = (
            self._drops + self._freezes if alone else self._drops + self._freezes + self._flags
        )
        if helpers and self._judge.at_focus(applied(self._draft, helpers)) is Verdict.REFUTED:
            yield from self._preconditions_after(helpers)

    def _preconditions_after(
        self, changes: Sequence[Change], required: Point | None = None
    ) -> Iterator[Repair]:
        with suppress(InputError, Unsupported):
            pair = applied(self._draft, changes).pair(self._judge.focus)
            for guess in preconditions(pair, self._trials, self._share(0.6), required):
                needed = self._needed(changes, guess)
                if changes and not needed:
                    continue  # the search without changes has had its turn
                if repair := self._precondition_repair(needed, guess):
                    yield repair

    def _needed(self, changes: Sequence[Change], guess: Precondition) -> list[Change]:
        kept = list(changes)
        for change in reversed(changes):
            rest = [each for each in kept if each != change]
            draft = applied(self._draft, rest).assuming(guess.formula.expression)
            if self._judge.at_focus(draft) is Verdict.PROVED:
                kept = rest
        return kept

    def _precondition_repair(self, changes: Sequence[Change], guess: Precondition) -> Repair | None:
        formula = guess.formula
        draft = applied(self._draft, changes).assuming(formula.expression)
        words = [*in_words(changes), REQUIRE + formula.words]
        if not (repair := self._judge.repair(draft, words, may_narrow=True)):
            return None
        if changes or repair.rewrite != draft.text:
            return replace(repair, cpp=formula.cpp)
        strength = self._strength_everywhere(guess)
        is_weakest = strength is Strength.WEAKEST
        return replace(repair, cpp=formula.cpp, weakest=is_weakest, remark=strength.value)

    def _strength_everywhere(self, guess: Precondition) -> Strength:
        others = [label for label in self._judge.labels if label != self._judge.focus]
        if len(others) >= MOST_INSTANCES_TO_WEIGH:
            return Strength.UNKNOWN
        least, deadline = guess.strength, self._share(0.3)
        for label in others:
            if least is not Strength.UNKNOWN:
                here = strength_at(self._draft.pair(label), guess.formula, self._trials, deadline)
                least = min(least, here, key=list(Strength).index)
        return least

    def _share(self, fraction: float) -> Deadline:
        return self._trials.deadline.within(fraction * self._trials.deadline.left)
