"""The forms over the integers: where they are exact, what they prove, and what they cost."""

import re

import pytest

from proofs.solvers.backends import z3_finds_no_model
from proofs.strategies.integers import IntegerScript, suits_integers
from proofs.strategies.linear import LinearScript
from semantics.floats.formats import F16
from semantics.terms import FALSE, TRUE, Symbol, all_of, any_of, call, concat, constant, fp, ite
from tests.proofs.strategies.small import fresh


def has_model(formula, form=IntegerScript):
    return not z3_finds_no_model(form(formula).text, 60)


def read_as(signed):
    """One signed op anywhere makes the form read every variable as signed."""
    return fresh(1, 1)[0].resized(2, signed=signed).eq(0)


def at(row, build):
    """That new variables hold the row, and that each term on them has its value on constants."""
    free = fresh(len(row), 3)
    pinned = all_of(v.eq(value) for v, value in zip(free, row, strict=True))
    terms, values = build(*free), build(*(constant(value, 3) for value in row))
    return pinned, [term.eq(value) for term, value in zip(terms, values, strict=True)]


def admits(row, build, form=IntegerScript):
    pinned, results = at(row, build)
    return has_model(pinned & all_of(results), form)


EXACT = {
    "sums": lambda x, y: [x + y, x - y, ~x],
    "comparisons": lambda x, y: [x.ult(y), x.slt(y), x.eq(y), x.slt(-2)],
    "shifts by constants": lambda x, y: [x << 1, x.lshr(1), x.ashr(1), x.resized(5).lshr(3)],
    "masks": lambda x, y: [x & 1, x & 3],
    "pieces": lambda x, y: [x.extract(1, 2), x.resized(2), concat(x, y)],
    "extensions": lambda x, y: [x.resized(5), x.resized(5) + y.resized(5)],
    "selects": lambda x, y: [ite(y.ult(4), x, 3) - 1, ite(y.ult(4), x, 0) + 1],
}


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("name", EXACT)
def test_a_linear_op_has_its_true_result_and_no_other(name, signed):
    rows = [at(row, EXACT[name]) for row in [(0, 1), (7, 0), (3, 4), (4, 3), (6, 6)]]
    given = read_as(signed) & all_of(pinned for pinned, _ in rows)
    is_right = all_of(result for _, results in rows for result in results)
    assert has_model(given & is_right)
    assert not has_model(given & ~is_right)


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("row", [(5, 1), (4, 2), (7, 0), (6, 3)], ids=str)
def test_one_shift_fixes_every_other_by_the_same_amount(row, signed):
    def shifts(x, by):
        return [x.like(1) << by, x << by, x.ashr(by) if signed else x.lshr(by)]

    pinned, (has_power, *others) = at(row, shifts)
    assert has_model(all_of([pinned, has_power, *others]))
    assert not has_model(pinned & has_power & ~all_of(others))


@pytest.mark.parametrize("form", [IntegerScript, LinearScript])
@pytest.mark.parametrize("row", [(1, 1, 1, 3), (2, 1, 1, 2)], ids=str)
def test_three_multiples_of_one_factor_keep_their_true_values(row, form):
    assert admits(row, lambda x, *others: [x * y for y in others], form)


def test_what_has_no_exact_form_keeps_its_true_value():
    assert admits((7,), lambda x: [x & 4, x & 5, x ^ 5, x << 3])
    assert has_model(call(Symbol("f"), 3, constant(1, 3)).eq(7))


def test_a_constant_formula_is_its_own_answer():
    assert has_model(TRUE)
    assert not has_model(FALSE)


ON_BITS = {
    "or and and make the sum": lambda x, y: ((x | y) + (x & y)).eq(x + y),
    "the sign of xor": lambda x, y: (x ^ y).slt(0).eq(x.slt(0) ^ y.slt(0)),
    "a power of two is not zero": lambda x, y: y.uge(8) | (x.like(1) << y).ne(0),
}


@pytest.mark.parametrize("name", ON_BITS)
def test_a_fact_about_bits_is_proved(name):
    assert not has_model(~ON_BITS[name](*fresh(2, 8)))


WITHOUT_WRAPS = {
    "a constant factor": lambda x, y, z, w: (x * 3).eq(x + x + x),
    "a later multiple is larger": lambda x, y, z, w: y.uge(z) | (x * y + x).ule(x * z),
    "an earlier multiple is larger": lambda x, y, z, w: z.uge(y) | (x * y).uge(x * z + x),
    "a multiple exceeds two others": lambda x, y, z, w: (
        w.ule(y + z) | (x * y + x * z + x).ule(x * w)
    ),
    "products associate": lambda x, y, z, w: (x * y * z).eq(x * (y * z)),
    "a common factor cancels": lambda x, y, z, w: (
        x.eq(0) | z.eq(0) | (x * y).udiv(x * z).eq(y.udiv(z))
    ),
}


@pytest.mark.parametrize("name", WITHOUT_WRAPS)
def test_linear_arithmetic_proves_a_fact_about_products(name):
    claim = WITHOUT_WRAPS[name](*(v.resized(32) for v in fresh(4, 8)))
    assert not has_model(~claim, LinearScript)


def test_products_alone_get_no_lemma_on_quotients():
    x, y, z = fresh(3, 8)
    assert "(quo " not in LinearScript((x * y).eq(x * z)).text


def wide(x, signed):
    return x.resized(5, signed=signed)


@pytest.mark.parametrize(
    ("build", "helpers"),
    [
        (lambda x, y: (wide(x, False) + wide(y, False)).ult(9), 0),
        (lambda x, y: (wide(x, True) + wide(y, True)).slt(-3), 0),
        (lambda x, y: (x & y).ult(x), 1),
        (lambda x, y: x.udiv(y).ult(x.urem(y)), 2),
        (lambda x, y: x.srem(y).eq(x), 2),
    ],
    ids=["unsigned sum", "signed sum", "and", "unsigned division", "signed remainder"],
)
def test_no_unknown_is_spent_on_a_wrap_that_cannot_happen(build, helpers):
    """Beside the inputs, `and` needs one for its result, and a division one for each of its two."""
    assert IntegerScript(build(*fresh(2, 3))).text.count("declare-const") == 2 + helpers


def test_negative_numbers_are_written_as_the_standard_says():
    x, y = fresh(2, 3)
    text = IntegerScript(x.sdiv(y).slt(-2)).text
    assert "(- 2)" in text
    assert not re.search(r"-\d", text)


def test_only_a_short_formula_on_integers_suits():
    (x,), (vast,), (half,) = fresh(1, 1024), fresh(1, 4096), fresh(1, 16)
    assert suits_integers((x * x).eq(2))
    assert not suits_integers((vast * vast).eq(2))
    assert not suits_integers(fp.is_nan(fp.from_bits(half, F16)))
    assert not suits_integers(any_of(half.eq(n) for n in range(500)))
