"""What one op with a relaxing flag may give, and which ops it forms an expression with."""

import pytest

from semantics.floats.rearranging import FlaggedTerms
from semantics.floats.relaxing import deviation
from semantics.terms import constant
from semantics.terms.traversal import Evaluator
from tests.pairs import decision
from tests.semantics.execution.running import ran
from tests.semantics.tables import table, text_of

R, ARCP = "fastmath<reassoc>", "fastmath<arcp>"

test_a_flag_may_be_gained_where_it_changes_nothing = table(
    "() -> f16",
    ("mulf 3.0, 0.1", "unknown", f"mulf 3.0, 0.1 {ARCP}"),
    ("addf 3.0, 0.1", "proved", f"addf 3.0, 0.1 {ARCP}"),
    ("mulf 3.0, 0.1", "unknown", f"mulf 3.0, 0.1 {R}"),
    ("divf 3.0, 2.0", "unknown", f"divf 3.0, 2.0 {ARCP}"),
    ("subf 3.0, 3.0", "proved", f"subf 3.0, 3.0 {R}"),
)

test_a_flag_is_not_gained_where_another_order_would_stay_in_range = table(
    "() -> f16",
    ("mulf 60000.0, 4.0", "unknown", f"mulf 60000.0, 4.0 {R}"),
    ("mulf 60000.0, 0.0", "unknown", f"mulf 60000.0, 0.0 {R}"),
    ("addf 60000.0, 60000.0", "unknown", f"addf 60000.0, 60000.0 {R}"),
    ("divf 0.0, 0x0001", "unknown", f"divf 0.0, 0x0001 {ARCP}"),
    ("divf 1.0, 0x0001", "unknown", f"divf 1.0, 0x0001 {ARCP}"),
    ("mulf 60000.0, 0.0", "proved", f"mulf 60000.0, 0.0 {ARCP}"),
    ("divf 3.0, 0.0", "proved", f"divf 3.0, 0.0 {ARCP}"),
    ("mulf 3.0, 0x7C00", "proved", f"mulf 3.0, 0x7C00 {R}"),
    ("mulf 3.0, 0x7E00", "proved", f"mulf 3.0, 0x7E00 {R}"),
    seconds_if_unknown=0.3,
)

test_an_op_that_changes_nothing_lends_no_flag = table(
    "() -> f16",
    (f"divf 1.5, 1.0 {ARCP}", "unknown", f"divf 4.5, 3.0 {ARCP}"),
    (f"divf 1.0, 4.0 {ARCP}", "proved", f"divf 0.75, 3.0 {ARCP}"),
    (f"subf 0x3D33, 1.0 {R}", "proved", f"mulf 0.1, 3.0 {R}"),
    seconds_if_unknown=0.3,
)

test_away_from_the_edges_a_gained_flag_makes_no_nan = table(
    "() -> i1",
    ("constant 0", "proved", f"%p = mulf 3.0, 0.1 {R} : f16; cmpf uno, %p, %p : f16"),
)


@pytest.mark.parametrize(("type", "expected"), [("f32", True), ("f8E4M3FN", False)])
def test_a_narrow_function_does_not_pass_for_one_in_f32(type, expected):
    execution = ran(f"(%a: {type}) -> {type}", f"math.sqrt %a {R}")
    assert bool(execution.inputs.description(FlaggedTerms)) == expected


test_in_a_format_without_infinity_a_flagged_op_is_an_unknown_function = table(
    "() -> f8E4M3FN",
    (f"addf 1.0, 2.0 {R}", "proved", "3.0"),
    (f"addf 1.0, 2.0 {R}", "unknown", "8.0"),
)

test_a_function_may_give_anything_even_on_round_numbers = table(
    "() -> f16", ("math.sqrt 1.0 fastmath<afn>", "unknown", "2.0")
)


def test_an_unknown_verdict_names_the_flag():
    text = text_of("() -> f16", "math.sqrt 1.0 fastmath<afn>", "2.0")
    assert "one that afn permits" in decision(text).reason


def test_a_function_deviates_only_where_a_model_says_so():
    deviates, _ = deviation("f", 8, [constant(5, 8)])
    assert [Evaluator(deviates)(model) for model in ({}, {("f deviates", (5,)): 1})] == [0, 1]


NSZ = "fastmath<reassoc, nsz>"

test_where_an_expression_ends = table(
    "(%a: f16, %b: f16) -> f16",
    (
        f"%s = addf %a, %b {NSZ}; %n = negf %s fastmath<nsz>; addf %n, %b {NSZ}",
        "proved",
        "negf %a",
    ),
    (f"%x = math.sin %a {R}; %s = addf %x, %b {NSZ}; subf %s, %b {NSZ}", "proved", "math.sin %a"),
)


STORED = "memref.store %t, %m[] : memref<f32>; 0.0"

test_a_rearranged_value_may_be_only_stored = table(
    "(%a: f32, %b: f32, %c: f32, %m: memref<f32>) -> f32",
    (
        f"%s = addf %a, %b fastmath<reassoc>; %t = addf %s, %c fastmath<reassoc>; {STORED}",
        "proved",
        f"%s = addf %b, %c; %t = addf %a, %s; {STORED}",
    ),
    (
        f"%s = addf %a, %b; %t = addf %s, %c fastmath<reassoc>; {STORED}",
        "refuted",
        f"%s = addf %b, %c; %t = addf %a, %s; {STORED}",
    ),
)
