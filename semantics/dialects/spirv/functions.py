"""The GL and CL functions of floats, element by element."""

from collections.abc import Callable

from semantics.dialects.arith import floating
from semantics.dialects.llvm.floating import binary_exponent, fraction_and_exponent, scale
from semantics.dialects.llvm.structs import struct_result
from semantics.dialects.math import exact, transcendental
from semantics.dialects.spirv.rules import PRECISION, undefined_where
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import any_nan
from semantics.floats.formats import Rounding
from semantics.readings import Assumption
from semantics.terms import Term, constant, fp, ite
from semantics.values import Float, Int, where

GL_EXTREMES = Assumption(
    "gl-fmin", "GL.FMin and GL.FMax give either operand if one is NaN, or if both are zeros."
)

elementwise("spirv.GL.FAbs", "spirv.CL.fabs")(exact.absolute)
elementwise("spirv.GL.Ceil", "spirv.CL.ceil")(exact.ceiling)
elementwise("spirv.GL.Floor", "spirv.CL.floor")(exact.floor)
elementwise("spirv.GL.Trunc", "spirv.CL.trunc")(exact.truncate)
elementwise("spirv.GL.RoundEven", "spirv.CL.rint")(exact.round_even)
elementwise("spirv.CL.round")(exact.round_away)
elementwise("spirv.CL.copysign")(exact.copy_sign)
elementwise("spirv.CL.sqrt")(exact.square_root)
elementwise("spirv.CL.ldexp")(scale)
elementwise("spirv.CL.pow")(transcendental.power)
elementwise("spirv.CL.pown")(transcendental.integer_power)
elementwise("spirv.GL.NMin", "spirv.CL.fmin")(floating.minnum)
elementwise("spirv.GL.NMax", "spirv.CL.fmax")(floating.maxnum)

_IN_BOTH_SETS = (
    *("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh", "acosh"),
    *("exp", "exp2", "log2"),
)
_IN_CL_ALONE = (
    *("asin", "acos", "atanh", "atan2", "log", "log10", "log1p", "exp10", "expm1"),
    *("rsqrt", "cbrt", "erf", "erfc"),
)
for _name in _IN_BOTH_SETS:
    elementwise(f"spirv.GL.{_name.capitalize()}")(getattr(transcendental, _name))
for _name in _IN_BOTH_SETS + _IN_CL_ALONE:
    elementwise(f"spirv.CL.{_name}")(getattr(transcendental, _name))


def _partial(
    name: str, function: Callable[[Run, Float], Float], is_outside: Callable[[Term], Term]
) -> None:
    """A GL function that is undefined where C's is NaN or infinite."""

    @elementwise(f"spirv.GL.{name}")
    def apply(run: Run, a: Float) -> Float:
        return undefined_where(run, is_outside(a.number), function(run, a))


def _is_below_zero(x: Term) -> Term:
    return fp.less(x, x.like(0))


def _is_at_most_zero(x: Term) -> Term:
    return _is_below_zero(x) | fp.is_zero(x)


def _is_beyond_one(x: Term) -> Term:
    return fp.less(fp.number(x.format, 1), fp.absolute(x))


_partial("Sqrt", exact.square_root, _is_below_zero)
_partial("InverseSqrt", transcendental.rsqrt, _is_at_most_zero)
_partial("Log", transcendental.log, _is_at_most_zero)
_partial("Asin", transcendental.asin, _is_beyond_one)
_partial("Acos", transcendental.acos, _is_beyond_one)
# At 1 and -1 the text of Atanh gives NaN, and C an infinity.
_partial("Atanh", transcendental.atanh, lambda x: fp.absolute(x).eq(fp.number(x.format, 1)))


@elementwise("spirv.GL.Pow")
def power(run: Run, x: Float, y: Float) -> Float:
    is_outside = _is_below_zero(x.number) | (x.is_zero & _is_at_most_zero(y.number))
    return undefined_where(run, is_outside, transcendental.power(run, x, y))


@elementwise("spirv.GL.Atan2")
def atan2(run: Run, y: Float, x: Float) -> Float:
    return undefined_where(run, x.is_zero & y.is_zero, transcendental.atan2(run, y, x))


@elementwise("spirv.CL.hypot")
def hypotenuse(run: Run, x: Float, y: Float) -> Float:
    sort = x.number.format
    a, b = fp.absolute(x.number), fp.absolute(y.number)
    cases = [
        (x.is_infinite | y.is_infinite, constant(sort.infinity, sort)),
        (x.is_nan | y.is_zero, a),
        (y.is_nan | x.is_zero, b),
    ]
    return transcendental.approximated(run, "hypot", x.format, [a, b], cases)


