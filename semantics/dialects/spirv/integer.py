"""Integer arithmetic."""

from collections.abc import Callable

from semantics.dialects.arith import integer
from semantics.dialects.arith.division import require_divisible
from semantics.dialects.llvm.structs import struct_result
from semantics.dialects.math.exact import integer_absolute
from semantics.dialects.spirv.rules import gives_poison, undefined_where, unless_broken
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.terms import Term, ite, truth
from semantics.values import Int


def without_wrapping(run: Run, flagged: Int, *operands: Int) -> Int:
    """`flagged` is the result under `arith`'s overflow flags, whose poison is UB here."""
    why = "it wraps, against its decoration"
    return unless_broken(run, flagged.poison, why, Int(flagged.bits), *operands)


def _decorated(name: str, compute: Callable[..., Int]) -> None:
    @elementwise(name)
    def apply(
        run: Run, a: Int, b: Int, *, no_signed_wrap: bool = False, no_unsigned_wrap: bool = False
    ) -> Int:
        flagged = compute(run, a, b, nsw=no_signed_wrap, nuw=no_unsigned_wrap)
        return without_wrapping(run, flagged, a, b)


_decorated("spirv.IAdd", integer.add)
_decorated("spirv.ISub", integer.subtract)
_decorated("spirv.IMul", integer.multiply)


@elementwise("spirv.SNegate")
def negate(run: Run, a: Int, *, no_signed_wrap: bool = False) -> Int:
    return without_wrapping(
        run, integer.subtract(run, Int.of(0, a.width), a, nsw=no_signed_wrap), a
    )


def _divided(run: Run, a: Int, b: Int, bits: Term, *, signed: bool) -> Int:
    if gives_poison(run):
        return Int(bits, b.bits.eq(0) | (truth(signed) & a.is_minimum & b.bits.eq(-1)))
    require_divisible(run, a, b, signed=signed)
    return Int(bits)


@elementwise("spirv.UDiv")
def unsigned_divide(run: Run, a: Int, b: Int) -> Int:
    return _divided(run, a, b, a.bits.udiv(b.bits), signed=False)


@elementwise("spirv.SDiv")
def signed_divide(run: Run, a: Int, b: Int) -> Int:
    return _divided(run, a, b, a.bits.sdiv(b.bits), signed=True)


@elementwise("spirv.UMod")
def unsigned_modulo(run: Run, a: Int, b: Int) -> Int:
    return _divided(run, a, b, a.bits.urem(b.bits), signed=False)


@elementwise("spirv.SRem")
def signed_remainder(run: Run, a: Int, b: Int) -> Int:
    return _divided(run, a, b, a.bits.srem(b.bits), signed=True)


@elementwise("spirv.SMod")
def signed_modulo(run: Run, a: Int, b: Int) -> Int:
    rest = a.bits.srem(b.bits)
    has_other_sign = rest.ne(0) & a.is_negative.ne(b.is_negative)
    return _divided(run, a, b, ite(has_other_sign, rest + b.bits, rest), signed=True)


@struct_result("spirv.IAddCarry")
def add_with_carry(run: Run, a: Int, b: Int) -> tuple[Int, Int]:
    total, carry = integer.add_with_carry(run, a, b)
    return total, Int(carry.bits.resized(a.width))


@struct_result("spirv.ISubBorrow")
def subtract_with_borrow(run: Run, a: Int, b: Int) -> tuple[Int, Int]:
    difference, borrow = integer.subtract_with_borrow(run, a, b)
    return difference, Int(borrow.bits.resized(a.width))


struct_result("spirv.UMulExtended")(integer.unsigned_wide_multiply)
struct_result("spirv.SMulExtended")(integer.signed_wide_multiply)

elementwise("spirv.GL.SAbs", "spirv.CL.s_abs")(integer_absolute)
elementwise("spirv.GL.SMin", "spirv.CL.s_min")(integer.signed_minimum)
elementwise("spirv.GL.SMax", "spirv.CL.s_max")(integer.signed_maximum)
elementwise("spirv.GL.UMin", "spirv.CL.u_min")(integer.unsigned_minimum)
elementwise("spirv.GL.UMax", "spirv.CL.u_max")(integer.unsigned_maximum)


@elementwise("spirv.GL.SClamp", "spirv.CL.s_clamp")
def signed_clamp(run: Run, a: Int, low: Int, high: Int) -> Int:
    clamped = integer.signed_minimum(run, integer.signed_maximum(run, a, low), high)
    return undefined_where(run, high.bits.slt(low.bits), clamped)


@elementwise("spirv.GL.UClamp", "spirv.CL.u_clamp")
def unsigned_clamp(run: Run, a: Int, low: Int, high: Int) -> Int:
    clamped = integer.unsigned_minimum(run, integer.unsigned_maximum(run, a, low), high)
    return undefined_where(run, high.bits.ult(low.bits), clamped)


@elementwise("spirv.GL.SSign")
def sign(run: Run, a: Int) -> Int:
    return Int(ite(a.is_negative, a.bits.like(-1), ite(a.bits.ne(0), a.bits.like(1), 0)))
