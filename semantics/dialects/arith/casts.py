"""Conversions between integer and float types."""

from dataclasses import replace

from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import CONTRACTION, NEAREST, any_nan, computed, sort_of
from semantics.floats.fastmath import apply_flags, float_op
from semantics.floats.formats import E8M0, FloatFormat, Rounding
from semantics.floats.relaxing import Leeway
from semantics.readings import Assumption
from semantics.terms import Symbol, Term, any_of, constant, fp, truth
from semantics.values import Float, Int, Scalar

FLOAT_TO_INTEGER = Assumption(
    "float-to-integer", "Converting NaN, or a float out of range, to an integer gives poison."
)


@elementwise("arith.extsi", "llvm.sext", "arith.index_cast", "index.casts")
def signed_resize(run: Run, a: Int) -> Int:
    return Int(a.bits.resized(run.result_width, signed=True))


@elementwise("arith.extui", "llvm.zext", "arith.index_castui", "index.castu")
def unsigned_resize(run: Run, a: Int, *, nneg: bool = False) -> Int:
    return Int(a.bits.resized(run.result_width), truth(nneg) & a.is_negative)


@elementwise("arith.trunci", "llvm.trunc")
def truncate(run: Run, a: Int, *, nsw: bool = False, nuw: bool = False) -> Int:
    kept = a.bits.resized(run.result_width)
    signed = truth(nsw) & kept.resized(a.width, signed=True).ne(a.bits)
    return Int(kept, signed | (truth(nuw) & kept.resized(a.width).ne(a.bits)))


@elementwise("arith.bitcast")
def bitcast(run: Run, a: Scalar) -> Scalar:
    return run.layout.scalar(run.element_type, a.bits)


def _from_integer(run: Run, a: Int, *, signed: bool) -> Float:
    format = run.result_format
    return computed(
        run, format, lambda mode: fp.from_integer(a.bits, sort_of(format), mode, signed=signed)
    )


@elementwise("arith.sitofp", "llvm.sitofp")
def signed_to_float(run: Run, a: Int) -> Float:
    return _from_integer(run, a, signed=True)


@elementwise("arith.uitofp", "llvm.uitofp")
def unsigned_to_float(run: Run, a: Int, *, nneg: bool = False) -> Float:
    return _from_integer(run, a, signed=False).poisoned(truth(nneg) & a.is_negative)


def fits_integer(a: Float, width: int, *, signed: bool) -> Term:
    """When the float, rounded toward zero, is in the integer type's range."""
    sort = a.number.format
    lowest, highest = (
        (-(1 << (width - 1)), (1 << (width - 1)) - 1) if signed else (0, (1 << width) - 1)
    )
    below = constant(sort.encode(lowest - 1, 0, Rounding.DOWNWARD), sort)
    above = constant(sort.encode(highest + 1, 0, Rounding.UPWARD), sort)
    return fp.less(below, a.number) & fp.less(a.number, above)


def _to_integer(run: Run, a: Float, *, signed: bool) -> Int:
    run.assume(FLOAT_TO_INTEGER)
    bits = fp.to_integer(a.number, run.result_width, signed=signed)
    return Int(bits, ~fits_integer(a, run.result_width, signed=signed))


@elementwise("arith.fptosi", "llvm.fptosi")
def float_to_signed(run: Run, a: Float) -> Int:
    return _to_integer(run, a, signed=True)


@elementwise("arith.fptoui", "llvm.fptoui")
def float_to_unsigned(run: Run, a: Float) -> Int:
    return _to_integer(run, a, signed=False)


@float_op("arith.extf", "llvm.fpext")
def extend_float(run: Run, a: Float, *, contract: bool = False) -> Float:
    extended = arithmetic.convert(run, a, run.result_format)
    run.outcome.fusing_operands += (a.number,) if contract else ()
    if not (contract and a.unrounded and a.unrounded.format == extended.format):
        return extended
    run.assume(CONTRACTION)
    number = run.pick("contraction", [extended.number, a.unrounded.number])
    return any_nan(run, extended.format, number)


@float_op("arith.truncf", "llvm.fptrunc", leeway=Leeway.FORMULA)
def truncate_float(
    run: Run, a: Float, *, rounding: Rounding = NEAREST, contract: bool = False
) -> Float:
    truncated = arithmetic.convert(run, a, run.result_format, rounding)
    return replace(truncated, unrounded=a) if contract else truncated


@float_op("arith.convertf")
def convert_float(run: Run, a: Float, *, rounding: Rounding = NEAREST) -> Float:
    return arithmetic.convert(run, a, run.result_format, rounding)


def _scale(run: Run, scale: Float, format: FloatFormat) -> Float:
    return arithmetic.convert(
        run, scale if scale.format == E8M0 else arithmetic.convert(run, scale, E8M0), format
    )


@float_op("arith.scaling_extf")
def scaling_extend(run: Run, a: Float, scale: Float) -> Float:
    format = run.result_format
    return arithmetic.multiply(run, arithmetic.convert(run, a, format), _scale(run, scale, format))


@elementwise("arith.scaling_truncf")
def scaling_truncate(
    run: Run,
    a: Float,
    scale: Float,
    *,
    rounding: Rounding = NEAREST,
    fastmath: frozenset[str] = frozenset(),
) -> Float:
    """Its flags speak of the quotient too, which may be NaN or infinite where the result cannot."""

    def steps(a: Float, scale: Float) -> tuple[Float, Float, Float]:
        divisor = _scale(run, scale, a.format)
        quotient = arithmetic.divide(run, a, divisor)
        return divisor, quotient, arithmetic.convert(run, quotient, run.result_format, rounding)

    values: tuple[Float, ...] = apply_flags(
        run, steps, [a, scale], fastmath, Symbol(f"scaling_truncf {rounding}")
    )
    return values[-1].poisoned(any_of(value.poison for value in values))
