"""What an instruction does around its arithmetic: flushing, rounding, omod and clamp."""

from semantics.dialects.gcn import environment
from semantics.dialects.gcn.environment import Flushing, reading_of
from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.floats.formats import BF16, FloatFormat
from semantics.ir.types import Type
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, constant, fp, ite
from semantics.values import Float

DEFAULT_ENVIRONMENT = Assumption(
    "gcn-defaults", "The rounding mode is nearest-even, and no float exception is observed."
)
_OMOD_EXPONENTS = {"mul:2": 1, "mul:4": 2, "div:2": -1}


def require_signature(run: Run, operands: list[tuple[Type, ...]], result: Type) -> None:
    """MLIR does not know these ops, so it has verified nothing about them."""
    op = run.op
    if (
        run.result_type != result
        or len(op.operands) != len(operands)
        or any(each.type not in types for each, types in zip(op.operands, operands, strict=True))
    ):
        wanted = ", ".join(" or ".join(map(str, types)) for types in operands)
        raise Unsupported("op", f"{op.name} other than ({wanted}) -> {result}")
    environment.require_valid(run)
    run.assume(DEFAULT_ENVIRONMENT)


def is_below(number: Term, binades: int = 0) -> Term:
    """When the size is under the least normal number times 2**binades."""
    format = number.format
    return fp.less(fp.absolute(number), fp.number(format, 1, format.min_exponent + binades))


def _zero(format: FloatFormat, negative: Term) -> Term:
    return ite(negative, constant(format.sign_mask, format), 0)


def flushed(number: Term) -> Term:
    return ite(is_below(number), _zero(number.format, fp.is_negative(number)), number)


def read(operand: Float, flushing: Flushing) -> Term:
    return flushed(operand.number) if flushing.inputs else operand.number


def written(run: Run, toward_zero: Term, rounded: Term, flushing: Flushing) -> Term:
    """The rounded result, flushed if the mode says so.

    `toward_zero` is the same result, rounded in a way that cannot carry it into the normal range.
    """
    if not flushing.outputs:
        return rounded
    if toward_zero is rounded or reading_of(run, environment.FLUSH_TIME) is environment.FLUSH_LATE:
        return flushed(rounded)
    return ite(is_below(toward_zero), _zero(rounded.format, fp.is_negative(rounded)), rounded)


def omod_exponent(run: Run, omod: object) -> int:
    """The power of two by which omod scales, or 0 if it is absent or ignored."""
    if omod is None:
        return 0
    if not isinstance(omod, str) or omod not in _OMOD_EXPONENTS:
        raise Unsupported("attribute", f"omod of {run.op.name}, other than mul:2, mul:4 or div:2")
    is_gated = reading_of(run, environment.OMOD_ENABLING) is environment.OMOD_GATED
    if is_gated and (
        environment.is_in_ieee_mode(run) or not environment.denormal_mode(run, "f32").outputs
    ):
        return 0
    return _OMOD_EXPONENTS[omod]


def scales_first(run: Run) -> bool:
    return reading_of(run, environment.OMOD_ORDER) is environment.SCALE_FIRST


def scaled(run: Run, number: Term, exponent: int) -> Term:
    """omod, in the number's own format. It gives no subnormal, and -0 only by halving."""
    is_negative = FALSE
    if exponent < 0 and reading_of(run, environment.OMOD_UNDERFLOW) is environment.SIGNED_UNDERFLOW:
        is_negative = fp.is_negative(number) & ~is_below(number)
    vanishes = is_below(number, -exponent if scales_first(run) else max(-exponent, 0))
    product = fp.multiply(number, fp.number(number.format, 1, exponent))
    return ite(vanishes, _zero(number.format, is_negative), product)


def to_bf16(number: Term) -> Term:
    return number if number.format == BF16 else fp.convert(number, BF16)


def clamped(run: Run, number: Term, clamp: object) -> Term:
    if not isinstance(clamp, bool):
        raise Unsupported("attribute", f"clamp of {run.op.name}, with a value")
    if not clamp:
        return number
    zero, one = fp.number(number.format, 0), fp.number(number.format, 1)
    drops_nan = run.unspecified_whether(
        "gcn clamp", number, why="clamp may or may not turn NaN into 0"
    )
    is_cut = fp.is_negative(number) | (fp.is_nan(number) & drops_nan)
    return ite(is_cut, zero, ite(fp.less(one, number), one, number))
