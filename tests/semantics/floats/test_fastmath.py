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
    (f"%s = addf %a, %b {R}; addf %s, %c {R}", "unknown", "%s = addf %b, %c; addf %a, %s"),
    ("divf %a, %b fastmath<arcp>", "unknown", "%i = divf 1.0, %b; mulf %a, %i"),
    ("%i = divf 1.0, %b fastmath<arcp>; mulf %a, %i fastmath<arcp>", "unknown", "divf %a, %b"),
    ("math.exp 1.0 fastmath<afn>", "unknown", "2.7"),
    ("divf 4.0, 2.0 fastmath<afn>", "unknown", "2.001"),
    ("divf 3.0, 3.0 fastmath<arcp>", "unknown", "1.0000001"),
    (f"addf 1.0, -1.0 {R}", "unknown", "-0.0"),
    # ...but a plain mistake still is.
    (f"addf %a, %b {R}", DIFFERS, f"subf %a, %b {R}"),
    ("divf %a, %b fastmath<arcp>", "refuted", "mulf %a, %b"),
    ("%s = addf %a, %b; addf %s, %c", "refuted", f"%s = addf %b, %c {R}; addf %a, %s {R}"),
    ("addf 0.1, 0.2 fastmath<arcp, afn>", "refuted", "0.31"),
    timeout=3,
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

# In f16, rearranging cannot change a result if every number is a multiple of 1/4 below 4.
test_only_round_numbers_refute_a_relaxed_source = table(
    "() -> f16",
    (f"addf 3.5, 0.25 {R}", "refuted", "1.0"),
    (f"addf 3.75, 0.25 {R}", "unknown", "1.0"),
    (f"addf 0.125, 0.125 {R}", "unknown", "1.0"),
    (f"addf -4.0, 2.0 {R}", "unknown", "1.0"),
    ("divf 1.0, 2.0 fastmath<arcp>", "refuted", "1.0"),
    ("divf 1.0, 1.0 fastmath<arcp>", "refuted", "2.0"),
    ("divf 0.5, 0.5 fastmath<arcp>", "refuted", "2.0"),
    ("%q = divf 1.0, 32.0 fastmath<arcp> : f32; truncf %q : f32 to f16", "refuted", "1.0"),
    ("divf 1.5, 1.5 fastmath<arcp>", "unknown", "2.0"),
    ("divf 0.25, 0.25 fastmath<arcp>", "unknown", "2.0"),
    (f"%c = cmpf olt, 1.0, 2.0 {R}; uitofp %c : i1 to f16", "refuted", "0.0"),
    (f"%c = cmpf olt, 1.0, 9.0 {R}; uitofp %c : i1 to f16", "unknown", "0.0"),
)
