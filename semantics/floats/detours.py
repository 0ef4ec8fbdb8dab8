"""Identities over the reals that go out of their way, such as a + b as ((a + 1e30) + b) - 1e30.

With them an expression could take any value, and nothing says whether `reassoc` allows that. So a
proof must hold without them, and a refutation with them.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import prod

from semantics.execution.names import Name, Role
from semantics.execution.run import Run
from semantics.floats.drift import has_short_factor
from semantics.floats.expressions import (
    FUNCTIONS,
    Expression,
    Polynomial,
    Ratio,
    Reals,
    TooLarge,
    value_of,
)
from semantics.terms import Term

MAX_CANCELLATION = 8  # times the size of the source's terms
MAX_SCALING = 256  # times what the source's constants account for

_NEUTRAL = {"add": 0, "multiply": 1}


def are_barred(run: Run) -> Term:
    """An input that says whether detours are forbidden, so a proof covers both answers.

    Where it is true, a replay lets each flagged op give any value, so that nothing is refuted.
    """
    return run.inputs.free(Name("detours are barred"), 1, Role.CHOICE).bit(0)


def is_detour(source: Expression, target: Expression) -> bool:
    """For two expressions that are equal over the reals."""
    target = _without_neutral_ops(target)
    if source.steps == 1 and source.op not in ("fma", *FUNCTIONS):
        if target.steps <= 1 or _is_by_reciprocal(source, target):
            return False
        if not has_short_factor(source.op, (operand.number for operand in source.operands)):
            return True
    sizes = _Sizes()
    try:
        return sizes.cancels_more(source, target) or sizes.scales_more(source, target)
    except TooLarge:
        return True


def _without_neutral_ops(expression: Expression) -> Expression:
    """To add 0 or multiply by 1 rounds nothing, and a reduction starts with one of those."""
    operands = tuple(map(_without_neutral_ops, expression.operands))
    if (neutral := _NEUTRAL.get(expression.op)) is not None:
        for one, other in (operands, operands[::-1]):
            if value_of(one.number) == neutral:
                return other
    return replace(expression, operands=operands)


def _is_by_reciprocal(source: Expression, target: Expression) -> bool:
    dividends = (value_of(part.operands[0].number) for part in target.ops("divide"))
    has_reciprocal = any(dividend in (1, -1) for dividend in dividends)
    return source.op in ("multiply", "divide") and target.steps == 2 and has_reciprocal


def _divisors_and_arguments(expression: Expression) -> list[Expression]:
    """Terms may cancel inside these without showing in the size of the whole."""
    arguments = (operand for part in expression.ops(*FUNCTIONS) for operand in part.operands)
    return [*arguments, *(part.operands[1] for part in expression.ops("divide"))]


class _Sizes(Reals):
    """Measures expressions by the coefficients of their terms."""

    def cancels_more(self, source: Expression, target: Expression) -> bool:
        """Whether the target adds terms and takes them away again, beyond the source's own."""
        old, new = map(_divisors_and_arguments, (source, target))
        for part, counterparts in ((target, [source]), *((each, old) for each in new)):
            size = self._size(part)
            if not self._is_within(size, self._unsigned(part)) and not any(
                self._is_within(size, self._size(other)) for other in counterparts
            ):
                return True
        return False

    def scales_more(self, source: Expression, target: Expression) -> bool:
        """Whether it multiplies by something huge or tiny, and undoes that."""
        constants = prod(self._scale(part) for part in source.parts() if not part.op)
        limit = MAX_SCALING * constants * max(map(self._scale, source.parts()))
        return any(self._scale(part) > limit for part in target.parts())

    def _scale(self, expression: Expression) -> Fraction:
        """The largest factor by which a coefficient is above or below one."""
        top, bottom = self._unsigned(expression)
        sizes = [times / max(bottom.values(), default=1) for times in top.values()]
        return max((max(size, 1 / size) for size in sizes), default=Fraction(1))

    def _unsigned(self, expression: Expression) -> Ratio:
        """The terms that are left after cancelling, each made positive."""
        top, bottom = self._ratio(expression, {})
        return _absolute(top), _absolute(bottom)

    def _size(self, expression: Expression) -> Ratio:
        """What it would be if nothing cancelled, which is the scale of its roundings."""
        match expression.op, expression.operands:
            case "negate", [a]:
                return self._size(a)
            case "add" | "subtract", [a, b]:
                return self._plus(self._size(a), self._size(b))
            case "multiply", [a, b]:
                return self._times(self._size(a), self._size(b))
            case "divide", [a, b]:
                return self._times(self._size(a), self._unsigned(b)[::-1])
            case "fma", [a, b, c]:
                return self._plus(self._times(self._size(a), self._size(b)), self._size(c))
        return self._unsigned(expression)

    def _is_within(self, a: Ratio, b: Ratio) -> bool:
        """Whether no term of `a` is over MAX_CANCELLATION times what `b` accounts for."""
        if a == b:
            return True
        terms, bound = _absolute(self._product(a[0], b[1])), _absolute(self._product(b[0], a[1]))
        return all(_is_bounded(m, times / MAX_CANCELLATION, bound) for m, times in terms.items())


def _absolute(polynomial: Polynomial) -> Polynomial:
    return {monomial: abs(times) for monomial, times in polynomial.items()}


def _is_bounded(monomial: tuple[int, ...], times: Fraction, bound: Polynomial) -> bool:
    """By a like term, or by two: a * b is at most a * a + b * b."""
    square = sorted(monomial * 2)
    return times <= bound.get(monomial, 0) or any(
        sorted(m + n) == square and times * times <= bound[m] * bound[n]
        for m, n in combinations(bound, 2)
    )
