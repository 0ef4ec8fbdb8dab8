"""Asking the prover about candidate rewrites, within one budget of time."""

from contextlib import suppress
from dataclasses import replace

from proofs.kernel.answers import Answer, Deadline, Undecided, Unknown
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query, query_for
from proofs.kernel.verdict import subgroup_sizes_of
from proofs.prover import decide, effort_for, execution_settings_for
from proofs.search.effort import Effort
from proofs.search.refutation import refute
from proofs.settings import Settings
from rewrites.claim import Pair, Verdict
from rewrites.definitions.binding import bind
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.settings import ExecutionSettings
from semantics.terms import Term

FEW_LANES = 2
SCREENING_SECONDS = 0.5
SHARE_OF_WHAT_IS_LEFT = 0.8  # so that one hard candidate does not starve the others


class Trials:
    def __init__(self, settings: Settings, seconds: float) -> None:
        self.settings = replace(settings, dump_smt=None)
        self.deadline = Deadline.after(seconds)
        self.plain_settings = execution_settings_for(settings)
        self._verdicts: dict[str, tuple[Verdict, float]] = {}  # with the seconds allowed

    def verdict(self, pair: Pair, deadline: Deadline) -> Verdict:
        """The ordinary prover's. It frees the terms built so far, so keep none across the call."""
        seconds = min(SHARE_OF_WHAT_IS_LEFT * deadline.left, self.settings.timeout)
        verdict, allowed = self._verdicts.get(pair.standalone, (Verdict.UNKNOWN, 0))
        if verdict is Verdict.UNKNOWN and seconds > 2 * allowed:
            if self._is_quickly_refuted(pair):
                verdict = Verdict.REFUTED
            else:
                verdict = decide(pair, replace(self.settings, timeout=seconds)).verdict
            self._verdicts[pair.standalone] = verdict, seconds
        return verdict

    def solve(self, formula: Term, query: Query, seconds: float) -> Answer:
        """About a formula over the query's variables."""
        try:
            return self.effort(seconds).on(query).schedule.solve(formula, "")
        except Undecided as error:
            return Unknown(error.cause)

    def effort(self, seconds: float = SCREENING_SECONDS) -> Effort:
        return effort_for(replace(self.settings, timeout=seconds))

    def runnable(self, pair: Pair) -> tuple[Pair, ExecutionSettings]:
        """For a query that only steers the search, and so can do with a small subgroup."""
        bound = bind(pair, self.settings.definitions)
        settings = replace(self.plain_settings, registry=bound.registry)
        sizes = subgroup_sizes_of(bound.pair, settings, [FEW_LANES])
        return bound.pair, replace(settings, subgroup_size=min(sizes, default=None))

    def _is_quickly_refuted(self, pair: Pair) -> bool:
        """Most candidates are, and need no counterexample that is fit to be shown."""
        with suppress(Undecided, Unsupported, NeedsEveryElement):
            pair = bind(pair, self.settings.definitions).pair
            pair, settings = self.runnable(pair)
            if not settings.subgroup_size:
                query = query_for(pair, settings)
                effort = self.effort().on(query)
                return refute(pair, Obligation(query), effort, polish=False) is not None
        return False