@elementwise("spirv.GL.Round")
def round_either_way(run: Run, a: Float) -> Float:
    """The implementation chooses where a half goes."""
    x = a.number
    away = fp.round_to_integral(x, Rounding.NEAREST_AWAY)
    is_half = fp.is_integer(fp.add(x, x)) & ~fp.is_integer(x)
    toward_zero = ite(is_half, fp.round_to_integral(x, Rounding.TOWARD_ZERO), away)
    return any_nan(run, a.format, run.pick("half", [away, toward_zero]))


def _extreme(run: Run, x: Float, y: Float, y_wins: Term) -> Float:
    is_open = x.is_nan | y.is_nan | (x.is_zero & y.is_zero)
    run.assume(GL_EXTREMES, is_open)
    plain = ite(y_wins, y.number, x.number)
    return any_nan(run, x.format, run.pick("operand", [plain, ite(is_open, y.number, plain)]))


@elementwise("spirv.GL.FMin")
def minimum(run: Run, x: Float, y: Float) -> Float:
    return _extreme(run, x, y, fp.less(y.number, x.number))


@elementwise("spirv.GL.FMax")
def maximum(run: Run, x: Float, y: Float) -> Float:
    return _extreme(run, x, y, fp.less(x.number, y.number))


@elementwise("spirv.GL.FClamp")
def clamp(run: Run, a: Float, low: Float, high: Float) -> Float:
    clamped = minimum(run, maximum(run, a, low), high)
    return undefined_where(run, fp.less(high.number, low.number), clamped)


@elementwise("spirv.GL.NClamp", "spirv.CL.fclamp")
def clamp_number(run: Run, a: Float, low: Float, high: Float) -> Float:
    clamped = floating.minnum(run, floating.maxnum(run, a, low), high)
    return undefined_where(run, fp.less(high.number, low.number), clamped)


@elementwise("spirv.GL.FSign")
def sign(run: Run, a: Float) -> Float:
    """-0 may keep its sign. The result for NaN is not given."""
    x, one = a.number, Float.of(a.format, 1).number
    unit = ite(fp.is_negative(x), fp.negate(one), one)
    number = run.pick("zero", [ite(~a.is_zero, unit, 0), ite(a.is_zero, x, unit)])
    return undefined_where(run, a.is_nan, any_nan(run, a.format, number))


@elementwise("spirv.GL.Fract")
def fraction(run: Run, a: Float) -> Float:
    run.assume(PRECISION)
    return arithmetic.subtract(run, a, exact.floor(run, a))


@elementwise("spirv.GL.Step")
def step(run: Run, edge: Float, a: Float) -> Float:
    return where(fp.less(a.number, edge.number), Float.of(a.format, 0), Float.of(a.format, 1))


@elementwise("spirv.CL.fdim")
def positive_difference(run: Run, a: Float, b: Float) -> Float:
    is_positive = fp.less(b.number, a.number) | a.is_nan | b.is_nan
    return where(is_positive, arithmetic.subtract(run, a, b), Float.of(a.format, 0))


@elementwise("spirv.CL.ilogb")
def integer_logarithm(run: Run, a: Float) -> Int:
    """FP_ILOGB0 is INT_MIN or -INT_MAX, and FP_ILOGBNAN is INT_MAX or INT_MIN."""
    lowest = constant(1 << 31, 32)
    of_zero = run.pick("FP_ILOGB0", [lowest, lowest + 1])
    of_nan = run.pick("FP_ILOGBNAN", [~lowest, lowest])
    of_number = ite(a.is_infinite, ~lowest, binary_exponent(run, a))
    return Int(ite(a.is_zero, of_zero, ite(a.is_nan, of_nan, of_number)))


@elementwise("spirv.GL.Ldexp")
def scale_in_range(run: Run, a: Float, exponent: Int) -> Float:
    """Past the largest exponent it is undefined, and below the smallest it may give zero."""
    n, scaled = exponent.bits.at_least_32_bits(signed=True), scale(run, a, exponent)
    is_too_large = n.sgt(a.format.bias + 1) | (scaled.is_infinite & ~a.is_infinite)
    flushes = n.slt(a.format.min_exponent) & run.either("flush", a.number, n)
    flushed = Float.of(a.format, 0).with_sign(fp.is_negative(a.number))
    return undefined_where(run, is_too_large, where(flushes, flushed, scaled))


@struct_result("spirv.GL.FrexpStruct")
def split_exponent(run: Run, a: Float) -> tuple[Float, Int]:
    significand, exponent = fraction_and_exponent(run, a)
    return significand, undefined_where(run, a.is_nan | a.is_infinite, exponent)
