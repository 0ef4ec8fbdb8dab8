"""Identities over the reals under reassoc and arcp. In a body, `[x]` is `fastmath<x>`."""

import re

from tests.semantics.tables import table


def rows(*rows, signature="(%a: f32, %b: f32, %c: f32) -> f32", seconds_if_unknown=4):
    def spelled(body):
        body = re.sub(r"\bR\b", "reassoc", body)
        return re.sub(r"\[([a-z, ]+)\]", r"fastmath<\1>", body)

    return table(
        signature,
        *((spelled(s), verdict, spelled(t)) for s, verdict, t in rows),
        seconds_if_unknown=seconds_if_unknown,
    )


LEFT, RIGHT = "%s = addf %a, %b {}; addf %s, %c {}", "%s = addf %b, %c {}; addf %a, %s {}"


def both(body, flags):
    return body.replace("{}", f"[{flags}]" if flags else "")


test_regrouping = rows(
    (both(LEFT, "R"), "proved", both(RIGHT, "R")),
    (both(LEFT, "R"), "proved", both(RIGHT, "")),
    (both(LEFT, "fast"), "proved", both(RIGHT, "fast")),
    (
        "%s = subf %a, %b [R]; %t = addf %s, %c [R]; math.exp %t",
        "proved",
        "%s = addf %a, %c [R]; %t = subf %s, %b [R]; math.exp %t",
    ),
    (
        "%s = addf %a, %b [R, nsz]; subf %s, %c [R]",
        "refuted",
        "%s = subf %a, %c; addf %s, %b [R, nsz]",
    ),
    (both(LEFT, "R"), "refuted", both(RIGHT, "R").replace("addf %a", "subf %a")),
    (LEFT.format("", "[R]"), "refuted", both(RIGHT, "R")),
    (LEFT.format("[R]", ""), "refuted", both(RIGHT, "R")),
    (both(LEFT, "arcp, afn"), "refuted", both(RIGHT, "")),
    (both(LEFT, "R"), "refuted", both(RIGHT, "R, nnan")),
    (both(LEFT, "R"), "refuted", both(RIGHT, "R, nsz")),
    (
        "%s = addf %a, %b [R, nsz]; %n = negf %s; subf %n, %c [R, nsz]",
        "proved",
        "%s = addf %b, %c; %t = addf %a, %s; negf %t",
    ),
)

FACTORED, SPREAD = "%s = addf %a, %b {}; mulf %s, %c {}", "%p = mulf %a, %c; %q = mulf %b, %c;"
CANCELLED = "%s = addf %a, %b {}; subf %s, %b {}"

test_zeros_keep_their_sign_without_nsz = rows(
    (both(FACTORED, "R, nsz"), "proved", SPREAD + "addf %p, %q"),
    (both(FACTORED, "R"), "refuted", SPREAD + "addf %p, %q"),
    ("%s = subf %a, %b [R]; subf %s, %c [R]", "refuted", "%s = addf %b, %c; subf %a, %s"),
    (both(CANCELLED, "R, nsz"), "proved", "return %a"),
    (both(CANCELLED, "R"), "refuted", "return %a"),
    (both(CANCELLED, "R, nsz"), "refuted", "return %b"),
)

DETOUR = "%s = addf %a, 1.0e30; %t = addf %s, %b; subf %t, {}"

test_any_identity_is_proved_however_inaccurate = rows(
    ("addf %a, %b [R, nsz]", "proved", DETOUR.format("1.0e30")),
    ("addf %a, %b [R, nsz]", "refuted", DETOUR.format("2.0e30")),
    ("addf %a, %b [nsz]", "refuted", DETOUR.format("1.0e30")),
    ("mulf %a, 3.0 [fast]", "proved", "%s = addf %a, %a [fast]; addf %s, %a [fast]"),
    ("mulf %a, 100.0 [fast]", "proved", "%p = mulf %a, 4.0 [fast]; mulf %p, 25.0 [fast]"),
)

