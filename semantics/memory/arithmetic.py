"""Address arithmetic that keeps constants apart, so that `i + 1` and `i + 2` plainly differ."""

from collections.abc import Iterable
from functools import reduce

from semantics.terms import FALSE, TRUE, Term, constant, ite, truth


def split(term: Term) -> tuple[Term | None, int]:
    """The term as a symbolic part, if it has one, plus a constant."""
    if term.is_constant:
        return None, term.payload
    shift = 0
    while term.op in ("bvadd", "bvsub"):
        left, right = term.args
        if right.is_constant:
            term, shift = left, shift + (right.payload if term.op == "bvadd" else -right.payload)
        elif left.is_constant and term.op == "bvadd":
            term, shift = right, shift + left.payload
        else:
            break
    return term, shift % (1 << term.width)


def plus(a: Term, b: Term | int) -> Term:
    x, m = split(a)
    y, n = split(b) if isinstance(b, Term) else (None, b)
    if x is None and y is None:
        return constant(m + n, a.sort)
    symbolic = y if x is None else x if y is None else x + y
    assert symbolic is not None
    shift = constant(m + n, a.sort)
    return symbolic + shift if shift.payload else symbolic


def minus(a: Term, b: Term) -> Term:
    (x, m), (y, n) = split(a), split(b)
    if x is y:
        return a.like(m - n)
    return plus(a, -n) if y is None else plus(-y if x is None else x - y, m - n)


def times(a: Term, b: Term | int) -> Term:
    b = a.like(b)
    if a.is_constant and b.is_constant:
        return constant(a.payload * b.payload, a.sort)
    if a.is_constant:
        a, b = b, a
    if not b.is_constant:
        return a * b
    symbolic, shift = split(a)
    if symbolic is None or b.payload == 0:
        return a.like(shift * b.payload)
    return plus(symbolic if b.payload == 1 else symbolic * b, shift * b.payload)


def product(factors: Iterable[Term], start: Term) -> Term:
    return reduce(times, factors, start)


def equal(a: Term, b: Term) -> Term:
    """`x + 1 = y + 3` and `x + 2 = y + 4` become one term, which unrolled loops share."""
    (x, m), (y, n) = split(a), split(b)
    if x is y:
        return truth(m == n)
    if x is None or y is None:
        return a.eq(b)
    if x.serial > y.serial:
        x, m, y, n = y, n, x, m
    return x.eq(y) if m == n else (x - y).eq(n - m)


def all_equal(these: Iterable[Term], those: Iterable[Term]) -> Term:
    found = TRUE
    for a, b in zip(these, those, strict=True):
        found &= equal(a, b)
        if found is FALSE:
            break
    return found


def floor_divided(a: Term, divisor: int) -> tuple[Term, Term]:
    """The quotient, rounded down, and the remainder. The divisor is positive."""
    if divisor == 1:
        return a, a.like(0)
    if divisor.bit_count() == 1:
        return a.ashr(divisor.bit_length() - 1), a & (divisor - 1)
    quotient, remainder = a.sdiv(divisor), a.srem(divisor)
    is_low = remainder.slt(0)
    return ite(is_low, quotient - 1, quotient), ite(is_low, remainder + divisor, remainder)


def signed(constant: Term) -> int:
    bits: int = constant.payload
    return bits - (bits >> (constant.width - 1) << constant.width)


def exact_product(a: Term, b: Term) -> Term:
    """Of two signed numbers, in twice the width and some bits to spare for sums."""
    return times(widened(a), widened(b))


def widened(a: Term) -> Term:
    return a.resized(2 * a.width + 8, signed=True)


def product_fits(factors: Iterable[Term], start: Term) -> Term:
    """Whether no partial product leaves the signed range. No factor may be negative."""
    largest, fits = (1 << (start.width - 1)) - 1, TRUE
    for factor in sorted(factors, key=lambda factor: not factor.is_constant):
        if start.is_constant:
            fits &= factor.ule(largest // start.payload) if start.payload else TRUE
        else:
            wide = 2 * start.width
            fits &= (start.resized(wide) * factor.resized(wide)).ule(largest)
        start = times(start, factor)
    return fits
