"""A select between two uses of one op moves to that op's operands."""

from proofs.kernel.answers import Deadline, Unsat, first_answer
from proofs.strategies import merging
from proofs.strategies.merging import MAX_DEPTH, with_merged_selects
from proofs.strategies.rewriting import Rewriting, weight
from semantics.terms import BOOL, Symbol, call, ite
from tests.proofs.strategies.small import fresh


def test_two_products_become_one():
    (c,), (x, y, z) = fresh(1, BOOL), fresh(3, 32)
    two, one = ite(c, x * y, x * z), x * ite(c, y, z)
    assert with_merged_selects(two) is one
    answer = first_answer(Rewriting().thorough, two.ne(one), Deadline.after(60))
    assert answer == Unsat("merged selects")


def test_unlike_arms_stay_apart():
    (c,), (x, y), (short,) = fresh(1, BOOL), fresh(2, 4), fresh(1, 3)
    for arms in [
        (x + y, x - y),
        (x.extract(0, 2), y.extract(1, 2)),
        (x.resized(8), short.resized(8)),
    ]:
        assert with_merged_selects(ite(c, *arms)) is ite(c, *arms)


def test_a_tree_of_selects_keeps_its_order():
    (c, d, e), (w, x, y, z) = fresh(3, BOOL), fresh(4, 4)
    tree = ite(c, ite(d, w, x), ite(d, y, z))
    assert with_merged_selects(tree) is tree
    assert with_merged_selects(ite(c, ite(d, x, y), ite(e, x, y))) is ite(ite(c, d, e), x, y)


def test_a_select_sinks_no_deeper_than_the_limit():
    def deep(x):
        for _ in range(MAX_DEPTH):
            x += 1
        return x

    (c,), (x, y) = fresh(1, BOOL), fresh(2, 4)
    assert with_merged_selects(ite(c, deep(x + 1), deep(y + 1))) is deep(ite(c, x + 1, y + 1))


def test_merging_stops_once_its_budget_is_overdrawn(monkeypatch):
    monkeypatch.setattr(merging, "MAX_MERGES", 0)
    (c,), (x, y) = fresh(1, BOOL), fresh(2, 4)
    first, second = ite(c, x + 1, y + 1), ite(c, x * 3, y * 3)
    assert with_merged_selects(first - second) is (ite(c, x, y) + 1) - second


def test_a_costly_op_or_a_call_outweighs_many_cheap_ops():
    x, y = fresh(2, 32)
    cheap = ((x + y) ^ (x - y)) & (x | y)
    assert weight(x + y) < weight(cheap) < min(weight(x * y), weight(call(Symbol("f"), 32, x)))
