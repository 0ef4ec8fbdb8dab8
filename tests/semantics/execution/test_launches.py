"""Launches are compared thread by thread, so a proof must rule out a new race."""

import pytest

from semantics.errors import Unsupported
from semantics.execution.launches import rule_out_new_races
from semantics.execution.outcome import Outcome
from semantics.execution.settings import Goal
from semantics.terms import FALSE, TRUE
from tests.semantics.dialects.test_gpu_launch import launch, store, use
from tests.semantics.execution.running import ran
from tests.semantics.memory.test_races import access

KEPT, NEW = access("store"), access("store", at=1)


@pytest.mark.parametrize(
    ("accesses", "cut_off", "undefined"),
    [
        pytest.param([KEPT], FALSE, FALSE, id="the same store"),
        pytest.param([NEW], FALSE, TRUE, id="another"),
        pytest.param([KEPT, NEW], FALSE, TRUE, id="one more"),
        pytest.param([NEW], TRUE, FALSE, id="past the bound"),
    ],
)
def test_a_new_access_counts_as_ub(accesses, cut_off, undefined):
    target = Outcome(launch_accesses=accesses, cut_off=cut_off)
    rule_out_new_races(Outcome(launch_accesses=[KEPT]), target)
    assert target.undefined is undefined


@pytest.mark.parametrize(
    ("goal", "blamed"), [(Goal.PROOF, [("memref.store", 0)]), (Goal.REFUTATION, [])]
)
def test_it_stands_in_the_way_of_a_proof_but_refutes_nothing(goal, blamed):
    sides = (launch(store("%tx", at)) for at in ("%c0", "%c1"))
    found = ran("(%m: memref<8xindex>)", *sides, goal=goal).target
    assert [(ub.op.name, ub.lane) for ub in found.ub_conditions if "race" in ub.why] == blamed


def test_work_may_not_move_into_a_launch():
    with pytest.raises(Unsupported, match="the number of gpu"):
        ran("(%a: index)", f"{use('%a')}; return", launch(use("%a")))
