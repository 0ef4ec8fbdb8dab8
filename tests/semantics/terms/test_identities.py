"""The identities that apply as a term is built keep its value, and do simplify."""

from itertools import product

import pytest

from semantics.floats.formats import F16, FORMATS
from semantics.terms import BOOL, FALSE, TRUE, all_of, any_of, concat, constant, fp, ite, variable
from semantics.terms.symbols import Symbol
from semantics.terms.term import call, forget_terms
from semantics.terms.traversal import Evaluator, substitute, under_model
from semantics.values import Float

F8 = FORMATS["f8E5M2"]


def test_plain_cases_fold():
    p, q, x, y = variable("p", BOOL), variable("q", BOOL), variable("x", 4), variable("y", 4)
    number = variable("f", F16)
    for built, simple in [
        *((p & TRUE, p), (TRUE & p, p), (p & FALSE, FALSE), (FALSE & p, FALSE), (p & ~p, FALSE)),
        *((p | TRUE, TRUE), (TRUE | p, TRUE), (p | FALSE, p), (FALSE | p, p), (~p | p, TRUE)),
        *((all_of([p, q, p, TRUE]), p & q), (any_of([p, FALSE, q]), p | q), (~~p, p)),
        *((all_of([]), TRUE), (any_of([]), FALSE), (p ^ TRUE, ~p), (p ^ FALSE, p)),
        *((ite(TRUE, x, y), x), (ite(FALSE, x, y), y), (ite(p, x, x), x)),
        *((ite(~p, x, y), ite(p, y, x)), (ite(p, TRUE, q), p | q), (ite(p, FALSE, q), ~p & q)),
        *((ite(p, q, TRUE), ~p | q), (ite(p, q, FALSE), p & q), (x.eq(x), TRUE)),
        *((x.like(3).eq(x), x.eq(3)), (ite(p, x.like(1), 2).eq(2), ~p), (x.resized(4), x)),
        *((concat(x, y).extract(0, 4), y), (concat(x, y).extract(4, 4), x)),
        *((fp.negate(fp.negate(number)), number), (fp.convert(number, F16), number)),
        (fp.from_bits(fp.to_bits(number), F16), number),
        (fp.from_bits(Float(F16, number, variable("n", 16), False).bits, F16), number),
        (fp.from_bits(Float(F16, number, constant(0xFC01, 16), False).bits, F16), number),
    ]:
        assert built is simple


@pytest.mark.parametrize(("low", "width"), [(n, w) for n in range(5) for w in range(1, 6 - n)])
def test_part_of_a_concatenation(low, width):
    part = Evaluator(concat(variable("x", 2), variable("y", 3)).extract(low, width))
    for x, y in product(range(4), range(8)):
        assert part({"x": x, "y": y}) == (x << 3 | y) >> low & (1 << width) - 1


@pytest.mark.parametrize(
    "stand_in",
    [
        lambda bits: constant(0x7C, 8),
        lambda bits: concat(constant(0x1F, 6), bits),
        lambda bits: concat(constant(0x1F, 6), ite(bits.eq(0), bits.like(0), bits)),
        lambda bits: concat(constant(0x1F, 6), ite(bits.eq(1), bits.like(2), bits)),
        lambda bits: concat(constant(0x1E, 6), ite(bits.eq(0), bits.like(2), bits)),
        lambda bits: concat(constant(0x2F, 6), ite(bits.eq(0), bits.like(2), bits)),
    ],
)
def test_bits_that_only_resemble_a_nan_are_not_one(stand_in):
    number = variable("f", F8)
    bits = ite(fp.is_nan(number), stand_in(variable("payload", 2)), fp.to_bits(number))
    assert not Evaluator(fp.is_nan(fp.from_bits(bits, F8)))({"f": F8.nan, "payload": 0})


def test_a_nan_in_place_of_a_number_is_kept():
    bits = ite(variable("p", BOOL), constant(F8.nan, 8), fp.to_bits(variable("f", F8)))
    assert Evaluator(fp.from_bits(bits, F8))({"p": 1, "f": 0}) == F8.nan


def test_a_term_has_no_truth_value():
    with pytest.raises(TypeError, match="no truth value"):
        bool(TRUE)


def test_only_a_commutative_symbol_ignores_the_order_of_its_arguments():
    for commutes in (False, True):
        symbol = Symbol("f", commutes=commutes)
        assert (symbol.value({}, (1, 2), 64) == symbol.value({}, (2, 1), 64)) == commutes


@pytest.mark.parametrize("width", [1, 8, 9, 64])
def test_an_unknown_function_takes_values_of_its_width(width):
    values = [Symbol("f").value({}, (n,), width) for n in range(32)]
    assert max(values).bit_length() == width
    assert Symbol("f").value({}, (1, 2), 64) != Symbol("f").value({}, (2, 1), 64)


def test_an_unknown_function_of_constants_stays_unknown():
    assert call(Symbol("f", lambda x: x), 8, constant(1, 8)).op == "call"


def test_what_a_model_leaves_out_is_zero():
    x, kept = variable("x", 8), variable("kept", 8)
    assert Evaluator(x + 1)({}) == under_model({})(x + 1).payload == 1
    assert under_model({}, keep=[kept])(call(Symbol("f"), 8, x, kept)).args == (x.like(0), kept)


def test_a_term_knows_if_it_reads_an_input():
    given, chosen = variable("given", 8), variable("chosen", 8, is_input=False)
    assert [term.reads_input for term in (given + chosen, chosen + 1)] == [True, False]


def test_numbers_wrap_to_their_sort():
    assert constant(-1, BOOL) is TRUE
    assert ~constant(5, 8) is constant(250, 8)
    assert Evaluator(fp.to_integer(variable("f", F16), 8, signed=True))({"f": 0xBC00}) == 255


def test_a_term_prints_without_its_arguments():
    total = variable("x", 8) + 1
    assert (repr(total.args[0]), repr(total)) == ("<variable x: 8>", f"<bvadd #{total.serial}: 8>")


def test_forgotten_terms_are_made_anew():
    old = variable("x", 8)
    forget_terms()
    assert variable("x", 8) is not old
    assert constant(1, BOOL) is TRUE


def test_a_symbol_is_the_same_whatever_its_typical_values():
    assert Symbol("f", lambda: 1) == Symbol("f", lambda: 2)
    assert Symbol("f", in_batches=lambda: 1) == Symbol("f")


def test_a_condition_that_becomes_true_drops_out_of_a_conjunction():
    p, q, r = (variable(name, BOOL) for name in "pqr")
    assert substitute(all_of([p, q, r]), {q: TRUE}) is p & r


def test_a_boolean_is_not_a_bit():
    assert constant(1, 1) is not TRUE


@pytest.mark.parametrize(("low", "width"), [(n, w) for n in range(5) for w in range(1, 6 - n)])
def test_part_of_a_zero_extension(low, width):
    x = variable("x", 3)
    part = x.resized(5).extract(low, width)
    assert (part is x) == ((low, width) == (0, 3))
    assert Evaluator(part)({"x": 5}) == 5 >> low & (1 << width) - 1


def test_an_index_is_widened_without_its_sign_and_only_if_it_is_narrow():
    assert constant(-1, 8).at_least_32_bits() is constant(255, 32)
    assert constant(-1, 64).at_least_32_bits() is constant(-1, 64)
