"""The float ops of `spirv`. MLIR lowers only some, so the rest have a reference."""

import operator

import gmpy2
import numpy

from tests.oracles.ops.cases import each, named, ops
from tests.oracles.ops.mlir_types import signed
from tests.oracles.ops.tables import functions
from tests.oracles.ops.tables.common import (
    MACHINE_FLOATS,
    MACHINE_INTEGERS,
    binary,
    comparisons,
    conversions,
    narrowings,
    ternary,
    tests,
    unary,
    widenings,
)
from tests.oracles.ops.tables.floats import same
from tests.oracles.ops.tables.spirv_integers import RELATIONS, clamped, table

GL_FLOATS = ("f32", "f16")
UNCONTRACTED = ("", "no_contraction")


def modulo(a, b):
    """The sign is the divisor's."""
    if not (gmpy2.is_finite(a) and gmpy2.is_regular(b)):
        return None
    return gmpy2.mpfr(gmpy2.mpq(a) % gmpy2.mpq(b))


def of_numbers(reference):
    """The reference, for operands of which none is NaN."""
    return lambda *operands: None if any(map(gmpy2.is_nan, operands)) else reference(*operands)


def binary_logarithm(x):
    return gmpy2.get_exp(x) - 1 if gmpy2.is_regular(x) else None


def high_half(bits):
    is_nan = bits ^ functions.sign_of(bits) > 0x7F800000
    return None if is_nan else round(gmpy2.mpq(bits, 1 << 16))


def view(bits, old, new):
    with numpy.errstate(all="ignore"):
        return numpy.array(bits, f"u{old[1]}").view(old).astype(new).view(f"u{new[1]}").tolist()


def pack_halves(vector):
    low, high = view(vector, "f4", "f2")
    return high << 16 | low


def pack_normalized(vector):
    if any(map(gmpy2.is_nan, vector)):
        return None
    parts = [int(gmpy2.rint(clamped(x, -1, 1) * gmpy2.mpfr(127))) % 256 for x in vector]
    return int.from_bytes(parts, "little")


def unpack_normalized(packed):
    return [max(gmpy2.mpfr(signed(part, 8)) / 127, -1) for part in packed.to_bytes(4, "little")]


_GL = "Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Exp Exp2 Log Log2"

