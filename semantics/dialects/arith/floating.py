"""Float arithmetic and comparisons."""

from semantics.dialects.arith.extremes import note_step
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import NEAREST, any_nan
from semantics.floats.fastmath import float_op
from semantics.floats.formats import Rounding
from semantics.floats.relaxing import Leeway
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, fp, ite, truth
from semantics.values import Float, Int, where

MINNUM = Assumption(
    "minnum",
    "minnumf and maxnumf give either zero for mixed zeros, and with a signalling NaN either NaN "
    "or the other operand.",
)


@float_op("arith.addf", "llvm.fadd", leeway=Leeway.ADD, commutes=True)
def add(
    run: Run, a: Float, b: Float, *, rounding: Rounding = NEAREST, contract: bool = False
) -> Float:
    return arithmetic.add(run, a, b, rounding, contract=contract)


@float_op("arith.subf", "llvm.fsub", leeway=Leeway.SUBTRACT)
def subtract(
    run: Run, a: Float, b: Float, *, rounding: Rounding = NEAREST, contract: bool = False
) -> Float:
    return arithmetic.subtract(run, a, b, rounding, contract=contract)


@float_op("arith.mulf", "llvm.fmul", leeway=Leeway.MULTIPLY, commutes=True)
def multiply(
    run: Run, a: Float, b: Float, *, rounding: Rounding = NEAREST, contract: bool = False
) -> Float:
    return arithmetic.multiply(run, a, b, rounding, contract=contract)


@float_op("arith.divf", "llvm.fdiv", leeway=Leeway.DIVIDE)
def divide(run: Run, a: Float, b: Float, *, rounding: Rounding = NEAREST) -> Float:
    return arithmetic.divide(run, a, b, rounding)


@float_op("arith.remf", "llvm.frem", leeway=Leeway.FUNCTION)
def remainder(run: Run, a: Float, b: Float) -> Float:
    return any_nan(run, a.format, arithmetic.truncated_remainder(a.number, b.number))


@float_op("arith.negf", "llvm.fneg", leeway=Leeway.NEGATE)
def negate(run: Run, a: Float) -> Float:
    return arithmetic.negate(a)


@float_op("arith.flush_denormals")
def flush_denormals(run: Run, a: Float) -> Float:
    return where(a.is_subnormal, Float.of(a.format, 0).with_sign(a.sign_bit), a).unfusible()


def extreme_number(
    run: Run, a: Float, b: Float, *, largest: bool, any_zero: bool, signals: bool
) -> Float:
    """A number beats a NaN; if it `signals`, a signalling NaN may win instead."""
    x, y = a.number, b.number
    number = fp.extreme(x, y, largest=largest, number_wins=True)
    if any_zero:
        swaps = run.either("zero of a tie", x, y) & a.is_zero & b.is_zero & x.ne(y)
        number = ite(swaps, fp.negate(number), number)
    if signals:
        run.assume(MINNUM)
        nan_wins = run.either("signalling NaN", x, y) & (a.is_signalling | b.is_signalling)
        number = ite(~nan_wins, number, x.format.nan)
    result = any_nan(run, a.format, number)
    note_step(run, result, (a, b), largest=largest)
    return result


@float_op("arith.minimumf", "llvm.intr.minimum")
def minimum(run: Run, a: Float, b: Float) -> Float:
    return any_nan(run, a.format, fp.extreme(a.number, b.number, largest=False, number_wins=False))


@float_op("arith.maximumf", "llvm.intr.maximum")
def maximum(run: Run, a: Float, b: Float) -> Float:
    return any_nan(run, a.format, fp.extreme(a.number, b.number, largest=True, number_wins=False))


@float_op("arith.minnumf")
def minnum(run: Run, a: Float, b: Float) -> Float:
    return extreme_number(run, a, b, largest=False, any_zero=True, signals=True)


@float_op("arith.maxnumf")
def maxnum(run: Run, a: Float, b: Float) -> Float:
    return extreme_number(run, a, b, largest=True, any_zero=True, signals=True)


@float_op("llvm.intr.minnum")
def ordered_minnum(run: Run, a: Float, b: Float) -> Float:
    return extreme_number(run, a, b, largest=False, any_zero=False, signals=True)


@float_op("llvm.intr.maxnum")
def ordered_maxnum(run: Run, a: Float, b: Float) -> Float:
    return extreme_number(run, a, b, largest=True, any_zero=False, signals=True)


@float_op("arith.minimumnumf", "llvm.intr.minimumnum")
def minimum_number(run: Run, a: Float, b: Float, *, nsz: bool = False) -> Float:
    return extreme_number(run, a, b, largest=False, any_zero=nsz, signals=False)


@float_op("arith.maximumnumf", "llvm.intr.maximumnum")
def maximum_number(run: Run, a: Float, b: Float, *, nsz: bool = False) -> Float:
    return extreme_number(run, a, b, largest=True, any_zero=nsz, signals=False)


# In the order in which `arith` and `llvm` number them.
PREDICATES = (
    *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
)


@float_op("arith.cmpf", "llvm.fcmp")
def compare(run: Run, a: Float, b: Float, *, predicate: int) -> Int:
    name, unordered = PREDICATES[predicate], a.is_nan | b.is_nan
    fixed = {"false": FALSE, "true": TRUE, "ord": ~unordered, "uno": unordered}
    if name in fixed:
        return Int.boolean(fixed[name])
    x, y = a.number, b.number
    below, equal, above = fp.less(x, y), fp.equal(x, y), fp.less(y, x)
    holds = {
        "eq": equal,
        "ne": below | above,
        "lt": below,
        "le": below | equal,
        "gt": above,
        "ge": above | equal,
    }
    return Int.boolean(holds[name[1:]] | (truth(name[0] == "u") & unordered))
