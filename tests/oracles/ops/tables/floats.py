"""The float ops of `arith`."""

import operator

import gmpy2
import numpy

from tests.oracles.ops.cases import Case, each, ops, program
from tests.oracles.ops.mlir_types import IEEE_FIELDS, SCALE, SMALL_FLOATS, width_of
from tests.oracles.ops.size import IS_LONG
from tests.oracles.ops.tables import functions
from tests.oracles.ops.tables.common import (
    ARITH_FASTMATH,
    ARITH_ROUNDINGS,
    FLOATS,
    LLVM_FLOATS,
    SIGNED_SMALL_FLOATS,
    binary,
    comparisons,
    conversions,
    unary,
)

FLAGS = {"fastmath": ARITH_FASTMATH}
BASIC = {"addf": operator.add, "subf": operator.sub, "mulf": operator.mul, "divf": operator.truediv}
PREDICATES = (
    *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
)
CAST_INTEGERS = ("i32", "i1", "i4", "i8", "i64")
NARROWINGS = [
    *conversions(["f32"], ["f16", "bf16", "tf32", *SMALL_FLOATS]),
    *conversions(["f64"], ["f32", "f16", "bf16", "f8E4M3FN", "f8E5M2"]),
    *conversions(["f16", "bf16"], ["f8E4M3FN", "f8E5M2", "f8E4M3FNUZ", "f4E2M1FN"]),
    *conversions(["f128"], ["f64", "f32"]),
    "f8E4M3FN -> f4E2M1FN",
]
WIDENINGS = [" -> ".join(signature.split(" -> ")[::-1]) for signature in NARROWINGS]
EIGHT_BITS = [type for type in SIGNED_SMALL_FLOATS if width_of(type) == 8]
SAME_WIDTH = ["f16 -> bf16", "bf16 -> f16"]
SAME_WIDTH += [f"{a} -> {b}" for a in EIGHT_BITS for b in EIGHT_BITS[::3] if a != b]


def same(x):
    return x


def rounded(name, signatures, reference, **options):
    """The op in each rounding mode."""
    return [
        case
        for rounding, attribute in ARITH_ROUNDINGS.items()
        for case in ops(
            name, signatures, reference, variants=[attribute], rounding=rounding, **options
        )
    ]


def flushed(bits):
    sign, (_, fraction_bits) = functions.sign_of(bits), IEEE_FIELDS[f"f{bits.width}"]
    return bits if (bits ^ sign) >> fraction_bits else sign


ARITHMETIC = [
    *(
        case
        for name, function in BASIC.items()
        for case in (
            *ops(f"arith.{name}", binary((*FLOATS, SCALE)), function, ufunc=function, **FLAGS),
            *rounded(f"arith.{name}", binary(FLOATS), function, needs_24=True),
        )
    ),
    *ops("arith.remf", binary(FLOATS), gmpy2.fmod, ufunc=numpy.fmod, **FLAGS),
    *ops("arith.negf", unary(FLOATS), ufunc=operator.neg, **FLAGS),
    *ops("arith.flush_denormals", unary(LLVM_FLOATS[:3]), flushed, on_bits=True, **FLAGS),
    *ops("arith.flush_denormals", unary(FLOATS[3:])),
    *program(
        "arith.addf",
        "T, T, T -> T",
        "%p = arith.mulf %a0, %a1 fastmath<contract> : T; "
        "%r0 = arith.addf %p, %a2 fastmath<contract> : T",
        types=LLVM_FLOATS,
        reference=gmpy2.fma,
    ),
]

ORDER = [
    *ops("arith.minimumf", binary(FLOATS), functions.minimum, **FLAGS),
    *ops("arith.maximumf", binary(FLOATS), functions.maximum, **FLAGS),
    *ops("arith.minnumf arith.minimumnumf", binary(FLOATS), functions.minimum_number, **FLAGS),
    *ops("arith.maxnumf arith.maximumnumf", binary(FLOATS), functions.maximum_number, **FLAGS),
    *(
        case
        for number, name in enumerate(PREDICATES)
        for case in ops(
            "arith.cmpf",
            comparisons(FLOATS[number % 3 :: 3] if number else FLOATS),
            functions.float_predicate(name),
            variants=[f"predicate = {number}"],
            **FLAGS if name in ("olt", "une") else {},
        )
    ),
]

CASTS = [
    *ops("arith.extf", WIDENINGS, same, ufunc=same, **FLAGS),
    *ops("arith.truncf", NARROWINGS, same, ufunc=same, **FLAGS),
    *rounded("arith.truncf", NARROWINGS, same),
    *ops("arith.convertf", SAME_WIDTH, same, **FLAGS),
    *rounded("arith.convertf", SAME_WIDTH[:4], same),
    *ops("arith.sitofp", conversions(CAST_INTEGERS, FLOATS), lambda a: a.signed),
    *ops("arith.uitofp", conversions(CAST_INTEGERS, FLOATS), int),
    *ops("arith.uitofp", conversions(CAST_INTEGERS, ["f32"]), int, variants=["nonNeg"]),
    *ops("arith.fptosi arith.fptoui", conversions(FLOATS, CAST_INTEGERS), functions.to_integer),
    *ops("arith.bitcast", [f"{type} -> i{width_of(type)}" for type in FLOATS]),
    *ops("arith.bitcast", [f"i{width_of(type)} -> {type}" for type in FLOATS] + SAME_WIDTH[:2]),
    *ops(
        "arith.scaling_extf",
        each(f"T, {SCALE} -> f32", ("f16", "f8E5M2", "f8E4M3FN", "f4E2M1FN")),
        operator.mul,
        **FLAGS,
    ),
    *ops(
        "arith.scaling_truncf",
        each(f"f32, {SCALE} -> T", ("f16", "f8E5M2", "f8E4M3FN", "f4E2M1FN")),
        ufunc=lambda x, scale: x / scale.astype(numpy.float32),
        **FLAGS,
    ),
    *rounded("arith.scaling_truncf", f"f64, {SCALE} -> f16", gmpy2.ieee(64).div, runs=False),
]

# Every pair of operands, at each 8-bit format. The narrower ones have few enough in any table.
ALL_PAIRS = {
    type: [
        Case(f"arith.{name}", f"{type}, {type} -> {type}", ufunc=function, exhaustive=True)
        for name, function in BASIC.items()
    ]
    for type in ([*EIGHT_BITS, SCALE] if IS_LONG else ["f4E2M1FN"])
}
