"""Bit-vector terms as integer polynomials modulo 2**width. Equal polynomials become one term.

An atom is a term's unsigned value, or the floor of a polynomial over a power of two. Every step is
an identity of the integers, so it holds at every width.
"""

from __future__ import annotations

from collections.abc import Hashable
from math import prod
from typing import TypeAlias

from proofs.strategies.normalising import conjuncts
from semantics.terms import BOOL, Term, all_of, truth
from semantics.terms.traversal import Rewriter, subterms

MAX_MONOMIALS = 160
MAX_DEGREE = 130

Monomial: TypeAlias = tuple[int, ...]  # atoms by number, sorted
Polynomial: TypeAlias = dict[Monomial, int]


def by_polynomials(formula: Term) -> Term:
    return Rewriter(rule=_Ring().representative)(formula)


def with_disjoint_sums(formula: Term) -> Term:
    """Where the formula asserts that two terms share no bit, their `or` and `xor` are their sum."""
    asserted = [part for part in conjuncts(formula) if _says_disjoint(part)]
    disjoint = {frozenset(part.args[0].args) for part in asserted}
    sums = Rewriter()
    for term in subterms([formula]) if asserted else ():
        if term.op in ("bvor", "bvxor") and frozenset(term.args) in disjoint:
            sums.done[term] = sums(term.args[0]) + sums(term.args[1])
    return all_of([*asserted, sums(formula)]) if asserted else formula


def _says_disjoint(part: Term) -> bool:
    return part.op == "=" and part.args[0].op == "bvand" and part.args[1] is part.args[0].like(0)


def _sum(a: Polynomial, b: Polynomial, factor: int = 1) -> Polynomial:
    total = dict(a)
    for monomial, coefficient in b.items():
        total[monomial] = total.get(monomial, 0) + factor * coefficient
    return total


def _product(a: Polynomial, b: Polynomial) -> Polynomial | None:
    if len(a) * len(b) > 8 * MAX_MONOMIALS:
        return None
    total: Polynomial = {}
    for left, x in a.items():
        for right, y in b.items():
            monomial = tuple(sorted(left + right))
            total[monomial] = total.get(monomial, 0) + x * y
    return total if all(len(monomial) <= MAX_DEGREE for monomial in total) else None


def _reduced(polynomial: Polynomial, width: int) -> Polynomial:
    mask = (1 << width) - 1
    return {monomial: c & mask for monomial, c in polynomial.items() if c & mask}


def _is_sign_mask(term: Term) -> bool:
    return term.op == "bvashr" and term.args[1] is term.like(term.width - 1)