test_an_fma_needs_contract = rows(
    (both(FACTORED, "R, nsz, contract"), "proved", SPREAD + "math.fma %a, %c, %q"),
    (both(FACTORED, "R, nsz"), "unknown", SPREAD + "math.fma %a, %c, %q"),
    ("math.fma %a, %b, %a [R, nsz]", "proved", "%s = addf %b, 1.0; mulf %s, %a"),
    ("math.fma %a, %b, %a [R, nsz]", "refuted", "%s = addf %b, 2.0; mulf %s, %a"),
)

BY_RECIPROCAL, TWICE = "%i = divf 1.0, %b {}; mulf %a, %i {}", "%q = divf %a, %b {}; divf %q, %c {}"
BY_PRODUCT = "%p = mulf %b, %c {}; divf %a, %p {}"
THERE_AND_BACK = "%p = mulf %a, %b {}; divf %p, %b {}"

test_quotients = rows(
    ("divf %a, %b [arcp]", "proved", both(BY_RECIPROCAL, "arcp")),
    (both(BY_RECIPROCAL, "arcp"), "proved", "divf %a, %b"),
    ("divf %a, %b [R]", "refuted", both(BY_RECIPROCAL, "")),
    ("divf %a, %b [arcp]", "refuted", "%i = divf 1.0, %a; mulf %b, %i"),
    ("%q = divf %b, %c [arcp]; divf %a, %q [arcp]", "proved", "%q = divf %c, %b; mulf %a, %q"),
    (both(TWICE, "R, arcp"), "proved", both(BY_PRODUCT, "R, arcp")),
    (both(TWICE, "fast"), "proved", both(BY_PRODUCT, "fast")),
    (both(TWICE, "R"), "unknown", both(BY_PRODUCT, "")),
    (both(TWICE, "arcp"), "refuted", both(BY_PRODUCT, "")),
    (both(TWICE, "R, arcp"), "unknown", both(BY_PRODUCT, "R, arcp, afn")),
    (both(TWICE, "fast"), "refuted", "%p = addf %b, %c; divf %a, %p"),
    ("%q = divf %a, %b [R]; mulf %q, %c [R]", "proved", "%p = mulf %a, %c; divf %p, %b"),
    (both(THERE_AND_BACK, "R, nnan"), "proved", "return %a"),
    (both(THERE_AND_BACK, "R"), "refuted", "return %a"),
)

SCALED = "%p = mulf %a, 0.1 [R]; mulf %p, 3.0 [R]"

THIRD_TIMES = "%t = divf %a, 3.0 {}; mulf %t, 5.0 {}"

test_a_constant_may_be_a_folded_one = rows(
    ("divf %a, 3.0 [arcp]", "proved", "mulf %a, 0x3EAAAAAB"),
    ("divf %a, 3.0 [arcp]", "refuted", "mulf %a, 0x3EAAAAAA"),
    ("divf %a, 3.0 [R]", "refuted", "mulf %a, 0x3EAAAAAB"),
    ("divf %a, 3.0 [R, arcp]", "proved", "mulf %a, 0x3EAAAAAB"),
    (both(THIRD_TIMES, "R"), "unknown", "%t = mulf %a, 0x3EAAAAAB; mulf %t, 5.0"),
    (
        "%t = divf %a, 3.0 [R]; addf %t, 1.0 [R]",
        "unknown",
        "%t = mulf %a, 0x3EAAAAAB; addf %t, 1.0",
    ),
    (both(THIRD_TIMES, "R, arcp"), "proved", "%t = mulf %a, 0x3EAAAAAB; mulf %t, 5.0"),
    (SCALED, "proved", "mulf %a, 0x3E99999A"),
    (SCALED, "unknown", "mulf %a, 0x3E999999"),
    (SCALED, "refuted", "mulf %a, 0.31"),
    (SCALED, "refuted", "mulf %a, 0xBE99999A"),
    ("%s = addf %a, 0.1 [R, nsz]; subf %s, 0.7 [R, nsz]", "proved", "addf %a, 0xBF199999"),
    (
        "%p = mulf %a, 0.1 [R]; %q = mulf %p, 3.0 [R]; divf %q, 7.0 [R]",
        "proved",
        "mulf %a, 0x3D2F8AF9",
    ),
)

