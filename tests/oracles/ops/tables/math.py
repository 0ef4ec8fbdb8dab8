"""The float ops of `math`, and those of `llvm`."""

import operator

import gmpy2

from tests.oracles.ops.cases import each, named, ops
from tests.oracles.ops.tables import functions
from tests.oracles.ops.tables.common import (
    ARITH_FASTMATH,
    FLOATS,
    LLVM_FASTMATH,
    LLVM_FLOATS,
    MACHINE_FLOATS,
    SIGNED_SMALL_FLOATS,
    binary,
    comparisons,
    conversions,
    narrowings,
    ternary,
    tests,
    unary,
    widenings,
)
from tests.oracles.ops.tables.floats import CAST_INTEGERS, PREDICATES, rounded, same

FLAGS, LLVM_FLAGS = {"fastmath": ARITH_FASTMATH}, {"fastmath": LLVM_FASTMATH}
NEW_IN_LLVM = LLVM_FLAGS | {"needs_24": True}
SOME_FLOATS = (*LLVM_FLOATS, *SIGNED_SMALL_FLOATS[::3])
POWERS = each("T, i32 -> T", MACHINE_FLOATS)


def clamp(x, low, high):
    return functions.maximum(functions.minimum(x, high), low)


def sin_and_cos(x):
    return gmpy2.sin(x), gmpy2.cos(x)


EXACT = [
    *ops("math.absf", unary(FLOATS), ufunc=abs, **FLAGS),
    *ops("math.copysign", binary(FLOATS), **FLAGS),
    *ops("math.sqrt", unary(FLOATS), gmpy2.sqrt, **FLAGS),
    *ops("math.fma", ternary(FLOATS), gmpy2.fma, **FLAGS),
    *rounded("math.fma", ternary(FLOATS), gmpy2.fma, needs_24=True),
    *ops("math.clampf", ternary(FLOATS), clamp, **FLAGS),
    *ops("math.isnan", tests(FLOATS), gmpy2.is_nan, **FLAGS),
    *ops("math.isinf", tests(FLOATS), gmpy2.is_infinite, **FLAGS),
    *ops("math.isfinite", tests(FLOATS), gmpy2.is_finite, **FLAGS),
    *ops("math.isnormal", tests(FLOATS), **FLAGS),
    *(
        case
        for name, function in functions.INTEGRAL.items()
        for case in ops(f"math.{name}", unary(FLOATS), function, **FLAGS)
    ),
]

TRANSCENDENTAL = [
    *(
        case
        for name, function in functions.TRANSCENDENTAL.items()
        if name != "exp10"
        for case in ops(f"math.{name}", unary(SOME_FLOATS), function, **FLAGS)
    ),
    *ops("math.sincos", each("T -> T, T", SOME_FLOATS), sin_and_cos, **FLAGS),
    *ops("math.atan2", binary(SOME_FLOATS), gmpy2.atan2, **FLAGS),
    *ops("math.powf", binary(SOME_FLOATS), operator.pow, **FLAGS),
    *ops("math.fpowi", POWERS, functions.integer_power, **FLAGS),
]

_IN_LLVM = "acos asin atan cos cosh exp exp10 exp2 log log10 log2 sin sinh tan tanh"
_CONSTRAINED = {
    "fadd": (binary(LLVM_FLOATS), operator.add),
    "fsub": (binary(LLVM_FLOATS), operator.sub),
    "fmul": (binary(LLVM_FLOATS), operator.mul),
    "fdiv": (binary(LLVM_FLOATS), operator.truediv),
    "fma": (ternary(LLVM_FLOATS), gmpy2.fma),
    "fmuladd": (ternary(LLVM_FLOATS), gmpy2.fma),
    "sqrt": (unary(LLVM_FLOATS), gmpy2.sqrt),
    "fptrunc": (narrowings(LLVM_FLOATS), same),
    "sitofp": (conversions(["i32", "i64"], LLVM_FLOATS), lambda a: a.signed),
    "uitofp": (conversions(["i32", "i64"], LLVM_FLOATS), int),
}

