"""Every fast-math flag, in the source and in the target."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, results, table

INF, NAN = "0x7C00", "0x7E00"
NEVER_GAINED = "proved", "unknown"  # a relaxing flag may be dropped, and is not ignored when added

test_nnan_and_ninf = results(
    "f16",
    (f"addf {INF}, 1.0 fastmath<nnan>", INF),
    (f"subf {INF}, {INF} fastmath<nnan>", POISON),
    (f"minnumf {NAN}, 1.0 fastmath<nnan>", POISON),
    (f"minnumf {NAN}, 1.0 fastmath<ninf>", 1.0),
    ("addf 65504.0, 15.0 fastmath<ninf>", 65504.0),
    ("addf 65504.0, 16.0 fastmath<ninf>", POISON),
    (f"divf 1.0, {INF} fastmath<ninf>", POISON),
    ("truncf 1.0e5 fastmath<ninf> : f32 to f16", POISON),
    (f"negf {NAN} fastmath<fast>", POISON),
    (f"%c = cmpf olt, {INF}, 1.0 fastmath<ninf>; uitofp %c : i1 to f16", POISON),
    (f"%c = cmpf olt, {INF}, 1.0 fastmath<nnan>; uitofp %c : i1 to f16", 0.0),
)

test_nsz = table(
    "(%a: f16, %b: f16) -> f16",
    ("addf %a, 0.0 fastmath<nsz>", NARROWS_TO, "return %a"),
    ("addf %a, %b fastmath<nsz>", NARROWS_TO, "addf %a, %b"),
    ("subf 0.0, %a fastmath<nsz>", NARROWS_TO, "negf %a"),
    ("mulf %a, 0.0 fastmath<nsz, nnan>", NARROWS_TO, "0.0"),
    ("mulf %a, 0.0 fastmath<nnan>", DIFFERS, "0.0"),
    ("divf 1.0, 0.0 fastmath<nsz>", NARROWS_TO, "0xFC00"),
    ("subf 1.0, 1.0 fastmath<nsz>", SAME, "0.0"),
    ("negf 1.0 fastmath<nsz>", SAME, "-1.0"),
    ("minimumnumf 0.0, -0.0 fastmath<nsz>", NARROWS_TO, "0.0"),
    ("maximumnumf 0.0, -0.0 fastmath<nsz>", NARROWS_TO, "-0.0"),
    ("minimumnumf 0.0, 0.0 fastmath<nsz>", SAME, "0.0"),
)

test_nsz_result = table(
    "() -> f16",
    ("subf 1.0, 1.0 fastmath<nsz>", NARROWS_TO, "-0.0"),
    ("subf 1.0, 1.0 fastmath<nnan>", DIFFERS, "-0.0"),
    ("subf 2.0, 1.0 fastmath<nsz>", SAME, "1.0"),
    switches=["nsz-result"],
)

C = "fastmath<contract>"
PRODUCT, FMA = f"%m = mulf %a, %b {C};", "math.fma %a, %b, %c"
ROUND_TRIP = "%t = truncf %a {} : f32 to f16; extf %t {} : f16 to f32"

test_contract = table(
    "(%a: f32, %b: f32, %c: f32) -> f32",
    (f"{PRODUCT} addf %m, %c {C}", NARROWS_TO, FMA),
    (f"{PRODUCT} addf %c, %m {C}", NARROWS_TO, FMA),
    (f"{PRODUCT} addf %m, %c {C}", NARROWS_TO, "%m = mulf %a, %b; addf %m, %c"),
    (f"{PRODUCT} addf %m, %c", DIFFERS, FMA),
    (f"{PRODUCT} spirv.FAdd %m, %c : f32", DIFFERS, FMA),
    (f"{PRODUCT} %n = negf %c; spirv.FSub %m, %n : f32", DIFFERS, FMA),
    (f"%m = spirv.FMul %a, %b : f32; addf %m, %c {C}", DIFFERS, FMA),
    (f"{PRODUCT} %n = negf %c; subf %m, %n", DIFFERS, FMA),
    (f"%m = mulf %a, %b; addf %m, %c {C}", DIFFERS, FMA),
    (f"{PRODUCT} subf %m, %c {C}", NARROWS_TO, "%n = negf %c; math.fma %a, %b, %n"),
    (f"{PRODUCT} subf %c, %m {C}", NARROWS_TO, "%n = negf %a; math.fma %n, %b, %c"),
    (f"{PRODUCT} subf %c, %m {C}", DIFFERS, FMA),
    (f"{PRODUCT} addf %m, %c fastmath<contract, nsz>", NARROWS_TO, FMA),
    (
        f"{PRODUCT} %n = mulf %c, %c {C}; addf %m, %n {C}",
        NARROWS_TO,
        "%m = mulf %a, %b; math.fma %c, %c, %m",
    ),
    (
        f"{PRODUCT} %f = flush_denormals %m; addf %f, %c {C}",
        SAME,
        "%m = mulf %a, %b; %f = flush_denormals %m; addf %f, %c",
    ),
    (ROUND_TRIP.format(C, C), NARROWS_TO, "return %a"),
    (ROUND_TRIP.format(C, C), NARROWS_TO, ROUND_TRIP.format("", "")),
    (ROUND_TRIP.format(C, ""), DIFFERS, "return %a"),
    (ROUND_TRIP.format("", C), DIFFERS, "return %a"),
)

THROUGH_SELECT = "%m = mulf %a, %b {0}; %s = select %p, %m, %b; addf %s, %c {0}"
CAST_THROUGH_SELECT = (
    "%t = truncf %a {0} : f32 to f16; %s = select %p, %t, 1.0 : f16; extf %s {0} : f16 to f32"
)

test_contraction_reaches_through_a_select = table(
    "(%a: f32, %b: f32, %c: f32, %p: i1) -> f32",
    (THROUGH_SELECT.format(C), NARROWS_TO, THROUGH_SELECT.format("")),
    (CAST_THROUGH_SELECT.format(C), NARROWS_TO, CAST_THROUGH_SELECT.format("")),
    (THROUGH_SELECT.format(C), NARROWS_TO, f"%f = {FMA}; %s = addf %b, %c; select %p, %f, %s"),
    (
        "%n = xori %p, %true : i1; llvm.intr.assume %n : i1; addf %b, %c",
        "proved",
        THROUGH_SELECT.format(C),
    ),
    (CAST_THROUGH_SELECT.format(C), NARROWS_TO, "select %p, %a, 1.0"),
    (
        f"{PRODUCT} %n = mulf %a, %a {C}; %s = select %p, %m, %n; addf %s, %c {C}",
        SAME,
        f"%s = select %p, %b, %a; %m = mulf %a, %s {C}; addf %m, %c {C}",
    ),
)

R = "fastmath<reassoc>"

test_relaxing_flags = table(
    "(%a: f32, %b: f32, %c: f32) -> f32",
    (f"addf %a, %b {R}", NEVER_GAINED, "addf %a, %b"),
    ("divf %a, %b fastmath<arcp>", NEVER_GAINED, "divf %a, %b"),
    ("math.sqrt %a fastmath<afn>", NEVER_GAINED, "math.sqrt %a"),
    ("divf %a, %b fastmath<arcp, afn>", NEVER_GAINED, "divf %a, %b fastmath<afn>"),
    (f"addf %a, %b {R}", SAME, f"addf %b, %a {R}"),
    (f"mulf %a, %b {R}", SAME, f"mulf %b, %a {R}"),
    ("mulf %a, %b fastmath<fast>", NARROWS_TO, f"mulf %a, %b {R}"),
    # What the flags permit is never refuted...
    ("math.exp 1.0 fastmath<afn>", "unknown", "2.7"),
    ("divf 4.0, 2.0 fastmath<afn>", "unknown", "2.0001"),
    # ...but a plain mistake still is.
    (f"addf %a, %b {R}", DIFFERS, f"subf %a, %b {R}"),
    ("divf %a, %b fastmath<arcp>", "refuted", "mulf %a, %b"),
    ("%s = addf %a, %b; addf %s, %c", "refuted", f"%s = addf %b, %c {R}; addf %a, %s {R}"),
    ("addf 0.1, 0.2 fastmath<arcp, afn>", "refuted", "0.31"),
)

SELECT = "llvm.select %p, %a, %b {{fastmathFlags = #llvm.fastmath<{}>}} : i1, f16"
CHOSEN = "%s = select %p, %a, %b;"

test_the_flags_of_a_select_speak_of_the_chosen_value = table(
    "(%a: f16, %b: f16, %p: i1) -> f16",
    (SELECT.format("nnan"), SAME, f"{CHOSEN} %n = negf %s fastmath<nnan>; negf %n"),
    (SELECT.format("ninf"), NARROWS_TO, SELECT.format("none")),
    (SELECT.format("nsz"), NARROWS_TO, SELECT.format("none")),
)

COMMUTATIVE = (
    *("addf", "mulf", "minimumf", "maximumf", "minnumf", "maxnumf", "minimumnumf", "maximumnumf"),
    *("llvm.intr.minnum", "llvm.intr.maxnum"),
)


def relaxed(op, operands):
    if op.startswith("llvm"):
        return f"{op}({operands}) {{fastmathFlags = #llvm.fastmath<reassoc>}} : (f16, f16) -> f16"
    return f"{op} {operands} {R}"


test_relaxed_ops_commute_if_exact_ones_do = table(
    "(%a: f16, %b: f16) -> f16",
    *((relaxed(op, "%a, %b"), "proved", relaxed(op, "%b, %a")) for op in COMMUTATIVE),
    (relaxed("subf", "%a, %b"), "refuted", relaxed("subf", "%b, %a")),
    (relaxed("llvm.intr.minnum", "%a, %b"), "proved", relaxed("llvm.intr.minnum", "%a, %b")),
)

# In f16 half the bits are five, and numbers from 1/32 to 32 are far from the edges of the range.
SUM = f"%s = addf {{}} {R}; addf %s, {{}} {R}"
PRODUCT, QUOTIENT = SUM.replace("addf", "mulf"), SUM.replace("addf", "divf")

test_a_refutation_survives_the_loss_of_half_the_bits = table(
    "() -> f16",
    *(
        row
        for source, near, far in [
            (SUM.format("4.0, 4.0", "8.0"), ("15.25", "16.75"), ("15.2", "16.8")),
            (SUM.format("4.0, -12.0", "8.0"), ("-1.25", "1.25"), ("-1.26", "1.26")),
            (PRODUCT.format("4.0, 2.0", "-2.0"), ("-15.0", "-17.0"), ("-14.9", "-17.1")),
            (QUOTIENT.format("24.0, 3.0", "0.5"), ("15.0", "17.0"), ("14.9", "17.1")),
            (f"%s = addf 4.0, 4.0 {R}; divf 16.0, %s {R}", ("1.88", "2.12"), ("1.86", "2.14")),
            (f"%s = addf 4.0, 4.0 {R}; mulf %s, %s {R}", ("1.0", "1000.0"), ()),
            (f"%s = addf 4.0, -3.875 {R}; divf 1.0, %s {R}", ("-500.0",), ()),
            (SUM.format("0.03125, 1.0", "1.0"), ("500.0",), ()),
            (f"math.fma 4.0, 2.0, 8.0 {R}", ("15.25", "16.75"), ("15.2", "16.8")),
            # Numbers so round that no step would round have no error at all.
            (SUM.format("1.0, 1.25", "1.5"), (), ("3.752",)),
            (SUM.format("1.0, 1.125", "1.5"), ("3.627",), ()),
            (QUOTIENT.format("2.0, 2.0", "0.5"), (), ("2.002",)),
            (QUOTIENT.format("3.0, 1.5", "0.5"), ("3.998",), ()),
            (f"addf 4.0, 4.0 {R}", (), ("8.01",)),
            (f"%s = addf 4.0, 4.0 {R}; %n = negf %s; addf %n, 4.0 {R}", ("-4.5",), ("-5.0",)),
        ]
        for row in [*((source, "unknown", x) for x in near), *((source, "refuted", x) for x in far)]
    ),
    (f"%c = cmpf olt, 1.0, 9.0 {R}; uitofp %c : i1 to f16", "refuted", "0.0"),
    (f"truncf 3.75 {R} : f32 to f16", "refuted", "1.0"),
    (f"truncf 4.0 {R} : f32 to f16", "unknown", "1.0"),
    (f"truncf 0.125 {R} : f32 to f16", "unknown", "1.0"),
    (f"truncf 0.0 {R} : f32 to f16", "unknown", "-0.0"),
)