EXPS = "%x = math.exp %a {}; %y = math.exp %b {}; mulf %x, %y {}"
ROOTS = "%x = math.sqrt %a {}; mulf %x, %x {}"

test_functions = rows(
    (both(EXPS, "R, nsz"), "proved", "%s = addf %a, %b [R]; math.exp %s [R]"),
    (both(EXPS, "R, nsz"), "unknown", "%s = mulf %a, %b [R]; math.exp %s [R]"),
    (both(EXPS, "R, nsz"), "unknown", "%s = addf %a, %b [R]; math.exp2 %s [R]"),
    (both(EXPS, "R, nsz"), "unknown", "%s = addf %a, %b [R]; math.exp %s [R, afn]"),
    (
        "%x = math.exp %a [R, arcp]; divf %c, %x [R, arcp, nsz]",
        "proved",
        "%n = negf %a; %x = math.exp %n [R]; mulf %c, %x",
    ),
    (
        "%x = math.powf %a, %b [R, nsz]; mulf %x, %a [R, nsz]",
        "proved",
        "%s = addf %b, 1.0; math.powf %a, %s [R]",
    ),
    ("math.powf %a, 3.0 [fast]", "proved", "%p = mulf %a, %a; mulf %p, %a"),
    ("math.powf %a, 8.0 [fast]", "proved", "%p = mulf %a, %a; %q = mulf %p, %p; mulf %q, %q"),
    ("%s = addf %a, %b [fast]; math.exp %s [fast]", "proved", both(EXPS, "fast")),
    (both(ROOTS, "R, nnan, nsz"), "proved", "return %a"),
    (both(ROOTS, "R, nsz"), "refuted", "return %a"),
    seconds_if_unknown=1,  # a flagged function may give anything, so replays only use up the time
)

test_a_reduction_may_take_any_order = rows(
    (
        "vector.reduction <mul>, %v, %a [R] : vector<3xf32> into f32",
        "proved",
        "%p = vector.reduction <mul>, %v : vector<3xf32> into f32; mulf %p, %a",
    ),
    (
        "%s = vector.reduction <add>, %v [fast] : vector<3xf32> into f32; addf %s, %a [fast]",
        "proved",
        "vector.reduction <add>, %v, %a [fast] : vector<3xf32> into f32",
    ),
    signature="(%a: f32, %v: vector<3xf32>) -> f32",
)

PRODUCT = "%p = mulf %a, %b {}; mulf %p, %c {}"
OVER_DIFFERENCE = "%s = subf %a, %b {}; divf %c, %s {}"
OVER_OPPOSITE = "%s = subf %b, %a; %n = negf %c; divf %n, %s"

test_no_identity_holds_outside_the_reals = rows(
    (
        both(PRODUCT, "fast"),
        "refuted",
        "%p = mulf %a, %b; %q = mulf %p, %c; %u = mulf %q, %b; divf %u, %b",
    ),
    (
        "%s = subf %b, %c [R, nsz]; %p = mulf %a, %s [R, nsz]; divf %p, %s [R, nsz, nnan]",
        "refuted",
        "%s = addf %b, %c; %p = mulf %a, %s; divf %p, %s",
    ),
    (
        both(PRODUCT, "fast"),
        "refuted",
        "%x = math.sqrt %a [R]; %y = mulf %x, %x; %p = mulf %y, %b; mulf %p, %c",
    ),
    (
        both(PRODUCT, "fast"),
        "refuted",
        "%x = math.powf %a, 0.5 [R]; %y = math.powf %a, -0.5 [R]; %one = mulf %x, %y;"
        "%p = mulf %a, %b; %q = mulf %p, %c; mulf %q, %one",
    ),
    (
        both(LEFT, "fast"),
        "refuted",
        "%s = addf %a, %b; %t = addf %s, %c; %z = mulf %a, 0x7F800000; %n = subf %z, %z;"
        "addf %t, %n",
    ),
    (both(OVER_DIFFERENCE, "R"), "refuted", OVER_OPPOSITE),
    (both(OVER_DIFFERENCE, "R, nsz"), "proved", OVER_OPPOSITE),
    (
        "%s = addf %a, %b [R]; %t = addf %s, %c [R]; divf %a, %t [R]",
        "proved",
        "%s = addf %b, %c [R]; %t = addf %s, %a [R]; divf %a, %t [R]",
    ),
)

