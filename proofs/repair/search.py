"""The search for repairs: small changes, preconditions, and conditions on a family's types."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from proofs.kernel.answers import Deadline
from proofs.repair import changes as edits
from proofs.repair.advice import REQUIRE, Repair
from proofs.repair.candidates import Judge
from proofs.repair.changes import Change, applied, changes_only_the_target, groups_of, in_words
from proofs.repair.columns import Point
from proofs.repair.examples import Examples
from proofs.repair.preconditions import Precondition, preconditions, strength_at
from proofs.repair.subsets import minimal, sufficient
from proofs.repair.trials import Trials
from proofs.repair.weakest import Strength
from rewrites.claim import Verdict
from rewrites.edits.draft import Draft
from rewrites.edits.preconditions import symbolic_constants
from rewrites.text import InputError
from semantics.errors import Unsupported

MOST_OF_A_KIND = 2
FEW_POINTS = 150
WORTHWHILE_SHARE = 0.05  # of all values of the constants
MOST_INSTANCES_TO_WEIGH = 8  # for the proof that a precondition is the weakest in each
# These allow results that differ by more than a special value, so they are a last resort.
_LOOSE_FLAGS = ("arcp", "contract", "afn", "reassoc")


class Search:
    def __init__(self, draft: Draft, verdicts: Mapping[str, Verdict], trials: Trials) -> None:
        """`verdicts` has that of each instance, by its label."""
        self._draft, self._trials = draft, trials
        self.unproved: list[Repair] = []  # neither refuted nor proved in time
        self._judge = Judge(draft, verdicts, trials)
        self._pair = draft.pair(self._judge.focus)
        self._has_constants = bool(symbolic_constants(self._pair.source.entry))
        _, settings = trials.runnable(self._pair)
        self._drops = edits.flags_to_drop(draft, settings.registry)
        self._freezes = edits.freezes(draft)
        self._demands = list(edits.demands(draft, has_lanes=bool(settings.subgroup_size)))
        flags = edits.flags_to_require(draft, settings.registry)
        self._flags: list[Change] = [each for each in flags if each.flag not in _LOOSE_FLAGS]
        self._loose_flags: list[Change] = [each for each in flags if each.flag in _LOOSE_FLAGS]

    def repairs(self) -> Iterator[Repair]:
        found = False
        for repair in chain(self._of_one_kind(), self._with_preconditions()):
            found = True
            yield repair
        if not found:
            everything = self._drops + self._freezes + self._flags + self._demands
            yield from self._by_changes(everything, self._trials.deadline)

    def on_types_alone(self) -> Repair | None:
        return self._judge.on_types_alone()

    def for_a_reviewer(self, tested: Point | None) -> Iterator[Repair]:
        """What the pattern behind a sound test should do: test constants, or drop flags."""
        yield from self._by_changes(self._drops, self._share(0.2))
        yield from self._preconditions_after((), tested)

    def _of_one_kind(self) -> Iterator[Repair]:
        deadline = self._share(0.4 if self._has_constants else 0.8)
        yield from self._first_that_works(
            deadline, self._drops, self._freezes, self._drops + self._freezes
        )
        yield from self._by_changes(self._demands, deadline)
        yield from self._first_that_works(deadline, self._flags, self._flags + self._loose_flags)

    def _first_that_works(self, deadline: Deadline, *pools: Sequence[Change]) -> Iterator[Repair]:
        for pool in dict.fromkeys(map(tuple, pools)):
            if found := list(self._by_changes(pool, deadline)):
                yield from found
                return

    def _by_changes(self, pool: Sequence[Change], deadline: Deadline) -> Iterator[Repair]:
        def trial(changes: Sequence[Change], limit: Deadline) -> Verdict:
            return self._judge.at_focus(applied(self._draft, changes), limit)

        for changes in islice(sufficient(pool, trial, deadline), MOST_OF_A_KIND):
            draft = applied(self._draft, changes)
            if repair := self._judge.repair(draft, in_words(changes)):
                if all(map(changes_only_the_target, changes)) and repair.rewrite == draft.text:
                    repair = replace(repair, weakest=True, remark="it excludes no case")
                yield repair

    def _with_preconditions(self) -> Iterator[Repair]:
        if self._has_constants:
            yield from self._preconditions_after(())
            has_time = self._trials.deadline.left > self._trials.settings.timeout / 2
            if has_time and (helpers := self._helpers()):
                yield from self._preconditions_after(helpers)

    def _helpers(self) -> list[Change]:
        """Changes that are no repair alone, but make the rewrite sound at many more constants.

        Without nsw, `x + c0 < c1` is `x < c1 - c0` only if c0 is zero.
        """
        chosen: list[Change] = []
        share = self._sound_share(chosen)
        for group in (self._drops, self._freezes, *groups_of(self._flags)):
            if group and self._trials.deadline.left > 0:
                with_group = self._sound_share([*chosen, *group])
                if share + WORTHWHILE_SHARE < with_group < 1:
                    chosen, share = [*chosen, *group], with_group
        return chosen

    def _sound_share(self, changes: Sequence[Change]) -> float:
        with suppress(InputError, Unsupported):
            examples = Examples(applied(self._draft, changes).pair(self._judge.focus), self._trials)
            examples.sample(FEW_POINTS, (), self._trials.deadline)
            useful = len(examples.sound) - len(examples.degenerate())
            return useful / FEW_POINTS if examples.unsound else 1
        return 0

    def _preconditions_after(
        self, changes: Sequence[Change], required: Point | None = None
    ) -> Iterator[Repair]:
        if self._trials.deadline.left <= 0:
            return
        with suppress(InputError, Unsupported):
            pair = applied(self._draft, changes).pair(self._judge.focus)
            for guess in preconditions(pair, self._trials, self._share(0.5), required):
                needed = minimal(changes, partial(self._is_enough, guess))
                if changes and not needed:
                    continue  # the search without changes has had its turn
                if repair := self._precondition_repair(needed, guess):
                    yield repair

    def _is_enough(self, guess: Precondition, changes: Sequence[Change]) -> bool:
        draft = applied(self._draft, changes).assuming(guess.formula.expression)
        return self._judge.at_focus(draft, self._share(0.2)) is Verdict.PROVED

    def _precondition_repair(self, changes: Sequence[Change], guess: Precondition) -> Repair | None:
        formula = guess.formula
        draft = applied(self._draft, changes).assuming(formula.expression)
        words = [*in_words(changes), REQUIRE + formula.words]
        if not (repair := self._judge.repair(draft, words)):
            if not changes and self._judge.at_focus(draft, self._share(0)) is Verdict.UNKNOWN:
                self.unproved.append(Repair(", and ".join(words), draft.text, cpp=formula.cpp))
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
