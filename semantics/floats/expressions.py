"""Float expressions as formulas over the reals, and whether two of them are the same formula."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import TypeAlias

from semantics.floats.formats import FloatFormat
from semantics.terms import Term

MAX_MONOMIALS = 300
MAX_EXPONENT = 8

# The functions whose laws are used, by the names of their semantics.
EXPONENTIALS = ("exp", "exp2", "exp10")
FUNCTIONS = (*EXPONENTIALS, "power", "square_root")


@dataclass(frozen=True, eq=False)
class Expression:
    """An op on smaller expressions, or a leaf."""

    number: Term
    op: str = ""  # add, subtract, multiply, divide, fma, negate, or one of FUNCTIONS
    operands: tuple[Expression, ...] = ()
    flags: frozenset[str] = frozenset()  # a leaf has `contract` if it is a product that may fuse

    @cached_property
    def size(self) -> int:
        return 1 + sum(operand.size for operand in self.operands)

    @property
    def steps(self) -> int:
        """How many of its ops round."""
        return sum(part.op != "negate" for part in self.ops())

    def parts(self) -> Iterator[Expression]:
        yield self
        for operand in self.operands:
            yield from operand.parts()

    def ops(self, *names: str) -> list[Expression]:
        """The parts that are ops: by default all, else those with one of these names."""
        return [part for part in self.parts() if part.op and (not names or part.op in names)]


def value_of(number: Term) -> Fraction | None:
    """That of a finite constant."""
    if not (number.is_constant and number.format.is_finite(number.payload)):
        return None
    significand, exponent = number.format.decode(number.payload)
    return significand * Fraction(2) ** exponent


def rounded(value: Fraction, format: FloatFormat) -> Fraction | None:
    """None if it overflows or underflows."""
    bits = format.encode_ratio(value.numerator, value.denominator)
    if not format.is_finite(bits):
        return None
    significand, exponent = format.decode(bits)
    return significand * Fraction(2) ** exponent if bool(significand) == bool(value) else None


Polynomial: TypeAlias = dict[tuple[int, ...], Fraction]  # a monomial lists its atoms, sorted
Ratio: TypeAlias = tuple[Polynomial, Polynomial]
_ONE: Polynomial = {(): Fraction(1)}


class TooLarge(Exception):
    """A polynomial has grown past the limit."""


class Reals:
    """Expressions as ratios of polynomials in their leaves. Each step is an exact identity."""

    def __init__(self) -> None:
        self._atoms: dict[Hashable, int] = {}
        self._radicands: dict[int, Polynomial] = {}  # of the atoms that are square roots
        self._powers: set[int] = set()  # the atoms that are powers
        self._known: dict[Expression, Ratio] = {}

    def are_equal(
        self, a: Expression, b: Expression, constants: Mapping[Term, Fraction] | None = None
    ) -> bool:
        """`constants` gives other values to some constants of `b`."""
        try:
            (p, q), (r, s) = self._ratio(a, {}), self._ratio(b, constants or {})
            return bool(q and s) and self._product(p, s) == self._product(r, q)
        except TooLarge:
            return False

    def leaves_in(self, expression: Expression) -> set[Term]:
        """Those on which the numerator depends directly, and that can so make it zero."""
        used = {atom for monomial in self._ratio(expression, {})[0] for atom in monomial}
        return {key for key, atom in self._atoms.items() if atom in used and isinstance(key, Term)}

    def factors(
        self, expression: Expression, constants: Mapping[Term, Fraction] | None = None
    ) -> set[Hashable]:
        """Over the reals, it is zero only where one of these is. A power counts as never zero."""
        if expression.op in ("negate", "multiply", "divide"):
            parts = expression.operands[:1] if expression.op == "divide" else expression.operands
            return {factor for part in parts for factor in self.factors(part, constants)}
        top = self._ratio(expression, constants or {})[0]
        common = {atom for atom in min(top, default=()) if all(atom in m for m in top)}
        rest = {tuple(sorted((Counter(m) - Counter(common)).elements())): top[m] for m in top}
        found: set[Hashable] = {*(common - self._powers)}
        if len(rest) != 1:
            found.add(frozenset((m, times / rest[min(rest)]) for m, times in rest.items()))
        return found

    def form(self, expression: Expression, constants: Mapping[Term, Fraction]) -> Hashable:
        """If two expressions have the same, they are equal."""
        return _key(self._ratio(expression, constants))

    def _ratio(self, expression: Expression, constants: Mapping[Term, Fraction]) -> Ratio:
        if constants:
            return self._expanded(expression, constants)
        if expression not in self._known:
            self._known[expression] = self._expanded(expression, constants)
        return self._known[expression]

    def _expanded(self, expression: Expression, constants: Mapping[Term, Fraction]) -> Ratio:
        operands = [self._ratio(operand, constants) for operand in expression.operands]
        match expression.op, operands:
            case "negate", [a]:
                return _negated(a)
            case "add", [a, b]:
                return self._plus(a, b)
            case "subtract", [a, b]:
                return self._plus(a, _negated(b))
            case "multiply", [a, b]:
                return self._times(a, b)
            case "divide", [a, (top, bottom)]:
                return self._times(a, (bottom, top))
            case "fma", [a, b, c]:
                return self._plus(self._times(a, b), c)
            case "square_root", [a]:
                root = self._atom(("root", _key(a)))
                if a[1] == _ONE:
                    self._radicands[self._atoms["root", _key(a)]] = a[0]
                return root
            case "power", [base, exponent]:
                return self._power(base, _key(base), exponent)
            case name, [exponent] if name in EXPONENTIALS:
                return self._power(self._power_atom(name), name, exponent)
        value = constants.get(expression.number, value_of(expression.number))
        if value is None:
            return self._atom(expression.number)
        return ({(): value} if value else {}), _ONE

    def _atom(self, key: Hashable) -> Ratio:
        return {(self._atoms.setdefault(key, len(self._atoms)),): Fraction(1)}, _ONE

    def _power_atom(self, key: Hashable) -> Ratio:
        atom = self._atom(key)
        self._powers.add(self._atoms[key])
        return atom

    def _power(self, base: Ratio, name: Hashable, exponent: Ratio) -> Ratio:
        """A sum in the exponent is a product of powers, and a whole factor repeats one."""
        if exponent[1] != _ONE:
            return self._power_atom(("power", name, _key(exponent)))
        factors = [(_ONE, _ONE)]
        for monomial, times in exponent[0].items():
            is_whole = times.denominator == 1 and abs(times) <= MAX_EXPONENT
            key = ("power", name, monomial, 1 if is_whole else abs(times))
            top, bottom = base if is_whole and not monomial else self._power_atom(key)
            factor = (top, bottom) if times > 0 else (bottom, top)
            factors += [factor] * (abs(times.numerator) if is_whole else 1)
        return reduce(self._times, factors)

    def _plus(self, a: Ratio, b: Ratio) -> Ratio:
        if a[1] == b[1]:
            return _sum(a[0], b[0]), a[1]
        top = _sum(self._product(a[0], b[1]), self._product(b[0], a[1]))
        return top, self._product(a[1], b[1])

    def _times(self, a: Ratio, b: Ratio) -> Ratio:
        return self._product(a[0], b[0]), self._product(a[1], b[1])

    def _product(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if len(a) * len(b) > MAX_MONOMIALS:
            raise TooLarge
        total: Polynomial = {}
        for left, x in a.items():
            for right, y in b.items():
                squared = [root for root in left if root in right and root in self._radicands]
                rest = tuple(sorted(atom for atom in left + right if atom not in squared))
                radicands = (self._radicands[root] for root in squared)
                total = _sum(total, reduce(self._product, radicands, {rest: x * y}))
        return total


def _sum(a: Polynomial, b: Polynomial) -> Polynomial:
    total = {monomial: a.get(monomial, 0) + b.get(monomial, Fraction(0)) for monomial in a | b}
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _negated(a: Ratio) -> Ratio:
    return {monomial: -coefficient for monomial, coefficient in a[0].items()}, a[1]


def _key(a: Ratio) -> Hashable:
    return frozenset(a[0].items()), frozenset(a[1].items())


def reciprocal_form(expression: Expression) -> Hashable:
    """Equal for two expressions if `arcp` alone makes one the other.

    It allows a / b = a * (1 / b) and a / (b / c) = a * (c / b), and no regrouping of products.
    """
    forms = [reciprocal_form(operand) for operand in expression.operands]
    if expression.op == "divide":
        forms[1] = _reciprocal(forms[1], expression.number.format)
    if expression.op in ("multiply", "divide"):
        return _product_form(*forms)
    if expression.op:
        return expression.op, *forms
    value = value_of(expression.number)
    return value if value else expression.number


def _product_form(a: Hashable, b: Hashable) -> Hashable:
    return b if a == 1 else a if b == 1 else frozenset((a, b))


def _reciprocal(form: Hashable, format: FloatFormat) -> Hashable:
    match form:
        case Fraction() if folded := rounded(1 / form, format):
            return folded
        case ("over", divisor):
            return divisor
        case frozenset() if len(form) == 2:
            for a, b in (tuple(form), tuple(form)[::-1]):
                if isinstance(b, tuple) and b[0] == "over" and not isinstance(a, tuple):
                    return _product_form(b[1], _reciprocal(a, format))
    return "over", form
