"""Integer intrinsics."""

from collections.abc import Callable
from operator import add, sub

from semantics.dialects.arith import integer
from semantics.dialects.llvm.structs import struct_result
from semantics.dialects.math import exact
from semantics.errors import Unsupported
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.terms import Term, concat, constant, ite, truth
from semantics.values import Int


@elementwise("llvm.intr.abs")
def absolute(run: Run, a: Int, *, is_int_min_poison: bool) -> Int:
    return exact.integer_absolute(run, a).poisoned(truth(is_int_min_poison) & a.is_minimum)


@elementwise("llvm.intr.ctlz")
def count_leading_zeros(run: Run, a: Int, *, is_zero_poison: bool) -> Int:
    return exact.count_leading_zeros(run, a).poisoned(truth(is_zero_poison) & a.bits.eq(0))


@elementwise("llvm.intr.cttz")
def count_trailing_zeros(run: Run, a: Int, *, is_zero_poison: bool) -> Int:
    return exact.count_trailing_zeros(run, a).poisoned(truth(is_zero_poison) & a.bits.eq(0))


@elementwise("llvm.intr.bitreverse")
def reverse_bits(run: Run, a: Int) -> Int:
    return Int(concat(*(a.bits.extract(low, 1) for low in range(a.width))))


@elementwise("llvm.intr.bswap")
def reverse_bytes(run: Run, a: Int) -> Int:
    if a.width % 16:
        raise Unsupported("type", f"{run.element_type} in {run.op.name}")
    return Int(concat(*(a.bits.extract(low, 8) for low in range(0, a.width, 8))))


def _funnel(high: Int, low: Int, by: Int) -> tuple[Term, Term]:
    return concat(high.bits, low.bits), by.bits.urem(by.width).resized(2 * by.width)


@elementwise("llvm.intr.fshl")
def funnel_shift_left(run: Run, high: Int, low: Int, by: Int) -> Int:
    both, amount = _funnel(high, low, by)
    return Int((both << amount).extract(by.width, by.width))


@elementwise("llvm.intr.fshr")
def funnel_shift_right(run: Run, high: Int, low: Int, by: Int) -> Int:
    both, amount = _funnel(high, low, by)
    return Int(both.lshr(amount).extract(0, by.width))


@elementwise("llvm.intr.smulh")
def signed_high_product(run: Run, a: Int, b: Int) -> Int:
    return integer.signed_wide_multiply(run, a, b)[1]


@elementwise("llvm.intr.umulh")
def unsigned_high_product(run: Run, a: Int, b: Int) -> Int:
    return integer.unsigned_wide_multiply(run, a, b)[1]


def _with_overflow(name: str, compute: Callable[..., Int], flag: str) -> None:
    @struct_result(f"llvm.intr.{name}.with.overflow")
    def apply(run: Run, a: Int, b: Int) -> tuple[Int, Int]:
        flagged = compute(run, a, b, **{flag: True})
        return Int(flagged.bits), Int.boolean(flagged.poison)


_with_overflow("sadd", integer.add, "nsw")
_with_overflow("uadd", integer.add, "nuw")
_with_overflow("ssub", integer.subtract, "nsw")
_with_overflow("usub", integer.subtract, "nuw")
_with_overflow("smul", integer.multiply, "nsw")
_with_overflow("umul", integer.multiply, "nuw")


def saturated(wide: Term, width: int, *, signed: bool) -> Int:
    """The nearest integer of a narrower type to a signed one."""
    lowest = -(1 << (width - 1)) if signed else 0
    highest = lowest + (1 << width) - 1
    return Int(wide.smin(highest).smax(lowest).resized(width))


def _saturating(name: str, compute: Callable[[Term, Term], Term], *, signed: bool) -> None:
    @elementwise(f"llvm.intr.{name}.sat")
    def apply(run: Run, a: Int, b: Int) -> Int:
        x, y = (operand.bits.resized(a.width + 2, signed=signed) for operand in (a, b))
        return saturated(compute(x, y), a.width, signed=signed)


_saturating("sadd", add, signed=True)
_saturating("uadd", add, signed=False)
_saturating("ssub", sub, signed=True)
_saturating("usub", sub, signed=False)


def _saturated_shift(a: Int, by: Int, *, signed: bool) -> Int:
    shifted = a.bits.resized(2 * a.width, signed=signed) << by.bits.resized(2 * a.width)
    return saturated(shifted, a.width, signed=signed).poisoned(by.bits.uge(a.width))


@elementwise("llvm.intr.sshl.sat")
def signed_saturating_shift(run: Run, a: Int, by: Int) -> Int:
    return _saturated_shift(a, by, signed=True)


@elementwise("llvm.intr.ushl.sat")
def unsigned_saturating_shift(run: Run, a: Int, by: Int) -> Int:
    return _saturated_shift(a, by, signed=False)


def _three_way(run: Run, is_below: Term, is_above: Term) -> Int:
    one = constant(1, run.result_width)
    return Int(ite(is_below, -one, ite(is_above, one, 0)))


@elementwise("llvm.intr.scmp")
def signed_three_way(run: Run, a: Int, b: Int) -> Int:
    return _three_way(run, a.bits.slt(b.bits), a.bits.sgt(b.bits))


@elementwise("llvm.intr.ucmp")
def unsigned_three_way(run: Run, a: Int, b: Int) -> Int:
    return _three_way(run, a.bits.ult(b.bits), a.bits.ugt(b.bits))
