"""Which expressions are the same over the reals, and where they are zero."""

from fractions import Fraction

import pytest

from semantics.floats.expressions import Expression, Reals, TooLarge, reciprocal_form
from semantics.terms import fp
from tests.semantics.floats.formulas import formula, half


@pytest.mark.parametrize(
    ("a", "b", "are_equal"),
    [
        ("a * 2", "a + a", True),
        ("a / b + c", "(a + c * b) / b", True),
        ("a / b + c / d", "(a * d + c * b) / (b * d)", True),
        ("a / b + c", "(a + c) / b", False),
        ("(a - a) / (a - a)", "b", False),
        ("b", "(a - a) / (a - a)", False),
        ("square_root(a)", "square_root(b)", False),
        ("exp(2 * a)", "exp(a) * exp(a)", True),
        ("exp(0.5 * a)", "exp(a)", False),
        ("exp(0.5 * a)", "exp(0.25 * a)", False),
        ("exp(a)", "exp(b)", False),
        ("power(a, 0.5)", "a", False),
        ("power(a, -2)", "1 / (a * a)", True),
        ("power(a, 8)", " * ".join("a" * 8), True),
        ("power(a, 9)", " * ".join("a" * 9), False),
    ],
)
def test_identities(a, b, are_equal):
    assert Reals().are_equal(formula(a), formula(b)) == are_equal


def product_of_sums(m, n):
    sums = (" + ".join(f"{x}{i}" for i in range(count)) for x, count in (("a", m), ("b", n)))
    return formula("({}) * ({})".format(*sums))


def test_up_to_300_monomials_are_expanded():
    assert len(Reals().leaves_in(product_of_sums(15, 20))) == 35
    with pytest.raises(TooLarge):
        Reals().leaves_in(product_of_sums(7, 43))


def test_what_is_too_large_to_expand_is_not_taken_for_equal():
    assert not Reals().are_equal(product_of_sums(18, 18), formula("c"))


@pytest.mark.parametrize(
    ("a", "b", "is_implied"),
    [
        ("a / b", "a", True),
        ("a * b", "a", False),
        ("a * b + a * c", "a * (b + c)", True),
        ("a * (b + c)", "a * b + a * c", True),
        ("2 * a - 2 * b", "b - a", True),
        ("a", "a + b", False),
        ("b", "a + b", False),
        ("a * exp(b)", "a", True),
    ],
)
def test_whether_a_zero_of_one_is_a_zero_of_the_other(a, b, is_implied):
    reals = Reals()
    assert (reals.factors(formula(a)) <= reals.factors(formula(b))) == is_implied


def test_a_folded_constant_has_the_zeros_of_what_it_stands_for():
    reals, third = Reals(), {half(0.3333): Fraction(1, 3)}
    assert reals.factors(formula("a + 0.3333"), third) == reals.factors(formula("3 * a + 1"))


@pytest.mark.parametrize(
    ("a", "b", "is_same"),
    [("a * 1", "a", True), ("a * 2", "a", False), ("a * b * c", "a * (b * c)", False)],
)
def test_what_reciprocals_alone_allow(a, b, is_same):
    assert (reciprocal_form(formula(a)) == reciprocal_form(formula(b))) == is_same


def test_a_quotient_in_a_divisor_is_inverted_whatever_its_operands_hash_to():
    for n in range(40):
        divided, multiplied = formula(f"a / (b{n} / c{n})"), formula(f"a * (c{n} / b{n})")
        assert reciprocal_form(divided) == reciprocal_form(multiplied)


def test_a_shared_part_is_expanded_once():
    doubled = formula("a")
    for _ in range(60):
        doubled = Expression(fp.add(doubled.number, doubled.number), "add", (doubled, doubled))
    assert Reals().are_equal(doubled, formula("a" + " * 1024" * 6))
