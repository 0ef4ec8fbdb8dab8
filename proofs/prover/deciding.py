"""One pair, at each subgroup size, to a Decision."""

from contextlib import suppress

from proofs.decision import Cause, Decision
from proofs.prover.explain import explain
from proofs.prover.query import Query
from proofs.prover.refutation import Refutation, more_readable, refute
from proofs.prover.replay import replay
from proofs.prover.verdict import Finding, examine, query_for
from proofs.settings import Settings
from proofs.solvers.answers import Deadline, Undecided
from proofs.strategies.ladder import Ladder
from rewrites.claim import Pair, Verdict
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.support import check_extensions, check_support, sees_lanes
from semantics.execution.world import World
from semantics.readings import Assumption, Switch
from semantics.terms.term import forget_terms

FEW_LANES = (2, 4)
FEW_LANES_SECONDS = 0.3
SWITCH_SECONDS = 1.0


def decide(pair: Pair, settings: Settings) -> Decision:
    try:
        check_support(pair.source)
        check_support(pair.target)
        check_extensions(pair.source.entry, pair.target.entry)
        return _Prover(pair, settings).decide()
    except Unsupported as error:
        reason = f"{error} is not supported"
        return Decision(
            Verdict.UNSUPPORTED, reason, unsupported=error.name, location=error.location
        )
    except MemoryError:
        return Decision(Verdict.UNKNOWN, "out of memory", Cause.MEMORY)
    except RecursionError:
        return Decision(Verdict.UNKNOWN, "regions or calls nest too deeply", Cause.MEMORY)
    finally:
        forget_terms()


class _Prover:
    def __init__(self, pair: Pair, settings: Settings) -> None:
        self._pair = pair
        self._settings = settings
        self._ladder = Ladder(settings, Deadline.after(settings.timeout))
        programs = (pair.source, pair.target)
        self._sizes = settings.subgroup_sizes if any(map(sees_lanes, programs)) else ()
        dialects = frozenset(op.name.split(".")[0] for p in programs for op in p.ops())
        self._world = World(settings.switches, unroll=settings.unroll, dialects=dialects)
        self._assumptions: dict[Assumption, None] = {}

    def decide(self) -> Decision:
        try:
            try:
                return self._at_each_size()
            except NeedsEveryElement:
                self._world = self._world.fresh(summarises=False)
                return self._at_each_size()
        except Undecided as error:
            reasons = {
                Cause.TIMEOUT: f"no answer within {self._settings.timeout:g} s",
                Cause.MEMORY: "out of memory",
            }
            return Decision(
                Verdict.UNKNOWN,
                error.reason or reasons[error.cause],
                error.cause,
                assumptions=tuple(self._assumptions),
                subgroup_sizes=self._sizes,
            )

    def _query(self, size: int | None, **changes: object) -> tuple[Query, Ladder]:
        world = self._world.fresh(subgroup_size=size, **changes)
        return query_for(self._pair, world), self._ladder.over(world.leaves)

    def _at_each_size(self) -> Decision:
        if self._sizes and self._settings.strategies and (found := self._at_few_lanes()):
            return self._refuted(found)
        findings: dict[int | None, Finding] = {}
        undecided = None
        sizes = self._sizes or (None,)
        for number, size in enumerate(sizes):
            query, ladder = self._query(size)
            self._assumptions |= query.execution.world.assumptions
            try:  # a size that is hard to prove must leave time to refute the next
                share = 1 if number + 1 == len(sizes) else 0.6
                findings[size] = examine(
                    self._pair, query, ladder.within(share * ladder.deadline.left)
                )
            except Undecided as error:
                undecided = error
                continue
            if found := findings[size].refutation:
                return self._refuted(found)
        if undecided:
            raise undecided
        return self._not_refuted(findings)

    def _not_refuted(self, findings: dict[int | None, Finding]) -> Decision:
        order = (Verdict.BOUNDED, Verdict.VACUOUS, Verdict.PROVED)
        size, worst = min(findings.items(), key=lambda item: order.index(item[1].verdict))
        is_mixed = len({finding.verdict for finding in findings.values()}) > 1
        return Decision(
            worst.verdict,
            f"at {size} lanes, {worst.reason}" if is_mixed else worst.reason,
            assumptions=tuple(self._assumptions),
            strategy=worst.strategy,
            subgroup_sizes=self._sizes,
        )

    def _at_few_lanes(self) -> Refutation | None:
        """A counterexample that is found in a small subgroup, and replays at a requested size."""
        for few in (few for few in FEW_LANES if few < min(self._sizes)):
            with suppress(Undecided, Unsupported):
                query, ladder = self._query(few)
                ladder = ladder.within(FEW_LANES_SECONDS)
                if small := refute(self._pair, query, ladder):
                    small = more_readable(self._pair, query, small, ladder)
                    world = self._world.fresh(subgroup_size=self._sizes[0])
                    confirmed = replay(self._pair, world, small.model, ladder)
                    if confirmed:
                        return Refutation(
                            small.model, confirmed, f"{small.strategy} at {few} lanes"
                        )
        return None

    def _refuted(self, found: Refutation) -> Decision:
        world = found.replay.query.execution.world
        notes = ["no choice open to the source matches; one is shown"]
        notes = notes if found.replay.rests_on_choices else []
        counterexample = explain(self._pair, found.replay)
        for switch in world.consulted:
            with suppress(Undecided, Unsupported, NeedsEveryElement):
                notes += self._effect_of(switch, found, world)
        return Decision(
            Verdict.REFUTED,
            counterexample=counterexample,
            assumptions=tuple(world.assumptions),
            notes=tuple(notes),
            strategy=found.strategy,
            subgroup_sizes=self._sizes,
        )

    def _effect_of(self, switch: Switch, found: Refutation, world: World) -> list[str]:
        """Says so if turning the switch the other way removes the refutation."""
        switches = world.switches ^ {switch}
        flag = f"--reading {'' if switch in switches else 'no-'}{switch}"
        ladder = self._ladder.within(SWITCH_SECONDS)
        if replay(self._pair, world.fresh(switches=switches), found.model, ladder):
            return []
        try:
            for size in self._sizes or (None,):
                query, at_size = self._query(size, switches=switches)
                if refute(self._pair, query, at_size.within(ladder.deadline.left), polish=False):
                    return []
        except Undecided:
            return [f"this counterexample goes away under {flag}"]
        return [f"the refutation goes away under {flag}"]
