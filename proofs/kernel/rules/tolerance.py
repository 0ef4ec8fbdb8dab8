"""Under a tolerance, a float result differs only if it lies too far from the source's."""

from dataclasses import replace

from semantics.floats.formats import F64, Rounding
from semantics.records import record
from semantics.terms import Term, fp, ite
from semantics.tolerance import Tolerance, Unit
from semantics.values import Float, Mismatch, Tensor, Value, scalars_of


@record
class Error:
    """How far apart two floats are, for reports."""

    size: Term  # a count of ULPs, or a float; it means something only where both are finite
    are_finite: Term
    counts: Term  # where the two are observed, and differ, and neither is poison


def tolerated(
    source: Value, target: Value, mismatch: Mismatch, when: Term, tolerance: Tolerance
) -> tuple[Mismatch, Error | None]:
    """The mismatch, less the inputs on which two finite floats are close enough."""
    a, b = _scalar_in(source, mismatch), _scalar_in(target, mismatch)
    if not (isinstance(a, Float) and isinstance(b, Float)):
        return mismatch, None
    measure = _in_ulps if tolerance.unit is Unit.ULP else _absolute
    size, is_too_far = measure(a, b, tolerance.limit)
    are_finite = ~(a.is_nan | a.is_infinite) & ~(b.is_nan | b.is_infinite)
    condition = mismatch.condition & (b.poison | ~are_finite | is_too_far)
    error = Error(size, are_finite, when & mismatch.condition & ~b.poison)
    return replace(mismatch, condition=condition), error


def _scalar_in(value: Value, mismatch: Mismatch) -> Value:
    """What the mismatch is about. That is the whole value if it is about a shape."""
    if isinstance(value, Tensor):
        return value if mismatch.index is None else value[mismatch.index]
    return value if mismatch.element is None else scalars_of(value)[mismatch.element]


def _in_ulps(a: Float, b: Float, limit: float) -> tuple[Term, Term]:
    x, y = _rank(a), _rank(b)
    steps = x.umax(y) - x.umin(y)
    return steps, steps.ugt(min(int(limit), (1 << steps.width) - 1))


def _rank(value: Float) -> Term:
    """An unsigned number that grows by one from each float to the next. The zeros share one."""
    format = value.format
    bits = value.pattern if value.is_raw else fp.to_bits(value.number)
    size, middle = bits & format.magnitude_mask, bits.like(format.sign_mask)
    return ite((bits & format.sign_mask).eq(0), middle + size, middle - size)


def _absolute(a: Float, b: Float, limit: float) -> tuple[Term, Term]:
    """The distance is rounded up, so it exceeds the limit, a double, just if the exact one does."""
    wide = max(F64, a.number.format, key=lambda format: format.precision)
    x, y = fp.convert(a.number, wide), fp.convert(b.number, wide)
    is_below = fp.less(x, y)
    distance = fp.add(ite(is_below, y, x), fp.negate(ite(is_below, x, y)), Rounding.UPWARD)
    top, power_of_two = limit.as_integer_ratio()
    bound = fp.number(wide, top, 1 - power_of_two.bit_length())
    return fp.convert(distance, F64), fp.less(bound, distance)
