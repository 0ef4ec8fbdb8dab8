import pytest

from semantics.execution.settings import Goal
from semantics.tolerance import Tolerance
from tests.pairs import verdict
from tests.semantics.dialects.runs import assumed, gives, outcome_of, possible
from tests.semantics.execution.running import ran
from tests.semantics.tables import table, text_of

ONE, E, LARGEST, INFINITY, MINUS = 0x3F800000, 0x402DF854, 0x7F7FFFFF, 0x7F800000, 0x80000000
NEAR_E = {E - 1, E, E + 1}
SIGNATURE = "(%x: f32) -> f32"

test_a_refutation_allows_one_ulp_but_at_special_values = gives(
    "() -> f32",
    {
        "exp 1": ("math.exp 1.0", NEAR_E),
        "exp 1000": ("math.exp 1000.0", {LARGEST, INFINITY}),
        "log2 0.5": ("math.log2 0.5", {(MINUS | ONE) + n for n in (-1, 0, 1)}),
        **{f"{op} 1": (f"math.{op} 1.0", 0) for op in ("acos", "acosh", "log10", "log2")},
        "atanh 1": ("math.atanh 1.0", INFINITY),
        "atanh -1": ("math.atanh -1.0", MINUS | INFINITY),
        "log1p -1": ("math.log1p -1.0", MINUS | INFINITY),
    },
    goal=Goal.REFUTATION,
)


@pytest.mark.parametrize(
    ("operand", "in_target", "expected"),
    [("1.0", False, NEAR_E), ("1.0", True, {E}), ("%x", False, {E}), ("%x", True, {E})],
    ids=["source constant", "target constant", "source input", "target input"],
)
def test_in_a_proof_only_a_constant_in_the_source_may_be_off(operand, in_target, expected):
    assert (
        possible(SIGNATURE, f"math.exp {operand}", {"arg0": ONE}, in_target=in_target) == expected
    )


@pytest.mark.parametrize(
    ("type", "in_target", "expected"),
    [("f16", False, True), ("bf16", False, True), ("f16", True, False), ("f64", False, False)],
)
def test_only_a_narrow_float_in_the_source_may_go_by_way_of_f32(type, in_target, expected):
    outcome = outcome_of(f"(%x: {type}) -> {type}", "math.exp %x", in_target=in_target)
    choices = (*outcome.universal_choices, *outcome.existential_choices)
    assert any(choice.kind == "precision" for choice in choices) == expected


test_the_neighbour_of_the_least_number_is_zero = table(
    "() -> f8E4M3FNUZ", ("math.sin 0x81", "proved", "0.0"), ("math.sin 0x81", "refuted", "0x80")
)


def test_under_a_tolerance_the_source_has_no_choice_of_value():
    source = ran("() -> f16", "math.exp 1.0", tolerance=Tolerance.parse("1 ulp")).source
    assert {choice.kind for choice in source.universal_choices} == {"NaN f16"}


def test_a_transcendental_is_a_reading_and_a_reason_for_unknown():
    assert "transcendentals" in assumed(SIGNATURE, "math.exp %x")
    assert "no spec gives exp bit for bit" in outcome_of(SIGNATURE, "math.exp %x").approximations


def test_one_constant_operand_is_not_enough_to_fold():
    assert possible(SIGNATURE, "math.powf %x, 3.0", {"arg0": 0x40000000}) == {0x41000000}


def test_log1p_is_nan_below_minus_one_in_any_library():
    is_nan = "%y = math.log1p -1.5 : f32; math.isnan %y : f32"
    assert verdict(text_of("() -> i1", "return %true", is_nan)) == "proved"
