"""Types, signatures and attributes that several tables use. The first of each is the usual one."""

from itertools import permutations

from tests.oracles.ops.cases import each
from tests.oracles.ops.mlir_types import SCALE, SMALL_FLOATS, width_of

INTEGERS = ("i4", "i1", "i2", "i3", "i8", "i13", "i32", "i64", "i128")
MACHINE_INTEGERS = ("i32", "i8", "i16", "i64")
MACHINE_FLOATS = ("f32", "f16", "f64")
LLVM_FLOATS = (*MACHINE_FLOATS, "bf16")
SIGNED_SMALL_FLOATS = tuple(type for type in SMALL_FLOATS if type != SCALE)
FLOATS = (*LLVM_FLOATS, "f128", "tf32", *SIGNED_SMALL_FLOATS)

ARITH_FASTMATH = "fastmath = #arith.fastmath<{}>"
LLVM_FASTMATH = "fastmathFlags = #llvm.fastmath<{}>"
ARITH_ROUNDINGS = {
    name: f"roundingmode = {number} : i32"
    for number, name in enumerate(("nearest", "down", "up", "zero", "away"))
}


def unary(types):
    return each("T -> T", types)


def binary(types):
    return each("T, T -> T", types)


def ternary(types):
    return each("T, T, T -> T", types)


def tests(types):
    return each("T -> i1", types)


def comparisons(types):
    return each("T, T -> i1", types)


def widenings(types):
    return [f"{a} -> {b}" for a, b in permutations(types, 2) if width_of(a) < width_of(b)]


def narrowings(types):
    return [f"{a} -> {b}" for a, b in permutations(types, 2) if width_of(a) > width_of(b)]


def conversions(sources, targets):
    return [f"{a} -> {b}" for a in sources for b in targets]
