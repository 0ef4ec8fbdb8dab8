"""Finding a counterexample that replays, and making it a good one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from proofs.decision import Cause
from proofs.kernel.answers import Undecided
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query
from proofs.kernel.replay import Refutation, Replay, replay
from proofs.search.cegis import Cegis
from proofs.search.effort import Effort
from proofs.search.shrink import shrink
from rewrites.claim import Pair
from semantics.execution.names import Role
from semantics.floats.formats import FloatFormat, Rounding
from semantics.memory.given import is_about_contents
from semantics.memory.outside import OutsideViews
from semantics.terms import Model, Term, all_of
from semantics.terms.traversal import Evaluator

MAX_FALSE_ALARMS = 80
POLISH_SECONDS = 0.5


def refute(
    pair: Pair, obligation: Obligation, effort: Effort, *, polish: bool = True
) -> Refutation | None:
    """A counterexample, or None if the obligation has been met."""
    query = obligation.query
    execution = query.execution
    search = Cegis(obligation, effort)
    false_alarms: list[Model] = []
    patience = effort.deadline
    try:
        for candidate in islice(search.candidates(), MAX_FALSE_ALARMS):
            if candidate.model in false_alarms:
                continue
            with suppress(Undecided):
                solver = effort.schedule.within(patience.left / 2)
                if confirmed := replay(pair, execution.settings, candidate.model, solver):
                    if polish:
                        confirmed = _shrunk(pair, query, confirmed, search.formula, effort)
                    return Refutation(confirmed, candidate.strategy)
            if not false_alarms and (better := _realisable(pair, query, candidate.model, effort)):
                return better
            if not false_alarms:  # no proof is possible now, and most such pairs stay unknown
                patience = effort.deadline.within(effort.deadline.left / 5)
            false_alarms.append(candidate.model)
            patience.check()
    except Undecided:
        if not false_alarms:
            raise
    if not false_alarms:
        return None
    reasons = execution.source.approximations | execution.target.approximations
    raise Undecided(Cause.APPROXIMATION, "; ".join(reasons) or "a counterexample did not replay")


def refute_where(pair: Pair, query: Query, wish: Term, effort: Effort) -> Refutation | None:
    """A counterexample at which the wish holds, if one is found in time. None proves nothing."""
    with suppress(Undecided):
        return refute(pair, Obligation(replace(query, premise=query.premise & wish)), effort)
    return None


def _realisable(pair: Pair, query: Query, model: Model, effort: Effort) -> Refutation | None:
    """A proof allows inputs that no replay takes. If the model has one, look among the others."""
    inputs = query.execution.inputs
    wish = all_of(inputs.realisable)
    if Evaluator(wish)(model):
        return None
    for each in dict.fromkeys((wish & all_of(inputs.description(OutsideViews).plain), wish)):
        if found := refute_where(pair, query, each, effort.within(effort.deadline.left / 2)):
            return found
    return None


def _shrunk(pair: Pair, query: Query, found: Replay, formula: Term, effort: Effort) -> Replay:
    """Shrink against the formula, which is quick, and by replays if that loses the failure."""
    execution, seems_to_fail = query.execution, Evaluator(formula)
    solver = effort.schedule.within(2 * POLISH_SECONDS)

    def replayed(model: Model) -> Replay | None:
        with suppress(Undecided):
            return replay(pair, execution.settings, model, solver)
        return None

    for fails in (
        lambda m: bool(seems_to_fail(m)),
        lambda m: bool(seems_to_fail(m) and replayed(m)),
    ):
        deadline = solver.deadline.within(POLISH_SECONDS)
        model = shrink(
            _with_typical_memory(found.model, fails),
            execution.inputs.free_variables,
            fails,
            deadline,
        )
        if confirmed := found if _is_same(model, found.model) else replayed(model):
            return confirmed
    return found


def _is_same(a: Model, b: Model) -> bool:
    """A variable that is missing is zero."""
    return all(
        a.get(key) == b.get(key) or (isinstance(key, str) and not (a.get(key) or b.get(key)))
        for key in (*a, *b)
    )


def _with_typical_memory(model: Model, fails: Callable[[Model], bool]) -> Model:
    """Without the contents that a solver made up, if any will do. They would pin the addresses."""
    rest = {key: value for key, value in model.items() if not is_about_contents(key)}
    return rest if len(rest) < len(model) and fails(rest) else model


def more_readable(pair: Pair, query: Query, found: Refutation, effort: Effort) -> Refutation:
    """A counterexample with ordinary floats and no poison input, if one is quick to find."""
    inputs = query.execution.inputs
    free = inputs.free_variables.items()
    defined = [~term for term, variable in free if variable.role is Role.POISON]
    ordinary = [_is_ordinary(term, variable.format) for term, variable in free if variable.format]
    by_sampling = replace(effort, only_samples=True)
    for wishes, way in ((defined + ordinary, by_sampling), (defined, effort)):
        if Evaluator(all_of(wishes))(found.replay.model):
            break
        wish = all_of([*wishes, *inputs.preferences])
        if better := refute_where(pair, query, wish, way.within(POLISH_SECONDS)):
            return better
    return found


def _is_ordinary(bits: Term, format: FloatFormat) -> Term:
    """Positive zero, or finite and neither tiny nor huge."""
    size = bits & format.magnitude_mask
    low, high = (format.encode(1, power, Rounding.TOWARD_ZERO) for power in (-64, 64))
    return bits.eq(0) | (size.uge(low) & size.ule(high))