LLVM = [
    *ops(named("llvm.", "fadd fsub fmul fdiv frem"), binary(LLVM_FLOATS), **LLVM_FLAGS),
    *ops("llvm.fneg llvm.intr.fabs llvm.intr.sqrt", unary(LLVM_FLOATS), **LLVM_FLAGS),
    *ops(
        "llvm.fcmp",
        comparisons(LLVM_FLOATS),
        variants=[f"predicate = {number}" for number in range(len(PREDICATES))],
        **LLVM_FLAGS,
    ),
    *ops("llvm.select", each("i1, T, T -> T", ("f32", "i32", "vector<2xf16>")), **LLVM_FLAGS),
    *ops("llvm.fpext", widenings(LLVM_FLOATS), **LLVM_FLAGS),
    *ops("llvm.fptrunc", narrowings(LLVM_FLOATS), **LLVM_FLAGS),
    *ops("llvm.sitofp", conversions(CAST_INTEGERS, LLVM_FLOATS)),
    *ops("llvm.uitofp", conversions(CAST_INTEGERS, LLVM_FLOATS), variants=("", "nonNeg")),
    *ops("llvm.fptosi llvm.fptoui", conversions(LLVM_FLOATS, CAST_INTEGERS)),
    *ops(named("llvm.intr.", "copysign minimum maximum"), binary(LLVM_FLOATS), **LLVM_FLAGS),
    *(
        case
        for names, function in (
            ("minnum", functions.minimum_number),
            ("maxnum", functions.maximum_number),
            ("pow", operator.pow),
            ("atan2", gmpy2.atan2),
        )
        for case in ops(named("llvm.intr.", names), binary(LLVM_FLOATS), function, **LLVM_FLAGS)
    ),
    *ops("llvm.intr.minimumnum", binary(LLVM_FLOATS), functions.minimum_number, **NEW_IN_LLVM),
    *ops("llvm.intr.maximumnum", binary(LLVM_FLOATS), functions.maximum_number, **NEW_IN_LLVM),
    *ops(named("llvm.intr.", "fma fmuladd"), ternary(LLVM_FLOATS), gmpy2.fma, **LLVM_FLAGS),
    *ops(
        named("llvm.intr.", "ceil floor trunc round roundeven rint nearbyint"),
        unary(LLVM_FLOATS),
        **LLVM_FLAGS,
    ),
    *(
        case
        for name in _IN_LLVM.split()
        for case in ops(
            f"llvm.intr.{name}", unary(LLVM_FLOATS), functions.TRANSCENDENTAL[name], **LLVM_FLAGS
        )
    ),
    *ops("llvm.intr.sincos", each("T -> T, T", MACHINE_FLOATS), sin_and_cos, **LLVM_FLAGS),
    *ops("llvm.intr.powi", POWERS, functions.integer_power, **LLVM_FLAGS),
    *ops("llvm.intr.ldexp", POWERS, functions.scaled, **LLVM_FLAGS),
    *ops("llvm.intr.frexp", each("T -> T, i32", MACHINE_FLOATS), functions.fraction_and_exponent),
    *ops(
        "llvm.intr.modf",
        each("T -> T, T", MACHINE_FLOATS),
        lambda x: gmpy2.modf(x)[::-1],
        needs_24=True,
    ),
    *ops(named("llvm.intr.", "lround llround lrint llrint"), conversions(("f32", "f64"), ["i64"])),
    *ops("llvm.intr.arithmetic.fence", unary(MACHINE_FLOATS), same, on_bits=True, needs_24=True),
    *ops(
        "llvm.intr.is.fpclass",
        tests(LLVM_FLOATS),
        variants=[f"bit = {bits} : i32" for bits in (*(1 << n for n in range(10)), 3, 0x1F8)],
    ),
    *ops(
        "llvm.intr.experimental.constrained.fpext",
        widenings(LLVM_FLOATS),
        same,
        variants=["fpExceptionBehavior = 0"],
    ),
    # LLVM takes the mode as a promise about the processor's state, which a run would break.
    *(
        case
        for name, (signatures, function) in _CONSTRAINED.items()
        for number, rounding in enumerate(("zero", "nearest", "up", "down", "away"))
        for case in ops(
            f"llvm.intr.experimental.constrained.{name}",
            signatures,
            function,
            variants=[f"roundingmode = {number}, fpExceptionBehavior = 0"],
            rounding=rounding,
            runs=rounding == "nearest",
            needs_24=name not in ("fptrunc", "sitofp", "uitofp"),
        )
    ),
]
