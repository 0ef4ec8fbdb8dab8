"""A counterexample counts only if it defeats every choice of the source."""

import pytest

from proofs.kernel import replay as replaying
from proofs.prover import effort_for
from proofs.settings import Settings
from tests.pairs import execution_settings, read_claim
from tests.semantics.tables import text_of

FROZEN = "%p = ub.poison : i8; %f = llvm.freeze %p : i8;"
# The zero may take either sign, so the argument is 1 or -1.
EXP_OF_EITHER = "%z = negf 0.0 fastmath<nsz>; %x = math.copysign 1.0, %z; math.exp %x"


def replayed(type, source, target):
    (pair,) = read_claim(text_of(f"() -> {type}", source, target)).pairs
    return replaying.replay(
        pair, execution_settings(), {}, effort_for(Settings(timeout=60)).schedule
    )


@pytest.mark.parametrize(
    ("type", "source", "target", "rests_on_choices"),
    [
        pytest.param("i8", "1", "2", False, id="no choice"),
        pytest.param("i8", FROZEN + "ori %f, 1", "2", True, id="any odd number"),
        pytest.param("f16", EXP_OF_EITHER, "1.0", True, id="choices under a function"),
        pytest.param("f16", "%x = math.exp 0.5; math.exp %x", "5.0", True, id="nested functions"),
    ],
)
def test_what_no_choice_matches_is_confirmed(type, source, target, rests_on_choices):
    assert replayed(type, source, target).rests_on_choices is rests_on_choices


@pytest.mark.parametrize(
    ("type", "source", "target"),
    [
        pytest.param("i8", "1", "1", id="no difference"),
        pytest.param("i8", FROZEN + "ori %f, 1", "3", id="an odd number"),
        pytest.param("i8", FROZEN + "ori %f, 1", "1", id="the first choice"),
        pytest.param("i8", FROZEN + "%q = divui 1, %f; 1", "2", id="a choice that is UB"),
        pytest.param("f16", EXP_OF_EITHER, "2.718", id="one sign"),
        pytest.param("f16", EXP_OF_EITHER, "0.3679", id="the other sign"),
        pytest.param("f16", "%x = math.exp 0.5; math.exp %x", "5.19", id="the last of three"),
    ],
)
def test_what_some_choice_matches_is_not(type, source, target):
    assert replayed(type, source, target) is None


def test_too_many_cases_confirm_nothing(monkeypatch):
    monkeypatch.setattr(replaying, "MAX_CASES", 2)
    assert replayed("f16", EXP_OF_EITHER, "1.0") is None


def test_a_difference_that_needs_no_choice_is_preferred():
    found = replayed(
        "(i8, i8)", FROZEN + "%o = ori %f, 1 : i8; return %o, %c1_i8", "return %c2_i8, %c2_i8"
    )
    assert not found.rests_on_choices


def test_a_choice_that_feeds_no_function_is_not_split_into_cases(monkeypatch):
    monkeypatch.setattr(replaying, "MAX_CASES", 2)
    source = "%p = ub.poison : i1; %f = llvm.freeze %p : i1; %n = extui %f : i1 to i8; muli %n, %n"
    assert replayed("i8", source, "2").rests_on_choices
