"""Index arithmetic on exact integers, with a record of where machine arithmetic would overflow."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.ir.affine import AffineExpr, AffineMap, AffineOperand
from semantics.readings import Assumption, Switch
from semantics.records import record
from semantics.terms import FALSE, Term, constant, ite, truth
from semantics.values import Int, Value

OVERFLOW = Assumption(
    "affine-overflow",
    "In the source, a signed overflow in an affine expression is poison, and in the counter of an "
    "affine or parallel loop it is UB. The target computes on exact integers, and gives poison "
    "only if the result does not fit. Two proofs under this reading do not chain.",
)
DIVISORS = Assumption(
    "affine-divisors",
    "An affine divisor or basis that is not positive gives poison. So does an index outside the "
    "outer bound of delinearize_index, or one that breaks the promise of `disjoint`.",
)


@record
class Exact:
    """An integer of any size, which lies from `low` to `high` unless it is poison."""

    wide: Term  # signed, and wide enough for that range
    bits: Term  # its low bits, as the lowered code computes them
    low: int
    high: int
    poison: Term = FALSE
    overflowed: Term = FALSE  # some step on the way to it did not fit an index

    @staticmethod
    def of(value: Value) -> Exact:
        assert isinstance(value, Int)
        return Exact(value.bits, value.bits, *_range_of(value.bits), value.poison)

    @staticmethod
    def number(value: int, width: int) -> Exact:
        wide = constant(value, max(width, _width_for(value, value)))
        overflowed = truth(wide.width > width)
        return Exact(wide, constant(value, width), value, value, overflowed=overflowed)

    @property
    def always_fits(self) -> bool:
        return _width_for(self.low, self.high) <= self.bits.width

    @property
    def is_out_of_range(self) -> Term:
        if self.always_fits:
            return FALSE
        limit = 1 << (self.bits.width - 1)
        return self.wide.slt(-limit) | self.wide.sge(limit)

    def poisoned(self, condition: Term) -> Exact:
        return replace(self, poison=self.poison | condition)

    def is_less(self, other: Exact) -> Term:
        width = max(self.wide.width, other.wide.width)
        return self._at(width).slt(other._at(width))

    def __add__(self, other: Exact) -> Exact:
        ends = self.low + other.low, self.high + other.high
        return self._ring(other, Term.__add__, ends, lambda total: total.is_out_of_range)

    def __sub__(self, other: Exact) -> Exact:
        """MLIR adds the negation, so that can overflow too."""
        total = self + other * Exact.number(-1, other.bits.width)
        return replace(total, bits=self.bits - other.bits)

    def __mul__(self, other: Exact) -> Exact:
        def overflows(result: Exact) -> Term:
            """As `arith.muli` states it for `nsw`, which the lowering uses."""
            product = result.bits
            a, b, c = (
                x.resized(2 * x.width, signed=True) for x in (self.bits, other.bits, product)
            )
            return (a * b).ne(c)

        ends = [x * y for x in (self.low, self.high) for y in (other.low, other.high)]
        return self._ring(other, Term.__mul__, ends, overflows)

    def floordiv(self, by: Exact) -> Exact:
        return self._from(by, self._floor_and_rest(by)[0], min(self.low, 0), max(self.high, 0))

    def mod(self, by: Exact) -> Exact:
        return self._from(by, self._floor_and_rest(by)[1], 0, max(by.high - 1, 0))

    def ceildiv(self, by: Exact) -> Exact:
        """Its lowering negates a negative dividend, so the least index counts as an overflow."""
        floor, rest = self._floor_and_rest(by)
        ceiling = ite(rest.eq(0), floor, floor + 1)
        result = self._from(by, ceiling, min(self.low, 0), max(self.high, 0))
        negated = self * Exact.number(-1, self.bits.width)
        return replace(result, overflowed=result.overflowed | negated.overflowed)

    def min(self, other: Exact) -> Exact:
        return self._extreme(other, Term.smin, min)

    def max(self, other: Exact) -> Exact:
        return self._extreme(other, Term.smax, max)

    def _extreme(
        self, other: Exact, of_terms: Callable[[Term, Term], Term], of: Callable[[int, int], int]
    ) -> Exact:
        width = max(self.wide.width, other.wide.width)
        wide = of_terms(self._at(width), other._at(width))
        return self._from(other, wide, of(self.low, other.low), of(self.high, other.high))

    def _at(self, width: int) -> Term:
        return self.wide.resized(width, signed=True)

    def _floor_and_rest(self, by: Exact) -> tuple[Term, Term]:
        width = max(self.wide.width, by.wide.width)
        a, b = self._at(width), by._at(width)
        if by.low == by.high > 0 and by.low.bit_count() == 1:
            return a.ashr(by.low.bit_length() - 1), a & (by.low - 1)
        quotient, rest = a.sdiv(b), a.srem(b)
        is_negative = rest.slt(0)
        return ite(is_negative, quotient - 1, quotient), ite(is_negative, rest + b, rest)

    def _from(self, other: Exact, wide: Term, low: int, high: int) -> Exact:
        """The result of an operation on the two."""
        if wide.is_constant:
            low, high = _range_of(wide)
        wide = wide.resized(max(self.bits.width, _width_for(low, high)), signed=True)
        poison, overflowed = self.poison | other.poison, self.overflowed | other.overflowed
        return Exact(wide, wide.resized(self.bits.width), low, high, poison, overflowed)

    def _ring(
        self,
        other: Exact,
        operation: Callable[[Term, Term], Term],
        ends: Sequence[int],
        overflows: Callable[[Exact], Term],
    ) -> Exact:
        low, high = min(ends), max(ends)
        bits, width = operation(self.bits, other.bits), _width_for(low, high)
        if width <= bits.width:
            return self._from(other, bits, low, high)
        result = self._from(other, operation(self._at(width), other._at(width)), low, high)
        result = replace(result, bits=bits)
        return replace(result, overflowed=result.overflowed | overflows(result))


def _width_for(low: int, high: int) -> int:
    return max((~end if end < 0 else end).bit_length() for end in (low, high)) + 1


def _range_of(term: Term) -> tuple[int, int]:
    if term.op == "zero_extend":
        return 0, (1 << term.args[0].width) - 1
    top = 1 << ((term.args[0] if term.op == "sign_extend" else term).width - 1)
    if term.is_constant:
        return (term.payload ^ top) - top, (term.payload ^ top) - top
    return -top, top - 1


def overflow_in_source(run: Run, overflows: Term) -> Term:
    """False in the target. No reading that treats the sides alike suits all of MLIR's rewrites."""
    run.assume(OVERFLOW, overflows)
    is_source = (run.polarity is Polarity.UNDER) == (run.goal is Goal.PROOF)
    return overflows & truth(is_source)


