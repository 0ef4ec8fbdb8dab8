"""Guesses at the source's choices, as terms over the inputs and the target's choices.

A wrong guess costs time, never soundness: any choice that works is one the source may make.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

from proofs.prover.query import Query
from semantics.execution.outcome import Choice
from semantics.terms import BOOL, Term, constant
from semantics.terms.traversal import Rewriter, by_age

Guess: TypeAlias = dict[Term, Term]


def guesses(query: Query, normalise: Callable[[Term], Term]) -> list[Guess]:
    """Values for all of the source's choices, the most promising first."""
    source, target = query.execution.source, query.execution.target
    alike = _by_structure(query, normalise)
    in_order = _by_position(source.own_choices, target.choices)
    wanted = _by_wanted_bits(query)
    plain = {choice.variable: constant(0, choice.variable.sort) for choice in source.own_choices}
    eager = {
        choice.variable: choice.variable.like(len(choice.options) - 1)
        for choice in source.own_choices
        if choice.options
    }
    from_the_end = _by_position(source.own_choices[::-1], target.choices[::-1])
    starts = (in_order, in_order | eager, from_the_end | eager, plain)
    found: list[Guess] = []
    for guess in (alike | wanted, alike, *(start | wanted for start in starts), in_order):
        if guess not in found:
            found.append(guess)
    return found


def _place(choice: Choice) -> tuple[object, ...]:
    return choice.kind, choice.variable.sort, choice.site.lane, choice.site.element


def _by_position(ours: Sequence[Choice], theirs: Sequence[Choice]) -> Guess:
    """The n-th choice of a kind as the target's n-th, starting over if the target has fewer."""
    rivals = defaultdict(list)
    for choice in theirs:
        rivals[_place(choice)].append(choice.variable)
    made: Counter[tuple[object, ...]] = Counter()
    guess = {}
    for choice in ours:
        place = _place(choice)
        like = rivals[place] or [constant(0, choice.variable.sort)]
        guess[choice.variable] = like[made[place] % len(like)]
        made[place] += 1
    return guess


def _by_structure(query: Query, normalise: Callable[[Term], Term]) -> Guess:
    """Each choice as the target's on the same subject, or as the option that it computes."""
    execution = query.execution

    def key(choice: Choice, subject: Sequence[Term]) -> tuple[object, ...]:
        return choice.kind, choice.variable.sort, frozenset(map(normalise, subject))

    rivals = defaultdict(list)
    for choice in execution.target.choices:
        rivals[key(choice, choice.subject)].append(choice)
    has_options = any(choice.options for choice in execution.source.own_choices)
    computed = set(map(normalise, execution.world.target_terms())) if has_options else set()
    guessed, guess = Rewriter(), {}
    taken: Counter[tuple[object, ...]] = Counter()
    for choice in execution.source.own_choices:
        about = key(choice, [guessed(term) for term in choice.subject])
        like = [c for c in rivals[about] if c.site.lane == choice.site.lane] or rivals[about]
        if like:
            value = like[taken[about, choice.site.lane] % len(like)].variable
            taken[about, choice.site.lane] += 1
        else:
            options = [normalise(guessed(option)) for option in choice.options]
            best = max(computed.intersection(options), key=by_age, default=None)
            value = constant(0 if best is None else options.index(best), choice.variable.sort)
        guess[choice.variable] = guessed.done[choice.variable] = value
    return guess


def _by_wanted_bits(query: Query) -> Guess:
    """A choice of whole bits, such as a NaN's, as the bits that the target gives in its place."""
    ours = {c.variable for c in query.execution.source.own_choices if not c.options}
    guess: Guess = {}
    seen: set[Term] = set()
    for violation in query.violations:
        pending = (
            [violation.mismatch.bits] if violation.mismatch and violation.mismatch.bits else []
        )
        while pending:
            term, wanted = pending.pop()
            if term in seen or term.sort == BOOL or not isinstance(term.sort, int):
                continue
            seen.add(term)
            if term in ours and term.sort == wanted.sort:
                guess[term] = wanted
            elif term.op == "bvxor" and term.args[1].is_constant and term.sort == wanted.sort:
                pending.append((term.args[0], wanted ^ term.args[1]))
            else:
                pending += [(arg, wanted) for arg in term.args]
    return guess
