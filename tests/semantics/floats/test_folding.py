"""The real numbers for which a folded constant stands."""

import pytest

from semantics.floats.folding import foldings_of, meanings_of
from semantics.floats.formats import F16
from tests.semantics.floats.formulas import exact, formula, half

A, B = exact(half(0.1)), exact(half(0.7))


def meanings(text, *constants):
    return meanings_of(formula(text).number, foldings_of(set(constants), F16, False))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.7", A + B),
        ("0.1 - 0.7", A - B),
        ("0.1 * 0.7", A * B),
        ("0.1 / 0.7", A / B),
        ("0.1 * 0.7 + 0.7", A * B + B),
        ("0.1 + 1", A + 1),
    ],
)
def test_a_constant_stands_for_the_real_value_of_its_folding(text, value):
    assert value in meanings(text, A, B)


def stood_for(constants, has_reciprocals):
    return {x for each in foldings_of(constants, F16, has_reciprocals).values() for x in each}


def test_a_constant_may_be_divided_by_a_folding():
    assert A / (A + B) in stood_for({A, B}, has_reciprocals=False)


@pytest.mark.parametrize("has_reciprocals", [False, True])
@pytest.mark.parametrize("divisor", [B, A + B], ids=["a constant", "a sum"])
def test_a_reciprocal_takes_its_flag(divisor, has_reciprocals):
    assert (1 / divisor in stood_for({A, B}, has_reciprocals)) is has_reciprocals


def test_one_constant_may_be_folded_three_times():
    assert A * A * A in meanings("0.1 * 0.1 * 0.1", A)


def test_four_constants_are_not_folded():
    assert A * B * B * B not in meanings("0.1 * 0.7 * 0.7 * 0.7", A, B)


def test_nothing_stands_for_an_overflow_or_an_underflow():
    foldings = foldings_of({exact(half(60000)), exact(half(0.0001))}, F16, False)
    assert all(foldings)
    assert meanings_of(half(0), foldings) == [0]
