"""What a search has to work with: the kernel's solver, and cheaper ways of asking."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from proofs.kernel.answers import Answer, Deadline, Sat, Unknown, Unsat
from proofs.kernel.refinement import Query
from proofs.search.sampling import Sampling
from proofs.strategies.exhaustive import NAME as EXHAUSTIVE
from proofs.strategies.exhaustive import all_models
from proofs.strategies.rewriting import weight
from proofs.strategies.schedule import Schedule
from semantics.terms import FALSE, Term

GLANCE_SECONDS = 0.2
SECOND_OPINION_SECONDS = 0.5


@dataclass(frozen=True)
class Effort:
    schedule: Schedule
    only_samples: bool = False

    @property
    def deadline(self) -> Deadline:
        return self.schedule.deadline

    @property
    def _uses_strategies(self) -> bool:
        return self.schedule.smt.settings.strategies

    def within(self, seconds: float) -> Effort:
        return replace(self, schedule=self.schedule.within(seconds))

    def on(self, query: Query) -> Effort:
        """The same effort, with sampling that knows what the query's variables stand for."""
        sampling = partial(Sampling, query.execution.inputs.free_variables)
        return replace(self, schedule=replace(self.schedule, sampling=sampling))

    def normalise(self, term: Term) -> Term:
        return self.schedule.rewriting.normaliser(term) if self._uses_strategies else term

    def difficulty(self, formula: Term, *, at_a_glance: bool) -> tuple[int, int]:
        """How much is left of the formula after rewriting: (0, 0) if it is plainly false."""
        if not self._uses_strategies or self.schedule.smt.settings.cross_check:
            return 1, 1
        if isinstance(self.schedule.by_tables(formula, self.deadline), Unsat):
            return 0, 0
        rewriting = self.schedule.rewriting
        for strategy in (*rewriting.cheap, *(() if at_a_glance else rewriting.thorough)):
            self.deadline.check()
            answer = strategy(formula, self.deadline)
            if not isinstance(answer, Unknown) or answer.simplified is None:
                return 0, 0
            formula = answer.simplified
        return weight(formula)

    def sampled(self, formula: Term) -> Answer:
        return next(self._cheap_models(formula), Unknown())

    def glance(self, formula: Term) -> Answer:
        """For a formula that is likely to have a model, and is one of many."""
        simple = self.schedule.rewriting.normaliser.formula(formula)
        if simple is FALSE:
            return Unknown()
        for model in self.schedule.sampling(simple).models("first", self.deadline):
            return Sat("sampling", model)
        return self.schedule.smt.solve(simple, self.deadline.within(GLANCE_SECONDS))

    def other_models(self, formula: Term, first: Sat) -> Iterator[Sat]:
        """For when the first model was a false alarm. No proof is possible then, so it is brief."""
        if not self._uses_strategies:
            return
        yield from self._cheap_models(formula)
        if first.strategy == "sampling" and not self.only_samples:
            simple = self.schedule.rewriting.normaliser.formula(formula)
            answer = self.schedule.smt.solve(simple, self.deadline.within(SECOND_OPINION_SECONDS))
            yield from [answer] if isinstance(answer, Sat) else ()

    def _cheap_models(self, formula: Term) -> Iterator[Sat]:
        simple = self.schedule.rewriting.normaliser.formula(formula)
        if simple is FALSE:
            return
        if (models := all_models(simple)) is not None:
            yield from (Sat(EXHAUSTIVE, model) for model in models)
            return
        source = self.schedule.sampling(simple)
        rounds = (
            source.models("first", self.deadline),
            source.models("more", self.deadline),
        )
        yield from (Sat("sampling", model) for model in chain(*rounds))