test_an_expression_may_become_a_constant = rows(
    ("%s = addf %a, %b [R, nsz]; %t = subf %s, %a [R, nsz]; subf %t, %b [R, nsz]", "proved", "0.0"),
    ("%s = addf %a, 2.0 [R, nsz]; subf %s, %a [R, nsz]", "proved", "2.0"),
    ("%s = addf %a, 2.0 [R, nsz]; subf %s, %a [R, nsz]", "refuted", "3.0"),
    ("subf %a, %a [R, nsz]", "refuted", "0.0"),
    ("mulf %a, 0.0 [R, nsz]", "refuted", "0.0"),
    ("mulf %a, 0.0 [R, nsz, nnan]", "proved", "0.0"),
)

FUSED = "%p = mulf %a, %b [contract]; %s = addf %p, %a [fast]; addf %s, %c [fast]"

test_only_a_product_with_contract_is_fused = rows(
    (
        "%p = mulf %a, %b; addf %p, %c [fast]",
        "refuted",
        "%p = mulf %a, %b [contract]; addf %p, %c [fast]",
    ),
    (
        "%p = mulf %a, %b; subf %c, %p [fast]",
        "refuted",
        "%p = mulf %a, %b [contract]; %n = negf %p; addf %n, %c [fast]",
    ),
    (
        "%p = mulf %a, %b [contract]; %s = addf %p, %c [fast]; addf %s, %a [fast]",
        "proved",
        FUSED,
    ),
    ("%p = mulf %a, %b [R]; addf %p, %c [R, nsz, contract]", "unknown", "math.fma %a, %b, %c"),
)

FENCED = (
    '%s = addf %a, %b [R]; %f = "llvm.intr.arithmetic.fence"(%s) : (f32) -> f32; addf %f, %c [R]'
)

test_permission_is_shared_between_ops = rows(
    (FENCED, "refuted", both(RIGHT, "R")),
    ("%q = divf %a, %b [arcp]; mulf %q, %c [R]", "refuted", "%p = mulf %a, %c; divf %p, %b"),
    (
        "%p = mulf %a, %c; %q = mulf %b, %c [R, nsz]; addf %p, %q [R, nsz]",
        "refuted",
        both(FACTORED, ""),
    ),
    ("%i = divf 1.0, %b [arcp]; mulf %a, %i [R, arcp]", "proved", "divf %a, %b [arcp]"),
)

test_a_refutation_survives_the_sign_that_nsz_gave_earlier = rows(
    (
        "%k = cmpf olt, %a, %b; %s = addf %a, 0.0 [R, nsz]; %p = mulf %s, %b [R];"
        "%q = select %k, %p, %s; mulf %q, %c [R]",
        "unknown",
        "%k = cmpf olt, %a, %b; %p = mulf %b, %c [R]; %q = select %k, %p, %c; mulf %q, %a [R]",
    ),
)

GENERATED = (
    "%r = tensor.generate %n {{; ^bb0(%i: index):; %x = tensor.extract %t[%i] : tensor<?xf32>;"
    "%y = {} [fast]; tensor.yield %y : f32; }} : tensor<?xf32>"
)

