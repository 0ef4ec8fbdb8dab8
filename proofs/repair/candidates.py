"""Whether an edited rewrite is a repair: `check` must prove it, and it must say something."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from proofs.kernel.answers import Deadline, Sat
from proofs.kernel.refinement import query_for
from proofs.repair.advice import REQUIRE, Repair
from proofs.repair.examples import gives_a_value
from proofs.repair.trials import Trials
from proofs.repair.type_conditions import condition_on_types
from rewrites.claim import Pair, Verdict
from rewrites.edits.draft import Draft
from rewrites.edits.preconditions import symbolic_constants
from rewrites.expressions.types import is_float, is_integer, width_of
from rewrites.text import InputError
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.ir.types import ShapedType

TYPICAL_WIDTH = 8  # wide enough to have no coincidences, and quick to solve
MOST_FOCUS_CANDIDATES = 64
VALUE_SECONDS = 2
SHARE_OF_TIME = 0.8  # of what is left, for all the instances of one candidate

_PASSING = (Verdict.PROVED, Verdict.VACUOUS)


class Judge:
    def __init__(self, draft: Draft, verdicts: Mapping[str, Verdict], trials: Trials) -> None:
        self._draft, self._verdicts, self._trials = draft, verdicts, trials
        self.labels = list(verdicts)
        refuted = [label for label in verdicts if verdicts[label] is Verdict.REFUTED]
        spread = refuted[:: len(refuted) // MOST_FOCUS_CANDIDATES + 1]
        self.focus = min(spread, key=lambda label: _oddness(draft.pair(label)))

    def at_focus(self, draft: Draft, deadline: Deadline) -> Verdict:
        """A first look, at one instance that was refuted."""
        try:
            return self._verdict(draft.pair(self.focus), deadline)
        except InputError:
            return Verdict.UNSUPPORTED

    def repair(self, draft: Draft, clauses: Sequence[str]) -> Repair | None:
        """If some instances are left unproved, it also gets a condition on the types."""
        verdicts = dict.fromkeys(self._verdicts, Verdict.UNSUPPORTED)  # none may go missing
        deadline = self._trials.deadline.within(SHARE_OF_TIME * self._trials.deadline.left)
        with suppress(InputError):
            for pair in sorted(draft.checked_pairs(), key=lambda pair: pair.label != self.focus):
                verdicts[pair.label] = self._verdict(pair, deadline)
                if verdicts[self.focus] is not Verdict.PROVED:
                    return None
        if all(verdict in _PASSING for verdict in verdicts.values()):
            return Repair(", and ".join(clauses), draft.text)
        narrowed = self._narrowed(draft, clauses, verdicts)
        return narrowed and replace(narrowed, weakest=False)

    def on_types_alone(self) -> Repair | None:
        repair = self._narrowed(self._draft, (), self._verdicts)
        if not repair or not repair.weakest:
            return repair
        if symbolic_constants(self._draft.sides[0].function):
            return replace(repair, weakest=False)  # a refuted instance may have sound constants
        return replace(repair, remark="it excludes no sound instance")

    def _narrowed(
        self, draft: Draft, clauses: Sequence[str], verdicts: Mapping[str, Verdict]
    ) -> Repair | None:
        proved = [label for label in verdicts if verdicts[label] is Verdict.PROVED]
        failing = [label for label in verdicts if verdicts[label] not in _PASSING]
        with suppress(InputError):
            if formula := condition_on_types(draft, proved, failing):
                narrowed = draft.where(formula.expression)
                kept = {pair.label for pair in narrowed.checked_pairs()}
                if kept.intersection(proved) and all(verdicts.get(k) in _PASSING for k in kept):
                    excluded = {verdicts[label] for label in verdicts if label not in kept}
                    is_decided = excluded <= {Verdict.REFUTED, *_PASSING}
                    return Repair(
                        ", and ".join([*clauses, REQUIRE + formula.words]),
                        narrowed.text,
                        weakest=is_decided and Verdict.PROVED not in excluded,
                        remark="" if is_decided else "some excluded instances are undecided",
                    )
        return None

    def _verdict(self, pair: Pair, deadline: Deadline) -> Verdict:
        """A flag or precondition that leaves the source only poison makes any target sound."""
        verdict = self._trials.verdict(pair, deadline)
        is_empty = verdict is Verdict.PROVED and not self._ever_gives_a_value(pair)
        return Verdict.VACUOUS if is_empty else verdict

    def _ever_gives_a_value(self, pair: Pair) -> bool:
        pair, settings = self._trials.runnable(pair)
        for summarises in True, False:
            with suppress(NeedsEveryElement, Unsupported):
                query = query_for(pair, replace(settings, summarises=summarises))
                answer = self._trials.solve(gives_a_value(query), query, VALUE_SECONDS)
                return isinstance(answer, Sat)
        return False


def _oddness(pair: Pair) -> float:
    """How poorly an instance stands for its family. i1 is often wrong for a reason of its own."""
    types = [t for t in pair.source.entry.argument_types if is_integer(t) or is_float(t)]
    ratios = (width_of(type) / TYPICAL_WIDTH for type in types)
    shapes = sum(isinstance(type, ShapedType) for type in types)
    return sum(max(ratio, ratio**-3) for ratio in ratios) + shapes
