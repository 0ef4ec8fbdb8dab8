"""The search that the kernel calls on, for one pair."""

from contextlib import suppress
from dataclasses import dataclass, replace

from proofs.counterexample import Failure
from proofs.decision import Cause
from proofs.kernel.answers import Undecided
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query, Violation, query_for
from proofs.kernel.replay import Refutation, replay
from proofs.kernel.rules.induction import Induction
from proofs.search.cegis import Cegis
from proofs.search.effort import Effort
from proofs.search.invariants import prove_by_induction
from proofs.search.long_runs import refute_by_long_runs
from proofs.search.refutation import more_readable, refute, refute_where
from proofs.search.short_floats import refute_on_short_floats
from proofs.search.vector_traffic import elements_moved, refute_distribution
from proofs.settings import Settings
from rewrites.claim import Pair
from semantics.errors import Unsupported
from semantics.execution.frame import MAX_EXECUTED_OPS
from semantics.execution.settings import ExecutionSettings
from semantics.ir.graph import may_loop
from semantics.terms import FALSE, TRUE, Term, all_of

IS_DEFINED = "Is the source free of UB on some input?"
WORK_TO_UNROLL = 200  # loops that end within so many ops are not worth an induction
SHARE_IF_UNROLLED = 0.2
WORK_PER_SECOND = 200
FEW_TRIPS = 2
ELEMENTS_PER_SECOND = 200
FEW_LANES = (2, 4)
FEW_LANES_SECONDS = 0.3


@dataclass(frozen=True)
class Searcher:
    pair: Pair
    effort: Effort

    def quick_refutation(self, settings: ExecutionSettings) -> Refutation | None:
        """A counterexample that is found in a small subgroup, and replays at the requested size."""
        if not self.effort.schedule.smt.settings.strategies:
            return None
        if any(op.name == "gpu.warp_execute_on_lane_0" for op in self.pair.source.ops()):
            return refute_distribution(self.pair, settings, self.effort.schedule)  # of one size
        for few in (few for few in FEW_LANES if few < settings.lanes):
            with suppress(Undecided, Unsupported):
                query = query_for(self.pair, replace(settings, subgroup_size=few))
                effort = self.effort.on(query).within(FEW_LANES_SECONDS)
                if small := refute(self.pair, Obligation(query), effort):
                    small = more_readable(self.pair, query, small, effort)
                    solver = self.effort.schedule.within(FEW_LANES_SECONDS)
                    if confirmed := replay(self.pair, settings, small.replay.model, solver):
                        return Refutation(confirmed, f"{small.strategy} at {few} lanes")
        return None

    def settle(self, obligation: Obligation, seconds: float) -> Refutation | None:
        query, found = obligation.query, None
        effort = self.effort.on(query).within(seconds)
        if preferences := query.execution.inputs.preferences:
            found = refute_where(self.pair, query, all_of(preferences), effort.within(seconds / 3))
        try:
            found = found or refute(self.pair, obligation, effort)
        except Undecided as error:
            if error.cause is Cause.APPROXIMATION:
                found = refute_on_short_floats(self.pair, obligation, effort)
            if not found:
                raise
        return found and more_readable(self.pair, query, found, effort)

    def induction(self, query: Query, seconds: float) -> Induction | None:
        execution = query.execution
        work = execution.source.work + execution.target.work
        can_run_in_step = may_loop(self.pair.source) and may_loop(self.pair.target)
        if query.runs_past_bound is FALSE and (work < WORK_TO_UNROLL or not can_run_in_step):
            return None
        if self.first_bound(1) == 0:  # even one trip is too much
            return None
        if query.runs_past_bound is FALSE:  # the query can prove it too, and often does at once
            seconds *= SHARE_IF_UNROLLED
        return prove_by_induction(self.pair, execution.settings, self.effort.within(seconds))

    def first_bound(self, at_most: int) -> int:
        if at_most > Settings.unroll:  # the user has asked for more
            return FEW_TRIPS
        affordable = ELEMENTS_PER_SECOND * self.effort.schedule.smt.settings.timeout
        bodies = self.pair.source.entry.body, self.pair.target.entry.body
        bounds = range(min(at_most, FEW_TRIPS), 0, -1)
        fitting = (n for n in bounds if max(elements_moved(b, n, 0) for b in bodies) <= affordable)
        return next(fitting, 0)

    def deepest_bound(self, query: Query, at_most: int) -> int:
        """Work grows with the bound to the power of the depth of the loops that reach it."""
        execution = query.execution
        sides, tried = (execution.source, execution.target), execution.settings.unroll
        if any(side.cut_off is TRUE for side in sides) and at_most <= Settings.unroll:
            return tried
        if all(side.open_depth < 2 for side in sides) and not execution.inputs.layout.memory:
            return at_most
        affordable = WORK_PER_SECOND * self.effort.schedule.smt.settings.timeout
        if not execution.inputs.layout.memory:  # it is loads that make a long query slow
            affordable *= 10 * execution.settings.lanes
        if at_most > Settings.unroll:  # the user has asked for more
            affordable = max(affordable, MAX_EXECUTED_OPS / 4)
        growth = min((affordable / s.work) ** (1 / max(s.open_depth, 1)) for s in sides)
        return min(at_most, int(tried * growth))

    def long_run_refutation(self, query: Query, seconds: float) -> Refutation | None:
        return refute_by_long_runs(self.pair, query, self.effort.on(query).within(seconds))

    def is_ever_defined(self, query: Query, seconds: float) -> bool:
        """A run that was cut off may yet have UB, so it is followed further if no other will do."""
        cut_off, settings = query.execution.source.cut_off, query.execution.settings
        if cut_off is not FALSE and cut_off is not TRUE:
            if self._can_hold(query, query.is_defined & ~cut_off, seconds):
                return True
            unroll = self.deepest_bound(query, self.effort.schedule.smt.settings.unroll)
            if unroll > settings.unroll:
                query = query_for(self.pair, replace(settings, unroll=unroll))
        return self._can_hold(query, query.is_defined, seconds)

    def _can_hold(self, query: Query, premise: Term, seconds: float) -> bool:
        """It cannot, if even a target that is always UB would refine the source under it."""
        if premise is TRUE:
            return True
        always_ub = [Violation(TRUE, Failure.NEW_UB, lane=0)]
        obligation = Obligation(replace(query, premise=premise, violations=always_ub), IS_DEFINED)
        search = Cegis(obligation, self.effort.on(query).within(seconds))
        return next(search.candidates(), None) is not None
