"""The `math` ops whose result is fully specified."""

from collections.abc import Callable

from semantics.dialects.arith.floating import maximum, minimum
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import NEAREST, any_nan, computed
from semantics.floats.fastmath import float_op
from semantics.floats.formats import Rounding
from semantics.floats.relaxing import Leeway
from semantics.readings import Assumption
from semantics.terms import fp, ite
from semantics.values import Float, Int

ZERO_POWER = Assumption(
    "zero-power", "ipowi of 0 and a negative exponent is poison: the op is pure."
)


@elementwise("math.absi")
def integer_absolute(run: Run, a: Int) -> Int:
    return Int(ite(a.is_negative, -a.bits, a.bits))


@elementwise("math.ctpop", "llvm.intr.ctpop")
def count_ones(run: Run, a: Int) -> Int:
    narrow = a.width.bit_length()
    counts = [a.bits.extract(position, 1).resized(narrow) for position in range(a.width)]
    return Int(sum(counts[1:], counts[0]).resized(a.width))


def _first_one(a: Int, positions: range) -> Int:
    """How many of the positions come before the first whose bit is set."""
    count = a.bits.like(a.width)
    for passed, position in reversed(list(enumerate(positions))):
        count = ite(a.bits.bit(position), a.bits.like(passed), count)
    return Int(count)


@elementwise("math.ctlz")
def count_leading_zeros(run: Run, a: Int) -> Int:
    return _first_one(a, range(a.width)[::-1])


@elementwise("math.cttz")
def count_trailing_zeros(run: Run, a: Int) -> Int:
    return _first_one(a, range(a.width))


@elementwise("math.ipowi")
def integer_power(run: Run, base: Int, exponent: Int) -> Int:
    divides_by_zero = base.bits.eq(0) & exponent.is_negative
    run.assume(ZERO_POWER, divides_by_zero)
    power, square = base.bits.like(1), base.bits
    for position in range(exponent.width - 1):
        power = ite(exponent.bits.bit(position), power * square, power)
        square = square * square
    unit = ite(exponent.bits.bit(0), base.bits, 1)
    inverse = ite(base.bits.eq(1) | base.bits.eq(-1), unit, 0)
    return Int(ite(exponent.is_negative, inverse, power), divides_by_zero)


@float_op("math.absf", "llvm.intr.fabs")
def absolute(run: Run, a: Float) -> Float:
    return a.absolute()


@float_op("math.copysign", "llvm.intr.copysign")
def copy_sign(run: Run, a: Float, sign: Float) -> Float:
    return a.with_sign(sign.sign_bit)


@float_op("math.fma", "llvm.intr.fma", leeway=Leeway.FMA)
def fma(run: Run, a: Float, b: Float, c: Float, *, rounding: Rounding = NEAREST) -> Float:
    return arithmetic.fma(run, a, b, c, rounding)


@float_op("math.sqrt", "llvm.intr.sqrt", leeway=Leeway.FUNCTION)
def square_root(run: Run, a: Float) -> Float:
    return computed(run, a.format, lambda mode: fp.sqrt(a.number, mode))


@float_op("math.clampf")
def clamp(run: Run, a: Float, low: Float, high: Float) -> Float:
    return maximum(run, minimum(run, a, high), low).poisoned(fp.less(high.number, low.number))


def _integral(rounding: Rounding, name: str, *aliases: str) -> Callable[[Run, Float], Float]:
    def to_integral(run: Run, a: Float) -> Float:
        return any_nan(run, a.format, fp.round_to_integral(a.number, rounding))

    to_integral.__qualname__ = name
    return float_op(name, *aliases)(to_integral)


ceiling = _integral(Rounding.UPWARD, "math.ceil", "llvm.intr.ceil")
floor = _integral(Rounding.DOWNWARD, "math.floor", "llvm.intr.floor")
truncate = _integral(Rounding.TOWARD_ZERO, "math.trunc", "llvm.intr.trunc")
round_away = _integral(Rounding.NEAREST_AWAY, "math.round", "llvm.intr.round")
round_even = _integral(
    Rounding.NEAREST_EVEN,
    "math.roundeven",
    "llvm.intr.roundeven",
    "llvm.intr.rint",
    "llvm.intr.nearbyint",
)


@float_op("math.isnan")
def is_nan(run: Run, a: Float) -> Int:
    return Int.boolean(a.is_nan)


@float_op("math.isinf")
def is_infinite(run: Run, a: Float) -> Int:
    return Int.boolean(a.is_infinite)


@float_op("math.isfinite")
def is_finite(run: Run, a: Float) -> Int:
    return Int.boolean(~a.is_nan & ~a.is_infinite)


@float_op("math.isnormal")
def is_normal(run: Run, a: Float) -> Int:
    return Int.boolean(~(a.is_nan | a.is_infinite | a.is_zero | a.is_subnormal))
