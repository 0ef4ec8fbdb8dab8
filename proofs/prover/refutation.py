"""Finding a counterexample that replays, and making it a good one."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from proofs.decision import Cause
from proofs.prover.query import Query
from proofs.prover.replay import Replay, replay
from proofs.prover.search import Search
from proofs.prover.shrink import shrink
from proofs.solvers.answers import Undecided
from proofs.strategies.ladder import Ladder
from rewrites.claim import Pair
from semantics.execution.world import Role, World
from semantics.floats.formats import FloatFormat, Rounding
from semantics.terms import TRUE, Model, Term, all_of
from semantics.terms.traversal import Evaluator

MAX_FALSE_ALARMS = 80
POLISH_SECONDS = 0.5


@dataclass(frozen=True)
class Refutation:
    model: Model
    replay: Replay
    strategy: str


def refute(
    pair: Pair, query: Query, ladder: Ladder, also: Term = TRUE, *, polish: bool = True
) -> Refutation | None:
    """A counterexample at which `also` holds, or None if there is none."""
    world = query.execution.world
    asked = replace(query, premise=query.premise & also)
    search = Search(asked, [violation.condition for violation in query.violations], ladder)
    false_alarms: list[Model] = []
    patience = ladder.deadline
    try:
        for model in islice(search.candidates(), MAX_FALSE_ALARMS):
            strategy = ladder.decided_by
            if model in false_alarms:
                continue
            with suppress(Undecided):
                if confirmed := replay(pair, world, model, ladder.within(patience.left / 2)):
                    found = Refutation(model, confirmed, strategy)
                    return (
                        _simplified(pair, world, found, search.formula, ladder) if polish else found
                    )
            if not false_alarms:  # no proof is possible now, and most such pairs stay unknown
                patience = ladder.deadline.within(ladder.deadline.left / 5)
            false_alarms.append(model)
            patience.check()
    except Undecided:
        if not false_alarms:
            raise
    if not false_alarms:
        return None
    doubts = query.execution.source.doubts | query.execution.target.doubts
    raise Undecided(Cause.APPROXIMATION, "; ".join(doubts) or "a counterexample did not replay")


def _simplified(
    pair: Pair, world: World, found: Refutation, formula: Term, ladder: Ladder
) -> Refutation:
    """Shrink against the formula, which is quick, and by replays if that loses the failure."""
    seems_to_fail = Evaluator(formula)
    polish = ladder.within(2 * POLISH_SECONDS)

    def replayed(model: Model) -> Replay | None:
        with suppress(Undecided):
            return replay(pair, world, model, polish)
        return None

    for fails in (
        lambda m: bool(seems_to_fail(m)),
        lambda m: bool(seems_to_fail(m) and replayed(m)),
    ):
        model = shrink(found.model, world.leaves, fails, polish.deadline.within(POLISH_SECONDS))
        if confirmed := replayed(model):
            return Refutation(model, confirmed, found.strategy)
    return found


def more_readable(pair: Pair, query: Query, found: Refutation, ladder: Ladder) -> Refutation:
    """A counterexample with ordinary floats and no poison input, if one is quick to find."""
    world = query.execution.world
    defined = [~term for term, leaf in world.leaves.items() if leaf.role is Role.POISON]
    ordinary = [
        _is_ordinary(term, leaf.format) for term, leaf in world.leaves.items() if leaf.format
    ]
    for wishes, way in ((defined + ordinary, ladder.by_sampling()), (defined, ladder)):
        if Evaluator(all_of(wishes))(found.model):
            break
        with suppress(Undecided):
            wished = all_of([*wishes, *world.preferences])
            if better := refute(pair, query, way.within(POLISH_SECONDS), wished):
                return better
    return found


def _is_ordinary(bits: Term, format: FloatFormat) -> Term:
    """Zero, or finite and neither tiny nor huge."""
    size = bits & format.magnitude_mask
    low, high = (format.encode(1, power, Rounding.TOWARD_ZERO) for power in (-64, 64))
    return size.eq(0) | (size.uge(low) & size.ule(high))
