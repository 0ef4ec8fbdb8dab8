"""Counterexample-guided search (CEGIS) for the source's choices.

It guesses the choices and asks for an input that defeats every guess so far. If some choice works
at that input after all, that choice becomes the next guess.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, product
from operator import itemgetter

from proofs.decision import Cause
from proofs.kernel.answers import Answer, Sat, Undecided, Unknown, Unsat, model_of
from proofs.kernel.obligation import Obligation
from proofs.kernel.quantifiers import Guess
from proofs.kernel.replay import CAN_THE_SOURCE_MATCH
from proofs.search.effort import Effort
from proofs.search.guesses import guesses_with
from proofs.search.witnesses import Witnesses
from semantics.execution.outcome import Choice
from semantics.terms import FALSE, Model, Term
from semantics.terms.traversal import Evaluator, Rewriter, substitute, under_model, variables

MAX_GUESSES = 48
MAX_RESTARTS = 3
MAX_COMBINATIONS = 256
MAX_TERMS_TO_REWRITE = 1_500  # once for each guess
MAX_TERMS_TO_RANK = 10_000  # over all guesses


class Cegis:
    def __init__(self, obligation: Obligation, effort: Effort) -> None:
        self._obligation = obligation
        self._effort = effort
        self._execution = obligation.query.execution
        self._choices = {c.variable: c for c in self._execution.source.universal_choices}
        has_choices = bool(obligation.live_choices)
        self._constrained = Witnesses(obligation.query, effort.normalise)
        self._guesses = guesses_with(obligation.query, self._constrained) if has_choices else [{}]
        self._tried: list[Guess] = [self._guesses[0]]
        self._inputs_seen: list[Model] = []
        self.formula = FALSE  # the last one asked about

    def candidates(self) -> Iterator[Sat]:
        """Inputs at which the source seems unable to match. It ends only if there are none."""
        if len(self._guesses) > 1:
            self._start_from_the_best_guess()
        while len(self._tried) <= MAX_GUESSES:
            self.formula = self._obligation.formula(self._tried)
            first = self._attempt()
            if isinstance(first, Unsat):
                return
            if isinstance(first, Unknown):
                raise Undecided(first.cause, first.reason)
            for found in chain([first], self._effort.other_models(self.formula, first)):
                if (better := self._guess_that_works(found.model)) is not None:
                    self._learn(better, found.model)
                    break
                yield found
            else:
                raise Undecided(Cause.APPROXIMATION)
        raise Undecided(Cause.APPROXIMATION, "the source has too many choices to go through")

    def _learn(self, guess: Guess, model: Model) -> None:
        """A guess that works at every input so far replaces the others, for a smaller query."""
        self._inputs_seen.append(model)
        is_defeated = Evaluator(self._obligation.formula([guess]))
        if len(self._inputs_seen) <= MAX_RESTARTS and not any(map(is_defeated, self._inputs_seen)):
            self._tried = []
        self._tried.append(guess)

    def _attempt(self) -> Answer:
        if self._effort.only_samples:
            return self._effort.sampled(self.formula)
        return self._obligation.attempt(self._tried, self._effort.schedule)

    def _start_from_the_best_guess(self) -> None:
        """The one that leaves the least to solve once the formula is rewritten."""
        starts: list[list[Guess]] = [[guess] for guess in self._guesses]
        starts.append([*self._guesses])
        for at_a_glance in (True, False):
            ranked = []
            for tried in starts:
                formula = self._obligation.formula(tried)
                left = self._effort.difficulty(formula, at_a_glance=at_a_glance)
                if not any(left):
                    self._tried = tried
                    return
                ranked.append((left, tried))
                if len(ranked) * left[1] > MAX_TERMS_TO_RANK:
                    break
            (_, size), self._tried = min(ranked, key=itemgetter(0))
            if size > MAX_TERMS_TO_REWRITE:
                return

    def _guess_that_works(self, model: Model) -> Guess | None:
        obligation = self._obligation
        if not obligation.live_choices:
            return None
        at_input = under_model(model, keep=self._choices)
        tried = [obligation.under(guess) for guess in self._tried]
        fixed = Rewriter({choice: tried[0](choice) for choice in obligation.shared_choices})
        guess = None
        for group in obligation.groups:
            if all(at_input(under(group)) is not FALSE for under in tried):
                failure = at_input(fixed(obligation.query.premise & group))
                if (better := self._escape(failure, model, at_input)) is None:
                    return None
                guess = guess or better
        return guess

    def _escape(self, failure: Term, model: Model, at_input: Rewriter) -> Guess | None:
        """A guess under which the failure, a term over the source's choices alone, is false."""
        live = [self._choices[variable] for variable in variables(failure)]
        if not live:
            return None
        fails = Evaluator(failure)
        ways = [self._ways(choice, at_input) for choice in live]
        whole = ([number] * len(live) for number in range(len(self._guesses)))
        mixed = islice(product(*(options.values() for options in ways)), MAX_COMBINATIONS)
        for picks in (*whole, *mixed):
            chosen = zip(live, picks, strict=True)
            values = {c.variable.payload: at_input(self._value(c, n)).payload for c, n in chosen}
            if not fails(model | values):
                return self._spread(live, picks)
        return self._solved_escape(failure, model, at_input)

    def _solved_escape(self, failure: Term, model: Model, at_input: Rewriter) -> Guess | None:
        """The solver gives constants. A term of the target with that value generalises better."""
        guess = dict(self._guesses[0])
        constrained = (c.variable for c in self._choices.values() if c.witnesses)
        failure = substitute(failure, {v: at_input(guess[v]) for v in constrained})
        found = model_of(self._effort.schedule.solve(~failure, CAN_THE_SOURCE_MATCH))
        if found is None:
            return None
        if Evaluator(failure)(model | {k: v for k, v in found.items() if isinstance(k, str)}):
            return None
        for variable in variables(failure):
            value = variable.like(found.get(variable.payload, 0))
            alike = (t for t in reversed(self._target_terms) if t.sort == value.sort)
            guess[variable] = next((t for t in alike if at_input(t) is value), value)
        return self._constrained.completed(guess)

    @cached_property
    def _target_terms(self) -> list[Term]:
        return self._execution.target.terms()

    def _ways(self, choice: Choice, at_input: Rewriter) -> dict[Term, int]:
        """Each distinct way to choose: a guess's number, or the complement of an option's."""
        width = choice.variable.width
        count = len(choice.options) or (1 << width if width < 3 else 1)
        picks = [~option for option in range(count)]
        if choice.witnesses:
            picks = [~option for option in range(len(self._witnesses[choice.variable]))]
        elif count == 1:  # too many values to list, so the guesses stand for them
            picks = [*range(len(self._guesses)), *picks]
        return dict(reversed([(at_input(self._value(choice, pick)), pick) for pick in picks]))

    @cached_property
    def _witnesses(self) -> dict[Term, list[Term]]:
        under = self._obligation.under(self._guesses[0])
        return {
            variable: choice.witnesses([*map(under, choice.subject)], self._target_terms)
            for variable, choice in self._choices.items()
            if choice.witnesses
        }

    def _value(self, choice: Choice, pick: int) -> Term:
        variable = choice.variable
        if pick >= 0:
            return self._guesses[pick][variable]
        if choice.witnesses:
            return self._witnesses[variable][~pick % len(self._witnesses[variable])]
        return variable.like(~pick)

    def _spread(self, live: Sequence[Choice], picks: Sequence[int]) -> Guess:
        """The picks, made alike in the other lanes and elements."""
        own = {choice.variable: pick for choice, pick in zip(live, picks, strict=True)}
        alike = {choice.name.base: pick for choice, pick in zip(live, picks, strict=True)}
        made = {
            v: own.get(v, alike.get(choice.name.base, 0)) for v, choice in self._choices.items()
        }
        guess = {v: self._value(self._choices[v], pick) for v, pick in made.items()}
        listed = {v: ~pick for v, pick in made.items() if pick < 0}
        return self._constrained.completed(guess, listed)
