"""Which attempts the kernel makes on scalable vectors and on loops, and what it concludes."""

from dataclasses import dataclass, field

import pytest

from proofs.decision import Cause
from proofs.kernel.answers import Undecided
from proofs.kernel.replay import Refutation, replay
from proofs.kernel.verdict import judge
from proofs.prover import effort_for
from proofs.settings import Settings
from tests.pairs import decision, execution_settings
from tests.proofs.kernel.test_trust import Careless, judged, pair_of, solver
from tests.semantics.tables import table, text_of

LANES = "vector<[2]xi1>"
AGES = 1_000_000  # seconds, beside which the time that a test takes is nothing


def unless_vscale_is(number):
    mask = f"%s = vector.vscale; %m = vector.create_mask %s : {LANES};"
    return "() -> i1", f"{mask} cmpi eq, %s, %c{number} : index", "return %false"


@pytest.mark.parametrize(("vscale", "expected"), [(1, "refuted"), (2, "refuted"), (3, "bounded")])
def test_two_values_of_vscale_are_tried(vscale, expected):
    assert decision(text_of(*unless_vscale_is(vscale))).verdict == expected


@dataclass
class Timed(Careless):
    """It notes what share of the time each step is given, and gives up at one vscale."""

    gives_up_at: int = 0
    shares: list = field(default_factory=list)

    def settle(self, obligation, seconds):
        self.shares.append(round(seconds / AGES, 1))
        if obligation.query.execution.settings.vscale == self.gives_up_at:
            raise Undecided(Cause.TIMEOUT)
        super().settle(obligation, seconds)

    def is_ever_defined(self, query, seconds):
        self.shares.append(round(seconds / AGES, 1))
        return True


def with_ages(pair, search):
    return judge(
        pair, execution_settings(), (), effort_for(Settings(timeout=AGES)).schedule, search
    )


@pytest.mark.parametrize(("vscale", "shares"), [(1, [0.6, 1, 1]), (2, [0.6, 0.6, 1])])
def test_a_vscale_that_times_out_is_unknown_and_leaves_time_for_the_next(vscale, shares):
    search = Timed(gives_up_at=vscale)
    assert with_ages(pair_of(*unless_vscale_is(3)), search).verdict == "unknown"
    assert search.shares == shares


def test_identical_functions_get_only_a_glance_at_vacuity():
    search = Timed()
    assert with_ages(pair_of("(%a: i8) -> i8", *["divui %a, %a"] * 2), search).verdict == "proved"
    assert search.shares == [0]


def test_a_quick_refutation_needs_no_query():
    pair, search = pair_of("() -> i8", "1", "2"), Careless()
    search.quick_refutation = lambda at: Refutation(replay(pair, at, {}, solver()), "luck")
    found = judged(pair, search)
    assert (found.verdict, found.strategy) == ("refuted", "luck")


def counted(trips, step="%t = addi %s, 1"):
    return (
        f"%u = scf.for %i = %c0 to {trips} step %c1 iter_args(%s = %x) -> i8 {{;"
        f"{step}; scf.yield %t : i8; }};"
    )


WRONG_LATE = "%late = cmpi eq, %i, %c20 : index; %k = addi %s, 1; %t = select %late, %s, %k"
test_loops = table(
    "(%x: i8, %n: index) -> i8",
    (counted("%n") + "return %x", "proved", "return %x"),
    (counted("%n") + "return %u", "refuted", counted("%n", WRONG_LATE) + "return %u"),
)


def test_a_long_loop_of_known_length_is_followed_to_its_end():
    search = Careless()
    search.deepest_bound = lambda query, at_most: 0
    pair = pair_of("() -> i8", "%x = constant 0;" + counted("%c2000") + "return %u", "208")
    assert judged(pair, search).verdict == "proved"


@dataclass
class SlowPastOneTrip(Careless):
    def settle(self, obligation, seconds):
        if obligation.query.execution.settings.unroll > 1:
            raise Undecided(Cause.TIMEOUT)
        super().settle(obligation, seconds)


@pytest.mark.parametrize(("trips", "expected"), [("%n", "bounded"), ("%c2", "unknown")])
def test_after_a_timeout_a_loop_of_unknown_length_is_tried_for_one_trip(trips, expected):
    pair = pair_of("(%x: i8, %n: index) -> i8", counted(trips) + "return %x", "return %x")
    assert judged(pair, SlowPastOneTrip()).verdict == expected


def test_a_loop_that_ends_within_the_bound_is_followed_past_the_first_trips():
    source = "%n = andi %k, %c3 : index;" + counted("%n") + "return %x"
    pair = pair_of("(%x: i8, %k: index) -> i8", source, "return %x")
    assert judged(pair, Careless()).verdict == "proved"
