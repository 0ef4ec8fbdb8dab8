"""Cases that differ only in their variables are asked once, each with its own premises."""

from proofs.strategies import elements
from proofs.strategies.elements import MAX_DISTINCT, cases_of, distinct_cases
from semantics.terms import BOOL, all_of, any_of
from tests.proofs.strategies.small import agree, fresh, size


def test_the_newest_disjunction_holds_the_cases():
    p, q, r, s = fresh(4, BOOL)
    assumed = p | q
    assert cases_of(assumed & (r | s)) == (assumed, [r, s])


def test_a_case_keeps_the_premises_on_its_own_variables_and_no_others():
    x, y = fresh(2, 3)
    (case,) = distinct_cases(all_of([x.ult(5), y.ult(5), x.ne(y), x.ugt(2) | y.ugt(2)]))
    assert agree(case, x.ult(5) & x.ugt(2))


def test_like_cases_under_unlike_premises_stay_apart():
    x, y, z = fresh(3, 3)
    formula = all_of([x.ult(2), y.ult(2), z.ult(5), any_of(v.ugt(2) for v in (x, y, z))])
    first, second = distinct_cases(formula)
    assert agree(first, x.ult(2) & x.ugt(2))
    assert agree(second, z.ult(5) & z.ugt(2))


def test_too_many_kinds_of_case_make_one_query():
    def in_pairs(kinds):
        return any_of(x.eq(kind) for kind in range(kinds) for x in fresh(2, 8))

    assert len(distinct_cases(in_pairs(MAX_DISTINCT))) == MAX_DISTINCT
    too_many = in_pairs(MAX_DISTINCT + 1)
    assert distinct_cases(too_many) == [too_many]


def test_premises_and_cases_share_one_budget_of_terms(monkeypatch):
    x, y = fresh(2, 3)
    premises, cases = [x.ult(5), y.ult(5)], [x.ugt(2), y.ugt(2)]
    formula, needed = all_of([*premises, any_of(cases)]), sum(map(size, premises + cases))
    monkeypatch.setattr(elements, "MAX_STEPS", needed)
    assert distinct_cases(formula) != [formula]
    monkeypatch.setattr(elements, "MAX_STEPS", needed - 1)
    assert distinct_cases(formula) == [formula]