test_flags_in_each_element_of_a_tensor = rows(
    (GENERATED.format("addf %a, %x"), "proved", GENERATED.format("addf %a, %x")),
    (GENERATED.format("addf %a, %x"), "refuted", GENERATED.format("subf %x, %a")),
    signature="(%a: f32, %t: tensor<?xf32>, %n: index) -> tensor<?xf32>",
)

SCALED_QUOTIENT = "%q = divf %a, %b {}; mulf %q, %c [R, nsz]"
LATE_QUOTIENT = "%p = mulf %a, %c; divf %p, %b [nsz]"

test_nsz_may_not_move_to_a_divisor = rows(
    (both(SCALED_QUOTIENT, "R"), "unknown", LATE_QUOTIENT),
    (both(SCALED_QUOTIENT, "R, nsz"), "proved", LATE_QUOTIENT),
    (
        "%p = mulf %a, %a [R, arcp, nsz]; %q = divf %p, %b [R, arcp]; divf %q, %c [R, arcp]",
        "refuted",
        "%p = mulf %a, %a; %q = mulf %b, %c [nsz]; divf %p, %q",
    ),
)

test_a_constant_stands_for_no_neighbour = rows(
    ("divf %a, 0x3FFFFFFD [arcp]", "refuted", "divf %a, 0x3FFFFFFC"),
    ("mulf %a, 0x3EAAAAAB [arcp]", "proved", "divf %a, 3.0"),
    ("mulf %a, 1.0e-7 [R]", "refuted", "mulf %a, 0x34000000"),
)

test_a_negation_hides_nothing = rows(
    ("%n = negf %a; addf %a, %n [R, nsz]", "refuted", "0.0"),
    ("%n = negf %a; addf %a, %n [R, nsz, nnan]", "proved", "0.0"),
    ("%s = addf %a, %b [R, nsz]; subf %s, %b [R, nsz]", "proved", "return %a"),
    (
        '%s = addf %a, %b [R]; %n = negf %s; %f = "llvm.intr.arithmetic.fence"(%n) : (f32) -> f32;'
        "%m = negf %f; addf %m, %c [R]",
        "unknown",
        both(RIGHT, ""),
    ),
)

TIMES_ROOT, ROOT_OF_MULTIPLE = "%x = math.sqrt %a {}; mulf %x, 3.0 {}", "%p = mulf %a, 9.0;"

test_a_refutation_survives_what_a_neighbour_may_join = rows(
    (both(TIMES_ROOT, "R"), "unknown", ROOT_OF_MULTIPLE + "math.sqrt %p"),
    (TIMES_ROOT.format("", "[R]"), "refuted", ROOT_OF_MULTIPLE + "math.sqrt %p"),
)

test_a_lone_op_may_start_from_a_neutral_element = rows(
    ("addf %a, %b [R, nsz]", "proved", "%s = addf 0.0, %a [R, nsz]; addf %s, %b [R, nsz]"),
    ("addf %a, %b [R]", "refuted", "%s = addf 0.0, %a [R]; addf %s, %b [R]"),
)

test_a_product_may_keep_arcp = rows(
    ("%i = divf 1.0, %b [arcp]; divf %a, %i [arcp]", "proved", "mulf %a, %b [arcp]"),
    ("%i = divf 1.0, %b [arcp]; divf %i, %a [arcp]", "refuted", "mulf %a, %b [arcp]"),
)

TWICE_NEGATED = "%p = mulf %a, %b [arcp, nnan]; %n = negf %p; %m = negf %n [ninf];"

test_a_double_negation_is_no_part_of_itself = rows(
    (TWICE_NEGATED + "mulf %m, %a [R]", "proved", TWICE_NEGATED + "mulf %a, %m [R]"),
    (TWICE_NEGATED + "mulf %m, %a [R]", "refuted", TWICE_NEGATED + "mulf %n, %a [R]"),
)
