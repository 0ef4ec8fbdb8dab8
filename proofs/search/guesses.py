"""Guesses at the source's choices, as terms over the inputs and the target's choices.

A wrong guess costs time, never soundness: any choice that works is one the source may make.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_

from proofs.kernel.refinement import Query
from proofs.search.witnesses import Witnesses
from semantics.execution.outcome import Choice
from semantics.floats.fastmath import ZERO_OPERAND
from semantics.terms import BOOL, FALSE, Term, concat, fp, ite
from semantics.terms.traversal import Rewriter, by_age


def guesses(query: Query, normalise: Callable[[Term], Term]) -> list[dict[Term, Term]]:
    """Values for all of the source's choices, the most promising first."""
    return guesses_with(query, Witnesses(query, normalise))


def guesses_with(query: Query, witnesses: Witnesses) -> list[dict[Term, Term]]:
    """The same, for a search that goes on using the witnesses."""
    source, target = query.execution.source, query.execution.target
    alike = _by_structure(query, witnesses)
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
    candidates = [alike | wanted, alike, *(start | wanted for start in starts), in_order]
    if pieces := _by_pieces(source.universal_choices, target.existential_choices):
        candidates.insert(0, alike | wanted | pieces)
    if any(choice.kind == ZERO_OPERAND for choice in source.universal_choices):
        candidates.insert(1, _by_structure(query, witnesses, _zero_signs(query)) | wanted)
    distinct = {tuple(guess[v] for v in plain): guess for guess in candidates}.values()
    is_alike = (all(guess[v] is alike[v] for v in plain if v not in wanted) for guess in distinct)
    return [
        guess if same else witnesses.completed(guess)
        for guess, same in zip(distinct, is_alike, strict=True)
    ]


def _zero_signs(query: Query) -> dict[Term, Term]:
    """For each zero that `nsz` may flip, whether it should end up negative: as the target's does
    at the same distance from the end, and otherwise not."""
    ours, theirs = (
        query.execution.source.universal_choices,
        query.execution.target.existential_choices,
    )
    is_negative = {
        choice.variable: fp.is_negative(choice.subject[0]) ^ choice.variable.bit(0)
        for choice in theirs
        if choice.kind == ZERO_OPERAND
    }
    flips = [choice for choice in reversed(ours) if choice.kind == ZERO_OPERAND]
    paired = _by_position(flips, theirs[::-1])
    return {variable: is_negative.get(rival, FALSE) for variable, rival in paired.items()}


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


def _by_pieces(ours: Sequence[Choice], theirs: Sequence[Choice]) -> dict[Term, Term]:
    """For a value that the target shuffles in other pieces: the same bits, the lowest first, and
    a valid flag that is set if all of the pieces' are."""
    sides: dict[tuple[str, int], tuple[list[Term], list[Term]]] = defaultdict(lambda: ([], []))
    for side, choices in enumerate((ours, theirs)):
        for choice in choices:
            if choice.kind in ("unspecified", "valid") and choice.name.lane is not None:
                sides[choice.kind, choice.name.lane][side].append(choice.variable)
    guess: dict[Term, Term] = {}
    for (kind, _), (mine, other) in sides.items():
        widths = [[piece.width for piece in pieces] for pieces in (mine, other)]
        if kind == "valid" and len(mine) == 1 < len(other):
            guess[mine[0]] = reduce(and_, other)
        elif widths[0] != widths[1] and sum(widths[0]) == sum(widths[1]):
            whole, starts = concat(*reversed(other)), accumulate(widths[0], initial=0)
            guess |= {v: whole.extract(low, v.width) for v, low in zip(mine, starts, strict=False)}
    return guess


def _by_structure(
    query: Query, witnesses: Witnesses, signs: Mapping[Term, Term] | None = None
) -> dict[Term, Term]:
    """Each choice as the target's on the same subject, or as the option that it computes."""
    execution, normalise = query.execution, witnesses.normalise

    def key(choice: Choice, subject: Sequence[Term]) -> tuple[object, ...]:
        return choice.kind, choice.variable.sort, frozenset(map(normalise, subject))

    rivals = defaultdict(list)
    for choice in execution.target.existential_choices:
        rivals[key(choice, choice.subject)].append(choice)
    pick_witness = witnesses.picker()
    guessed, guess = Rewriter(), {}
    taken: Counter[tuple[object, ...]] = Counter()
    for choice in execution.source.universal_choices:
        subject = [guessed(term) for term in choice.subject]
        about = key(choice, subject)
        like = [c for c in rivals[about] if c.name.lane == choice.name.lane] or rivals[about]
        if choice.witnesses:
            value = pick_witness(choice, subject)
        elif signs and choice.variable in signs and not like:
            value = ite(
                fp.is_negative(subject[0]) ^ signs[choice.variable], choice.variable.like(1), 0
            )
        elif like:
            value = like[taken[about, choice.name.lane] % len(like)].variable
            taken[about, choice.name.lane] += 1
        else:
            options = [normalise(guessed(option)) for option in choice.options]
            computed = witnesses.computed.intersection(options) if options else set()
            best = max(computed, key=by_age, default=None)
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
        if len(query.execution.mask) > 1 and violation.observation and violation.observation.memory:
            continue  # it chooses among the stores of all lanes, and so says nothing of one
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