def poison_of(run: Run, value: Exact) -> Term:
    """For a use that needs no index to hold the value, such as a comparison."""
    return value.poison | overflow_in_source(run, value.overflowed)


def as_index(run: Run, value: Exact) -> Int:
    return Int(value.bits, poison_of(run, value) | (value.overflowed & value.is_out_of_range))


def as_divisor(run: Run, value: Exact) -> Exact:
    is_bad = FALSE if value.low > 0 else value.wide.sle(0)
    if (is_bad | value.poison | value.overflowed) is not FALSE:
        if run.reading(Switch.AFFINE_DIVISOR_UB):
            run.undefined_if(is_bad | poison_of(run, value), "the divisor is not positive")
        else:
            run.assume(DIVISORS)
    return value.poisoned(is_bad)


_RING = {"+": Exact.__add__, "-": Exact.__sub__, "*": Exact.__mul__}
_DIVISIONS = {"floordiv": Exact.floordiv, "ceildiv": Exact.ceildiv, "mod": Exact.mod}


def evaluate(run: Run, map: AffineMap, operands: Sequence[Value]) -> list[Exact]:
    """Each result of the map. Poison in an operand reaches the results that mention it."""

    def value(expression: AffineExpr) -> Exact:
        if isinstance(expression, int):
            return Exact.number(expression, run.layout.index_width)
        if isinstance(expression, AffineOperand):
            return Exact.of(operands[expression.position])
        left, right = value(expression.left), value(expression.right)
        if expression.operator in _RING:
            return _RING[expression.operator](left, right)
        return _DIVISIONS[expression.operator](left, as_divisor(run, right))

    return [value(result) for result in map.results]


def indices(run: Run, map: AffineMap, operands: Sequence[Value]) -> list[Int]:
    known = [_known(result, operands, run.layout.index_width) for result in map.results]
    if None not in known:
        return [Int.of(number or 0, run.layout.index_width) for number in known]
    return [as_index(run, result) for result in evaluate(run, map, operands)]


_ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "mod": operator.mod},
    **{"floordiv": operator.floordiv, "ceildiv": lambda a, b: -(-a // b)},
}


def _known(expression: AffineExpr, operands: Sequence[Value], width: int) -> int | None:
    """A shortcut for unrolled loops: the value, if all that it is made from is a modest number."""
    if isinstance(expression, int):
        number = expression
    elif isinstance(expression, AffineOperand):
        value = operands[expression.position]
        if not (isinstance(value, Int) and value.bits.is_constant and value.poison is FALSE):
            return None
        number = _range_of(value.bits)[0]
    else:
        a, b = (_known(each, operands, width) for each in (expression.left, expression.right))
        if a is None or b is None or (b <= 0 and expression.operator in _DIVISIONS):
            return None
        number = _ON_NUMBERS[expression.operator](a, b)
    return number if number.bit_length() < width else None


def least(run: Run, values: Sequence[Exact]) -> Int:
    return as_index(run, reduce(Exact.min, values))


def greatest(run: Run, values: Sequence[Exact]) -> Int:
    return as_index(run, reduce(Exact.max, values))
