"""Where MLIR is wrong. docs/oracles.md has the same list, and a test keeps each entry true."""

from collections.abc import Callable
from dataclasses import dataclass

import gmpy2

from tests.oracles.ops.cases import Case
from tests.oracles.ops.mlir_types import SCALE, SMALL_FLOATS, scalar_types, signed, width_of
from tests.oracles.ops.references import number_of
from tests.oracles.ops.tables import functions, programs, shapes, vectors
from tests.oracles.ops.tools import CRASH

FOLDERS, RUNNER = "folder-24 folder-22", "runner-22"
INDICES = "index, index -> index"
FINITE_ONLY = ("f6E2M3FN", "f6E3M2FN", "f4E2M1FN")


@dataclass(frozen=True)
class KnownBug:
    name: str
    oracles: str
    ops: str
    applies: Callable  # to a disagreement of those oracles on those ops
    witness: Case
    inputs: tuple[int, ...]

    def explains(self, found):
        is_mine = found.oracle in self.oracles.split() and found.case.op in self.ops.split()
        return is_mine and bool(self.applies(found))


def bug(name, oracles, witness, inputs, applies, also=""):
    return KnownBug(name, oracles, f"{witness.op} {also}", applies, witness, inputs)


def first(cases, op, text=""):
    return next(case for case in cases if case.op == op and text in case.code)


def operands(found):
    return list(map(number_of, scalar_types(found.case.operands), found.inputs))


def result(found, bits):
    return number_of(scalar_types(found.case.results)[0], bits[0])


def is_within(steps):
    return lambda f: all(abs(a - b) <= steps for a, b in zip(f.theirs, f.ours, strict=True))


def does_not_compile(found):
    return found.theirs is CRASH and not found.inputs


def is_of_small_floats(found):
    return found.case.operands[0] in SMALL_FLOATS


def ignores_rounding(found):
    """It gives a neighbour or, as nearest can in a format without infinity, NaN."""
    if found.case.rounding == "nearest" or found.theirs is CRASH:
        return False
    sign = 1 << (width_of(found.case.results[0]) - 1)
    steps = abs(found.theirs[0] % sign - found.ours[0] % sign)
    return steps == 1 or any(gmpy2.is_nan(result(found, r)) for r in (found.theirs, found.ours))


def has_other_zero(found):
    return result(found, found.theirs) == 0 == result(found, found.ours)


def divides_by_minus_one(found):
    return found.theirs is CRASH and found.inputs[1:] == (2**64 - 1,)


IN_FOLDERS = [
    bug(
        "downward-zero",
        "folder-24",
        Case(
            "arith.addf",
            "f32, f32 -> f32",
            "roundingmode = 1 : i32",
            rounding="down",
            needs_24=True,
        ),
        (0, 0x80000000),
        lambda f: f.case.rounding == "down" and not any(operands(f)),
        also="arith.subf",
    ),
    bug(
        "infinity-becomes-zero",
        f"{FOLDERS} {RUNNER}",
        Case("arith.divf", "f4E2M1FN, f4E2M1FN -> f4E2M1FN"),
        (2, 0),
        lambda f: f.case.results[0] in FINITE_ONLY and operands(f)[1] == 0,
    ),
    bug(
        "truncated-infinity",
        f"folder-22 {RUNNER}",
        Case("arith.truncf", "f32 -> f4E2M1FN"),
        (0x7F800000,),
        lambda f: (
            f.case.results[0] in FINITE_ONLY and result(f, f.theirs) == 0 != result(f, f.ours)
        ),
        also="arith.scaling_truncf",
    ),
    bug(
        "scale-nan",
        f"folder-22 {RUNNER}",
        Case("arith.extf", f"{SCALE} -> f32"),
        (0xFF,),
        lambda f: f.case.operands == [SCALE] and f.inputs == (0xFF,),
    ),
    bug(
        "integral-overflows",
        FOLDERS,
        Case("math.floor", "f8E3M4 -> f8E3M4"),
        (0x30,),
        lambda f: f.case.operands[0] in ("f8E3M4", "f6E2M3FN"),
        also="math.ceil math.roundeven",
    ),
    bug(
        "atan2-of-zeros",
        FOLDERS,
        Case("math.atan2", "f32, f32 -> f32"),
        (0, 0),
        lambda f: not any(operands(f)),
    ),
    bug(
        "carry-swapped",
        FOLDERS,
        Case("spirv.IAddCarry", "i32, i32 -> i32, i32"),
        (1, 0),
        lambda f: f.inputs[1] == 0 and f.theirs == f.ours[::-1],
    ),
    bug(
        "shape-div",
        FOLDERS,
        Case("shape.div", INDICES),
        (2, 2**64 - 3),
        lambda f: (f.theirs, f.ours) == ((0,), (2**64 - 1,)),
    ),
    bug(
        "failed-constraint",
        FOLDERS,
        first(shapes.SHAPE_OPS, "shape.cstr_require"),
        (1, 0),
        lambda f: "cstr_require" in f.case.code and not all(f.inputs),
        also="shape.assuming_all shape.const_witness",
    ),
]

