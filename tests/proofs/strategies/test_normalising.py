"""What the normal form makes one term of, and what it must keep apart."""

from functools import reduce
from operator import or_

import pytest

from proofs.strategies.float_rules import float_rule
from proofs.strategies.normalising import MAX_FLATTENED, Normaliser, fixed_variables
from semantics.floats.formats import BF16, F16, F32, FORMATS, FloatFormat, Rounding
from semantics.terms import BOOL, FALSE, TRUE, all_of, fp, ite, make
from tests.proofs.strategies.small import agree, fresh


def floats(how_many, format):
    return [fp.from_bits(bits, format) for bits in fresh(how_many, format.width)]


def test_what_is_asserted_is_used_in_the_rest():
    (p, q), (x, y) = fresh(2, BOOL), fresh(2, 8)
    assert Normaliser().formula(p & ite(p, x, y).ne(x)) is FALSE
    assert Normaliser().formula(x.eq(3) & (x + 1).ne(4)) is FALSE
    assert Normaliser().formula(p & (~p | q) & ite(q, x, y).ne(x)) is FALSE


def test_opposites_are_found_at_any_depth():
    p, q, r = fresh(3, BOOL)
    assert Normaliser()((p & q) & (r & ~p)) is FALSE
    assert Normaliser()((p | q) | (r | ~p)) is TRUE
    assert Normaliser()((p & r) & (q & ~(p & q))) is FALSE
    for near_miss in [(p & r) & ~(p & q), (p | r) | ~(p | q)]:
        assert agree(Normaliser()(near_miss), near_miss)


@pytest.mark.parametrize("excess", [0, 1])
def test_a_chain_is_flattened_up_to_the_limit(excess):
    members = fresh(MAX_FLATTENED + excess, 8)
    differ = reduce(or_, members).ne(reduce(or_, reversed(members)))
    assert (Normaliser()(differ) is FALSE) == (not excess)


def test_a_normal_form_does_not_meet_the_rules_again(monkeypatch):
    """Each case of a split walks the whole formula, and changes little of it."""
    (x, y), normaliser, met = fresh(2, 8), Normaliser(), []
    normal = normaliser((y + x) * x)
    monkeypatch.setattr("proofs.strategies.normalising.integer_rule", met.append)
    assert normaliser.assuming({})(normal) is normal
    assert not met


def test_a_select_on_the_order_of_floats_does_not_commute():
    x, y = floats(2, FloatFormat("e2p2", 2, 1, 1))
    differ = ite(fp.less(x, y), x, y).ne(ite(fp.less(y, x), y, x))
    assert not agree(differ, FALSE)
    assert agree(Normaliser()(differ), differ)


def test_only_variables_that_are_given_a_constant_are_fixed():
    (p, q), (x, y, z) = fresh(2, BOOL), fresh(3, 8)
    formula = all_of([p, ~q, x.eq(3), y.eq(z), (y + z).eq(4), z.ne(5)])
    assert fixed_variables(formula) == {p: TRUE, q: FALSE, x: x.like(3)}


@pytest.mark.parametrize(
    "op", ["add", "sub", "mul", "udiv", "and", "or", "xor", "shl", "lshr", "ashr"]
)
def test_an_op_on_a_constant_vanishes_only_if_it_changes_nothing(op):
    (x,) = fresh(1, 3)
    for number in range(8):
        term = make(f"bv{op}", 3, (x, x.like(number)))
        assert agree(Normaliser()(term), term)
        assert (Normaliser()(term) is x) == agree(term, x)


def test_a_product_with_zero_is_zero():
    (x,) = fresh(1, 3)
    assert Normaliser()(x * 0) is x.like(0)


def test_a_slice_of_a_shift_is_a_slice_unless_it_passes_the_end():
    (x,) = fresh(1, 5)
    assert Normaliser()(x.lshr(1).extract(2, 2)) is x.extract(3, 2)
    assert Normaliser()(x.lshr(2).extract(2, 2)) is x.lshr(2).extract(2, 2)


def test_an_fma_of_a_negated_square_has_one_form():
    x, y = floats(2, F16)
    forms = [fp.fma(fp.negate(x), x, y), fp.fma(x, fp.negate(x), y)]
    assert [float_rule(form) for form in forms] == [None, None]
    assert Normaliser()(forms[0].ne(forms[1])) is FALSE


@pytest.mark.parametrize(
    ("first", "second", "is_exact"),
    [((2, 2, 1), (2, 2, 1), True), ((2, 2, 1), (2, 3, 1), False), ((2, 1, 1), (3, 1, 3), False)],
    ids=["just fits", "too precise", "too large"],
)
def test_an_fma_is_unfused_only_if_every_product_is_exact(first, second, is_exact):
    wide = FloatFormat("e3p6", 3, 5, 3)
    narrow = [floats(1, FloatFormat(f"narrow {shape}", *shape))[0] for shape in (first, second)]
    x, y = (fp.convert(factor, wide) for factor in narrow)
    down, up = (fp.multiply(x, y, mode) for mode in (Rounding.DOWNWARD, Rounding.UPWARD))
    assert agree(down, up) == is_exact
    (z,) = floats(1, wide)
    assert float_rule(fp.fma(x, y, z)) is (fp.add(fp.multiply(x, y), z) if is_exact else None)


@pytest.mark.parametrize(("narrow", "wide"), [(BF16, F32), (F16, FORMATS["tf32"])], ids=str)
def test_more_precision_alone_or_more_range_alone_is_widening(narrow, wide):
    (x,) = floats(1, narrow)
    assert Normaliser()(fp.convert(fp.convert(x, wide), narrow)) is x


def test_f16_arithmetic_through_f32_is_direct_if_both_round_alike():
    x, y = floats(2, F16)

    def through_f32(mode):
        return fp.convert(fp.add(fp.convert(x, F32), fp.convert(y, F32), mode), F16)

    assert float_rule(through_f32(Rounding.NEAREST_EVEN)) is fp.add(x, y)
    assert float_rule(through_f32(Rounding.UPWARD)) is None
