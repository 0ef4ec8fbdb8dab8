"""A WHERE line that keeps the sound instances of a family."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from proofs.repair.formulas import Formula, Predicate
from proofs.repair.learning import Learner, set_of
from proofs.repair.predicates import both_wordings
from rewrites.edits.draft import Draft
from rewrites.expressions.syntax import parse
from rewrites.expressions.types import Bindings, Known, evaluate, holds
from rewrites.text import InputError

MOST_INSTANCES = 5_000
MOST_VALUES = 256  # of one FORALL line that are each worth a predicate

_OF_A_TYPE = (
    ("is_scalar({a})", "{a} [is|is not] a scalar type"),
    ("is_float({a})", "{a} [is|is not] a float type"),
    ("is_power_of_2(width({a}))", "the width of {a} [is|is not] a power of two"),
    ("width({a}) % 2 == 0", "the width of {a} is [even|odd]"),
    ("width({a}) % 8 == 0", "the width of {a} [is|is not] a multiple of 8"),
)
_OF_TWO_TYPES = (
    ("width({a}) < width({b})", "{a} [is|is not] narrower than {b}"),
    ("width({a}) == width({b})", "{a} [is|is not] as wide as {b}"),
    ("2 * width({a}) <= width({b})", "{b} [is|is not] at least twice as wide as {a}"),
    ("width({a}) + 1 < width({b})", "{b} [is|is not] at least two bits wider than {a}"),
    (
        "width({a}) <= precision({b})",
        "the significand of {b} [holds|does not hold] all bits of {a}",
    ),
    (
        "width({a}) - 1 <= precision({b})",
        "the significand of {b} [holds|does not hold] all bits of {a} but the sign",
    ),
    ("precision({a}) <= precision({b})", "{b} [is|is not] at least as precise as {a}"),
    ("largest({a}) <= largest({b})", "the range of {b} [covers|does not cover] that of {a}"),
    (
        "2 * precision({a}) + 2 <= precision({b})",
        "{b} [has|does not have] twice the precision of {a}, and two bits more",
    ),
)


def condition_on_types(
    draft: Draft, sound: Collection[str], unsound: Collection[str]
) -> Formula | None:
    """The instances are given by their labels."""
    labels = [*sound, *unsound]
    if not sound or len(labels) > MOST_INSTANCES:
        return None
    rows = [draft.bindings(label) for label in labels]
    predicates, accepted = [], []
    for predicate in _predicates([axis.token for axis in draft.axes], rows):
        with suppress(InputError):  # it must have an answer in every instance
            accepted.append(set_of(holds(predicate.expression, row) for row in rows))
            predicates.append(predicate)
    good, bad = (set_of(label in some for label in labels) for some in (sound, unsound))
    learner = Learner(predicates, accepted, good, bad)
    return learner.exact() or learner.exclusions() or learner.simple()


def _predicates(names: Sequence[str], rows: Sequence[Bindings]) -> Iterator[Predicate]:
    values = {name: list(dict.fromkeys(row[name] for row in rows)) for name in names}
    types = [name for name in names if name.startswith("!")]
    for name in types:
        yield from (_predicate(*form, 1.2, a=name) for form in _OF_A_TYPE)
        yield from _on_widths(name, rows)
    for a, b in permutations(types, 2):
        yield from (_predicate(*form, 1, a=a, b=b) for form in _OF_TWO_TYPES)
    yield from _on_flags({n: v for n, v in values.items() if isinstance(v[0], frozenset)})
    texts = [name for name in names if isinstance(values[name][0], str)]
    for a, b in combinations(texts, 2):
        yield _predicate("{a} == {b}", "{a} [is|is not] the same as {b}", 1.3, a=a, b=b)
    for name in texts:
        subject = name if name[0] in "!#" else f"what stands for {name}"
        for value in (each for each in values[name][:MOST_VALUES] if '"' not in str(each)):
            words = "{subject} [is|is not] {b}"
            yield _predicate('{a} == "{b}"', words, 1.4, a=name, b=value, subject=subject)


def _on_widths(name: str, rows: Sequence[Bindings]) -> Iterator[Predicate]:
    with suppress(InputError):
        widths = {evaluate(parse(f"width({name})"), row) for row in rows}
        for width in sorted(widths, key=str)[:MOST_VALUES]:
            words = "{a} has [at least|fewer than] {n} bits"
            yield _predicate("width({a}) >= {n}", words, 1.1, a=name, n=width)
            words = "{a} [has|does not have] {n} bits"
            yield _predicate("width({a}) == {n}", words, 1.3, a=name, n=width)


def _on_flags(values: Mapping[str, Sequence[Known]]) -> Iterator[Predicate]:
    for name, sets in values.items():
        flags = {flag for each in sets if isinstance(each, frozenset) for flag in each}
        subject = name if name.startswith("#") else "the op"
        for flag in sorted(flags):
            words = "{subject} [has|lacks] {b}"
            yield _predicate('"{b}" in {a}', words, 1, a=name, b=flag, subject=subject)
    for a, b in permutations(values, 2):
        yield _predicate("{a} <= {b}", "[every|not every] flag of {a} is in {b}", 1, a=a, b=b)


def _predicate(expression: str, words: str, cost: float, **names: object) -> Predicate:
    yes, no = (wording.format(**names) for wording in both_wordings(words))
    return Predicate(parse(expression.format(**names)), yes, no, cost=cost)
