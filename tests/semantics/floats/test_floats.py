"""The float ops of `arith`: rounding, NaNs, conversions and the narrow formats."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, results, table

INF, MINUS_INF, NAN, SIGNALLING = "0x7C00", "0xFC00", "0x7E00", "0x7D00"
MODES = ("to_nearest_even", "to_nearest_away", "upward", "downward", "toward_zero")


def in_each_mode(op, *numbers):
    return [(op.format(mode), number) for mode, number in zip(MODES, numbers, strict=True)]


# From 2048 up, f16 holds only the even integers.
test_rounding = results(
    "f16",
    *in_each_mode("addf 2048.0, 1.0 {}", 2048.0, 2050.0, 2050.0, 2048.0, 2048.0),
    *in_each_mode("subf -2048.0, 3.0 {}", -2052.0, -2052.0, -2050.0, -2052.0, -2050.0),
    *in_each_mode("subf 1.0, 1.0 {}", 0.0, 0.0, 0.0, -0.0, 0.0),
    *in_each_mode("mulf 683.0, 3.0 {}", 2048.0, 2050.0, 2050.0, 2048.0, 2048.0),
    *in_each_mode("mulf 65504.0, 2.0 {}", INF, INF, INF, 65504.0, 65504.0),
    *in_each_mode("divf 0x0001, -2.0 {}", -0.0, "0x8001", -0.0, "0x8001", -0.0),
    *in_each_mode("math.fma 32.0, 64.0, 1.5 {}", 2050.0, 2050.0, 2050.0, 2048.0, 2048.0),
    *in_each_mode("truncf -2049.0 {} : f32 to f16", -2048.0, -2050.0, -2048.0, -2050.0, -2048.0),
    *in_each_mode("convertf 65536.0 {} : bf16 to f16", INF, INF, INF, 65504.0, 65504.0),
    ("addf 2048.0, 1.0", 2048.0),
    ("sitofp -2051 : i32 to f16", -2052.0),
    ("uitofp 65519 : i16 to f16", 65504.0),
    ("uitofp 65520 : i16 to f16", INF),
    ("uitofp 127 nneg : i8 to f16", 127.0),
    ("uitofp 128 nneg : i8 to f16", POISON),
)

test_special_values = results(
    "f16",
    ("addf -0.0, -0.0", -0.0),
    ("addf -0.0, 0.0", 0.0),
    ("divf -1.0, 0.0", MINUS_INF),
    (f"divf -1.0, {INF}", -0.0),
    ("remf 7.0, 4.0", 3.0),
    ("remf -7.0, 4.0", -3.0),
    ("remf 5.0, -4.0", 1.0),
    ("remf -4.0, 4.0", -0.0),
    (f"remf 3.0, {INF}", 3.0),
    (f"negf {SIGNALLING}", "0xFD00"),
    ("flush_denormals 0x83FF", -0.0),
    ("flush_denormals 0x0400", "0x0400"),
    ("minimumf 0.0, -0.0", -0.0),
    ("maximumf -0.0, 0.0", 0.0),
    ("minimumnumf 0.0, -0.0", -0.0),
    ("maximumnumf -0.0, 0.0", 0.0),
    (f"minimumnumf {SIGNALLING}, 1.0", 1.0),
    (f"maximumnumf 1.0, {SIGNALLING}", 1.0),
    (f"minnumf {NAN}, 1.0", 1.0),
    (f"maxnumf 1.0, {NAN}", 1.0),
    ("minnumf 1.0, 2.0", 1.0),
    ("maxnumf 1.0, 2.0", 2.0),
    ("minnumf 0.0, 0.0", 0.0),
    ("minnumf 0.0, 1.0", 0.0),
    ("scaling_extf 3.0, 4.0 : f4E2M1FN, f8E8M0FNU to f16", 12.0),
    ("scaling_extf 3.0, 4.0 : f8E5M2, f8E5M2 to f16", 12.0),
)

YIELD_NAN = (
    *(f"subf {INF}, {INF}", f"mulf 0.0, {INF}", "divf 0.0, 0.0", "remf 1.0, 0.0"),
    *(f"remf {INF}, 1.0", f"minimumf 1.0, {NAN}", f"maximumf {NAN}, 1.0", f"minnumf {NAN}, {NAN}"),
)

test_choices = table(
    "() -> f16",
    *((op, NARROWS_TO, nan) for op in YIELD_NAN for nan in (NAN, "0xFE01")),
    *((op, DIFFERS, "0x7C01") for op in YIELD_NAN),
    ("addf 0x7C01, 1.0", NARROWS_TO, "0xFC02"),
    ("%x = addf 1.0, 0x7C01; mulf %x, 2.0", NARROWS_TO, "0x7C01"),
    ("divf 0.0, 0.0", DIFFERS, INF),
    *((f"{op} 0.0, -0.0", NARROWS_TO, z) for op in ("minnumf", "maxnumf") for z in ("0.0", "-0.0")),
    *((f"minnumf 1.0, {SIGNALLING}", NARROWS_TO, result) for result in ("1.0", NAN)),
    *((f"maxnumf {SIGNALLING}, 1.0", NARROWS_TO, result) for result in ("1.0", NAN)),
)

CHOSEN = "%x = divf 0.0, 0.0 : f16; %i = bitcast %x : f16 to i16;"

test_a_nan_is_chosen_once = table(
    "(%a: i16) -> (i16, i16)",
    (f"{CHOSEN} return %i, %i", NARROWS_TO, "return %c-1_i16, %c-1_i16"),
    (f"{CHOSEN} return %i, %i", NARROWS_TO, "return %c32257_i16, %c32257_i16"),
    (f"{CHOSEN} return %i, %i", DIFFERS, "return %c31744_i16, %c31744_i16"),
    (f"{CHOSEN} return %i, %i", DIFFERS, "return %c-1_i16, %c-2_i16"),
)

test_rewrites = table(
    "(%a: f16, %b: f16) -> f16",
    ("addf %a, %b", SAME, "addf %b, %a"),
    ("subf %a, %b", SAME, "%n = negf %b; addf %a, %n"),
    ("addf %a, -0.0", NARROWS_TO, "return %a"),
    ("addf %a, 0.0", DIFFERS, "return %a"),
    ("mulf %a, -1.0", NARROWS_TO, "negf %a"),
    ("divf %a, 4.0", SAME, "mulf %a, 0.25"),
    ("divf %a, 3.0", DIFFERS, "mulf %a, 0.33333"),
    ("%n = negf %a; negf %n", SAME, "return %a"),
    ("%i = bitcast %a : f16 to i16; bitcast %i : i16 to f16", SAME, "return %a"),
    ("%w = extf %a : f16 to f32; truncf %w : f32 to f16", NARROWS_TO, "return %a"),
    ("%s = addf %a, %b; %x = negf %s; negf %x", SAME, "addf %a, %b"),
    (
        "%s = addf %a, %a fastmath<nnan>; math.copysign 1.0, %s",
        SAME,
        "%n = negf %a fastmath<nnan>; %s = negf %n; math.copysign 1.0, %s",
    ),
    ("%s = mulf %a, 1.0; %p = cmpf olt, %a, %b; select %p, %s, %a", NARROWS_TO, "return %a"),
    ("minnumf %a, %b", NARROWS_TO, "minimumnumf %a, %b"),
    ("minnumf %a, %b", DIFFERS, "minimumf %a, %b"),
    ("addf %a, %b upward", DIFFERS, "addf %a, %b"),
)

test_nans_equal = table(
    "(%a: f16) -> f16",
    ("mulf %a, 1.0", SAME, "return %a"),
    (NAN, SAME, "0xFD00"),
    ("0.0", DIFFERS, "-0.0"),
    (NAN, DIFFERS, INF),
    switches=["nans-equal"],
)

# What each predicate gives when its first operand is less, equal, greater and unordered.
TRUTH = {
    **{"false": "0000", "oeq": "0100", "ogt": "0010", "oge": "0110", "olt": "1000", "ole": "1100"},
    **{"one": "1010", "ord": "1110", "ueq": "0101", "ugt": "0011", "uge": "0111", "ult": "1001"},
    **{"ule": "1101", "une": "1011", "uno": "0001", "true": "1111"},
}

test_comparisons = table(
    "() -> vector<4xi1>",
    *(
        (
            f"%x = constant [-1.0, -0.0, 2.0, 1.0] : vector<4xf16>;"
            f"%y = constant [0.0, 0.0, 1.0, {NAN}] : vector<4xf16>;"
            f"cmpf {predicate}, %x, %y : vector<4xf16>",
            "proved",
            f"[{', '.join(row)}]",
        )
        for predicate, row in TRUTH.items()
    ),
)

test_to_integer = results(
    "i8",
    ("fptosi 127.9 : f32 to i8", 127),
    ("fptosi 128.0 : f32 to i8", POISON),
    ("fptosi -128.9 : f32 to i8", -128),
    ("fptosi -129.0 : f32 to i8", POISON),
    ("fptosi -128.0 : f8E5M2 to i8", -128),
    ("fptosi -160.0 : f8E5M2 to i8", POISON),
    ("fptoui 255.9 : f32 to i8", 255),
    ("fptoui 256.0 : f32 to i8", POISON),
    ("fptoui -0.9 : f32 to i8", 0),
    ("fptoui -1.0 : f32 to i8", POISON),
    (f"fptosi {NAN} : f16 to i8", POISON),
    ("fptosi -6.0 : f4E2M1FN to i8", -6),
)

test_to_an_integer_wider_than_the_format = results(
    "i32",
    ("fptosi -65504.0 : f16 to i32", -65504),
    (f"fptosi {MINUS_INF} : f16 to i32", POISON),
    (f"fptoui {INF} : f16 to i32", POISON),
)

test_no_infinity = table(
    "(%a: f8E4M3FN) -> f8E4M3FN",
    ("truncf 464.0 : f32 to f8E4M3FN", SAME, "448.0"),
    ("truncf 465.0 : f32 to f8E4M3FN", NARROWS_TO, "0x7F"),
    ("truncf 465.0 : f32 to f8E4M3FN", NARROWS_TO, "0xFF"),
    ("truncf 1.0e4 toward_zero : f32 to f8E4M3FN", SAME, "448.0"),
    ("minnumf 1.0, 0x7F", SAME, "1.0"),  # its one NaN is quiet
    ("addf %a, %a", SAME, "mulf %a, 2.0"),
    ("mulf %a, 1.0", NARROWS_TO, "return %a"),
    ("subf 0.0, %a", DIFFERS, "negf %a"),
)

test_no_negative_zero = table(
    "(%a: f8E4M3FNUZ) -> f8E4M3FNUZ",
    ("negf 0.0", SAME, "0.0"),
    ("math.absf 0x80", SAME, "0x80"),
    ("mulf -1.0, 0.0", SAME, "0.0"),
    ("divf 1.0, 0.0", SAME, "0x80"),
    ("subf 0.0, %a", SAME, "negf %a"),
    ("addf %a, 0.0", SAME, "return %a"),
)

test_no_nan = table(
    "(%a: f4E2M1FN) -> f4E2M1FN",
    ("addf 6.0, 6.0", SAME, "6.0"),
    ("truncf -2.5 : f32 to f4E2M1FN", SAME, "-2.0"),
    ("scaling_truncf 12.0, 4.0 : f32, f8E8M0FNU to f4E2M1FN", SAME, "3.0"),
    ("scaling_truncf 9.0, 4.0 upward : f32, f32 to f4E2M1FN", SAME, "3.0"),
    ("mulf %a, 1.0", SAME, "return %a"),
    ("scaling_truncf 6.0, 3.0 : f32, f32 to f4E2M1FN", "unknown", "2.0"),  # 3 is no scale
    ("6.0", "unknown", "divf 0.0, 0.0"),
    ("divf 0.0, 0.0", "unknown", "0.0"),
)

test_scales = table(
    "() -> f8E8M0FNU",
    ("truncf 0.25 : f32 to f8E8M0FNU", SAME, "0x7D"),
    ("mulf 2.0, 4.0", SAME, "8.0"),
    ("mulf 0x01, 0.5", SAME, "0x00"),
    ("truncf 0x7F800000 : f32 to f8E8M0FNU", SAME, "0xFF"),
    ("truncf 3.0 : f32 to f8E8M0FNU", "unknown", "4.0"),
)

test_quadruple = table(
    "(%a: f128) -> f128",
    ("%x = addf 1.0, 1.0e-30; %y = subf %x, 1.0; math.copysign 1.0, %y", SAME, "1.0"),
    ("%x = truncf %a : f128 to f64; extf %x : f64 to f128", DIFFERS, "return %a"),
)


test_a_selected_sum_has_the_bits_of_a_sum = table(
    "(%a: f16, %p: i1) -> i16",
    (
        "%s = addf 1.0, %a; %x = select %p, %s, %a; bitcast %x : f16 to i16",
        SAME,
        "%s = addf 1.0, %a; %i = bitcast %s : f16 to i16; %j = bitcast %a : f16 to i16;"
        "select %p, %i, %j : i16",
    ),
)


test_only_an_add_that_allows_it_is_fused = table(
    "(%a: f32, %b: f32) -> f32",
    (
        "%m = mulf %a, %a fastmath<contract>; spirv.FAdd %m, %b : f32",
        DIFFERS,
        "math.fma %a, %a, %b",
    ),
)
