"""The `math` dialect."""

import math

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, results, table

INF, MINUS_INF, NAN = "0x7C00", "0xFC00", "0x7E00"

test_integers = results(
    "i8",
    ("math.absi -5", 5),
    ("math.absi 5", 5),
    ("math.absi -128", -128),
    ("math.ctpop -1", 8),
    ("math.ctpop 0x52", 3),
    ("math.ctlz 0", 8),
    ("math.ctlz 0x12", 3),
    ("math.cttz 0", 8),
    ("math.cttz 0x12", 1),
    ("math.ipowi 0, 0", 1),
    ("math.ipowi 3, 5", 243),
    ("math.ipowi 3, 127", 171),
    ("math.ipowi 0, 1", 0),
    ("math.ipowi 0, -1", POISON),
    ("math.ipowi 1, -3", 1),
    ("math.ipowi -1, -3", -1),
    ("math.ipowi -1, -2", 1),
    ("math.ipowi 2, -1", 0),
)

ROUNDED = {  # of 2.5, -0.5 and -1.7
    "ceil": (3.0, -0.0, -1.0),
    "floor": (2.0, -1.0, -2.0),
    "trunc": (2.0, -0.0, -1.0),
    "round": (3.0, -1.0, -2.0),
    "roundeven": (2.0, -0.0, -2.0),
}

test_exact_ops = results(
    "f16",
    *(
        (f"math.{op} {x}", y)
        for op, row in ROUNDED.items()
        for x, y in zip((2.5, -0.5, -1.7), row, strict=True)
    ),
    ("math.absf 0xFD00", "0x7D00"),
    ("math.copysign 0x7D00, -0.0", "0xFD00"),
    ("math.copysign -1.0, 0x7E00", 1.0),
    ("math.copysign 1.0, 0xFE00", -1.0),
    ("math.sqrt 2.0", 1.414),
    ("math.sqrt -0.0", -0.0),
    ("math.fma 683.0, 3.0, -2048.0", 1.0),
)

CLAMP = "%l = constant {1}; %h = constant {2}; math.clampf {0} to [%l, %h]"

test_clamp = results(
    "f16",
    (CLAMP.format(3.0, 1.0, 2.0), 2.0),
    (CLAMP.format(0.0, 1.0, 2.0), 1.0),
    (CLAMP.format(1.5, 1.0, 2.0), 1.5),
    (CLAMP.format(0.0, 1.0, 1.0), 1.0),
    (CLAMP.format(0.0, 1.001, 1.0), POISON),
)

CLASSES = {"isnan": "00001", "isinf": "00010", "isfinite": "11100", "isnormal": "00100"}

test_classes = table(
    "() -> vector<5xi1>",
    *(
        (
            f"%x = constant [0.0, 0x03FF, 0x0400, {MINUS_INF}, {NAN}] : vector<5xf16>;"
            f"math.{op} %x : vector<5xf16>",
            "proved",
            f"[{', '.join(row)}]",
        )
        for op, row in CLASSES.items()
    ),
)

ODD = (
    "sin",
    "tan",
    "asin",
    "atan",
    "sinh",
    "tanh",
    "asinh",
    "atanh",
    "erf",
    "cbrt",
    "expm1",
    "log1p",
)

test_special_values = results(
    "f16",
    *((f"math.{op} -0.0", -0.0) for op in ODD),
    *((f"math.{op} 0.0", 1.0) for op in ("cos", "cosh", "exp", "exp2", "erfc")),
    *((f"math.{op} 1.0", 0.0) for op in ("acos", "acosh", "log", "log2", "log10")),
    (f"math.exp {MINUS_INF}", 0.0),
    (f"math.tanh {MINUS_INF}", -1.0),
    ("math.log -0.0", MINUS_INF),
    ("math.log1p -1.0", MINUS_INF),
    ("math.atanh 1.0", INF),
    ("math.atanh -1.0", MINUS_INF),
    ("math.rsqrt -0.0", MINUS_INF),
    (f"math.rsqrt {INF}", 0.0),
    ("math.atan2 -0.0, 1.0", -0.0),
    (f"math.atan2 1.0, {INF}", 0.0),
    (f"math.powf {NAN}, 0.0", 1.0),
    (f"math.powf 1.0, {NAN}", 1.0),
    (f"math.powf -1.0, {INF}", 1.0),
    (f"math.powf 0.5, {INF}", 0.0),
    (f"math.powf 0.5, {MINUS_INF}", INF),
    (f"math.powf -2.0, {INF}", INF),
    ("math.powf -0.0, 3.0", -0.0),
    ("math.powf -0.0, 2.0", 0.0),
    ("math.powf -0.0, 0.5", 0.0),
    ("math.powf -0.0, -1.0", MINUS_INF),
    (f"math.powf {MINUS_INF}, 3.0", MINUS_INF),
    (f"math.fpowi {NAN}, %c0_i32 : f16, i32", 1.0),
    ("math.fpowi 0.3, %c1_i32 : f16, i32", 0.3),
    ("math.fpowi -0.0, %c-3_i32 : f16, i32", MINUS_INF),
    ("math.fpowi -0.0, %c2_i32 : f16, i32", 0.0),
)