FLOAT = [
    *ops(
        named("spirv.", "FAdd FSub FMul FDiv FRem"), binary(MACHINE_FLOATS), variants=UNCONTRACTED
    ),
    *table(binary(MACHINE_FLOATS), {"FMod": modulo}, variants=UNCONTRACTED),
    *table(
        each("vector<2xT>, T -> vector<2xT>", MACHINE_FLOATS),
        {"VectorTimesScalar": lambda vector, scalar: [x * scalar for x in vector]},
        variants=UNCONTRACTED,
    ),
    *ops(named("spirv.", "FNegate GL.FAbs"), unary(MACHINE_FLOATS)),
    *table(unary(MACHINE_FLOATS), {"CL.fabs": lambda a: a ^ functions.sign_of(a)}, on_bits=True),
    *table(
        binary(MACHINE_FLOATS),
        {"CL.copysign": lambda a, b: a ^ functions.sign_of(a) | functions.sign_of(b)},
        on_bits=True,
    ),
    *ops(named("spirv.FOrd", f"Equal NotEqual {RELATIONS}"), comparisons(MACHINE_FLOATS)),
    *ops(named("spirv.FUnord", f"Equal NotEqual {RELATIONS}"), comparisons(MACHINE_FLOATS)),
    *table(
        comparisons(MACHINE_FLOATS),
        {"Ordered": functions.float_predicate("ord"), "Unordered": functions.is_unordered},
    ),
    *table(
        tests(MACHINE_FLOATS),
        {"IsNan": gmpy2.is_nan, "IsInf": gmpy2.is_infinite, "IsFinite": gmpy2.is_finite},
    ),
    *table(tests(["f32"]), {"IsNormal": lambda x: gmpy2.is_finite(x) and abs(x) >= 2.0**-126}),
    *ops("spirv.ConvertFToS spirv.ConvertFToU", conversions(MACHINE_FLOATS, MACHINE_INTEGERS)),
    *ops("spirv.ConvertSToF spirv.ConvertUToF", conversions(MACHINE_INTEGERS, MACHINE_FLOATS)),
    *ops("spirv.FConvert", widenings(MACHINE_FLOATS) + narrowings(MACHINE_FLOATS)),
    *(
        case
        for mode, rounding in {"RTE": "nearest", "RTZ": "zero", "RTP": "up", "RTN": "down"}.items()
        for case in ops(
            "spirv.FConvert",
            narrowings(MACHINE_FLOATS),
            same,
            variants=[f"fp_rounding_mode = #spirv.fp_rounding_mode<{mode}>"],
            rounding=rounding,
        )
    ),
    *ops("spirv.Bitcast", ["f32 -> i32", "i64 -> vector<2xf32>", "vector<4xi8> -> vector<2xi16>"]),
    *table(["f32 -> i16"], {"INTEL.ConvertFToBF16": high_half}, on_bits=True),
    *table(["i16 -> f32"], {"INTEL.ConvertBF16ToF": lambda a: a << 16}, on_bits=True),
    *table(
        unary(GL_FLOATS),
        {f"GL.{name}": functions.TRANSCENDENTAL[name.lower()] for name in _GL.split()}
        | {
            "GL.Degrees": lambda x: x * gmpy2.mpfr(180 / numpy.pi),
            "GL.Radians": lambda x: x * gmpy2.mpfr(numpy.pi / 180),
        },
    ),
    *table(binary(GL_FLOATS), {"GL.Pow": operator.pow, "GL.Atan2": gmpy2.atan2}),
    *table(
        unary(MACHINE_FLOATS),
        {f"CL.{name}": function for name, function in functions.TRANSCENDENTAL.items()}
        | {
            "GL.InverseSqrt": functions.rsqrt,
            "GL.Sqrt CL.sqrt": gmpy2.sqrt,
            "GL.Ceil CL.ceil": gmpy2.rint_ceil,
            "GL.Floor CL.floor": gmpy2.rint_floor,
            "GL.Trunc CL.trunc": gmpy2.rint_trunc,
            "GL.Round GL.RoundEven CL.rint": gmpy2.rint,
            "CL.round": gmpy2.rint_round,
            "GL.Fract": lambda x: x - gmpy2.rint_floor(x),
            "GL.FSign": of_numbers(gmpy2.sign),
        },
    ),
    *table(
        binary(MACHINE_FLOATS),
        {
            "CL.pow": operator.pow,
            "CL.atan2": gmpy2.atan2,
            "CL.hypot": gmpy2.hypot,
            "CL.fmod": gmpy2.fmod,
            "CL.fdim": lambda a, b: 0 if a <= b else a - b,
            "GL.FMin GL.NMin CL.fmin": functions.minimum_number,
            "GL.FMax GL.NMax CL.fmax": functions.maximum_number,
            "GL.Step": lambda edge, x: 0 if x < edge else 1,
        },
    ),
    *table(ternary(MACHINE_FLOATS), {"GL.Fma": gmpy2.fma}, variants=UNCONTRACTED),
    *table(
        ternary(MACHINE_FLOATS),
        {
            "CL.fma": gmpy2.fma,
            "GL.FMix": lambda x, y, a: x * (1 - a) + y * a,
            "CL.mix": lambda x, y, a: x + (y - x) * a,
            "GL.FClamp GL.NClamp CL.fclamp": lambda x, low, high: functions.minimum_number(
                functions.maximum_number(x, low), high
            ),
        },
    ),
    *table(
        each("T, i32 -> T", MACHINE_FLOATS),
        {"GL.Ldexp CL.ldexp": functions.scaled, "CL.pown": functions.integer_power},
    ),
    *table(each("T -> i32", MACHINE_FLOATS), {"CL.ilogb": binary_logarithm}),
    *table(
        each("T -> T, i32", MACHINE_FLOATS), {"GL.FrexpStruct": functions.fraction_and_exponent}
    ),
    *table(["vector<2xf32> -> i32"], {"GL.PackHalf2x16": pack_halves}, on_bits=True),
    *table(
        ["i32 -> vector<2xf32>"],
        {"GL.UnpackHalf2x16": lambda a: view([a & 0xFFFF, a >> 16], "f2", "f4")},
        on_bits=True,
    ),
    *table(["vector<4xf32> -> i32"], {"GL.PackSnorm4x8": pack_normalized}),
    *table(["i32 -> vector<4xf32>"], {"GL.UnpackSnorm4x8": unpack_normalized}),
]


def dot(a, b):
    first, *rest = map(operator.mul, a, b)
    return sum(rest, first)


def length(a):
    return gmpy2.sqrt(dot(a, a))


def smooth_step(low, high, x):
    t = functions.minimum_number(
        functions.maximum_number((x - low) / (high - low), gmpy2.zero()), gmpy2.mpfr(1)
    )
    return t * t * (3 - 2 * t)


VECTOR = "vector<3xf32>"

FORMULAS = [
    *table([f"{VECTOR}, {VECTOR} -> f32"], {"Dot": dot}),
    *table(
        ["vector<2xf32>, vector<2xf32> -> f32"],
        {"GL.Distance": lambda a, b: length(list(map(operator.sub, a, b)))},
    ),
    *table([f"{VECTOR} -> f32"], {"GL.Length": length}),
    *table(unary(["vector<2xf32>"]), {"GL.Normalize": lambda a: [x / length(a) for x in a]}),
    *table(
        binary([VECTOR]),
        {
            "GL.Cross": lambda a, b: [a[i - 2] * b[i - 1] - b[i - 2] * a[i - 1] for i in range(3)],
            "GL.Reflect": lambda a, n: [x - 2 * dot(n, a) * y for x, y in zip(a, n, strict=True)],
        },
    ),
    *table(ternary(["f32"]), {"GL.SmoothStep": smooth_step}),
]