IN_LOWERINGS = [
    bug(
        "rounding-ignored",
        RUNNER,
        Case("arith.truncf", "f32 -> f16", "roundingmode = 3 : i32", rounding="zero"),
        (0x42FFFFFF,),
        ignores_rounding,
        also="spirv.FConvert",
    ),
    bug(
        "cast-fastmath",
        RUNNER,
        Case("arith.extf", "f16 -> f32", "fastmath = #arith.fastmath<nnan>"),
        (0,),
        lambda f: does_not_compile(f) and "fastmath" in f.case.attributes,
        also="arith.truncf",
    ),
    bug(
        "wide-floordiv",
        RUNNER,
        Case("arith.floordivsi", "i128, i128 -> i128"),
        (1, 2**128 - 2),
        lambda f: width_of(f.case.results[0]) > 64 and (f.theirs[0] - f.ours[0]) % 2**128 == 2**64,
    ),
    bug(
        "index-traps",
        RUNNER,
        Case("index.ceildivs", INDICES),
        (2**63 - 1, 2**64 - 1),
        divides_by_minus_one,
        also="index.floordivs",
    ),
    bug(
        "index-sign",
        RUNNER,
        Case("index.ceildivs", INDICES),
        (2**63, 2),
        lambda f: f.inputs[:1] == (2**63,) and f.theirs == (2**64 - f.ours[0],),
    ),
    bug(
        "switch-truncates",
        RUNNER,
        first(programs.CONTROL, "scf.index_switch"),
        (2**32 + 2, 5, 3),
        lambda f: abs(signed(f.inputs[0], 64)) >= 2**31,
    ),
    bug(
        "least-scale",
        RUNNER,
        Case("arith.scaling_extf", f"f16, {SCALE} -> f32"),
        (0x3FFF, 0),
        lambda f: f.inputs[1:] == (0,),
        also="arith.scaling_truncf",
    ),
    bug(
        "apfloat-remainder",
        RUNNER,
        Case("arith.remf", "f8E5M2, f8E5M2 -> f8E5M2"),
        (0x42, 0x40),
        lambda f: is_of_small_floats(f) and result(f, f.theirs) == gmpy2.remainder(*operands(f)),
    ),
    bug(
        "apfloat-to-integer",
        RUNNER,
        Case("arith.fptosi", "f8E5M2 -> i32"),
        (0x3F,),
        lambda f: (
            is_of_small_floats(f) and gmpy2.rint(*operands(f)) != functions.to_integer(*operands(f))
        ),
        also="arith.fptoui",
    ),
    bug(
        "cancellation",
        RUNNER,
        Case("math.expm1", "f32 -> f32"),
        (0x30000000,),
        lambda f: abs(*operands(f)) < 2,
        also="math.log1p",
    ),
    bug(
        "masked-extreme",
        RUNNER,
        first(vectors.REDUCTIONS, "vector.mask", "maximumf"),
        (0, 0, 0, 0, 0, 0, 0xBF800000),
        lambda f: "imumf" in f.case.code and f.theirs[0] in (0x80000001, 0x7F7FFFFF),
    ),
    bug(
        "fma-not-fused",
        RUNNER,
        Case("vector.fma", "vector<1xf16>, vector<1xf16>, vector<1xf16> -> vector<1xf16>"),
        (0x3B5F, 0xC100, 0x3E00),
        lambda f: "f16" in f.case.signature,
    ),
    bug(
        "field-not-masked",
        RUNNER,
        Case("spirv.BitFieldInsert", "i8, i8, i8, i8 -> i8"),
        (0, 0xFF, 0, 1),
        lambda f: f.inputs[1] >> f.inputs[3],
    ),
    bug(
        "empty-field",
        RUNNER,
        Case("spirv.BitFieldSExtract", "i8, i8, i8 -> i8"),
        (0x5F, 2, 0),
        lambda f: f.inputs[2] == 0,
    ),
]

BELOW_MLIR = [
    bug(
        "libm",
        f"{FOLDERS} {RUNNER}",
        Case("math.tanh", "f32 -> f32"),
        (0x3E5C48D3,),
        is_within(3),
        also="math.cbrt math.cosh llvm.intr.tanh",
    ),
    bug(
        "unordered-zeros",
        RUNNER,
        Case("llvm.intr.maxnum", "f32, f32 -> f32"),
        (0x80000000, 0),
        has_other_zero,
        also="llvm.intr.minnum llvm.intr.vector.reduce.fmin llvm.intr.vector.reduce.fmax "
        "llvm.intr.vp.reduce.fmin llvm.intr.vp.reduce.fmax",
    ),
    bug(
        "bf16-rounded-twice",
        RUNNER,
        Case("math.fma", "bf16, bf16, bf16 -> bf16"),
        (0xDF01, 0x4040, 0x3F80),
        lambda f: f.case.results == ["bf16"] and is_within(1)(f),
        also="llvm.intr.fma",
    ),
    bug(
        "f128-extreme",
        RUNNER,
        Case("arith.minimumf", "f128, f128 -> f128"),
        (0, 0),
        lambda f: does_not_compile(f) and f.case.results == ["f128"],
        also="arith.maximumf",
    ),
    bug(
        "strict-bf16",
        RUNNER,
        Case("llvm.intr.experimental.constrained.fpext", "bf16 -> f32", "fpExceptionBehavior = 0"),
        (0,),
        lambda f: does_not_compile(f) and "bf16" in f.case.signature,
    ),
]

KNOWN_BUGS = IN_FOLDERS + IN_LOWERINGS + BELOW_MLIR
