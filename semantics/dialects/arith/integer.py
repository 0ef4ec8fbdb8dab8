"""Integer arithmetic, bit operations and comparisons."""

from collections.abc import Callable

from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.terms import FALSE, Term
from semantics.values import Int


def _if(flag: bool, condition: Callable[[], Term]) -> Term:
    return condition() if flag else FALSE


def wide_product(a: Int, b: Int, *, signed: bool) -> Term:
    return a.bits.resized(2 * a.width, signed=signed) * b.bits.resized(2 * a.width, signed=signed)


@elementwise("arith.addi", "index.add", "llvm.add")
def add(run: Run, a: Int, b: Int, *, nsw: bool = False, nuw: bool = False) -> Int:
    total = a.bits + b.bits
    signed = _if(nsw, lambda: ((a.bits ^ total) & (b.bits ^ total)).slt(0))
    return Int(total, signed | _if(nuw, lambda: total.ult(a.bits)))


@elementwise("arith.subi", "index.sub", "llvm.sub")
def subtract(run: Run, a: Int, b: Int, *, nsw: bool = False, nuw: bool = False) -> Int:
    difference = a.bits - b.bits
    signed = _if(nsw, lambda: ((a.bits ^ b.bits) & (a.bits ^ difference)).slt(0))
    return Int(difference, signed | _if(nuw, lambda: a.bits.ult(b.bits)))


@elementwise("arith.muli", "index.mul", "llvm.mul")
def multiply(run: Run, a: Int, b: Int, *, nsw: bool = False, nuw: bool = False) -> Int:
    product = a.bits * b.bits

    def wraps(signed: bool) -> Term:
        return wide_product(a, b, signed=signed).ne(product.resized(2 * a.width, signed=signed))

    return Int(product, _if(nsw, lambda: wraps(True)) | _if(nuw, lambda: wraps(False)))


@elementwise("arith.addui_extended")
def add_with_carry(run: Run, a: Int, b: Int) -> tuple[Int, Int]:
    total = a.bits + b.bits
    return Int(total), Int.boolean(total.ult(a.bits))


@elementwise("arith.subui_extended")
def subtract_with_borrow(run: Run, a: Int, b: Int) -> tuple[Int, Int]:
    return Int(a.bits - b.bits), Int.boolean(a.bits.ult(b.bits))


@elementwise("arith.mului_extended")
def unsigned_wide_multiply(run: Run, a: Int, b: Int) -> tuple[Int, Int]:
    return Int(a.bits * b.bits), Int(wide_product(a, b, signed=False).extract(a.width, a.width))


@elementwise("arith.mulsi_extended")
def signed_wide_multiply(run: Run, a: Int, b: Int) -> tuple[Int, Int]:
    return Int(a.bits * b.bits), Int(wide_product(a, b, signed=True).extract(a.width, a.width))


@elementwise("arith.andi", "index.and", "llvm.and")
def bitwise_and(run: Run, a: Int, b: Int) -> Int:
    return Int(a.bits & b.bits)


@elementwise("arith.ori", "index.or", "llvm.or")
def bitwise_or(run: Run, a: Int, b: Int, *, disjoint: bool = False) -> Int:
    return Int(a.bits | b.bits, _if(disjoint, lambda: (a.bits & b.bits).ne(0)))


@elementwise("arith.xori", "index.xor", "llvm.xor")
def bitwise_xor(run: Run, a: Int, b: Int) -> Int:
    return Int(a.bits ^ b.bits)


@elementwise("arith.shli", "index.shl", "llvm.shl")
def shift_left(run: Run, a: Int, by: Int, *, nsw: bool = False, nuw: bool = False) -> Int:
    shifted = a.bits << by.bits
    signed = _if(nsw, lambda: shifted.ashr(by.bits).ne(a.bits))
    unsigned = _if(nuw, lambda: shifted.lshr(by.bits).ne(a.bits))
    return Int(shifted, by.bits.uge(a.width) | signed | unsigned)


def _shifted_right(shifted: Term, a: Int, by: Int, exact: bool) -> Int:
    return Int(shifted, by.bits.uge(a.width) | _if(exact, lambda: (shifted << by.bits).ne(a.bits)))


@elementwise("arith.shrui", "index.shru", "llvm.lshr")
def unsigned_shift_right(run: Run, a: Int, by: Int, *, exact: bool = False) -> Int:
    return _shifted_right(a.bits.lshr(by.bits), a, by, exact)


@elementwise("arith.shrsi", "index.shrs", "llvm.ashr")
def signed_shift_right(run: Run, a: Int, by: Int, *, exact: bool = False) -> Int:
    return _shifted_right(a.bits.ashr(by.bits), a, by, exact)


@elementwise("arith.minsi", "index.mins", "llvm.intr.smin")
def signed_minimum(run: Run, a: Int, b: Int) -> Int:
    return Int(a.bits.smin(b.bits))


@elementwise("arith.maxsi", "index.maxs", "llvm.intr.smax")
def signed_maximum(run: Run, a: Int, b: Int) -> Int:
    return Int(a.bits.smax(b.bits))


@elementwise("arith.minui", "index.minu", "llvm.intr.umin")
def unsigned_minimum(run: Run, a: Int, b: Int) -> Int:
    return Int(a.bits.umin(b.bits))


@elementwise("arith.maxui", "index.maxu", "llvm.intr.umax")
def unsigned_maximum(run: Run, a: Int, b: Int) -> Int:
    return Int(a.bits.umax(b.bits))


# In the order in which `arith` and `llvm` number them.
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


@elementwise("arith.cmpi", "llvm.icmp")
def compare(run: Run, a: Int, b: Int, *, predicate: int) -> Int:
    return Int.boolean(getattr(a.bits, PREDICATES[predicate])(b.bits))
