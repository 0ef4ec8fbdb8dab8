"""Float intrinsics."""

from semantics.dialects.arith.casts import fits_integer
from semantics.dialects.llvm.signatures import require_types
from semantics.dialects.llvm.structs import struct_result
from semantics.errors import Unsupported
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import NEAREST, any_nan, computed, sort_of
from semantics.floats.fastmath import float_op
from semantics.floats.formats import F64, FORMATS, FloatFormat, Rounding
from semantics.floats.relaxing import Leeway, fenced
from semantics.ir.types import AggregateType, IntType, ShapedType
from semantics.terms import Term, any_of, fp, ite
from semantics.values import Float, Int, where


@float_op("llvm.intr.fmuladd", leeway=Leeway.FMA)
def multiply_add(run: Run, a: Float, b: Float, c: Float, *, rounding: Rounding = NEAREST) -> Float:
    product = arithmetic.multiply(run, a, b, rounding, contract=True)
    return arithmetic.add(run, product, c.unfusible(), rounding, contract=True)


@elementwise("llvm.intr.is.fpclass")
def is_of_class(run: Run, a: Float, *, bit: int) -> Int:
    require_types(run, run.element_type == IntType(1))
    is_normal = ~(a.is_nan | a.is_infinite | a.is_zero | a.is_subnormal)
    sizes = [a.is_zero, a.is_subnormal, is_normal, a.is_infinite]
    negative = fp.is_negative(a.number)
    classes = [
        *(a.is_signalling, a.is_nan & ~a.is_signalling),
        *(size & negative for size in reversed(sizes)),
        *(size & ~negative for size in sizes),
    ]
    if bit & 3 == 3:  # so that the result does not seem to depend on a NaN's payload
        classes[:2] = a.is_nan, a.is_nan
    return Int.boolean(any_of(holds for number, holds in enumerate(classes) if bit >> number & 1))


@struct_result("llvm.intr.sincos")
def sincos(run: Run, a: Float, *, fastmath: frozenset[str] = frozenset()) -> tuple[Float, Float]:
    results: tuple[Float, Float] = run.settings.registry.ops["math.sincos"].apply(
        run, a, fastmath=fastmath
    )
    return results


def _widened(run: Run, a: Float) -> Term:
    """The number in a format that holds it exactly, and as a normal, however it is scaled."""
    if a.format.width > 64:
        raise Unsupported("type", f"{a.format} in {run.op.name}")
    return fp.convert(a.number, F64 if a.format.width < 64 else FORMATS["f128"])


def _power_of_two(exponent: Term, format: FloatFormat) -> Term:
    biased = exponent.resized(format.width, signed=True) + format.bias
    return fp.from_bits(biased << format.mantissa_bits, format)


def scale(run: Run, a: Float, exponent: Int) -> Float:
    wide, format = _widened(run, a), a.format
    reach = (1 << format.exponent_bits) + format.precision  # any more changes nothing
    n = exponent.bits.at_least_32_bits(signed=True).smin(reach).smax(-reach)
    exact = fp.multiply(wide, _power_of_two(n, wide.format))
    return computed(run, format, lambda mode: fp.convert(exact, sort_of(format), mode))


@float_op("llvm.intr.ldexp", leeway=Leeway.FORMULA)
def load_exponent(run: Run, a: Float, exponent: Int) -> Float:
    require_types(run, run.element_type == a.format)
    return scale(run, a, exponent)


def binary_exponent(run: Run, a: Float) -> Term:
    """floor(log2 |a|) in 32 bits, for a finite number other than zero."""
    wide = _widened(run, a)
    field = fp.to_bits(wide).extract(wide.format.mantissa_bits, wide.format.exponent_bits)
    return field.resized(32) - wide.format.bias


def fraction_and_exponent(run: Run, a: Float) -> tuple[Float, Int]:
    """C's frexp. The exponent means nothing for an infinity or NaN."""
    type = run.result_type
    require_types(run, isinstance(type, AggregateType) and len(type.fields) == 2)
    assert isinstance(type, AggregateType)
    exponent = ite(~a.is_zero, binary_exponent(run, a) + 1, 0)
    integers = type.fields[1].element if isinstance(type.fields[1], ShapedType) else type.fields[1]
    width = run.layout.width_of(integers)
    return scale(run, a, Int(-exponent)), Int(exponent.resized(width, signed=True))


@struct_result("llvm.intr.frexp")
def split_exponent(run: Run, a: Float) -> tuple[Float, Int]:
    fraction, exponent = fraction_and_exponent(run, a)
    unspecified = Int(run.choose("exponent", exponent.width, a.number))
    return fraction, where(a.is_nan | a.is_infinite, unspecified, exponent)


@struct_result("llvm.intr.modf")
def split_fraction(run: Run, a: Float) -> tuple[Float, Float]:
    whole = fp.round_to_integral(a.number, Rounding.TOWARD_ZERO)
    size = fp.absolute(ite(~a.is_infinite, fp.add(a.number, fp.negate(whole)), 0))
    fraction = ite(fp.is_negative(a.number), fp.negate(size), size)
    return any_nan(run, a.format, fraction), any_nan(run, a.format, whole)


def _rounded_to_integer(rounding: Rounding, *names: str) -> None:
    @elementwise(*names)
    def apply(run: Run, a: Float) -> Int:
        require_types(run, isinstance(run.element_type, IntType))
        whole = any_nan(run, a.format, fp.round_to_integral(a.number, rounding))
        width = run.result_width
        unspecified = run.choose("out of range", width, a.number)
        bits = fp.to_integer(whole.number, width, signed=True)
        return Int(ite(fits_integer(whole, width, signed=True), bits, unspecified))


_rounded_to_integer(Rounding.NEAREST_AWAY, "llvm.intr.lround", "llvm.intr.llround")
_rounded_to_integer(Rounding.NEAREST_EVEN, "llvm.intr.lrint", "llvm.intr.llrint")


@elementwise("llvm.intr.arithmetic.fence")
def fence(run: Run, a: Float) -> Float:
    return fenced(run, a)
