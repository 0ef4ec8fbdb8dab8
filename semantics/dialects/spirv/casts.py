"""Conversions between integer and float types."""

from semantics.dialects.arith import casts
from semantics.dialects.llvm.integer import saturated
from semantics.dialects.spirv.rules import unless_broken
from semantics.dialects.vector.rearranging import bitcast
from semantics.execution.registry import elementwise, per_lane
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.formats import FORMATS, Rounding
from semantics.ir.flags import case_of
from semantics.terms import fp
from semantics.values import Float, Int

_BF16 = FORMATS["bf16"]
_ROUNDINGS = {
    "RTE": Rounding.NEAREST_EVEN,
    "RTZ": Rounding.TOWARD_ZERO,
    "RTP": Rounding.UPWARD,
    "RTN": Rounding.DOWNWARD,
}

per_lane("spirv.Bitcast")(bitcast)
elementwise("spirv.SConvert")(casts.signed_resize)
elementwise("spirv.ConvertSToF")(casts.signed_to_float)


@elementwise("spirv.UConvert")
def unsigned_resize(run: Run, a: Int) -> Int:
    return casts.unsigned_resize(run, a)


@elementwise("spirv.ConvertUToF")
def unsigned_to_float(run: Run, a: Int) -> Float:
    return casts.unsigned_to_float(run, a)


@elementwise("spirv.FConvert")
def convert_float(
    run: Run, a: Float, *, fp_rounding_mode: frozenset[str] = frozenset({"RTE"})
) -> Float:
    return arithmetic.convert(run, a, run.result_format, _ROUNDINGS[case_of(fp_rounding_mode)])


def _to_integer(run: Run, a: Float, *, signed: bool) -> Int:
    result = Int(fp.to_integer(a.number, run.result_width, signed=signed))
    fits = casts.fits_integer(a, run.result_width, signed=signed)
    return unless_broken(run, ~fits, "the integer type cannot hold the value", result, a)


@elementwise("spirv.ConvertFToS")
def float_to_signed(run: Run, a: Float) -> Int:
    return _to_integer(run, a, signed=True)


@elementwise("spirv.ConvertFToU")
def float_to_unsigned(run: Run, a: Float) -> Int:
    return _to_integer(run, a, signed=False)


@elementwise("spirv.SatConvertSToU")
def saturate_to_unsigned(run: Run, a: Int) -> Int:
    wide = a.bits.resized(max(a.width, run.result_width) + 1, signed=True)
    return saturated(wide, run.result_width, signed=False)


@elementwise("spirv.SatConvertUToS")
def saturate_to_signed(run: Run, a: Int) -> Int:
    wide = a.bits.resized(max(a.width, run.result_width) + 1)
    return saturated(wide, run.result_width, signed=True)


@elementwise("spirv.INTEL.ConvertFToBF16")
def float_to_bf16_bits(run: Run, a: Float) -> Int:
    return Int(arithmetic.convert(run, a, _BF16).bits)


@elementwise("spirv.INTEL.ConvertBF16ToF")
def bf16_bits_to_float(run: Run, a: Int) -> Float:
    return arithmetic.convert(run, Float.from_bits(a.bits, _BF16), run.result_format)
