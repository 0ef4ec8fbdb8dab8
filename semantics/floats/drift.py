"""How far rearranging could move an expression's value, so that a refutation can survive it."""

from collections.abc import Sequence

from semantics.floats.formats import FloatFormat, Rounding
from semantics.terms import TRUE, Term, all_of, constant, fp, ite, truth
from semantics.values.floating import Drift, Float

UP = Rounding.UPWARD


def is_round(number: Term, format: FloatFormat) -> Term:
    """Whether it has so few bits, near the point, that no likely rearrangement would round."""
    scale = fp.number(number.format, 1, format.precision // 4)
    return fp.less(fp.absolute(number), scale) & fp.is_integer(fp.multiply(number, scale))


def drift_of(op: str, operands: Sequence[Float], flags: frozenset[str]) -> Drift:
    """The value as written, with an error bound in which each op keeps only half of its bits."""
    format = operands[0].format
    parts = [x.drift or _bounded(x.number, x.number.like(0)) for x in operands]
    if op == "fma":
        a, b, c = parts
        return _step("add", _step("multiply", a, b, flags, format), c, flags, format)
    a, b = parts
    return _step(op, a, b, flags, format)


def _step(op: str, a: Drift, b: Drift, flags: frozenset[str], format: FloatFormat) -> Drift:
    def plus(x: Term, y: Term) -> Term:
        return fp.add(x, y, UP)

    def times(x: Term, y: Term) -> Term:
        return fp.multiply(x, y, UP)

    x, y = fp.absolute(a.number), fp.absolute(b.number)
    half_the_bits = fp.number(format, 1, -(format.precision // 2))
    unbounded = constant(format.infinity, format)
    given = [a.number, b.number]
    is_exact = all_of([fp.is_zero(plus(a.error, b.error)), *(is_round(n, format) for n in given)])
    if op in ("add", "subtract"):
        number = fp.add(a.number, b.number if op == "add" else fp.negate(b.number))
        error = plus(plus(a.error, b.error), times(half_the_bits, plus(x, y)))
    elif op == "multiply":
        number = fp.multiply(a.number, b.number)
        inherited = plus(times(a.error, plus(y, b.error)), times(b.error, x))
        error = plus(inherited, times(half_the_bits, fp.absolute(number)))
    else:
        number = fp.divide(a.number, b.number)
        size, least = fp.absolute(number), fp.add(y, fp.negate(b.error), Rounding.DOWNWARD)
        inherited = fp.divide(plus(a.error, times(size, b.error)), least, UP)
        error = ite(fp.less(b.error, y), plus(inherited, times(half_the_bits, size)), unbounded)
        # A division by zero is no real number, so nothing can be rearranged.
        if not flags & {"nsz", "afn"} and (is_exact & fp.is_zero(y)) is TRUE:
            return Drift(number, number.like(0))
        is_power_of_two = fp.to_bits(y).extract(0, format.mantissa_bits).eq(0)
        is_exact &= is_power_of_two & truth("afn" not in flags)
    return _bounded(number, ite(is_exact & is_round(number, format), error.like(0), error))


def _bounded(number: Term, error: Term) -> Drift:
    """Near overflow or underflow, another order could give anything."""
    format, size = number.format, fp.absolute(number)
    low, high = (fp.number(format, 1, sign * (format.bias // 3)) for sign in (-1, 1))
    is_moderate = fp.is_zero(size) | (fp.less(low, size) & fp.less(size, high))
    return Drift(number, ite(is_moderate, error, format.infinity))


def within(drift: Drift, anything: Term, exact: Term) -> Term:
    """`anything` if it lies within the bound, else the value as written.

    Where nothing rounds it is `exact`, which has the sign that `nsz` gave to an earlier zero.
    """
    low = fp.add(drift.number, fp.negate(drift.error), Rounding.DOWNWARD)
    high = fp.add(drift.number, drift.error, UP)
    is_outside = fp.is_nan(anything) | fp.less(anything, low) | fp.less(high, anything)
    is_bounded = fp.less(drift.error, drift.error.like(drift.error.format.infinity))
    return ite(fp.is_zero(drift.error), exact, ite(is_bounded & is_outside, drift.number, anything))
