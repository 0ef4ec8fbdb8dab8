"""Settles comparisons by the unsigned ranges of their operands.

A range is used only where no op on the way can wrap, so the ops are those of the natural numbers.
"""

from typing import NamedTuple

from proofs.strategies.normalising import conjuncts
from semantics.terms import FALSE, Term, all_of, truth
from semantics.terms.traversal import Rewriter


class Range(NamedTuple):
    low: int
    high: int


def by_ranges(formula: Term) -> Term:
    """An equivalent formula. The bounds that it asserts outright are kept, and used in the rest."""
    ranges = _Ranges()
    bounds = [part for part in conjuncts(formula) if ranges.assume(part)]
    settled = Rewriter(rule=ranges.settled)(formula)
    if ranges.is_contradictory:
        return FALSE
    return all_of([*bounds, settled]) if ranges.has_settled_more(bounds) else formula


class _Ranges:
    def __init__(self) -> None:
        self._stated: dict[Term, Range] = {}
        self._known: dict[Term, Range] = {}
        self._settled: set[Term] = set()

    def assume(self, fact: Term) -> bool:
        """True if the fact compares a term with a constant."""
        holds = fact.op != "not"
        comparison = fact if holds else fact.args[0]
        if comparison.op != "bvult" or not any(arg.is_constant for arg in comparison.args):
            return False
        a, b = comparison.args
        term, number = (a, b) if b.is_constant else (b, a)
        low, high = self._stated.get(term, _whole(term))
        if holds == (term is a):
            self._stated[term] = Range(low, min(high, number.payload - holds))
        else:
            self._stated[term] = Range(max(low, number.payload + holds), high)
        return True

    @property
    def is_contradictory(self) -> bool:
        return any(low > high for low, high in self._known.values())

    def has_settled_more(self, bounds: list[Term]) -> bool:
        return bool(self._settled - {b.args[0] if b.op == "not" else b for b in bounds})

    def settled(self, term: Term) -> Term:
        """The term, or its truth if it is a comparison that the ranges settle."""
        if isinstance(term.sort, int) and term.sort:
            found, limits = self._computed(term), self._stated.get(term, _whole(term))
            self._known[term] = Range(max(found.low, limits.low), min(found.high, limits.high))
        elif term.op in ("bvult", "bvslt", "=") and (holds := self._truth(term)) is not None:
            self._settled.add(term)
            return truth(holds)
        return term

    def _of(self, term: Term) -> Range:
        if term.is_constant:
            return Range(term.payload, term.payload)
        return self._known.get(term) or _whole(term)

    def _truth(self, comparison: Term) -> bool | None:
        first = comparison.args[0]
        if not (isinstance(first.sort, int) and first.sort):
            return None
        a, b = map(self._of, comparison.args)
        if comparison.op == "=":
            return False if a.high < b.low or b.high < a.low else None
        if comparison.op == "bvslt":
            a, b = _signed(a, first.width), _signed(b, first.width)
        return True if a.high < b.low else False if a.low >= b.high else None

    def _computed(self, term: Term) -> Range:
        if term.op == "ite":
            condition, then, otherwise = term.args
            a, b = self._given(condition, True, then), self._given(condition, False, otherwise)
            return Range(min(a.low, b.low), max(a.high, b.high))
        if not term.args or not all(isinstance(arg.sort, int) and arg.sort for arg in term.args):
            return self._of(term)
        found = _exact(term, self._of(term.args[0]), self._of(term.args[-1]))
        return found if found and found.low >= 0 and found.high >> term.width == 0 else _whole(term)

    def _given(self, condition: Term, holds: bool, term: Term) -> Range:
        """The range of an arm of a select, which the condition may compare with something."""
        low, high = self._of(term)
        if condition.op != "bvult" or term not in condition.args:
            return Range(low, high)
        a, b = condition.args
        other = self._of(b if term is a else a)
        if holds == (term is a):
            return Range(low, min(high, other.high - holds))
        return Range(max(low, other.low + holds), high)


def _whole(term: Term) -> Range:
    return Range(0, (1 << term.width) - 1)


def _signed(range: Range, width: int) -> Range:
    half = 1 << (width - 1)
    if range.high < half:
        return range
    if range.low >= half:
        return Range(range.low - 2 * half, range.high - 2 * half)
    return Range(-half, half - 1)


def _exact(term: Term, a: Range, b: Range) -> Range | None:
    """The range that the result would have if the term were wide enough."""
    if a.low > a.high or b.low > b.high:  # the stated bounds contradict each other
        return None
    match term.op:
        case "zero_extend":
            return a
        case "sign_extend":
            return _signed(a, term.args[0].width)
        case "extract":
            return Range(a.low >> term.payload, a.high >> term.payload)
        case "bvadd":
            return Range(a.low + b.low, a.high + b.high)
        case "bvsub":
            return Range(a.low - b.high, a.high - b.low)
        case "bvmul":
            return Range(a.low * b.low, a.high * b.high)
        case "bvudiv" if b.low:
            return Range(a.low // b.high, a.high // b.low)
        case "bvurem":
            return Range(0, min(a.high, b.high - 1) if b.low else a.high)
        case "bvand":
            return Range(0, min(a.high, b.high))
        case "bvlshr":
            return Range(a.low >> min(b.high, term.width), a.high >> min(b.low, term.width))
    return None
