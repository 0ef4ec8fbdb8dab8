"""How far the kernel follows loops, and what it asks of the search on the way."""

from dataclasses import dataclass, field

import pytest

from proofs.kernel import verdict as judging
from proofs.kernel.refinement import query_for
from tests.pairs import execution_settings
from tests.proofs.kernel.test_trust import Careless, judged, pair_of


def counting_to(end, expected):
    loop = (
        f"%r = scf.for %i = %c0_i8 to {end} step %c1_i8 iter_args(%s = %c0_i8) -> i8 : i8 {{;"
        "%n = addi %s, 1; scf.yield %n : i8; }; return %r"
    )
    return pair_of("(%a: i8) -> i8", loop, expected)


def test_a_fixed_loop_is_followed_further_than_the_first_query_goes(monkeypatch):
    monkeypatch.setattr(judging, "LITTLE_WORK", 10)
    assert judged(counting_to("%c20_i8", "20"), Careless(), unroll=2).verdict == "proved"


def test_but_not_past_the_limit_on_work():
    found = judged(counting_to("%c20_i8", "20"), Careless(), unroll=2, max_work=10)
    assert found.verdict == "bounded"
    assert found.reason.startswith("every input needs more loop trips")


def test_a_side_that_is_always_cut_off_is_not_compared():
    query = query_for(counting_to("%c20_i8", "20"), execution_settings(unroll=2, max_work=10))
    assert not query.violations


@dataclass
class Recording(Careless):
    asked: list = field(default_factory=list)

    def settle(self, obligation, seconds):
        self.asked.append("most of the time" if seconds > 30 else "a little time")
        super().settle(obligation, seconds)

    def long_run_refutation(self, query, seconds):
        self.asked.append("long runs")


@pytest.mark.parametrize(
    ("end", "result", "asked"),
    [
        pytest.param("%c2_i8", "2", ["most of the time"], id="it ends"),
        pytest.param("%a", "maxsi %a, 0", ["a little time", "long runs"], id="it may go on"),
    ],
)
def test_a_query_that_cannot_prove_leaves_time_for_long_runs(end, result, asked):
    search = Recording()
    judged(counting_to(end, result), search, unroll=2)
    assert search.asked == asked
