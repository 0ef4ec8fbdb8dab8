"""Batches of odd sizes and odd values, and what a batch costs."""

import weakref
from itertools import product

import numpy as np
import pytest

from semantics.floats.formats import BF16, F16, F32, F64
from semantics.terms import BOOL, Symbol, call, constant, fp, variable
from semantics.terms.batch_rounding import fma
from semantics.terms.batches import SLOW_STEP, BatchEvaluator, every_assignment, from_bits, to_bits
from tests.semantics.terms.test_batches import assert_agrees

X, Y = variable("x", 64), variable("y", 64)
A, B = fp.from_bits(X, F64), fp.from_bits(Y, F64)


def test_no_variables_have_one_assignment():
    (batch,) = every_assignment([])
    assert BatchEvaluator(constant(7, 8))(batch)[0].tolist() == [7]


def test_assignments_count_upward_across_batches():
    x = variable("x", 18)
    values = np.concatenate([batch[x] for batch in every_assignment([x])])
    assert np.array_equal(values, np.arange(1 << 18))


def test_a_column_of_one_row_stands_for_every_row():
    columns = {X: np.array([1, 2], np.uint64), Y: np.array([5], np.uint64)}
    assert [c.tolist() for c in BatchEvaluator(X + Y, Y)(columns)] == [[6, 7], [5, 5]]


def test_two_rows_of_booleans():
    p, q = variable("p", BOOL), variable("q", BOOL)
    assert_agrees([p & q, p | q], [p, q], [(0, 1), (1, 0)])


def test_a_single_nan_among_numbers():
    assert_agrees([fp.to_bits(A)], [X], [(0,), (F64.nan + 1,), (1,)])


def test_the_order_of_the_zeros():
    terms = [fp.extreme(A, B, largest=largest, number_wins=False) for largest in (False, True)]
    assert_agrees(terms, [X, Y], list(product((0, F64.sign_mask), repeat=2)))


def test_a_float_past_63_bits_wraps():
    rows = [(F64.encode(n),) for n in (5, -3, 2**63 + 2**11)]
    assert_agrees([fp.to_integer(A, width, signed=True) for width in (13, 32)], [X], rows)


def test_a_double_rounds_to_bf16_once():
    above_a_tie = F64.encode(2**40 + 2**32 + 1, -40)
    assert_agrees([fp.convert(A, BF16)], [X], [(above_a_tie,)])


def test_an_fma_just_above_a_subnormal_tie_rounds_up():
    a, b = (1 + 2022 * 2.0**-23) * 2.0**-75, (1 - 4043 * 2.0**-24) * 2.0**-75
    (result,) = fma(*(np.array([x], np.float32) for x in (a, b, 2.0**-127)))
    assert float(result) == 2.0**-127 + 2.0**-149


@pytest.mark.parametrize(
    ("term", "is_slow"),
    [
        pytest.param(X.ult(Y), False, id="64 bits"),
        pytest.param(variable("wide", 65).ult(3), True, id="65 bits"),
        pytest.param(fp.to_integer(A, 62, signed=True), False, id="to 62 bits"),
        pytest.param(
            fp.from_integer(X.resized(53), F32, fp.NEAREST, signed=True), False, id="from 53 bits"
        ),
        pytest.param(fp.from_integer(X, F16, fp.NEAREST, signed=True), True, id="from 64 bits"),
    ],
)
def test_what_numpy_cannot_do_counts_as_slow(term, is_slow):
    assert (BatchEvaluator(term).steps_per_row > SLOW_STEP) == is_slow


def test_a_column_is_freed_after_its_last_use():
    made, alive = [], []

    def successor(column):
        alive.append(sum(earlier() is not None for earlier in made))
        made.append(weakref.ref(result := column + 1))
        return result

    term, symbol = X, Symbol(f"successor {id(made)}", in_batches=successor)
    for _ in range(5):
        term = call(symbol, 64, term)
    BatchEvaluator(term)({X: np.zeros(2, np.uint64)})
    assert max(alive) == 1


def test_numbers_and_their_bits_are_one_column():
    bits = np.arange(3, dtype=np.uint64)
    assert np.shares_memory(to_bits(from_bits(bits, F64), F64), bits)


def test_a_condition_that_holds_in_every_row_costs_a_conjunction_nothing():
    p, q, column = variable("p", BOOL), variable("q", BOOL), np.array([True, False])
    (both,) = BatchEvaluator(p & q)({p: np.array([True]), q: column})
    assert both is column


def test_a_shift_far_past_the_width_of_a_wide_integer_gives_zero():
    a, by = variable("a", 65), variable("by", 65)
    assert_agrees([a << by, a.lshr(by)], [a, by], [(5, n) for n in (1, 64, 65, 2**64)])
