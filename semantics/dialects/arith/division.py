"""Integer division and remainder."""

from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.readings import Assumption, Switch
from semantics.terms import FALSE, Term, ite, truth
from semantics.values import Int

DIVISION = Assumption(
    "integer-division",
    "A zero or poison divisor is UB, and so is a signed division of INT_MIN or poison by -1.",
)


def require_divisible(run: Run, a: Int, b: Int, *, signed: bool) -> None:
    run.assume(DIVISION)
    by_minus_one = b.bits.eq(-1) & ~b.poison if signed else FALSE
    run.undefined_if(b.bits.eq(0) & ~b.poison & ~_is_excused(run, a.poison), "the divisor is zero")
    run.undefined_if(by_minus_one & a.is_minimum & ~a.poison, "INT_MIN divided by -1 overflows")
    run.undefined_if(b.poison & ~_is_excused(run, b.poison), "the divisor is poison")
    run.undefined_if(
        by_minus_one & a.poison & ~_is_excused(run, a.poison), "poison is divided by -1"
    )


def _is_excused(run: Run, poison: Term) -> Term:
    is_lenient = poison is not FALSE and run.reading(Switch.POISON_DIVISION)
    return poison & truth(is_lenient) & ~run.poison_may_be_undef


@elementwise("arith.divui", "index.divu", "llvm.udiv")
def unsigned_divide(run: Run, a: Int, b: Int, *, exact: bool = False) -> Int:
    require_divisible(run, a, b, signed=False)
    return Int(a.bits.udiv(b.bits), truth(exact) & a.bits.urem(b.bits).ne(0))


@elementwise("arith.divsi", "index.divs", "llvm.sdiv")
def signed_divide(run: Run, a: Int, b: Int, *, exact: bool = False) -> Int:
    require_divisible(run, a, b, signed=True)
    return Int(a.bits.sdiv(b.bits), truth(exact) & a.bits.srem(b.bits).ne(0))


@elementwise("arith.remui", "index.remu", "llvm.urem")
def unsigned_remainder(run: Run, a: Int, b: Int) -> Int:
    require_divisible(run, a, b, signed=False)
    return Int(a.bits.urem(b.bits))


@elementwise("arith.remsi", "index.rems", "llvm.srem")
def signed_remainder(run: Run, a: Int, b: Int) -> Int:
    require_divisible(run, a, b, signed=True)
    return Int(a.bits.srem(b.bits))


@elementwise("arith.ceildivui", "index.ceildivu")
def unsigned_ceiling_divide(run: Run, a: Int, b: Int) -> Int:
    quotient = unsigned_divide(run, a, b).bits
    return Int(ite(a.bits.urem(b.bits).ne(0), quotient + 1, quotient))


@elementwise("arith.ceildivsi", "index.ceildivs")
def signed_ceiling_divide(run: Run, a: Int, b: Int) -> Int:
    quotient = signed_divide(run, a, b).bits
    rounded_down = a.bits.srem(b.bits).ne(0) & a.is_negative.eq(b.is_negative)
    return Int(ite(rounded_down, quotient + 1, quotient))


@elementwise("arith.floordivsi", "index.floordivs")
def signed_floor_divide(run: Run, a: Int, b: Int) -> Int:
    quotient = signed_divide(run, a, b).bits
    rounded_up = a.bits.srem(b.bits).ne(0) & a.is_negative.ne(b.is_negative)
    return Int(ite(rounded_up, quotient - 1, quotient))
