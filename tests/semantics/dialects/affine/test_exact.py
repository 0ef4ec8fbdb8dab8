"""Exact arithmetic on 4-bit indices, against Python's integers on every input."""

import operator
from itertools import product

import pytest

from semantics.dialects.affine.exact import Exact
from semantics.terms import FALSE, variable
from semantics.terms.traversal import Evaluator
from semantics.values import Int
from tests.semantics.dialects.runs import DEFINED, assumed, gives
from tests.semantics.tables import POISON

WIDTH = 4
INDICES = range(-8, 8)


def number(value):
    return Exact.number(value, WIDTH)


def extended(name, width, *, signed=False):
    return Exact.of(Int(variable(name, width).resized(WIDTH, signed=signed)))


def operand(kind, name):
    """A value, and the integer that it stands for at each value of its variable."""
    small = extended(name, 2)
    return {
        "any": (extended(name, WIDTH), {n % 16: n for n in INDICES}),
        "-2..1": (extended(name, 2, signed=True), {n % 4: n for n in range(-2, 2)}),
        "0..1": (extended(name, 1), {0: 0, 1: 1}),
        "0..3": (small, {n: n for n in range(4)}),
        "1..4": (small + number(1), {n: n + 1 for n in range(4)}),
        "-3..0": (small * number(-1), {n: -n for n in range(4)}),
        "-4..-1": (small + number(-4), {n: n - 4 for n in range(4)}),
        "0..21": (small * number(7), {n: 7 * n for n in range(4)}),
        "-3": (Exact.of(Int.of(-3, WIDTH)), {0: -3}),
        "2": (number(2), {0: 2}),
        "20": (number(20), {0: 20}),
    }[kind]


OPERATIONS = {
    "+": (Exact.__add__, operator.add),
    "*": (Exact.__mul__, operator.mul),
    "min": (Exact.min, min),
    "max": (Exact.max, max),
    "floordiv": (Exact.floordiv, operator.floordiv),
    "ceildiv": (Exact.ceildiv, lambda a, b: -(-a // b)),
    "mod": (Exact.mod, operator.mod),
}
DIVISIONS = "floordiv", "ceildiv", "mod"
KINDS = "any", "-2..1", "1..4", "-4..-1", "0..21", "-3", "2", "20"


def computed(left, name, right):
    """The result, and each model with the integer that it should then be."""
    (a, xs), (b, ys) = operand(left, "a"), operand(right, "b")
    on_terms, on_integers = OPERATIONS[name]
    return on_terms(a, b), [
        ({"a": m, "b": n}, on_integers(x, y))
        for (m, x), (n, y) in product(xs.items(), ys.items())
        if y > 0 or name not in DIVISIONS
    ]


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_result_is_exact_and_within_its_range(name):
    for left, right in product(KINDS, repeat=2):
        result, cases = computed(left, name, right)
        evaluator = Evaluator(result.wide.resized(16, signed=True), result.bits)
        for model, exact in cases:
            assert evaluator.of_roots(model) == [exact % 2**16, exact % 2**WIDTH], (left, right)
            assert result.low <= exact <= result.high, (left, right)


@pytest.mark.parametrize(
    "expression",
    [
        *("any + 0..3", "-2..1 * -3", "0..3 min 1..4", "0..3 max 1..4"),
        *("any mod 1..4", "any mod 0..1", "-3..0 floordiv 1..4", "-3..0 ceildiv 1..4"),
    ],
)
def test_a_range_is_no_wider_than_it_must_be(expression):
    result, cases = computed(*expression.split())
    values = [exact for _, exact in cases]
    assert (result.low, result.high) == (min(values), max(values))


@pytest.mark.parametrize(("left", "right"), [("any", "0..21"), ("0..21", "any")])
def test_values_of_two_widths_are_compared_exactly(left, right):
    (a, xs), (b, ys) = operand(left, "a"), operand(right, "b")
    is_less = Evaluator(a.is_less(b))
    for (m, x), (n, y) in product(xs.items(), ys.items()):
        assert is_less({"a": m, "b": n}) == (x < y)


@pytest.mark.parametrize("name", ["+", "*"])
def test_an_overflow_is_a_result_that_is_no_index(name):
    result, cases = computed("any", name, "any")
    overflowed = Evaluator(result.overflowed)
    assert all(overflowed(model) == (exact not in INDICES) for model, exact in cases)


def test_a_product_that_just_fits_needs_no_check():
    assert computed("-2..1", "*", "-2..1")[0].overflowed is FALSE


@pytest.mark.parametrize("width", [1, 2, 64])
def test_an_operand_fits_its_own_width(width):
    assert Exact.of(Int(variable("a", width))).always_fits


def test_a_division_up_counts_only_the_least_index_as_an_overflow():
    overflowed = Evaluator(computed("any", "ceildiv", "2")[0].overflowed)
    assert [n for n in INDICES if overflowed({"a": n % 16})] == [-8]


def apply(expression, dimension, symbol):
    return f"affine.apply affine_map<(d0)[s0] -> ({expression})>({dimension})[{symbol}]"


LEAST = f"%c{-(2**63)}"
test_maps = gives(
    "(%n: index) -> index",
    {
        "a divisor of one": (apply("d0 floordiv s0", "%c7", "%n"), 7, {"arg0": 1}),
        "a poison operand": ("%p = ub.poison;" + apply("d0 + s0", "%p", "%p"), POISON),
        "constants that overflow": (apply("d0 + s0", LEAST, LEAST), POISON),
    },
)


@pytest.mark.parametrize(("divisor", "may_be_zero"), [("s0", True), ("(s0 + 1)", False)])
def test_only_a_divisor_that_may_be_bad_needs_a_reading(divisor, may_be_zero):
    body = "%n = index_castui %x : i8 to index;" + apply(f"d0 mod {divisor}", "%c7", "%n")
    assert ("affine-divisors" in assumed(f"(%x: i8 {DEFINED}) -> index", body)) == may_be_zero