OUTSIDE = (
    *("acos 1.001", "asin -1.001", "acosh 0.999", "atanh 1.001", "log1p -1.001", "sqrt -1.0"),
    *("log 0x8001", "log2 0x8001", "log10 0x8001", "rsqrt -1.0", f"sin {INF}", f"exp {NAN}"),
    *("powf -1.0, 0.5", f"powf {NAN}, 1.0", f"powf 0.0, {NAN}", f"atan2 0.0, {NAN}"),
    f"fpowi {NAN}, %c2_i32 : f16, i32",
)

test_outside_the_domain = table("() -> f16", *((f"math.{op}", NARROWS_TO, NAN) for op in OUTSIDE))

# The f16 nearest to each result.
NEAREST = {
    "exp 1.0": 0x4170,
    "log 0.5": 0xB98C,
    "acos -1.0": 0x4248,
    "asin 1.0": 0x3E48,
    "log1p -0.5": 0xB98C,
    "rsqrt 4.0": 0x3800,
    "atan2 0.0, -1.0": 0x4248,
    f"atan2 {INF}, {INF}": 0x3A48,
    "powf -2.0, 3.0": 0xC800,
    "fpowi 2.0, %c-2_i32 : f16, i32": 0x3400,
}

test_constants_fold_within_one_ulp = table(
    "() -> f16",
    *(
        (f"math.{op}", "proved" if abs(ulps) < 2 else "refuted", f"0x{bits + ulps:X}")
        for op, bits in NEAREST.items()
        for ulps in (-2, -1, 1, 2)
    ),
    ("math.exp 100.0", "proved", INF),
    ("math.exp 100.0", "refuted", NAN),
    ("math.exp -100.0", "proved", "0x0001"),
    ("math.exp -100.0", "proved", "0x8001"),
    ("math.exp -100.0", "refuted", "0x8002"),
    ("math.log1p 0x8001", "proved", "0x8000"),
    ("math.powf -1.0e-4, 3.0", "proved", "0x0001"),
    ("math.powf 65504.0, 1.0", "proved", INF),
    ("math.fpowi 2.0, %c3_i32 : f16, i32", "refuted", "9.0"),
    ("0x4171", "unknown", "math.exp 1.0"),
    ("2.5", "unknown", "math.fpowi 1.1, %c9_i32 : f16, i32"),
    ("0x4170", "unknown", "math.exp 1.0"),
    ("math.fpowi 1.1, %c9_i32 : f16, i32", "unknown", "2.5"),
)

test_unknown_functions = table(
    "(%a: f32, %b: f32) -> f32",
    ("math.sin %a", SAME, "llvm.intr.sin(%a) : (f32) -> f32"),
    ("%r, %c = math.sincos %a", SAME, "math.sin %a"),
    ("%s, %r = math.sincos %a", SAME, "math.cos %a"),
    ("math.sin %a", DIFFERS, "math.tan %a"),
    ("math.powf %a, %b", DIFFERS, "math.powf %b, %a"),
    ("math.log1p %a", DIFFERS, "%x = addf %a, 1.0; math.log %x"),
    ("math.powf %a, 0.0", NARROWS_TO, "1.0"),
    ("math.powf 0x7F800001, 0.0", NARROWS_TO, "0x7FC00001"),  # a signalling NaN may win
    ("math.powf 1.0, 0x7F800001", NARROWS_TO, "0x7FC00001"),
    ("math.powf 0x7FC00000, 0.0", DIFFERS, "0x7FC00000"),
    ("math.powf %a, %b", SAME, "llvm.intr.pow(%a, %b) : (f32, f32) -> f32"),
    (
        "%x = math.powf %a, 2.0; %y = math.powf %a, 2.0; subf %x, %y",
        "proved",
        "%x = math.powf %a, 2.0; subf %x, %x",
    ),
    ("math.powf %a, 2.0", "unknown", "mulf %a, %a"),
)

# The nearest number outside each domain, and the op that keeps an argument outside it.
EDGES = [
    *((op, "maximumf", 1.001) for op in ("acos", "asin", "atanh")),
    *((op, "minimumf", -1.001) for op in ("acos", "asin", "atanh", "log1p")),
    *((op, "minimumf", "0x8001") for op in ("log", "log2", "log10", "rsqrt")),
    ("acosh", "minimumf", 0.9995),
]

test_any_argument_outside_the_domain_gives_nan = table(
    "(%a: f16) -> f16",
    *((f"%x = {keep} %a, {edge}; math.{op} %x", "proved", NAN) for op, keep, edge in EDGES),
    ("%x = minimumf %a, -0.5; math.powf %x, 0.5 fastmath<ninf>", "proved", NAN),
)

INSIDE = {"log": 0.5, "log2": 0.3, "log10": 0.5, "log1p": -0.5, "acosh": 1.5, "atanh": 0.9}

test_an_argument_inside_the_domain_gives_a_number = table(
    "() -> f64",
    *((f"math.{op} {x}", "proved", str(getattr(math, op)(x))) for op, x in INSIDE.items()),
    *((f"math.{op} {x}", "refuted", f"0x7FF8{'0' * 12}") for op, x in INSIDE.items()),
)


test_the_largest_number_of_a_format_without_infinity_has_no_neighbour_above = table(
    "() -> f8E4M3FN",
    ("math.powf 448.0, 1.0", "proved", "416.0"),
    ("math.powf 448.0, 1.0", "refuted", "0x7F"),
)
