"""Identities that polynomials settle, near misses that they must not, and their limits."""

from functools import reduce
from operator import add, mul

import pytest

from proofs.kernel.answers import Deadline, Unsat
from proofs.strategies.polynomials import MAX_DEGREE, MAX_MONOMIALS, by_polynomials
from proofs.strategies.rewriting import Rewriting
from semantics.terms import BOOL, FALSE, ite
from tests.proofs.strategies.small import agree, fresh


def are_one(a, b):
    return by_polynomials(a.ne(b)) is FALSE


def small():
    return *fresh(2, 4), *fresh(1, BOOL)


def or_and_sum(a, b):
    return a | b, a + b


IDENTITIES = {
    "a select of a constant": lambda x, y, c: (ite(c, x, 3), ite(c, x - 3, 0) + 3),
    "a condition is one bit": lambda x, y, c: (ite(c, x.like(1), 0).lshr(1), x.like(0)),
    "a logical shift": lambda x, y, c: (x.lshr(2), x.extract(2, 2).resized(4)),
    "an arithmetic shift": lambda x, y, c: (x.ashr(2), x.extract(2, 2).resized(4, signed=True)),
    "two shifts": lambda x, y, c: (x.lshr(1).lshr(2), x.lshr(3)),
    "a mask": lambda x, y, c: (x & 7, x.resized(3).resized(4)),
    "a full product fits": lambda x, y, c: (
        (x.resized(9) * y.resized(9)).lshr(8),
        x.resized(9).like(0),
    ),
    "two halves do not carry": lambda x, y, c: (
        (x.lshr(1) + y.lshr(1)).resized(8),
        x.lshr(1).resized(8) + y.lshr(1).resized(8),
    ),
    "a funnel shift": lambda x, y, c: or_and_sum(x.lshr(1), y << 3),
    "either side of and is a mask": lambda x, y, c: or_and_sum(x.lshr(2) & y, y << 2),
}
NEAR_MISSES = {
    "a product has high bits": lambda x, y, c: ((x * y).lshr(1), x.like(0)),
    "the largest value carries": lambda x, y, c: ((x.resized(5) + 1).lshr(4), x.resized(5) * 0),
    "one bit is no mask": lambda x, y, c: (x & 4, x.resized(3).resized(4)),
    "the lowest bit may be set": lambda x, y, c: or_and_sum(x, x.like(1)),
    "a middle bit may be set": lambda x, y, c: or_and_sum(x, x.like(2)),
    "or has the bits of its left": lambda x, y, c: or_and_sum((x & 1) | (y & 2), y & 1),
    "or has the bits of its right": lambda x, y, c: or_and_sum((x & 1) | (y & 2), x & 2),
    "a select has those of each arm": lambda x, y, c: or_and_sum(ite(c, x & 1, y & 2), x & 2),
    "a left shift keeps bits": lambda x, y, c: or_and_sum(x << 1, x.like(4)),
    "a right shift keeps bits": lambda x, y, c: or_and_sum(x.lshr(1), x.like(1)),
}


@pytest.mark.parametrize("name", IDENTITIES | NEAR_MISSES)
def test_two_terms_become_one_only_if_they_agree(name):
    a, b = (IDENTITIES | NEAR_MISSES)[name](*small())
    assert are_one(a, b) == agree(a, b) == (name in IDENTITIES)


def test_what_cancels_leaves_a_constant():
    x, y, _ = small()
    assert by_polynomials((x + 1) + 1 - x) is x.like(2)
    assert by_polynomials((x + y + 1).eq(y + x)) is FALSE


def test_a_term_may_cross_an_equation():
    x, y, z = fresh(3, 4)
    assert are_one((x + y).eq(z), x.eq(z - y))
    assert not are_one((x + y).eq(z), x.eq(z + y))


def test_terms_that_are_asserted_disjoint_multiply_as_their_sum():
    x, y, z = fresh(3, 32)
    formula = (x & y).eq(0) & ((x | y) * z).ne(x * z + y * z)
    assert Rewriting().disjoint_sums(formula, Deadline.after(60)) == Unsat("polynomials")


@pytest.mark.parametrize("excess", [0, 1])
def test_a_sum_is_expanded_up_to_the_limit(excess):
    addends = fresh(MAX_MONOMIALS + excess, 32)
    assert are_one(reduce(add, addends), reduce(add, reversed(addends))) == (not excess)


@pytest.mark.parametrize("excess", [0, 1])
def test_a_power_is_expanded_up_to_the_limit(excess):
    (x,) = fresh(1, 32)
    factor = reduce(mul, [x] * (MAX_DEGREE - 1 + excess)) + 1
    assert are_one(factor * x, x * factor) == (not excess)


@pytest.mark.parametrize(("length", "is_expanded"), [(16, True), (17, False)])
def test_long_factors_are_not_multiplied_out_even_if_the_product_is_short(length, is_expanded):
    (x,) = fresh(1, 32)
    a, b = (
        reduce(lambda total, _: total * x + 1, range(n - 1), x.like(1))
        for n in (length, MAX_MONOMIALS // 2)
    )
    assert are_one(a * b, b * a) == is_expanded
