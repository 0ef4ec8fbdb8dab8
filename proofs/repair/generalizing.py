"""From a pair with literal constants to the pattern behind it, as Hydra does for LLVM.

The source's literals become symbols. Each literal of the target becomes an expression on them that
has the literal's value in this example, and keeps the rewrite sound in the most others.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from proofs.repair.columns import Point, columns, terms_of
from proofs.repair.examples import Examples
from proofs.repair.operands import Operand, combined, converted, derived, plain
from proofs.repair.points import points
from proofs.repair.trials import Trials
from rewrites.claim import Pair
from rewrites.edits.draft import Draft
from rewrites.edits.literals import Literal, literals_of, with_symbols
from rewrites.expressions.syntax import names_in, show
from rewrites.expressions.types import element_of, is_float, width_of
from rewrites.text import InputError
from semantics.errors import Unsupported
from semantics.ir import Variable
from semantics.ir.types import Type

MOST_SYMBOLS = 4
MOST_EXPRESSIONS = 8  # for one literal
MOST_COMBINATIONS = 24
POINTS = 150
FEW_POINTS = 40
PRICE = 0.01  # the share of sound points that one more unit of cost must win
POOR_SHARE = 0.3  # below this, longer expressions are worth trying


@dataclass(frozen=True)
class Pattern:
    draft: Draft
    symbols: Mapping[Literal, str]
    computed: Mapping[Literal, Operand]
    examples: Examples

    @property
    def tested(self) -> Point | None:
        """The values in the original pair, unless it had symbolic constants already."""
        is_whole = len(self.examples.constants) == len(self.symbols)
        return tuple(literal.bits for literal in self.symbols) if is_whole else None

    @property
    def constants(self) -> str:
        """Such as "17 is %c0, 25 is %c1, and the target's 42 is %c0 + %c1"."""
        given = ", ".join(f"{literal} is {name}" for literal, name in self.symbols.items())
        computed = [f"{k} is {show(v.expression)}" for k, v in self.computed.items() if v.cost]
        return f"{given}; in the target, {', '.join(computed)}" if computed else given

    @property
    def share(self) -> float:
        sound, unsound = len(self.examples.sound), len(self.examples.unsound)
        return sound / max(sound + unsound, 1)

    @property
    def worth(self) -> float:
        return self.share - PRICE * sum(operand.cost for operand in self.computed.values())


def generalized(draft: Draft, trials: Trials) -> Pattern | None:
    """None if no literal can vary."""
    literals = list(literals_of(draft.sides[0]))
    if len(literals) > MOST_SYMBOLS:
        literals = [literal for literal in literals if not _is_special(literal)][:MOST_SYMBOLS]
    while literals:
        symbols = {literal: f"%c{number}" for number, literal in enumerate(literals)}
        best = _best(draft, symbols, trials, depth=1)
        if not best or (best.share < POOR_SHARE and _has_unexplained_literal(best, draft)):
            best = _best(draft, symbols, trials, depth=2) or best
        if not best or not (fixed := _fixed_literal(best)):
            return best
        literals.remove(fixed)
    return None


def _has_unexplained_literal(pattern: Pattern, draft: Draft) -> bool:
    """Or one that a single operation may have matched by chance."""
    targets = (each for each in literals_of(draft.sides[1]) if not _is_special(each))
    return any(each not in pattern.computed or pattern.computed[each].cost for each in targets)


def _best(
    draft: Draft, symbols: Mapping[Literal, str], trials: Trials, depth: int
) -> Pattern | None:
    targets = list(literals_of(draft.sides[1]))
    options = [[*_matching(each, symbols, trials, depth), None] for each in targets]
    ranked = sorted(
        islice(product(*options), MOST_COMBINATIONS**2),
        key=lambda picks: sum(pick.cost if pick else 1 for pick in picks),
    )
    best = None
    for picks in ranked[:MOST_COMBINATIONS]:
        computed = {each: pick for each, pick in zip(targets, picks, strict=True) if pick}
        with suppress(InputError, Unsupported):
            general = with_symbols(draft, symbols, {k: v.expression for k, v in computed.items()})
            examples = Examples(_some_pair(general), trials)
            examples.sample(POINTS, (), trials.deadline)
            pattern = Pattern(general, symbols, computed, examples)
            best = pattern if not best or pattern.worth > best.worth else best
        if best and (best.share == 1 or trials.deadline.left <= 0):
            break
    return best


def _matching(
    literal: Literal, symbols: Mapping[Literal, str], trials: Trials, depth: int
) -> list[Operand]:
    """The cheapest expressions with the literal's value, no two of which always agree."""
    arguments = [Variable(n, each.type, name) for n, (each, name) in enumerate(symbols.items())]
    operands = sorted(_operands(plain(arguments), element_of(literal.type), depth), key=_cost)
    names = [*symbols.values()]
    constants_and_roots = terms_of(
        [*names, *(operand.expression for operand in operands)], arguments, trials.plain_settings
    )
    constants, roots = constants_and_roots[: len(names)], constants_and_roots[len(names) :]
    values = columns(roots, constants, [tuple(each.bits for each in symbols)])
    matches = [n for n, [value] in enumerate(values) if value == literal.bits]
    elsewhere = points([constant.sort for constant in constants], FEW_POINTS)
    distinct: dict[tuple[int, ...], Operand] = {}
    for n, column in zip(
        matches, columns([roots[n] for n in matches], constants, elsewhere), strict=True
    ):
        if len(set(column)) > 1:
            distinct.setdefault(tuple(column), operands[n])
    return [*distinct.values()][:MOST_EXPRESSIONS]


