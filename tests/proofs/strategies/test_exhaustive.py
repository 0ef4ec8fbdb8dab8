"""Trying every input is begun only if it is cheap, and is given up when time runs out."""

import sys

import pytest

from proofs.kernel.answers import Deadline, Unknown, Unsat
from proofs.strategies import exhaustive
from proofs.strategies.exhaustive import NAME, exhaustively, exhaustively_in_batches
from semantics.floats.formats import FloatFormat
from semantics.terms import BOOL, fp
from tests.proofs.strategies.small import fresh, size


def two_is_a_square():
    """False on all 16 inputs."""
    (x,), (flag,) = fresh(1, 3), fresh(1, BOOL)
    return flag & (x * x).eq(2)


@pytest.mark.parametrize(
    ("strategy", "limit"),
    [(exhaustively, "MAX_STEPS"), (exhaustively_in_batches, "MAX_BATCHED_STEPS")],
)
def test_the_cost_is_terms_times_inputs(strategy, limit, monkeypatch):
    formula = two_is_a_square()
    monkeypatch.setattr(exhaustive, limit, 16 * size(formula))
    assert strategy(formula, Deadline.after(60)) == Unsat(NAME)
    monkeypatch.setattr(exhaustive, limit, 16 * size(formula) - 1)
    assert strategy(formula, Deadline.after(60)) == Unknown()


def test_an_op_that_numpy_lacks_costs_more(monkeypatch):
    x = fp.from_bits(*fresh(1, 6), FloatFormat("tiny", 3, 2, 3))
    formula = fp.is_negative(fp.multiply(x, x))
    assert exhaustively_in_batches(formula, Deadline.after(60)) == Unsat(NAME)
    monkeypatch.setattr(exhaustive, "MAX_BATCHED_STEPS", 64 * size(formula))
    assert exhaustively_in_batches(formula, Deadline.after(60)) == Unknown()


def test_wide_inputs_are_declined_without_loading_numpy(monkeypatch):
    monkeypatch.setitem(sys.modules, "semantics.terms.batches", None)
    x, y = fresh(2, 32)
    assert exhaustively_in_batches((x * y).eq(2), Deadline.after(60)) == Unknown()


@pytest.mark.parametrize(("seconds", "answer"), [(0.5, Unsat(NAME)), (0, Unknown())])
def test_batches_go_on_while_any_time_is_left(seconds, answer, clock):
    assert exhaustively_in_batches(two_is_a_square(), Deadline.after(seconds)) == answer
