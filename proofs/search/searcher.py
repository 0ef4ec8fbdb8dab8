"""The search that the kernel calls on, for one pair."""

from contextlib import suppress
from dataclasses import dataclass, replace

from proofs.counterexample import Failure
from proofs.kernel.answers import Undecided
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query, Violation, query_for
from proofs.kernel.replay import Refutation, replay
from proofs.search.cegis import Cegis
from proofs.search.effort import Effort
from proofs.search.refutation import more_readable, refute, refute_where
from rewrites.claim import Pair
from semantics.errors import Unsupported
from semantics.execution.settings import ExecutionSettings
from semantics.terms import TRUE, all_of

IS_DEFINED = "Is the source free of UB on some input?"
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
        found = found or refute(self.pair, obligation, effort)
        return found and more_readable(self.pair, query, found, effort)

    def is_ever_defined(self, query: Query, seconds: float) -> bool:
        """It is not, if even a target that is always UB would refine the source."""
        if query.is_defined is TRUE:
            return True
        always_ub = [Violation(TRUE, Failure.NEW_UB, lane=0)]
        obligation = Obligation(
            replace(query, premise=query.is_defined, violations=always_ub), IS_DEFINED
        )
        search = Cegis(obligation, self.effort.on(query).within(seconds))
        return next(search.candidates(), None) is not None
