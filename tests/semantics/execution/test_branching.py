"""Regions of several blocks, and the bound on their cycles."""

import pytest

from semantics.terms import FALSE
from tests.semantics.execution.running import ran, result_of, value_of
from tests.semantics.tables import results, table

test_two_blocks = results("i8", ("cf.br ^next; ^next: ; 7", 7))

test_three_returns = table(
    "(%a: i8, %p: i1, %q: i1) -> i8",
    (
        "cf.cond_br %p, ^one, ^rest; ^one: ; return %c1_i8 : i8; ^rest: cf.cond_br %q, ^two, ^last;"
        "^two: ; return %c2_i8 : i8; ^last: ; return %a",
        "proved",
        "%x = select %q, %c2_i8, %a; select %p, %c1_i8, %x",
    ),
)

SIGNATURE = "(%n: i16, %skipped: i16) -> i16"
STEP = "%j = addi %i, 1; %more = cmpi ult, %i, {};".format
BACK = "cf.cond_br %more, ^head(%j : i16), ^end; ^end: ; return %i"
HEAD = "cf.br ^head(%c0_i16 : i16); ^head(%i: i16): ;"
COUNTING = HEAD + STEP("%n") + BACK
EARLY = "%again = cmpi ult, %i, %skipped; cf.cond_br %again, ^head(%j : i16), ^latch; ^latch: ;"
# The latch is reached both at once and after going round by the early branch.
CONTINUING = HEAD + STEP("%n") + EARLY + BACK


@pytest.mark.parametrize("body", [COUNTING, CONTINUING], ids=["one back edge", "two"])
def test_a_run_within_the_bound_is_not_cut_off(body):
    cut_off = ran(SIGNATURE, body, unroll=2).source.cut_off
    assert [value_of(cut_off, {"arg0": trips}) for trips in range(4)] == [0, 0, 0, 1]


def test_the_usual_bound_is_eight_trips():
    cut_off = ran(SIGNATURE, COUNTING).source.cut_off
    assert [value_of(cut_off, {"arg0": trips}) for trips in (8, 9)] == [0, 1]


def test_a_long_cycle_runs_to_its_end():
    found = ran(SIGNATURE, "%k = constant 1100;" + HEAD + STEP("%k") + BACK).source
    assert (found.cut_off, value_of(result_of(found).bits)) == (FALSE, 1100)
