"""Correctly rounded arithmetic in any format, with its choice of NaN and of contraction."""

from collections.abc import Callable
from dataclasses import replace

from semantics.execution.run import Run
from semantics.floats.formats import FloatFormat, Rounding, Specials
from semantics.floats.packing import carrier_of, pack, rounded_to_odd, unpack
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, any_of, fp, ite
from semantics.values import Float, Shaped, scalars_of

NEAREST = Rounding.NEAREST_EVEN
NAN_CHOICE = "NaN"

ANY_NAN = Assumption(
    "any-nan", "A computed NaN has any sign and payload, but signals only if an operand does."
)
ROUNDING = Assumption(
    "rounding", "Floats round to nearest even unless the op says otherwise; subnormals are kept."
)
NARROW_OVERFLOW = Assumption(
    "narrow-overflow",
    "In a format without infinity, overflow gives NaN, or the largest number if it has no NaN.",
)
CONTRACTION = Assumption(
    "contraction",
    "A multiply and an add that both allow it may be fused or not, and a truncf and extf skipped.",
)


def sort_of(format: FloatFormat) -> FloatFormat:
    """The sort of `Float.number` in a format."""
    return format if format.is_ieee else carrier_of(format)


def computed(
    run: Run, format: FloatFormat, compute: Callable[[Rounding], Term], rounding: Rounding = NEAREST
) -> Float:
    """The result of arithmetic. `compute` gives it in `sort_of(format)`, rounded as asked."""
    run.assume(ROUNDING)
    if format.is_ieee:
        return any_nan(run, format, compute(rounding))
    run.assume(NARROW_OVERFLOW)
    number = rounded_to_odd(compute, rounding)
    bits, is_nan = pack(number, format, rounding), fp.is_nan(number)
    if format.is_scale:
        is_open = ~is_nan & ~fp.is_infinite(number) & unpack(bits, format).ne(number)
        why = f"implementations disagree on values that {format} cannot hold"
    else:
        is_open = is_nan if format.specials is Specials.NONE else FALSE
        why = f"{format} has no NaN"
    if is_open is not FALSE:
        name = f"{format} {rounding.value}"
        bits = ite(is_open, run.unspecified(name, format.width, number, why=why), bits)
    result = Float.from_bits(bits, format)
    if format.specials is Specials.NAN_ALL_ONES and not format.is_scale:
        either_sign = _nan_pattern(run, format, result.number) | format.nan
        return replace(result, pattern=ite(result.is_nan, either_sign, bits))
    return result


def any_nan(run: Run, format: FloatFormat, number: Term) -> Float:
    """A number that the format holds exactly, with a choice of payload if it is NaN."""
    if not format.is_ieee:
        return computed(run, format, lambda _: number)
    pattern = _nan_pattern(run, format, number)  # even if unused, so a replay numbers it alike
    if fp.is_nan(number) is FALSE:
        return Float.from_bits(fp.to_bits(number), format)
    quiet = ite(_an_operand_signals(run), pattern.like(0), format.nan)
    return Float(format, number, pattern | quiet, False)


def _an_operand_signals(run: Run) -> Term:
    numeric = (value for value in run.operands if isinstance(value, Float | Shaped))
    scalars = (scalar for value in numeric for scalar in scalars_of(value))
    return any_of(scalar.is_signalling for scalar in scalars if isinstance(scalar, Float))


def _nan_pattern(run: Run, format: FloatFormat, number: Term) -> Term:
    run.assume(ANY_NAN, fp.is_nan(number))
    # A payload of 1 signals if it may, which leaves later ops the most options.
    return run.choose(f"{NAN_CHOICE} {format}", format.width, number, hint=1)


def add(
    run: Run, a: Float, b: Float, rounding: Rounding = NEAREST, *, contract: bool = False
) -> Float:
    def plain(mode: Rounding) -> Term:
        return fp.add(a.number, b.number, mode)

    run.outcome.fusing_operands += (a.number, b.number) if contract else ()
    fusible = [(x.factors, y.number) for x, y in ((a, b), (b, a)) if contract and x.factors]
    if not fusible:
        return computed(run, a.format, plain, rounding)
    run.assume(CONTRACTION)
    ways = [plain, *(_fused(*factors, addend) for factors, addend in fusible)]
    options = [computed(run, a.format, way, rounding).number for way in ways]
    return any_nan(run, a.format, run.pick("contraction", options))


def _fused(a: Term, b: Term, c: Term) -> Callable[[Rounding], Term]:
    return lambda mode: fp.fma(a, b, c, mode)


def negate(a: Float) -> Float:
    """Like `negated`, but it stays part of a product or of a rearrangement."""
    factors = a.factors and (fp.negate(a.factors[0]), a.factors[1])
    drift = a.drift and replace(a.drift, number=fp.negate(a.drift.number))
    return replace(a.negated(), factors=factors, drift=drift)


def subtract(
    run: Run, a: Float, b: Float, rounding: Rounding = NEAREST, *, contract: bool = False
) -> Float:
    if b.format.is_ieee:
        return add(run, a, negate(b), rounding, contract=contract)
    minus_b = replace(negate(b), number=fp.negate(b.number))  # the format may lack this value
    return add(run, a, minus_b, rounding, contract=contract)


def multiply(
    run: Run, a: Float, b: Float, rounding: Rounding = NEAREST, *, contract: bool = False
) -> Float:
    product = computed(run, a.format, lambda mode: fp.multiply(a.number, b.number, mode), rounding)
    return replace(product, factors=(a.number, b.number)) if contract else product


def divide(run: Run, a: Float, b: Float, rounding: Rounding = NEAREST) -> Float:
    return computed(run, a.format, lambda mode: fp.divide(a.number, b.number, mode), rounding)


def fma(run: Run, a: Float, b: Float, c: Float, rounding: Rounding = NEAREST) -> Float:
    return computed(run, a.format, _fused(a.number, b.number, c.number), rounding)


def convert(run: Run, a: Float, format: FloatFormat, rounding: Rounding = NEAREST) -> Float:
    return computed(run, format, lambda mode: fp.convert(a.number, sort_of(format), mode), rounding)


def truncated_remainder(a: Term, b: Term) -> Term:
    """C's fmod. IEEE's remainder of the magnitudes is at most one exact step away from it."""
    x, y = fp.absolute(a), fp.absolute(b)
    if _is_whole_power_of_two(y):  # each step is exact or truncates to 0, and solvers prefer these
        times = fp.round_to_integral(fp.divide(x, y), Rounding.TOWARD_ZERO)
        rest = fp.add(x, fp.negate(fp.multiply(times, y)))
    else:
        nearest = fp.ieee_remainder(x, y)
        rest = ite(fp.is_negative(nearest), fp.add(nearest, y), nearest)
    return ite(fp.is_negative(a), fp.negate(rest), rest)


def _is_whole_power_of_two(number: Term) -> bool:
    if not number.is_constant:
        return False
    format = number.format
    power = (number.payload >> format.mantissa_bits) - format.bias
    return 0 <= power <= format.bias and number is fp.number(format, 1, power)
