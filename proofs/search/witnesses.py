"""Values for the source's constrained choices, preferring those that the target computes."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import compress

from proofs.kernel.refinement import Query
from proofs.strategies.normalising import Normaliser, fixed_variables
from semantics.execution.outcome import Choice
from semantics.terms import Term
from semantics.terms.traversal import Rewriter, subterms


class Witnesses:
    """One serves all guesses at a query, since each list of values takes a pass over the target."""

    def __init__(self, query: Query, normalise: Callable[[Term], Term]) -> None:
        self._query, self.normalise = query, normalise
        self._allowed: dict[tuple[Term, ...], Sequence[Term]] = {}

    @cached_property
    def computed(self) -> set[Term]:
        return set(map(self.normalise, self._terms))

    def completed(
        self, guess: Mapping[Term, Term], picks: Mapping[Term, int] | None = None
    ) -> dict[Term, Term]:
        """The guess, with each constrained choice made anew: what it may be depends on the others.

        `picks` gives some their place in the list of witnesses. The rest take the likeliest.
        """
        choices = self._query.execution.source.universal_choices
        if not any(choice.witnesses for choice in choices):
            return dict(guess)
        likeliest, guessed = self.picker(), Rewriter()
        for choice in choices:
            value = guess[choice.variable]
            if choice.witnesses:
                subject = [guessed(term) for term in choice.subject]
                if picks and choice.variable in picks:
                    allowed = self._allowed_for(choice, subject)
                    value = allowed[picks[choice.variable] % len(allowed)]
                else:
                    value = likeliest(choice, subject)
            guessed.done[choice.variable] = value
        return {choice.variable: guessed.done[choice.variable] for choice in choices}

    def picker(self) -> Callable[[Choice, Sequence[Term]], Term]:
        """The n-th choice on one subject takes the n-th value, as the target's n-th op gives."""
        taken: Counter[tuple[Term, ...]] = Counter()

        def likeliest(choice: Choice, subject: Sequence[Term]) -> Term:
            allowed = self._allowed_for(choice, subject)
            numbers = (value.args[0] if value.op == "to_bits" else value for value in allowed)
            is_computed = (self.normalise(number) in self.computed for number in numbers)
            best = list(compress(allowed, is_computed)) or allowed
            taken[*subject] += 1
            return best[(taken[*subject] - 1) % len(best)]

        return likeliest

    def _allowed_for(self, choice: Choice, subject: Sequence[Term]) -> Sequence[Term]:
        assert choice.witnesses
        key = choice.variable, *subject
        if key not in self._allowed:
            self._allowed[key] = choice.witnesses(subject, self._terms)
        return self._allowed[key]

    @cached_property
    def _terms(self) -> list[Term]:
        execution = self._query.execution
        terms = execution.target.terms()
        if len(execution.mask) == 1 or not any(
            choice.witnesses for choice in execution.source.universal_choices
        ):
            return terms
        # Where the source needs every lane, a tree of reads may be a plain tree of sums.
        given = Rewriter(fixed_variables(Normaliser().formula(self._query.premise)))
        return subterms([*terms, *map(given, terms[::-1])])
