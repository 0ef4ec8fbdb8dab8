"""Which selects and shifts are split on, and how far."""

from functools import reduce
from operator import add, mul

import pytest

from proofs.strategies import shifts, splitting
from proofs.strategies.normalising import Normaliser
from proofs.strategies.shifts import split_on_shift
from proofs.strategies.splitting import MAX_DEPTH, MAX_LEFT, MIDDLING, WIDELY_USED, split_on_selects
from semantics.terms import BOOL, FALSE, Symbol, all_of, any_of, call, ite
from tests.proofs.strategies.small import fresh, size


def split(formula):
    return split_on_selects(formula, Normaliser())


def comparisons(how_many):
    return [x.ult(5) for x in fresh(how_many, 16)]


def hoisting_fails(op, conditions, operand=None):
    """That moving `op` into some selects changes their sum. It is false once all are fixed."""
    z = fresh(1, 16)[0] if operand is None else operand
    selects = [(condition, *fresh(2, 16)) for condition in conditions]
    before = reduce(add, (op(ite(c, a, b), z) for c, a, b in selects))
    return before.ne(reduce(add, (ite(c, op(a, z), op(b, z)) for c, a, b in selects)))


def unknown_function(a, b):
    return call(Symbol("f"), 16, a, b)


@pytest.mark.parametrize("op", [mul, unknown_function])
def test_selects_before_costly_ops_are_split_up_to_the_limit(op):
    assert split(hoisting_fails(op, comparisons(MAX_DEPTH))) is FALSE
    too_deep = hoisting_fails(op, comparisons(MAX_DEPTH + 1))
    assert split(too_deep) is too_deep


def test_cheap_ops_are_split_only_if_there_are_many():
    few = hoisting_fails(add, comparisons(1))
    assert split(few) is few
    long_sum = reduce(add, fresh(MIDDLING.start // 2, 16))
    assert split(hoisting_fails(add, comparisons(1), long_sum)) is FALSE


def test_the_plainest_condition_goes_first():
    (x,) = fresh(1, 16)
    for _ in range(MAX_DEPTH):
        x = ite((x + 3).ult(7), x, x + 1)
    assert split(hoisting_fails(mul, comparisons(1), x)) is FALSE


def test_a_large_formula_is_not_split_as_a_whole(monkeypatch):
    formula = hoisting_fails(mul, comparisons(1))
    monkeypatch.setattr(splitting, "MIDDLING", range(size(formula) + 1))
    assert split(formula) is FALSE
    monkeypatch.setattr(splitting, "MIDDLING", range(size(formula)))
    assert split(formula) is formula


def test_splitting_stops_once_its_budget_is_overdrawn(monkeypatch):
    formula = hoisting_fails(mul, comparisons(1))
    monkeypatch.setattr(splitting, "MAX_STEPS", size(formula))
    assert split(formula) is FALSE
    monkeypatch.setattr(splitting, "MAX_STEPS", size(formula) - 1)
    assert split(formula) is formula


@pytest.mark.parametrize("count", range(1, MAX_LEFT + 4))
def test_a_case_that_vanishes_is_dropped_if_few_others_remain(count):
    hard = comparisons(count)
    formula = any_of([*hard, hoisting_fails(mul, comparisons(MAX_DEPTH))])
    assert split(formula) is (any_of(hard) if count <= MAX_LEFT else formula)


@pytest.fixture
def too_large_to_split(monkeypatch):
    monkeypatch.setattr(splitting, "MIDDLING", range(0))


@pytest.mark.usefixtures("too_large_to_split")
class TestConditionsThatManyLanesShare:
    def test_they_are_split_on_in_a_formula_of_any_size(self):
        lanes = WIDELY_USED // 2  # each tests the condition on both sides
        seldom = ite(*comparisons(1), *fresh(2, 16))
        assert split(hoisting_fails(add, comparisons(1) * lanes, seldom)) is FALSE
        fewer = hoisting_fails(add, comparisons(1) * (lanes - 1), seldom)
        assert split(fewer) is fewer

    def test_several_are_split_on_in_turn(self, monkeypatch):
        monkeypatch.setattr(splitting, "WIDELY_USED", 2)
        assert split(hoisting_fails(add, comparisons(MAX_DEPTH))) is FALSE

    def test_a_flag_counts_though_no_select_tests_it(self):
        flag, *lanes = fresh(1 + WIDELY_USED, BOOL)
        either_way = [lane | value for value in (flag, ~flag) for lane in lanes]
        assert split(all_of([*either_way, ~all_of(lanes)])) is FALSE


def test_a_split_on_a_shift_costs_the_formula_once_for_each_amount(monkeypatch):
    x, by = fresh(2, 9)
    formula = x.urem(x.like(1) << by).eq(3)
    monkeypatch.setattr(shifts, "MAX_STEPS", 9 * size(formula))
    assert split_on_shift(formula, Normaliser()) is not formula
    monkeypatch.setattr(shifts, "MAX_STEPS", 9 * size(formula) - 1)
    assert split_on_shift(formula, Normaliser()) is formula


def test_a_shifted_constant_that_stays_a_costly_divisor_is_not_split():
    x, by = fresh(2, 9)
    formula = x.urem(x.like(6).lshr(by)).eq(3)
    assert split_on_shift(formula, Normaliser()) is formula
