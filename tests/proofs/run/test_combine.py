import pytest

from proofs.decision import Cause, Decision
from proofs.run.accounts import collapse
from proofs.run.combine import Decided, combine
from proofs.run.inputs import PackedPair
from proofs.settings import Settings
from rewrites.claim import Claim, Combination, Settled, Verdict
from semantics.ir import Location


def combined(decisions, combination=Combination.FAMILY, **fields):
    claim = Claim(Location("a.mlir", 1), "src", combination=combination, **fields)
    decided = [
        Decided(PackedPair(label, None, None, f"text of {label}", b""), decision, 1.0)
        for label, decision in decisions.items()
    ]
    return combine(claim, decided, Settings())


PROVED, REFUTED = Decision(Verdict.PROVED), Decision(Verdict.REFUTED)


@pytest.mark.parametrize("verdict", ["refuted", "bounded", "unknown", "unsupported"])
def test_one_instance_keeps_a_family_from_being_proved(verdict):
    result = combined({"i1": PROVED, "i2": Decision(Verdict(verdict)), "i3": PROVED}, skipped=2)
    assert (result.verdict, result.standalone, result.seconds) == (verdict, "text of i2", 3.0)
    assert result.reason == f"{verdict} at i2; proved at i1, i3; 2 skipped as ill-typed"


def test_a_vacuous_instance_is_named_but_hides_no_proof():
    vacuous = Decision(Verdict.VACUOUS)
    result = combined({"i1": vacuous, "i2": PROVED}, expect=Verdict.VACUOUS)
    assert (result.verdict, result.reason) == ("proved", "proved at i2; vacuous at i1")
    assert not result.unexpected
    assert combined({"i2": PROVED}, expect=Verdict.VACUOUS).unexpected
    assert combined({"i1": vacuous, "i2": vacuous}).verdict is Verdict.VACUOUS


def test_a_timeout_hides_neither_a_refutation_nor_a_crash():
    slow = Decision(Verdict.UNKNOWN, cause=Cause.TIMEOUT)
    assert combined({"a": slow, "b": REFUTED}).verdict is Verdict.REFUTED
    crashed = Decision(Verdict.UNKNOWN, cause=Cause.CRASH)
    assert combined({"a": slow, "b": crashed}).cause is Cause.CRASH


def test_completions_are_unknown_even_when_all_are_proved():
    assert combined({"%a": PROVED}, Combination.COMPLETIONS).verdict is Verdict.UNKNOWN
    result = combined({"%a": PROVED, "%b": REFUTED, "%c": REFUTED}, Combination.COMPLETIONS)
    assert (result.verdict, result.label) == (Verdict.UNKNOWN, "%b")
    assert result.reason.endswith("accept 3 programs, of which 2 are unsound; proved with %a")


def test_no_pair_proves_nothing():
    assert combined({}).verdict is Verdict.UNKNOWN
    assert combined({}, settled=Settled(Verdict.UNCHANGED)).verdict is Verdict.UNCHANGED


@pytest.mark.parametrize(
    ("labels", "wanted"),
    [
        ("i1|i2|i3|i5|i6|i8|f16|index", "i1..i3|i5|i6|i8|f16|index"),
        ("a, i1|b, i1|a, i2|a, i3", "(a, i1..i3)|(b, i1)"),
        ("i1, f32|i2, f32|i3, f32", "(i1..i3, f32)"),
        ("vector<2xi1>|vector<2xi2>|vector<2xi3>|i4", "vector<2xi1..i3>|i4"),
        ("|".join(f"i{m}, i{n}" for m in (1, 2, 3) for n in (4, 5, 6)), "(i1..i3, i4..i6)"),
        ("si1|ui2|i3", "si1|ui2|i3"),
    ],
)
def test_collapse(labels, wanted):
    assert collapse(labels.split("|")) == wanted.split("|")


def test_tuples_that_differ_in_one_place_merge():
    labels = ["a, tuple<i8, i8>", "a, f32", "b, tuple<i8, i8>", "b, f32", "c, f32"]
    assert collapse(labels) == ["(a | b, tuple<i8, i8> | f32)", "(c, f32)"]


def test_many_proved_instances_are_counted_and_the_failing_ones_named():
    proved = {f"test.op_{number}": PROVED for number in range(76)}
    assert combined(proved).reason == "proved at all 76 instances"
    mixed = combined(proved | {"test.bad": REFUTED})
    assert mixed.reason == "refuted at test.bad; proved at 76 of 77 instances"


def test_a_pass_that_runs_out_of_time_is_a_timeout():
    settled = Settled(Verdict.UNKNOWN, "did not finish", timed_out=True)
    assert combined({}, settled=settled).cause is Cause.TIMEOUT
