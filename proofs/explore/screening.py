"""A quick look for a counterexample. Finding none proves nothing, so the kernel is not asked."""

from contextlib import suppress
from dataclasses import replace

from proofs.kernel.answers import Undecided
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query, query_for
from proofs.kernel.verdict import VSCALES, subgroup_sizes_of
from proofs.prover import effort_for, execution_settings_for
from proofs.run.options import Options
from proofs.search.refutation import refute
from proofs.search.searcher import Searcher
from proofs.settings import Settings
from rewrites.claim import Claim, Pair
from rewrites.definitions.binding import bind
from rewrites.explore.trials import Trial, Trials
from semantics.errors import NeedsEveryElement, NeedsVscale, Unsupported
from semantics.execution.opaque import change_of_opaque_ops
from semantics.execution.settings import ExecutionSettings
from semantics.execution.support import check_interface, check_support
from semantics.terms.term import forget_terms, terms_made

_NONSENSE = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    StopIteration,
    TypeError,
    ValueError,
)
_SECONDS, _SHARE_OF_TIMEOUT = 0.2, 1 / 50  # for one variant, whichever is more
_MOST_TIMEOUTS = 4  # after which a function's variants are only sampled
_MOST_TRIPS = 4
_MOST_WORK = 300  # ops, up to which a loop with constant bounds is followed further
# Effort is counted in terms and not in seconds, so that a run can be repeated.
_FIRST_ALLOWANCE = 50_000
_ALLOWANCE_PER_VARIANT = 150


class Screen:
    """It serves the variants of one function, which tend to be equally hard."""

    def __init__(self, trials: Trials, options: Options) -> None:
        self.trials = trials
        self.timeouts = 0
        self.skipped = 0
        self.error = ""
        self._options = options
        self._allowance = _FIRST_ALLOWANCE

    def fails(self, trial: Trial | None, *, may_skip: bool = False) -> bool:
        """Whether there is a counterexample, and none for the old program's output.

        With `may_skip`, variants with large queries are skipped when they come too fast.
        """
        if trial is None or trial.is_idle:
            return False
        self._allowance += _ALLOWANCE_PER_VARIANT * may_skip
        is_short = may_skip and self._allowance < 0
        if not self._is_refuted(self.trials.claim(trial, trial.output), is_short):
            return False
        return not self._is_refuted(self.trials.claim(trial, trial.old_output), False)

    def _is_refuted(self, claim: Claim | None, is_short: bool) -> bool:
        if claim is None:
            return False
        settings = self._options.settings_for(claim)
        seconds = max(_SECONDS, _SHARE_OF_TIMEOUT * settings.timeout)
        quick = replace(settings, timeout=seconds, cross_check=False, strategies=True)
        try:
            return self._look(bind(claim.pairs[0], settings.definitions).pair, quick, is_short)
        except (Unsupported, RecursionError):
            return False
        except _NONSENSE as error:
            # A verifier may accept IR that makes no sense. That must not cost the other variants.
            self.error = f"internal error on some variants: {type(error).__name__}: {error}"
            return False
        finally:
            forget_terms()

    def _look(self, pair: Pair, settings: Settings, is_short: bool) -> bool:
        execution = execution_settings_for(settings)
        execution = replace(
            execution, unroll=min(settings.unroll, _MOST_TRIPS), max_work=_MOST_WORK
        )
        if pair.source == pair.target or not _is_comparable(pair, execution):
            return False
        sizes = subgroup_sizes_of(pair, execution, settings.subgroup_sizes)
        if sizes:  # a query over a whole subgroup is large, and most faults show in a small one
            search = Searcher(pair, replace(effort_for(settings), only_samples=True))
            with suppress(NeedsEveryElement, NeedsVscale):
                if search.quick_refutation(replace(execution, subgroup_size=sizes[0])):
                    return True
        if is_short:
            self.skipped += not sizes
            return False
        each_size = (replace(execution, subgroup_size=size) for size in sizes or [None])
        return any(self._has_counterexample(pair, settings, at_size) for at_size in each_size)

    def _has_counterexample(
        self, pair: Pair, settings: Settings, execution: ExecutionSettings
    ) -> bool:
        try:
            query = self._charged_query(pair, execution)
            effort = replace(effort_for(settings), only_samples=self.timeouts >= _MOST_TIMEOUTS)
            try:
                return refute(pair, Obligation(query), effort.on(query), polish=False) is not None
            except Undecided:
                return False
            finally:  # strategies that share the time may each give up before it is over
                self.timeouts += effort.deadline.left <= settings.timeout / 2
        except (NeedsEveryElement, NeedsVscale):
            if execution.summarises:
                return self._has_counterexample(
                    pair, settings, replace(execution, summarises=False)
                )
            scaled = replace(execution, vscale=VSCALES[-1])
            return scaled != execution and self._has_counterexample(pair, settings, scaled)

    def _charged_query(self, pair: Pair, execution: ExecutionSettings) -> Query:
        before = terms_made()
        query = query_for(pair, execution)
        work = query.execution.source.work + query.execution.target.work
        self._allowance -= terms_made() - before + work
        return query


def _is_comparable(pair: Pair, execution: ExecutionSettings) -> bool:
    """Raises Unsupported for what has no semantics."""
    check_support(pair.source, execution.registry)
    check_support(pair.target, execution.registry)
    check_interface(pair.source, pair.target)
    return not change_of_opaque_ops(pair.source, pair.target, execution.registry)