def _cost(operand: Operand) -> float:
    """An expression that leaves a symbol out is more likely to match by chance."""
    return operand.cost - 0.3 * sum(name[0] == "%" for name in names_in(operand.expression))


def _operands(symbols: Sequence[Operand], type: Type, depth: int) -> Iterator[Operand]:
    def of_this_type(operands: Sequence[Operand]) -> list[Operand]:
        casts = (cast for each in operands for cast in converted(each, type, str(type)))
        return [*(each for each in operands if each.type == type), *casts]

    basic = of_this_type(symbols)
    computed = list(derived(basic, for_results=True))
    yield from basic + computed
    for other in dict.fromkeys(symbol.type for symbol in symbols if symbol.type != type):
        alike = [symbol for symbol in symbols if symbol.type == other]
        yield from of_this_type(list(derived(alike, for_results=True)))
    if depth > 1:
        inner = sorted(computed, key=_cost)[: 120 // max(len(basic), 1)]
        for operand in inner:
            yield from derived([operand])
            yield from (each for symbol in basic for each in combined(operand, symbol))


def _fixed_literal(pattern: Pattern) -> Literal | None:
    """One that the pattern must match exactly, such as the 0 of `x + 0`."""
    examples, tested = pattern.examples, pattern.tested
    if tested is None or not examples.labelled([tested])[0]:
        return None
    order = sorted(enumerate(pattern.symbols), key=lambda item: not _is_special(item[1]))
    for position, literal in order:
        others = points([examples.sorts[position]], FEW_POINTS)
        nearby = [(*tested[:position], bits, *tested[position + 1 :]) for (bits,) in others]
        sound, _ = examples.labelled(nearby)
        elsewhere = [] if _is_special(literal) else examples.sound
        values = {point[position] for point in (*sound, *elsewhere)} | {literal.bits}
        if len(values) <= 1 + _is_special(literal):
            return literal
    return None


def _is_special(literal: Literal) -> bool:
    """Patterns often name these values, so they are seldom just examples."""
    if is_float(literal.type):
        return str(literal).lstrip("-") in ("0.0", "1.0", "inf", "NaN")
    top = 1 << width_of(literal.type) - 1
    return literal.bits in (0, 1, top - 1, top, 2 * top - 1)


def _some_pair(draft: Draft) -> Pair:
    """The pair as it is written, even if a FORALL makes a family of it."""
    return Draft((), draft.code).pair()
