"""The strategy of ranges against evaluation on every input."""

from itertools import product
from random import Random

import pytest

from proofs.strategies.normalising import Normaliser
from proofs.strategies.ranges import by_ranges
from semantics.floats.formats import F16
from semantics.terms import FALSE, Symbol, all_of, call, concat, constant, fp, ite, make, variable
from semantics.terms.traversal import Evaluator

X, Y = variable("x", 3), variable("y", 3)
INPUTS = [{"x": x, "y": y} for x, y in product(range(8), repeat=2)]


def binary(op):
    return lambda x, y: make(op, 3, (x, y))


# Those whose range is exact at both ends unless they wrap, and those of which it is only safe.
TIGHT = {
    **{op: binary(op) for op in ("bvadd", "bvsub", "bvmul", "bvudiv", "bvlshr")},
    "zero_extend": lambda x, y: x.resized(4),
    "sign_extend": lambda x, y: x.resized(4, signed=True),
    "high bits": lambda x, y: x.extract(1, 2),
    "minimum": lambda x, y: x.umin(y),
    "maximum": lambda x, y: x.umax(y),
}
LOOSE = {
    **{op: binary(op) for op in ("bvurem", "bvand", "bvor", "bvshl")},
    "low bits": lambda x, y: x.extract(0, 2),
    "below or 0": lambda x, y: ite(x.ult(y), x, 0),
    "above or 7": lambda x, y: ite(x.ult(y), y, 7),
    "the other arm": lambda x, y: ite(x.ult(y), y + 1, x),
}


def within(term, low, high):
    return [term.uge(low) if low % 2 or not low else term.ugt(low - 1), term.ule(high)]


def truths(formula):
    evaluate = Evaluator(formula)
    return [bool(evaluate(model)) for model in INPUTS]


@pytest.mark.parametrize("name", TIGHT | LOOSE)
def test_no_comparison_changes(name):
    random, term = Random(0), (TIGHT | LOOSE)[name](X, Y)
    for _ in range(250):
        ends = [sorted(random.choices(range(8), k=2)) for _ in "xy"]
        number = term.like(random.randrange(16))
        comparisons = [term.ult, term.ugt, term.slt, term.sgt, term.eq, term.uge, term.sle]
        premise = all_of([*within(X, *ends[0]), *within(Y, *ends[1])])
        formula = premise & (random.choice(comparisons)(number) | (X + Y).eq(random.randrange(8)))
        assert truths(by_ranges(formula)) == truths(formula)


@pytest.mark.parametrize("name", TIGHT)
def test_the_ends_of_a_range_are_known(name):
    term, premise = TIGHT[name](X, Y), all_of([X.ugt(1), X.ult(4), Y.uge(1), Y.ule(2)])
    values = [Evaluator(term)(model) for model in INPUTS if Evaluator(premise)(model)]
    low, high = min(values), max(values)
    is_outside = term.ult(low) | term.ugt(high) | term.eq(high + 1)
    assert by_ranges(premise & is_outside) is FALSE


def test_a_product_of_ids_is_bounded_without_a_solver():
    block, size, thread = (variable(name, 32) for name in ("block", "size", "thread"))
    below = [ite(id.ult(size), id, 0).resized(64) for id in (block, thread)]
    global_id, most = below[0] * size.resized(64) + below[1], 2**64 - 2**33
    assert by_ranges(global_id.ugt(most)) is FALSE
    assert by_ranges(global_id.ugt(most - 1)) is not FALSE


IMPOSSIBLE = {
    "a constant addend": lambda x, y: x.ult(4) & (x + 1).eq(7),
    "a constant minuend": lambda x, y: x.ult(4) & (x.like(6) - x).ult(3),
    "a quotient": lambda x, y: y.ugt(1) & x.udiv(y).ugt(3),
    "a remainder": lambda x, y: y.ugt(0) & y.ult(4) & x.urem(y).eq(3),
    "a mask": lambda x, y: (x & 3).ugt(3),
    "a shift": lambda x, y: x.ugt(3) & y.ult(2) & x.lshr(y).eq(1),
    "the larger arm": lambda x, y: y.ugt(1) & ite(y.ult(x), x, 5).eq(2),
    "the top half is negative": lambda x, y: x.uge(4) & x.sge(0),
    "the least of some negatives": lambda x, y: x.uge(5) & x.slt(-3),
    "the largest signed number": lambda x, y: x.sgt(3),
    "bounds that contradict": lambda x, y: y.ugt(0) & y.ult(1) & x.udiv(y).eq(2),
}


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_what_lies_just_outside_a_range_is_ruled_out(name):
    formula = IMPOSSIBLE[name](X, Y)
    assert not any(truths(formula))
    assert by_ranges(formula) is FALSE


def test_a_formula_is_kept_if_ranges_settle_only_its_own_bounds():
    number = fp.from_bits(variable("half", 16), F16)
    others = [
        X.ult(Y),
        X.eq(2),
        number.eq(fp.negate(number)),
        fp.to_bits(number).eq(1),
        call(Symbol("f"), 3, X, number).eq(Y),
    ]
    for other in others:
        formula = X.ult(4) & X.uge(1) & other
        assert by_ranges(formula) is formula


WHOLE, C = variable("whole", 6), variable("c", 0)


def packed(high, low, by=3):
    return high.resized(6) << by | low.resized(6)


@pytest.mark.parametrize(
    ("pieces", "is_whole"),
    [
        (packed(WHOLE.lshr(3).resized(3), WHOLE.resized(3)), True),
        (WHOLE.resized(3).resized(6) | WHOLE.lshr(3).resized(3).resized(6) << 3, True),
        (concat(ite(C, WHOLE.extract(3, 3), 0), ite(C, WHOLE.resized(3), 0)), None),
        (packed(WHOLE.lshr(3).resized(3), WHOLE.resized(3), by=2), False),
        (packed(WHOLE.lshr(3).resized(2), WHOLE.resized(3)), False),
        (packed(WHOLE.lshr(4).resized(3), WHOLE.resized(3)), False),
        (concat(WHOLE.extract(2, 3), WHOLE.resized(3)), False),
        (concat(ite(C, WHOLE.extract(3, 3), 0), ite(WHOLE.eq(9), WHOLE.resized(3), 0)), False),
    ],
    ids=["or", "swapped", "selects", "overlap", "short", "past the end", "gap", "two conditions"],
)
def test_a_value_is_rejoined_only_from_its_own_pieces(pieces, is_whole):
    normal = Normaliser()(pieces)
    models = [{"whole": bits, "c": c} for bits, c in product(range(64), range(2))]
    assert list(map(Evaluator(normal), models)) == list(map(Evaluator(pieces), models))
    expected = ite(C, WHOLE, constant(0, 6)) if is_whole is None else WHOLE
    assert (normal is expected) == (is_whole is not False)


def test_pieces_are_rejoined_through_a_long_chain_of_selects():
    high, low, whole = WHOLE.extract(3, 3), WHOLE.resized(3), WHOLE
    for n in range(1000):
        picks, other = variable("lane", 10).eq(n), variable(f"other {n}", 6)
        high, low = ite(picks, other.extract(3, 3), high), ite(picks, other.resized(3), low)
        whole = ite(picks, other, whole)
    assert Normaliser()(concat(high, low)) is whole
