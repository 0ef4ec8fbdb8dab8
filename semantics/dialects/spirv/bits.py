"""Bitwise and logical ops, shifts and bit fields."""

from semantics.dialects.arith import integer
from semantics.dialects.llvm.integer import reverse_bits
from semantics.dialects.math.exact import count_leading_zeros, count_ones, count_trailing_zeros
from semantics.dialects.spirv.integer import without_wrapping
from semantics.dialects.spirv.rules import undefined_where
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.terms import Term, ite
from semantics.values import Int

elementwise("spirv.BitwiseAnd", "spirv.LogicalAnd")(integer.bitwise_and)
elementwise("spirv.BitwiseXor")(integer.bitwise_xor)
elementwise("spirv.BitReverse")(reverse_bits)
elementwise("spirv.BitCount")(count_ones)
elementwise("spirv.CL.clz")(count_leading_zeros)
elementwise("spirv.CL.ctz")(count_trailing_zeros)


@elementwise("spirv.BitwiseOr", "spirv.LogicalOr")
def bitwise_or(run: Run, a: Int, b: Int) -> Int:
    return Int(a.bits | b.bits)


@elementwise("spirv.Not", "spirv.LogicalNot")
def complement(run: Run, a: Int) -> Int:
    return Int(~a.bits)


def _is_too_far(a: Int, by: Int) -> Term:
    """The amount of a shift has a width of its own."""
    return by.bits.resized(max(a.width, by.width)).uge(a.width)


@elementwise("spirv.ShiftLeftLogical")
def shift_left(
    run: Run, a: Int, by: Int, *, no_signed_wrap: bool = False, no_unsigned_wrap: bool = False
) -> Int:
    too_far = _is_too_far(a, by)
    amount = Int(by.bits.resized(a.width))
    shifted = integer.shift_left(run, a, amount, nsw=no_signed_wrap, nuw=no_unsigned_wrap)
    if no_signed_wrap or no_unsigned_wrap:
        shifted = without_wrapping(run, Int(shifted.bits, shifted.poison & ~too_far), a, by)
    return undefined_where(run, too_far, shifted)


@elementwise("spirv.ShiftRightLogical")
def unsigned_shift_right(run: Run, a: Int, by: Int) -> Int:
    return undefined_where(run, _is_too_far(a, by), Int(a.bits.lshr(by.bits.resized(a.width))))


@elementwise("spirv.ShiftRightArithmetic")
def signed_shift_right(run: Run, a: Int, by: Int) -> Int:
    return undefined_where(run, _is_too_far(a, by), Int(a.bits.ashr(by.bits.resized(a.width))))


def _field(base: Int, offset: Int, count: Int) -> tuple[Term, Term, Term]:
    """A field's offset and count at the width of its base, and when it does not lie within it."""
    wide = max(base.width, offset.width, count.width) + 1
    sticks_out = (offset.bits.resized(wide) + count.bits.resized(wide)).ugt(base.width)
    return offset.bits.resized(base.width), count.bits.resized(base.width), sticks_out


def _low_ones(count: Term) -> Term:
    return ~(count.like(-1) << count)


@elementwise("spirv.BitFieldInsert")
def insert_field(run: Run, base: Int, insert: Int, offset: Int, count: Int) -> Int:
    low, size, sticks_out = _field(base, offset, count)
    mask = _low_ones(size) << low
    return undefined_where(
        run, sticks_out, Int((base.bits & ~mask) | ((insert.bits << low) & mask))
    )


@elementwise("spirv.BitFieldUExtract")
def unsigned_field(run: Run, base: Int, offset: Int, count: Int) -> Int:
    low, size, sticks_out = _field(base, offset, count)
    return undefined_where(run, sticks_out, Int(base.bits.lshr(low) & _low_ones(size)))


@elementwise("spirv.BitFieldSExtract")
def signed_field(run: Run, base: Int, offset: Int, count: Int) -> Int:
    low, size, sticks_out = _field(base, offset, count)
    spare = size.like(base.width) - size
    field = (base.bits << (spare - low)).ashr(spare)
    return undefined_where(run, sticks_out, Int(ite(size.ne(0), field, 0)))


@elementwise("spirv.GL.FindILsb")
def lowest_one(run: Run, a: Int) -> Int:
    return Int(ite(a.bits.ne(0), count_trailing_zeros(run, a).bits, -1))


@elementwise("spirv.GL.FindUMsb")
def highest_one(run: Run, a: Int) -> Int:
    return Int(a.bits.like(a.width - 1) - count_leading_zeros(run, a).bits)


@elementwise("spirv.GL.FindSMsb")
def highest_unlike_the_sign(run: Run, a: Int) -> Int:
    return highest_one(run, Int(ite(a.is_negative, ~a.bits, a.bits)))
