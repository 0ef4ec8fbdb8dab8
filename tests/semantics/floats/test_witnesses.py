"""The values that a flagged op of the source offers to match the terms of a target."""

from itertools import combinations

import pytest

from semantics.execution.settings import Polarity
from semantics.floats import arithmetic
from semantics.floats.fastmath import apply_flags
from semantics.floats.formats import F16
from semantics.floats.relaxing import MAX_TERMS_TO_SEARCH, Leeway
from semantics.terms import Symbol, fp, variable
from semantics.terms.traversal import subterms
from semantics.values import Float
from tests.semantics.execution.running import run_at_an_op

A, B, C = (Float.from_bits(variable(name, 16), F16) for name in "abc")
REGROUPED = fp.add(A.number, fp.add(B.number, C.number))


def step(run, op, a, b, flags=("reassoc",)):
    def compute(a, b):
        return getattr(arithmetic, op)(run, a, b)

    return apply_flags(run, compute, [a, b], frozenset(flags), Symbol(op), Leeway[op.upper()])


def of_the_target(op, a, b, flags=("reassoc",)):
    run = run_at_an_op()
    run.polarity = Polarity.OVER
    return step(run, op, a, b, flags).number


def offered(run, terms):
    """By the last op, the likeliest first."""
    *_, choice = (c for c in run.outcome.universal_choices if c.kind == "rearranged")
    return [fp.from_bits(bits, F16) for bits in choice.witnesses(choice.subject, terms)]


def sum_of_three():
    run = run_at_an_op()
    inner = step(run, "add", A, B)
    step(run, "add", inner, C)
    return run, inner, fp.add(inner.number, C.number)


def test_a_target_that_keeps_the_op_is_offered_it_first_and_is_not_searched():
    run, inner, _ = sum_of_three()
    kept = of_the_target("add", inner, C)
    values = offered(run, subterms([kept, REGROUPED]))
    assert values[0] is kept
    assert REGROUPED not in values


@pytest.mark.parametrize(
    ("excess", "is_as_written", "is_searched"),
    [(0, True, True), (1, True, False), (1, False, True)],
)
def test_a_large_target_is_searched_only_if_it_lacks_the_op(excess, is_as_written, is_searched):
    run, _, as_written = sum_of_three()
    terms = [as_written] * is_as_written + [REGROUPED]
    terms += [A.bits] * (MAX_TERMS_TO_SEARCH + excess - len(terms))
    assert (REGROUPED in offered(run, terms)) == is_searched


def test_any_of_the_flags_may_be_dropped_but_keeping_all_is_likelier():
    run, flags = run_at_an_op(), ("afn", "arcp", "reassoc")
    step(run, "divide", A, B, flags)
    as_written, *others = offered(run, [])
    subsets = (subset for n in (1, 2, 3) for subset in combinations(flags, n))
    assert as_written is fp.divide(A.number, B.number)
    assert set(others) == {of_the_target("divide", A, B, subset) for subset in subsets}
    assert others[0] is of_the_target("divide", A, B, flags)


@pytest.mark.parametrize(
    ("op", "a", "b", "lends"),
    [
        ("multiply", 6, 1, False),
        ("multiply", -1, -6, False),
        ("add", 6, 0, False),
        ("subtract", 0, -6, False),
        ("divide", 6, 1, False),
        ("add", 5, 1, True),
        ("multiply", -3, -2, True),
    ],
)
def test_an_op_that_changes_nothing_matches_no_other(op, a, b, lends):
    run, product = run_at_an_op(), of_the_target("multiply", Float.of(F16, 2), Float.of(F16, 3))
    step(run, op, Float.of(F16, a), Float.of(F16, b))
    assert (product in offered(run, [])) == lends


def test_only_nnan_and_ninf_can_make_a_rearrangement_poison():
    assert step(run_at_an_op(), "add", A, B).poison is A.poison


def test_what_is_offered_has_the_width_of_its_choice():
    run = run_at_an_op()
    step(run, "add", A, B, ("reassoc", "nnan"))
    for choice in (c for c in run.outcome.universal_choices if c.witnesses):
        assert {bits.width for bits in choice.witnesses(choice.subject, [])} == {
            choice.variable.width
        }
