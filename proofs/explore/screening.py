"""A quick look for a counterexample. Finding none proves nothing."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query
from proofs.kernel.replay import Refutation
from proofs.kernel.verdict import judge, subgroup_sizes_of
from proofs.prover import effort_for, execution_settings_for
from proofs.run.options import Options
from proofs.search.refutation import refute
from proofs.search.searcher import Searcher
from proofs.settings import Settings
from rewrites.claim import Claim, Pair, Verdict
from rewrites.definitions.binding import bind
from rewrites.explore.trials import Trial, Trials
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.ir.types import ShapedType
from semantics.terms.term import forget_terms
from semantics.terms.traversal import subterms

_SECONDS = 0.3  # for one variant
_MOST_TIMEOUTS = 5  # after which a function's variants are only sampled
# Work is counted in terms of the query and not in seconds, so that a run can be repeated.
_FIRST_ALLOWANCE = 60_000
_ALLOWANCE_PER_VARIANT = 300
_MOST_COUNTED_ELEMENTS = 2_000  # of one value; beyond that, one usually stands for all


class Screen:
    """It serves the variants of one function, which tend to be equally hard."""

    def __init__(self, trials: Trials, options: Options) -> None:
        self.trials = trials
        self.skipped = 0
        self.error = ""
        self._options = options
        self.timeouts = 0
        self._allowance = _FIRST_ALLOWANCE

    def fails(self, trial: Trial | None) -> bool:
        """Whether there is a counterexample, and none for the old program's output."""
        return self._is_worse(trial, self._is_refuted)

    def fails_cheaply(self, trial: Trial) -> bool:
        """The same, except that variants with large queries are skipped when they come too fast."""
        self._allowance += _ALLOWANCE_PER_VARIANT
        can_afford = self._allowance > 0
        return self._is_worse(trial, self._is_refuted if can_afford else self._fails_in_few_lanes)

    def _is_worse(self, trial: Trial | None, refutes: Callable[[Pair, Settings], bool]) -> bool:
        if trial is None or trial.is_idle:
            return False
        return self._ask(refutes, self.trials.claim(trial, trial.output)) and not self._ask(
            self._is_refuted, self.trials.claim(trial, trial.old_output)
        )

    def _ask(self, refutes: Callable[[Pair, Settings], bool], claim: Claim | None) -> bool:
        if claim is None:
            return False
        settings = self._options.settings_for(claim)
        quick = replace(settings, timeout=_SECONDS, cross_check=False, strategies=True)
        try:
            return refutes(bind(claim.pairs[0], settings.definitions).pair, quick)
        except (Unsupported, RecursionError):
            return False
        except (ArithmeticError, AssertionError, LookupError, ValueError) as error:
            # A verifier may accept IR that makes no sense. That must not cost the other variants.
            self.error = f"internal error on some variants: {type(error).__name__}: {error}"
            return False
        finally:
            forget_terms()

    def _is_refuted(self, pair: Pair, settings: Settings) -> bool:
        self._allowance -= _elements_in(pair)
        effort = replace(effort_for(settings), only_samples=self.timeouts >= _MOST_TIMEOUTS)
        execution, search = execution_settings_for(settings), _Glance(pair, effort, self._charge)
        judged = judge(pair, execution, settings.subgroup_sizes, effort.schedule, search)
        self.timeouts += effort.deadline.left <= 0
        return judged.verdict is Verdict.REFUTED

    def _fails_in_few_lanes(self, pair: Pair, settings: Settings) -> bool:
        """A query over a whole subgroup is always large, but most faults show in a small one."""
        execution = execution_settings_for(settings)
        if not (sizes := subgroup_sizes_of(pair, execution, settings.subgroup_sizes)):
            self.skipped += 1
            return False
        with suppress(NeedsEveryElement):
            search = Searcher(pair, replace(effort_for(settings), only_samples=True))
            return bool(search.quick_refutation(replace(execution, subgroup_size=sizes[0])))
        return False

    def _charge(self, query: Query) -> None:
        self._allowance -= len(subterms(violation.condition for violation in query.violations))


def _elements_in(pair: Pair) -> int:
    """Moving elements about takes time, though it may leave nothing in the query."""
    types = (result.type for op in pair.source.ops() for result in op.results)
    shapes = (type.shape or () for type in types if isinstance(type, ShapedType))
    return sum(min(math.prod(filter(None, shape)), _MOST_COUNTED_ELEMENTS) for shape in shapes)


@dataclass(frozen=True)
class _Glance(Searcher):
    """It does not make a counterexample readable, nor go on to what a proof would need."""

    charge: Callable[[Query], None]

    def settle(self, obligation: Obligation, seconds: float) -> Refutation | None:
        self.charge(obligation.query)
        effort = self.effort.on(obligation.query).within(seconds)
        return refute(self.pair, obligation, effort, polish=False)

    def is_ever_defined(self, query: Query, seconds: float) -> bool:
        return False
