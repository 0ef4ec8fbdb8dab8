"""The strategies in order of cost, ending with the solvers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from itertools import chain, islice

from proofs.decision import Cause
from proofs.settings import Settings
from proofs.solvers.answers import Deadline, Undecided
from proofs.solvers.portfolio import Portfolio
from proofs.strategies.abstraction import abstracted, is_costly
from proofs.strategies.elements import distinct_cases
from proofs.strategies.integers import IntegerScript, suits_integers
from proofs.strategies.rewriting import NORMALISING, Rewriting, weight
from proofs.strategies.sampling import Sampler, every_model
from semantics.execution.world import Leaf
from semantics.terms import FALSE, Model, Term, any_of
from semantics.terms.traversal import Evaluator

# Effort is counted in terms evaluated, not seconds, so that a run is repeatable.
FIRST_SAMPLES, FIRST_STEPS = 32, 60_000
MORE_SAMPLES, MORE_STEPS = 600, 400_000
LAST_SAMPLES, LAST_STEPS = 3_000, 300_000
FEW_MORE = 100
GLANCE_SECONDS = 0.1


class Ladder:
    def __init__(self, settings: Settings, deadline: Deadline) -> None:
        self.deadline = deadline
        self.decided_by = ""
        self._is_on = settings.strategies
        self._cross_checks = settings.cross_check
        self._only_samples = False
        self._leaves: Mapping[Term, Leaf] = {}
        self._solvers = Portfolio(settings)
        self._rewriting = Rewriting()

    def over(self, leaves: Mapping[Term, Leaf]) -> Ladder:
        """The same ladder, told what the variables stand for."""
        other = copy(self)
        other._leaves = leaves
        return other

    def within(self, seconds: float) -> Ladder:
        other = copy(self)
        other.deadline = self.deadline.within(seconds)
        return other

    def by_sampling(self) -> Ladder:
        """A ladder that gives up where a solver would be next."""
        other = copy(self)
        other._only_samples = True
        return other

    def aside(self, question: str) -> Ladder:
        """The same ladder, for a question whose answer is not what decides the pair."""
        other = copy(self)
        other._only_samples = False
        other._solvers = self._solvers.asking(question)
        return other

    def normalise(self, term: Term) -> Term:
        return self._rewriting.normaliser(term) if self._is_on else term

    def difficulty(self, formula: Term, *, at_a_glance: bool) -> tuple[int, int]:
        """How much is left of the formula after rewriting: (0, 0) if it is plainly false."""
        if not self._is_on or self._cross_checks:
            return 1, 1
        self.deadline.check()
        simple, self.decided_by = self._rewriting.normaliser.formula(formula), NORMALISING
        if not at_a_glance:
            simple, self.decided_by = self._rewriting.simplest(simple, self.deadline)
        if simple is FALSE:
            self._solvers.dump(formula)
            return 0, 0
        return weight(simple)

    def models(self, formula: Term) -> Iterator[Model]:
        """Some models of the formula. If it ends without raising Undecided, it gave them all."""
        if not self._is_on:
            yield from self._solved(formula)
            return
        self._solvers.dump(formula)
        witness = None
        if self._cross_checks:
            try:
                witness = self._solvers.solve(formula, self.deadline.within(self.deadline.left / 4))
                if witness is None:
                    self.decided_by = self._solvers.last
                    return
            except Undecided as error:
                if error.cause is Cause.DISAGREEMENT:
                    raise
        self.decided_by = NORMALISING
        if (simple := self._rewriting.normaliser.formula(formula)) is not FALSE:
            for model in self._climb(simple):
                witness = None
                yield model
        if witness is not None:
            raise Undecided(Cause.DISAGREEMENT, f"the solvers contradict {self.decided_by}")

    def _climb(self, formula: Term) -> Iterator[Model]:
        holds = Evaluator(formula)
        if (everything := every_model(holds)) is not None:
            yield from self._satisfying(holds, everything, "exhaustive evaluation")
            return
        samples, size = iter(Sampler(formula, self._leaves)), len(holds.terms)
        first = islice(samples, max(4, min(FIRST_SAMPLES, FIRST_STEPS // size)))
        more = islice(samples, min(MORE_SAMPLES, MORE_STEPS // size))
        sampled = self._satisfying(holds, first, "sampling")
        if self._only_samples:
            yield from chain(sampled, self._satisfying(holds, islice(more, FEW_MORE), "sampling"))
            raise Undecided(Cause.TIMEOUT)
        if (model := next(sampled, None)) is None:
            formula, self.decided_by = self._rewriting.simplest(formula, self.deadline)
            if formula is FALSE:
                return
            if is_costly(formula):
                if self._falls_to_abstraction(formula, GLANCE_SECONDS):
                    return
                model = next(self._satisfying(holds, more, "sampling"), None)
        if model is not None:  # so no proof is possible, and a better model is worth only a glance
            yield from chain([model], sampled, self._satisfying(holds, more, "sampling"))
            yield from self.within(5 * GLANCE_SECONDS)._solved(formula)
            raise Undecided(Cause.APPROXIMATION)
        last = islice(samples, min(LAST_SAMPLES, LAST_STEPS // size))
        for case in distinct_cases(formula):
            if (
                model := self._decided(case, self._satisfying(holds, last, "sampling"))
            ) is not None:
                yield from [model] if holds(model) else ()
                yield from self._solved(formula)
                return

    def _falls_to_abstraction(self, formula: Term, seconds: float) -> bool:
        self.decided_by = "abstraction"
        with suppress(Undecided):
            loose = any_of(map(abstracted, distinct_cases(formula)))
            return self._solvers.solve(loose, self.deadline.within(seconds)) is None
        return False

    def _decided(self, case: Term, sampled: Iterator[Model]) -> Model | None:
        """The solvers' answer, unless a costly case falls sooner to a looser form or a sample."""
        if is_costly(case):
            with suppress(Undecided):
                return self._asked(case, self.deadline.within(GLANCE_SECONDS))
            if suits_integers(case):
                self.decided_by = "integers"
                with suppress(Undecided):
                    limit = self.deadline.within(self.deadline.left / 5)
                    if self._solvers.has_no_integer_model(IntegerScript(case).text, limit):
                        return None
            if self._falls_to_abstraction(case, self.deadline.left / 10):
                return None
            if (model := next(sampled, None)) is not None:
                return model
        return self._asked(case, self.deadline)

    def _asked(self, formula: Term, deadline: Deadline) -> Model | None:
        model = self._solvers.solve(formula, deadline)
        self.decided_by = self._solvers.last
        return model

    def _satisfying(self, holds: Evaluator, models: Iterable[Model], name: str) -> Iterator[Model]:
        self.decided_by = name
        for model in models:
            self.deadline.check()
            if holds(model):
                yield model
                self.decided_by = name

    def _solved(self, formula: Term) -> Iterator[Model]:
        if (model := self._asked(formula, self.deadline)) is not None:
            yield model
            raise Undecided(Cause.APPROXIMATION)
