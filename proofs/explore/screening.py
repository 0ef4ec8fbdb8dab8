"""A quick look for a counterexample. Finding none proves nothing, and nothing is reported."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from proofs.kernel.answers import Deadline
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query
from proofs.kernel.replay import Refutation
from proofs.kernel.verdict import judge
from proofs.run.options import Options
from proofs.search.effort import Effort
from proofs.search.refutation import refute
from proofs.search.sampling import Sampling
from proofs.search.searcher import Searcher
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.schedule import Schedule
from rewrites.claim import Claim, Verdict
from rewrites.definitions.binding import bind
from rewrites.explore.trials import Trial, Trials
from semantics.errors import Unsupported
from semantics.execution.registry import Registry
from semantics.execution.settings import ExecutionSettings
from semantics.terms.term import forget_terms

_SECONDS = 0.3  # for one variant
_MOST_TIMEOUTS = 6


class Screen:
    """It serves the variants of one function, which tend to be equally hard."""

    def __init__(self, trials: Trials, options: Options, registry: Registry) -> None:
        self.trials = trials
        self._options = options
        self._registry = registry
        self._timeouts = 0

    def fails(self, trial: Trial | None) -> bool:
        """Whether there is a counterexample, and none for the old program's output."""
        if trial is None or trial.is_idle:
            return False
        claim_on = partial(self.trials.claim, trial)
        return self._is_refuted(claim_on(trial.output)) and not self._is_refuted(
            claim_on(trial.old_output)
        )

    def _is_refuted(self, claim: Claim | None) -> bool:
        if claim is None:
            return False
        settings = replace(self._options.settings_for(claim), cross_check=False, strategies=True)
        execution = ExecutionSettings(self._registry, settings.switches, unroll=settings.unroll)
        solver = Schedule(SmtSolvers(settings), Deadline.after(_SECONDS), partial(Sampling, {}))
        effort = Effort(solver, only_samples=self._timeouts >= _MOST_TIMEOUTS)
        with suppress(Unsupported, RecursionError):
            pair = bind(claim.pairs[0], settings.definitions).pair
            search = _Glance(pair, effort)
            try:
                judged = judge(pair, execution, settings.subgroup_sizes, solver, search)
            finally:
                forget_terms()
            self._timeouts += solver.deadline.left <= 0
            return judged.verdict is Verdict.REFUTED
        return False


@dataclass(frozen=True)
class _Glance(Searcher):
    """It does not make a counterexample readable, nor go on to what a proof would need."""

    def settle(self, obligation: Obligation, seconds: float) -> Refutation | None:
        effort = self.effort.on(obligation.query).within(seconds)
        return refute(self.pair, obligation, effort, polish=False)

    def is_ever_defined(self, query: Query, seconds: float) -> bool:
        return False
