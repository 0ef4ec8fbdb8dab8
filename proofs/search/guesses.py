"""Guesses at the source's choices, as terms over the inputs and the target's choices.

A wrong guess costs time, never soundness: any choice that works is one the source may make.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from proofs.kernel.refinement import Query
from proofs.strategies.normalising import Normaliser, fixed_variables
from semantics.execution.outcome import Choice
from semantics.terms import BOOL, Term
from semantics.terms.traversal import Rewriter, by_age, subterms


def guesses(query: Query, normalise: Callable[[Term], Term]) -> list[dict[Term, Term]]:
    """Values for all of the source's choices, the most promising first."""
    source, target = query.execution.source, query.execution.target
    alike = _by_structure(query, normalise)
    in_order = _by_position(source.universal_choices, target.existential_choices)
    wanted = _by_wanted_bits(query)
    plain = {choice.variable: _hinted(choice) for choice in source.universal_choices}
    eager = {
        choice.variable: choice.variable.like(len(choice.options) - 1)
        for choice in source.universal_choices
        if choice.options
    }
    from_the_end = _by_position(source.universal_choices[::-1], target.existential_choices[::-1])
    starts = (in_order, in_order | eager, from_the_end | eager, plain)
    constrained = {c.variable: alike[c.variable] for c in source.universal_choices if c.witnesses}
    found: list[dict[Term, Term]] = []
    for guess in (alike | wanted, alike, *(start | wanted for start in starts), in_order):
        if guess | constrained not in found:
            found.append(guess | constrained)
    return found


def _hinted(choice: Choice) -> Term:
    return choice.variable.like(choice.hint)


def _place(choice: Choice) -> tuple[object, ...]:
    return choice.kind, choice.variable.sort, choice.name.lane, choice.name.element


def _by_position(ours: Sequence[Choice], theirs: Sequence[Choice]) -> dict[Term, Term]:
    """The n-th choice of a kind as the target's n-th, starting over if the target has fewer."""
    rivals = defaultdict(list)
    for choice in theirs:
        rivals[_place(choice)].append(choice.variable)
    made: Counter[tuple[object, ...]] = Counter()
    guess = {}
    for choice in ours:
        place = _place(choice)
        like = rivals[place] or [_hinted(choice)]
        guess[choice.variable] = like[made[place] % len(like)]
        made[place] += 1
    return guess


def _by_structure(query: Query, normalise: Callable[[Term], Term]) -> dict[Term, Term]:
    """Each choice as the target's on the same subject, or as the option that it computes."""
    execution = query.execution

    def key(choice: Choice, subject: Sequence[Term]) -> tuple[object, ...]:
        return choice.kind, choice.variable.sort, frozenset(map(normalise, subject))

    rivals = defaultdict(list)
    for choice in execution.target.existential_choices:
        rivals[key(choice, choice.subject)].append(choice)
    has_options = any(c.options or c.witnesses for c in execution.source.universal_choices)
    target_terms = execution.target.terms() if has_options else []
    if any(choice.witnesses for choice in execution.source.universal_choices):
        # Where the source needs every lane, a tree of reads may be a plain tree of sums.
        given = Rewriter(fixed_variables(Normaliser().formula(query.premise)))
        target_terms = subterms([*target_terms, *map(given, target_terms[::-1])])
    computed = set(map(normalise, target_terms))
    guessed, guess = Rewriter(), {}
    taken: Counter[tuple[object, ...]] = Counter()
    for choice in execution.source.universal_choices:
        subject = [guessed(term) for term in choice.subject]
        about = key(choice, subject)
        like = [c for c in rivals[about] if c.name.lane == choice.name.lane] or rivals[about]
        if choice.witnesses:
            allowed = choice.witnesses(subject, target_terms)
            best_ones = [
                w for w in allowed if normalise(w.args[0] if w.args else w) in computed
            ] or allowed
            value = best_ones[taken[about, choice.name.lane] % len(best_ones)]
            taken[about, choice.name.lane] += 1
        elif like:
            value = like[taken[about, choice.name.lane] % len(like)].variable
            taken[about, choice.name.lane] += 1
        else:
            options = [normalise(guessed(option)) for option in choice.options]
            best = max(computed.intersection(options), key=by_age, default=None)
            value = choice.variable.like(choice.hint if best is None else options.index(best))
        guess[choice.variable] = guessed.done[choice.variable] = value
    return guess


def _by_wanted_bits(query: Query) -> dict[Term, Term]:
    """A choice of whole bits, such as a NaN's, as the bits that the target gives in its place."""
    ours = {
        c.variable
        for c in query.execution.source.universal_choices
        if not c.options and not c.witnesses
    }
    guess: dict[Term, Term] = {}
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
