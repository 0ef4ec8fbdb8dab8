"""The search for an input at which no choice of the source matches the target.

It guesses the source's choices and asks for an input that defeats every guess so far. If some
choice works at that input after all, that choice becomes the next guess.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from operator import itemgetter

from proofs.decision import Cause
from proofs.prover.guesses import Guess, guesses
from proofs.prover.query import Query
from proofs.solvers.answers import Undecided
from proofs.strategies.ladder import Ladder
from semantics.errors import NeedsEveryElement
from semantics.execution.outcome import Choice
from semantics.terms import FALSE, Model, Term, all_of, any_of, constant
from semantics.terms.traversal import Evaluator, Rewriter, subterms, under_model, variables
from semantics.values import EVERY, Aggregate, Shaped, Value

CAN_MATCH = "Does some choice of the source match the target at this one input?"
MAX_GUESSES = 48
MAX_COMBINATIONS = 256
MAX_TERMS_TO_REWRITE = 1_500  # once for each guess


def independent_groups(conditions: Sequence[Term], choices: set[Term]) -> list[Term]:
    """The conditions, with those that depend on a common choice joined by `or`."""
    if not choices:
        return list(conditions)
    leader: dict[Term, Term] = {}

    def find(term: Term) -> Term:
        while leader[term] is not term:
            leader[term] = term = leader[leader[term]]
        return term

    for term in subterms(conditions):
        chosen = [find(arg) for arg in term.args if arg in leader]
        if chosen or term in choices:
            leader[term] = term
            for other in chosen:
                leader[other] = term
    groups: dict[Term, list[Term]] = {}
    for condition in conditions:
        groups.setdefault(find(condition) if condition in leader else condition, []).append(
            condition
        )
    return [any_of(group) for group in groups.values()]


def _holds_summary(value: Value) -> bool:
    if isinstance(value, Aggregate):
        return any(map(_holds_summary, value.fields))
    return isinstance(value, Shaped) and value.is_summary


class Search:
    def __init__(self, query: Query, conditions: Sequence[Term], ladder: Ladder) -> None:
        self._ladder = ladder
        self._world = query.execution.world
        self._choices = {choice.variable: choice for choice in query.execution.source.own_choices}
        live = set(variables(query.premise, *conditions)) & self._choices.keys()
        self._guesses = guesses(query, ladder.normalise) if live else [{}]
        self._fixed = Rewriter(self._shared_between_elements(query))
        self._premise = self._fixed(query.premise)
        self._groups = independent_groups([self._fixed(c) for c in conditions], live)
        self._tried = [Rewriter(self._guesses[0])]
        self._has_choices = bool(live)
        self.formula = FALSE  # the last one asked about

    def _shared_between_elements(self, query: Query) -> Guess:
        """Single choices that reach a summary: they must not depend on the one element we see."""
        single = {v for v, choice in self._choices.items() if choice.site.element != EVERY}
        summarised = [
            violation.condition
            for violation in query.violations
            if violation.observation and _holds_summary(violation.observation.source)
        ]
        shared = single.intersection(variables(*summarised)) if single else set()
        if shared and self._world.summarises:
            raise NeedsEveryElement
        if shared:
            query.execution.source.doubts[
                "a choice is shared by the elements of a dynamic shape"
            ] = None
        theirs = {c.variable for c in query.execution.target.choices if c.site.element != EVERY}
        alike = self._guesses[0]
        return {v: alike[v] if alike[v] in theirs else constant(0, v.sort) for v in shared}

    def _under(self, tried: Sequence[Rewriter]) -> Term:
        premise = all_of(guess(self._premise) for guess in tried)
        return premise & any_of(all_of(guess(group) for guess in tried) for group in self._groups)

    def candidates(self) -> Iterator[Model]:
        """Inputs at which the source seems unable to match. If it ends, there are no others."""
        if len(self._guesses) > 1 and self._some_guess_plainly_works():
            return
        while len(self._tried) <= MAX_GUESSES:
            self.formula = self._under(self._tried)
            for model in self._ladder.models(self.formula):
                better = self._guess_that_works(model) if self._has_choices else None
                if better is not None:
                    self._tried.append(Rewriter(better))
                    break
                yield model
            else:
                return
        raise Undecided(Cause.APPROXIMATION, "the source has too many choices to go through")

    def _some_guess_plainly_works(self) -> bool:
        """If none does, start from the one that leaves the least to solve."""
        each = [Rewriter(guess) for guess in self._guesses]
        starts = [*([guess] for guess in each), each]
        for at_a_glance in (True, False):
            ranked = []
            for tried in starts:
                left = self._ladder.difficulty(self._under(tried), at_a_glance=at_a_glance)
                if not any(left):
                    return True
                ranked.append((left, tried))
            ranked.sort(key=itemgetter(0))
            (_, size), self._tried = ranked[0]
            if size > MAX_TERMS_TO_REWRITE:
                break
        return False

    def _guess_that_works(self, model: Model) -> Guess | None:
        at_input = under_model(model, keep=self._choices)
        guess = None
        for group in self._groups:
            if all(at_input(tried(group)) is not FALSE for tried in self._tried):
                better = self._escape(at_input(self._premise & group), model, at_input)
                if better is None:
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
            values = (
                at_input(self._value(c, pick)).payload for c, pick in zip(live, picks, strict=True)
            )
            if not fails(
                model | {c.variable.payload: v for c, v in zip(live, values, strict=True)}
            ):
                return self._spread(live, picks)
        found = next(self._ladder.aside(CAN_MATCH).models(~failure), None)
        if found is None or fails(model | {k: v for k, v in found.items() if isinstance(k, str)}):
            return None
        guess = dict(self._guesses[0])
        for choice in live:
            value = constant(found.get(choice.variable.payload, 0), choice.variable.sort)
            alike = (t for t in reversed(self._world.target_terms()) if t.sort == value.sort)
            guess[choice.variable] = next((t for t in alike if at_input(t) is value), value)
        return guess

    def _ways(self, choice: Choice, at_input: Rewriter) -> dict[Term, int]:
        """Each distinct way to choose: a guess's number, or the complement of a constant."""
        width = choice.variable.width
        count = len(choice.options) or (1 << width if width < 3 else 1)
        picks = [~value for value in range(count)]
        if count == 1:  # too many values to list, so the guesses stand for them
            picks = [*range(len(self._guesses)), *picks]
        return dict(reversed([(at_input(self._value(choice, pick)), pick) for pick in picks]))

    def _value(self, choice: Choice, pick: int) -> Term:
        variable = choice.variable
        return self._guesses[pick][variable] if pick >= 0 else constant(~pick, variable.sort)

    def _spread(self, live: Sequence[Choice], picks: Sequence[int]) -> Guess:
        """The picks, made alike in the other lanes and elements."""
        own = {choice.variable: pick for choice, pick in zip(live, picks, strict=True)}
        alike = {choice.site.name: pick for choice, pick in zip(live, picks, strict=True)}
        return {
            variable: self._value(choice, own.get(variable, alike.get(choice.site.name, 0)))
            for variable, choice in self._choices.items()
        }
