"""The search under a tolerance: for large errors first, then through every input if it can."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs.decision import Cause
from proofs.kernel.answers import Sat, Undecided, Unknown, Unsat
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query
from proofs.kernel.replay import Refutation, replay
from proofs.kernel.verdict import IDENTICAL, Judgement
from proofs.largest_error import LargestError
from proofs.search.errors import Errors
from proofs.search.explain import inputs_at
from proofs.search.guesses import guesses
from proofs.search.searcher import Searcher
from proofs.strategies.sweeping import MAX_BITS, NAME, Sweep
from rewrites.claim import Verdict
from semantics.execution.names import Role
from semantics.terms import FALSE, Model, Term
from semantics.terms.traversal import subterms, variables
from semantics.tolerance import Tolerance

SEARCH = "searching for large errors"
SHARE_IF_EXACT = 0.3  # of the time, for the usual strategies when no error at all was found
SECONDS_IF_EXACT = 10.0
SHARE_FOR_SWEEP = 0.95
SHARE_FOR_SOLVER = 0.5
FEW_BITS = 20  # sweeping so many is quicker than asking a solver
WIDEST_SWEPT_CHOICE = 2  # bits: whether to fuse, or the sign of a zero


@dataclass
class _Measurements:
    """Of the last query. With loops or lanes there are several."""

    largest: LargestError | None = None
    bound: Judgement | None = None  # what can be said if neither a proof nor a refutation comes


@dataclass(frozen=True)
class ToleranceSearcher(Searcher):
    tolerance: Tolerance
    threads: int
    _last: _Measurements = field(default_factory=_Measurements)

    def concluded(self, judged: Judgement) -> tuple[Judgement, LargestError | None]:
        """An `unknown` is `bounded` if many inputs were tried, and all were within the limit."""
        if judged.verdict is Verdict.UNKNOWN and (bound := self._last.bound):
            judged = replace(bound, assumptions=judged.assumptions)
        if judged.strategy == IDENTICAL:
            return judged, LargestError.none(self.tolerance.unit)
        return judged, None if judged.verdict is Verdict.VACUOUS else self._last.largest

    def settle(self, obligation: Obligation, seconds: float) -> Refutation | None:
        query, last = obligation.query, self._last
        last.bound = None
        if not any(violation.error for violation in query.violations):
            last.largest = LargestError.none(self.tolerance.unit)
            return super().settle(obligation, seconds)
        deadline = self.effort.deadline.within(seconds)
        tried = guesses(query, self.effort.normalise) if obligation.live_choices else [{}]
        formula, usual = obligation.formula(tried), _usual_values(query)
        errors = Errors(obligation, tried, usual)
        errors.search(obligation, deadline)
        sampled, searched = errors.largest.size, errors.tried
        last.largest = self._largest(query, errors, sampled, exhaustive=False)
        found = self._replayed(query, errors.counterexample, SEARCH)

        swept = _swept(query, [formula, *errors.watched])
        if swept and _bits(swept) > FEW_BITS and not (found or sampled):
            brief = min(SECONDS_IF_EXACT, SHARE_IF_EXACT * deadline.left)
            with suppress(Undecided):
                if (found := super().settle(obligation, brief)) is None:
                    return None

        why = Unknown(Cause.APPROXIMATION, f"the inputs have more than {MAX_BITS} bits")
        if swept is not None:
            unswept = (v for v in variables(formula, *errors.watched) if v not in swept)
            every = Errors(obligation, tried, {v: v.like(0) for v in unswept} | usual)
            solver = self.effort.on(query).schedule.within(SHARE_FOR_SWEEP * deadline.left)
            sweep = Sweep(
                solver, swept, usual, every.premise, every.watched, every.watch, self.threads
            )
            answer = obligation.attempt(tried, sweep)
            if not isinstance(answer, Unknown):
                last.largest = self._largest(query, every, sampled, query.runs_past_bound is FALSE)
            if isinstance(answer, Unsat):
                return None
            model = every.counterexample
            if isinstance(answer, Sat):
                found = self._replayed(query, model or answer.model, NAME) or found
            else:
                found, why = found or self._replayed(query, model, NAME), answer
            if isinstance(answer, Sat) or model:
                searched = 0  # some choice or approximation stands in the way of a bound
        if found:
            return found
        if searched and errors.counterexample is None and not _has_unknown_function(formula):
            reason = f"a search found no error above {self.tolerance}"
            reason = "; ".join(filter(None, (reason, why.reason)))
            cause = Cause.TIMEOUT if why.cause is Cause.TIMEOUT else None
            last.bound = Judgement(Verdict.BOUNDED, SEARCH, reason, cause)
        return super().settle(obligation, (SHARE_FOR_SOLVER if sampled else 1) * deadline.left)

    def _replayed(self, query: Query, model: Model | None, strategy: str) -> Refutation | None:
        if model is None:
            return None
        with suppress(Undecided):
            confirmed = replay(self.pair, query.execution.settings, model, self.effort.schedule)
            return Refutation(confirmed, strategy) if confirmed else None
        return None

    def _largest(
        self, query: Query, errors: Errors, sampled: float, exhaustive: bool
    ) -> LargestError:
        size, unit = errors.largest.size, self.tolerance.unit
        inputs = inputs_at(self.pair, query, errors.largest.model) if size else ()
        return LargestError(size, unit, exhaustive, sampled, errors.specials_differ, inputs)


def _usual_values(query: Query) -> dict[Term, Term]:
    """No poison, every lane active, and one element in each dynamic shape."""
    values = {Role.POISON: 0, Role.ACTIVE: 1, Role.SIZE: 1}
    free = query.execution.inputs.free_variables.items()
    return {term: term.like(values[each.role]) for term, each in free if each.role in values}


def _swept(query: Query, roots: Sequence[Term]) -> list[Term] | None:
    """The inputs, and the target's small choices if they fit too. None if there are too many."""
    free = query.execution.inputs.free_variables
    live = [variable for variable in variables(*roots) if variable.width]
    inputs = [v for v in live if free[v].role is Role.NUMBER]
    choices = [v for v in live if free[v].role is Role.CHOICE and v.width <= WIDEST_SWEPT_CHOICE]
    fitting = (each for each in (inputs + choices, inputs) if _bits(each) <= MAX_BITS)
    return next(fitting, None)


def _bits(swept: Sequence[Term]) -> int:
    return sum(variable.width for variable in swept)


def _has_unknown_function(formula: Term) -> bool:
    return any(term.op == "call" and not term.payload.folds for term in subterms([formula]))
