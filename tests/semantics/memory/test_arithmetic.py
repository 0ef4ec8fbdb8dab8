"""Address arithmetic against Python's, on every number of four bits."""

import operator
from itertools import product

import pytest

from semantics.memory import arithmetic
from semantics.terms import FALSE, TRUE, constant, variable
from semantics.terms.traversal import Evaluator

NUMBERS = range(-8, 8)


def unknowns():
    return variable("x", 4), variable("y", 4)


def forms():
    x, y = unknowns()
    return [x, x + 3, x - 1, x.like(2) + y, x.like(2) - y, y + 3, x + y, *map(x.like, (0, 1, -3))]


def values(*terms):
    """For each x and y, those two and what the terms then are."""
    evaluate = Evaluator(*terms).of_roots
    return ((x, y, *evaluate({"x": x % 16, "y": y % 16})) for x, y in product(NUMBERS, repeat=2))


@pytest.mark.parametrize(
    ("ours", "plain"),
    [
        pytest.param(arithmetic.plus, operator.add, id="plus"),
        pytest.param(arithmetic.minus, operator.sub, id="minus"),
        pytest.param(arithmetic.times, operator.mul, id="times"),
        pytest.param(arithmetic.equal, lambda a, b: a.eq(b), id="equal"),
    ],
)
def test_keeping_constants_apart_changes_no_value(ours, plain):
    pairs = list(product(forms(), repeat=2))
    found, expected = (list(values(*(f(*pair) for pair in pairs))) for f in (ours, plain))
    assert found == expected


def test_addresses_that_differ_by_a_constant_need_no_solver():
    x, y = unknowns()
    assert arithmetic.equal(x + 1, x + 2) is FALSE
    assert arithmetic.equal(x + 15 + 2, x + 1) is TRUE
    assert arithmetic.equal(x + 1, y + 3) is arithmetic.equal(y + 4, x + 2)
    assert arithmetic.times(x + 1, 0) is x.like(0)
    assert arithmetic.split(x.like(2) + y) == (y, 2)


def test_lists_are_equal_only_if_all_their_members_are():
    x, y = unknowns()
    found = arithmetic.all_equal([x, x, y], [x, x.like(1), y.like(2)])
    assert [(x, y) for x, y, holds in values(found) if holds] == [(1, 2)]


@pytest.mark.parametrize("divisor", range(1, 8))
def test_division_rounds_down(divisor):
    for x, _, quotient, remainder in values(*arithmetic.floor_divided(unknowns()[0], divisor)):
        assert (quotient, remainder) == (x // divisor % 16, x % divisor)


def test_a_constant_is_read_with_its_sign():
    assert [arithmetic.signed(constant(n, 4)) for n in NUMBERS] == list(NUMBERS)


def test_a_sum_of_exact_products_does_not_wrap():
    one = arithmetic.exact_product(*unknowns())
    for x, y, total in values(one * 100):
        assert arithmetic.signed(one.like(total)) == x * y * 100


@pytest.mark.parametrize("start", [0, 1, 2, None], ids=lambda start: f"from {start}")
def test_a_product_fits_up_to_the_largest_signed_number(start):
    x, y = unknowns()
    fits = arithmetic.product_fits([y], x if start is None else x.like(start))
    for a, b, holds in values(fits):
        if a >= 0 and b >= 0:
            assert holds == ((a if start is None else start) * b <= 7)
