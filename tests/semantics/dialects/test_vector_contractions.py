"""Float contractions: their operands, and when the order of the sum cannot matter."""

import pytest

from tests.pairs import decision, verdict
from tests.semantics.tables import POISON, SAME, results, table, text_of

MAPS = "affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>"
W = "vector<2xf32>"


def dot(a="%a", b="%b", start="%c", type=W):
    return (
        f'vector.contract {{indexing_maps = [{MAPS}], iterator_types = ["reduction"]}} '
        f"{a}, {b}, {start} : {type}, {type} into f32"
    )


def numbers(a, start, type=W):
    return f"%a = constant {a} : {type}; %b = constant 1.0 : {type}; %c = constant {start} : f32;"


def first_only(op):
    return f"%m = constant [1, 0] : vector<2xi1>; vector.mask %m {{ {op} }} : vector<2xi1> -> f32"


test_one_poison_factor_is_enough = results(
    "f32", (f"{numbers(1.0, 0.0)}%p = ub.poison : {W}; {dot('%p')}", POISON)
)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (numbers([1.5, 2.0], 1.0, "vector<2xf16>") + dot(type="vector<2xf16>"), 4.5, "proved"),
        (numbers([1.0, 2.0], 3.0) + dot(), -6.0, "refuted"),
        (numbers([5.0, 0.1], 3.0) + first_only(dot()), 7.0, "refuted"),
    ],
    ids=["narrow factors", "the other sign", "a masked product"],
)
def test_an_exact_sum(source, target, expected):
    assert verdict(text_of("() -> f32", source, str(target))) == expected


@pytest.mark.parametrize(
    ("factors", "start", "is_exact"),
    [
        ([0.25, 1.0], 0.0625, True),
        ([0.125, 1.0], 0.0, False),
        ([1.0, 1.0], 0.03125, False),
        ([2.0**20 - 2, 1.0], 0.0, True),
        ([2.0**20 - 1, 1.0], 0.0, False),
    ],
    ids=["round", "a fine factor", "a fine start", "small", "large"],
)
def test_only_a_sum_that_surely_never_rounds_is_refuted(factors, start, is_exact):
    found = decision(text_of("() -> f32", numbers(factors, start) + dot(), "77.0"))
    assert found.verdict == ("refuted" if is_exact else "unknown")
    assert is_exact or "the order in which vector.contract adds" in found.reason


def test_a_product_that_is_masked_off_adds_no_orders():
    one = "vector<1xf32>"
    heads = "".join(f"%{x}0 = vector.shuffle %{x}, %{x} [0] : {W}, {W};" for x in "ab")
    source = heads + dot("%a0", "%b0", type=one)
    text = text_of(f"(%a: {W}, %b: {W}, %c: f32) -> f32", source, first_only(dot()))
    assert verdict(text, switches=["nans-equal", "defined-inputs"]) == "proved"


NO_PRODUCT = numbers(1.0, -0.0) + first_only(dot()).replace("[1, 0]", "false")

test_without_a_product_the_accumulator_keeps_its_sign = table(
    "() -> f32",
    (NO_PRODUCT, SAME, "-0.0"),
    (NO_PRODUCT, "unknown", "0.0"),
    (NO_PRODUCT, "refuted", "1.0"),
    (numbers(-0.0, -0.0) + first_only(dot()), "proved", "0.0"),
)
