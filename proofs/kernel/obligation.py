"""What is left to show for a proof: that no input defeats every choice of the source."""

from collections.abc import Sequence
from itertools import chain

from proofs.kernel.answers import Answer, Solver, Unsat
from proofs.kernel.quantifiers import Guess, constraining_terms, independent_groups, instantiation
from proofs.kernel.refinement import Query
from semantics.errors import NeedsEveryElement
from semantics.terms import Term, all_of, any_of
from semantics.terms.traversal import Rewriter, variables
from semantics.values import EVERY, Aggregate, Shaped, Tensor, Value

IS_THERE_A_COUNTEREXAMPLE = (
    "Is there a counterexample, given these guesses at the source's choices?"
)


class Obligation:
    """A query is false, and so the rewrite is sound, once one attempt comes back `Unsat`."""

    def __init__(self, query: Query, question: str = IS_THERE_A_COUNTEREXAMPLE) -> None:
        self.query = query
        self._question = question
        self._proof: Unsat | None = None
        self._choices = query.execution.source.universal_choices
        self._constraints = constraining_terms(self._choices)
        conditions = [violation.condition for violation in query.violations]
        self.live_choices = self._choices_in([query.premise, *conditions])
        self.shared_choices = self._shared_between_elements() | self._shared_between_addresses()
        self._shared_values: Guess | None = None
        self._instantiations: dict[tuple[tuple[Term, Term], ...], Rewriter] = {}
        free = self.live_choices - self.shared_choices
        self.groups = independent_groups(conditions, free, self._constraints)

    @property
    def proof(self) -> Unsat | None:
        return self._proof

    def attempt(self, guesses: Sequence[Guess], solver: Solver) -> Answer:
        answer = solver.solve(self.formula(guesses), self._question)
        if isinstance(answer, Unsat):
            self._proof = answer
        return answer

    def formula(self, guesses: Sequence[Guess]) -> Term:
        """The source is defined under every guess, and in some group every guess is defeated."""
        instances = [self.under(guess) for guess in guesses]
        premise = all_of(under(self.query.premise) for under in instances)
        return premise & any_of(all_of(under(g) for under in instances) for g in self.groups)

    def under(self, guess: Guess) -> Rewriter:
        """Instantiates the source's choices, as far as the guess is one that it may make."""
        if not self.live_choices:
            return _UNCHANGED
        key = tuple(guess.items())
        if key not in self._instantiations:
            if self._shared_values is None:
                self._shared_values = self._same_for_all_elements(guess)
            checked = {**guess, **self._shared_values}
            self._instantiations[key] = instantiation(self._choices, checked)
        return self._instantiations[key]

    def _choices_in(self, terms: Sequence[Term]) -> set[Term]:
        """The source's choices that the terms depend on, directly or through another choice."""
        found = set(variables(*terms)) & {choice.variable for choice in self._choices}
        more = [*chain(*(self._constraints.get(variable, ()) for variable in found))]
        return found | self._choices_in(more) if more else found

    def _shared_between_elements(self) -> set[Term]:
        """The choices that are made once, but reach the one element that stands for many."""
        single = {choice.variable for choice in self._choices if choice.name.element != EVERY}
        summarised = [
            violation.condition
            for violation in self.query.violations
            if violation.observation and _holds_summary(violation.observation.source)
        ]
        shared = single & self._choices_in(summarised) if single else set()
        if shared and self.query.execution.settings.summarises:
            raise NeedsEveryElement
        if shared:
            reason = "a choice is shared by the elements of a dynamic shape"
            self.query.execution.source.approximations[reason] = None
        return shared

    def _shared_between_addresses(self) -> set[Term]:
        """The choices that reach the one address which stands for all that a copy wrote."""
        witnessed = [
            violation.condition
            for violation in self.query.violations
            if (seen := violation.observation) and seen.memory and seen.memory.at_witness
        ]
        shared = self._choices_in(witnessed) if witnessed else set()
        if shared:
            reason = "a choice is shared by the elements of a long copy"
            self.query.execution.source.approximations[reason] = None
        return shared

    def _same_for_all_elements(self, guess: Guess) -> Guess:
        """A shared choice gets one value for good, which cannot depend on the element in view."""
        choices = self.query.execution.target.existential_choices
        single = {choice.variable for choice in choices if choice.name.element != EVERY}
        return {v: guess[v] if guess.get(v) in single else v.like(0) for v in self.shared_choices}


class _Unchanged(Rewriter):
    def __call__(self, root: Term) -> Term:
        return root


_UNCHANGED = _Unchanged()


def _holds_summary(value: Value) -> bool:
    if isinstance(value, Aggregate):
        return any(map(_holds_summary, value.fields))
    return isinstance(value, Tensor) or (isinstance(value, Shaped) and value.is_summary)
