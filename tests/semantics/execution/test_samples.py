"""Observers in a loop, and loops with constant bounds."""

from tests.pairs import decision
from tests.semantics.tables import DIFFERS, NARROWS_TO, SAME, table, text_of


def shown(value, trips=4, attributes="any_order, id = 0"):
    return (
        f"affine.for %i = 0 to {trips} {{; %v = affine.apply affine_map<(d0) -> ({value})>(%i);"
        f'"refine.observe"(%v) {{{attributes}}} : (index) -> (); }}; return %a'
    )


test_an_unused_value_may_be_computed_in_any_order = table(
    "(%a: index) -> index",
    (shown("d0"), SAME, shown("3 - d0")),
    (shown("d0"), NARROWS_TO, shown("d0", trips=3)),
    (shown("d0"), DIFFERS, shown("d0 + 1")),
    (shown("d0", trips="%a"), "refuted", shown("d0 mod 20 + d0 floordiv 20 * -99", trips="%a")),
    (shown("d0", attributes="id = 0"), DIFFERS, shown("3 - d0", attributes="id = 0")),
)


def summed(trips):
    return (
        f"%r = affine.for %i = 0 to {trips} iter_args(%s = %a) -> index {{;"
        "%t = addi %s, %i; affine.yield %t : index; }"
    )


def test_a_loop_past_the_limit_on_work_is_bounded_and_says_so():
    found = decision(text_of("(%a: index) -> index", summed(100_000), "return %a"))
    assert (found.verdict, "30,000 ops" in found.reason) == ("bounded", True)