class _Ring:
    def __init__(self) -> None:
        self._polynomials: dict[Term, Polynomial] = {}  # congruent to the term's value
        self._ones: dict[Term, int] = {}  # the bits that can be set
        self._atoms: dict[Hashable, int] = {}
        self._largest: dict[int, int] = {}  # by atom
        self._floors: dict[int, tuple[Polynomial, int]] = {}
        self._first: dict[Hashable, Term] = {}

    def representative(self, term: Term) -> Term:
        if (
            term.op == "="
            and term.args[0] in self._polynomials
            and term.args[1] in self._polynomials
        ):
            return self._equation(term)
        if not isinstance(term.sort, int) or term.sort == BOOL or term in self._polynomials:
            return term
        polynomial = self._expanded(term)
        polynomial = None if polynomial is None else _reduced(polynomial, term.width)
        if polynomial is None or len(polynomial) > MAX_MONOMIALS:
            polynomial = self._atom(term)
        elif polynomial.keys() <= {()}:
            term = term.like(polynomial.get((), 0))
        term = self._first.setdefault((term.width, frozenset(polynomial.items())), term)
        self._polynomials[term] = polynomial
        self._ones.setdefault(term, self._possible_ones(term))
        return term

    def _equation(self, term: Term) -> Term:
        a, b = (self._polynomials[arg] for arg in term.args)
        width = term.args[0].width
        gaps = [_reduced(_sum(x, y, -1), width) for x, y in ((a, b), (b, a))]
        if gaps[0].keys() <= {()}:
            return truth(not gaps[0])
        return self._first.setdefault(
            ("=", width, frozenset(frozenset(g.items()) for g in gaps)), term
        )

    def _atom(self, term: Term) -> Polynomial:
        number = self._atoms.setdefault(term, len(self._atoms))
        self._largest[number] = (1 << (term.width or 1)) - 1
        return {(number,): 1}

    def _expanded(self, term: Term) -> Polynomial | None:
        if term.is_constant:
            return {(): term.payload}
        is_masked = term.op == "ite" and term.args[2].is_constant
        if is_masked and all(arm in self._polynomials for arm in term.args[1:]):
            # the condition as a factor of 0 or 1
            then, otherwise = (self._polynomials[arm] for arm in term.args[1:])
            gap = _product(self._atom(term.args[0]), _sum(then, otherwise, -1))
            return None if gap is None else _sum(otherwise, gap)
        if not term.args or any(arg not in self._polynomials for arg in term.args):
            return None
        first, last = term.args[0], term.args[-1]
        a, b = self._polynomials[first], self._polynomials[last]
        by = last.payload if last.is_constant and last.payload < term.width else None
        match term.op:
            case "bvadd" | "bvsub":
                return _sum(a, b, 1 if term.op == "bvadd" else -1)
            case "bvor" | "bvxor" if not self._ones[first] & self._ones[last]:  # no bit carries
                return _sum(a, b)
            case "bvxor" if last is term.like(-1):
                return _sum(b, a, -1)
            case "bvmul":
                return _product(a, b)
            case "bvshl" if by is not None:
                return _sum({}, a, 1 << by)
            case "bvlshr" | "bvashr" if by is not None:
                return self._floor(self._value(first, signed=term.op == "bvashr"), by)
            case "bvand" if last.is_constant and not last.payload & (last.payload + 1):
                return self._low_bits(a, last.payload.bit_length())
            case "bvand" if _is_sign_mask(first) or _is_sign_mask(last):  # -1 or 0, so a factor
                return _product(_sum({}, a, -1), b)
            case "extract":
                return self._floor(a, term.payload)
            case "zero_extend" | "sign_extend":
                return self._value(first, signed=term.op == "sign_extend")
            case "concat":
                return _sum(self._value(last), a, 1 << last.width)
            case "bvurem" | "bvsrem":  # a = q * b + r, by zero and on overflow too
                quotient = first.udiv(last) if term.op == "bvurem" else first.sdiv(last)
                whole = _product(self._polynomials[self.representative(quotient)], b)
                return None if whole is None else _sum(a, whole, -1)
        return None

    def _value(self, term: Term, *, signed: bool = False) -> Polynomial:
        """The term's value exactly, not just modulo a power of two."""
        unsigned = self._low_bits(self._polynomials[term], term.width)
        if not signed:
            return unsigned
        return _sum(unsigned, self._floor(unsigned, term.width - 1), -(1 << term.width))

    def _low_bits(self, polynomial: Polynomial, count: int) -> Polynomial:
        return _sum(polynomial, self._floor(polynomial, count), -(1 << count))

    def _floor(self, polynomial: Polynomial, shift: int) -> Polynomial:
        """The floor of the polynomial over 2**shift. Multiples of that come out whole."""
        whole = {monomial: c >> shift for monomial, c in polynomial.items() if c >> shift}
        rest = _reduced(polynomial, shift)
        # Atoms and these coefficients are never negative.
        most = sum(c * prod(self._largest[a] for a in monomial) for monomial, c in rest.items())
        if not most >> shift:
            return whole
        match list(rest.items()):
            case [((atom,), 1)] if atom in self._floors:
                inner, inner_shift = self._floors[atom]
                return _sum(whole, self._floor(inner, inner_shift + shift))
        number = self._atoms.setdefault((frozenset(rest.items()), shift), len(self._atoms))
        self._floors[number], self._largest[number] = (rest, shift), most >> shift
        return _sum(whole, {(number,): 1})

    def _possible_ones(self, term: Term) -> int:
        every = (1 << term.width) - 1
        ones = [self._ones.get(arg, every) for arg in term.args]
        by = term.args[-1].payload if term.args and term.args[-1].is_constant else None
        match term.op:
            case "constant":
                return int(term.payload)
            case "zero_extend":
                return ones[0]
            case "bvand":
                return ones[0] & ones[1]
            case "bvor" | "bvxor" | "ite":
                return ones[-2] | ones[-1]
            case "bvshl" if by is not None:
                return ones[0] << min(by, term.width) & every
            case "bvlshr" if by is not None:
                return ones[0] >> min(by, term.width)
        return every
