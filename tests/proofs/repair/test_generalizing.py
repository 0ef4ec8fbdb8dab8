import pytest

from proofs.repair.tasks import general_claims, generalizations
from proofs.run.options import Options
from proofs.settings import Settings
from rewrites.text import Text
from tests.proofs.repair.examples import literal_addends, rewrite

SAME = "return %x"


def general(text):
    [claim] = general_claims(Text(text, "f.mlir"), Options(timeout=60))
    return claim


def advice_on(text):
    return list(generalizations(text, Settings(timeout=60), 60))


@pytest.mark.parametrize(
    ("source", "target", "symbols"),
    [
        (
            "%a = constant 3; %b = constant 4; %t = shli %x, %a; %r = shli %t, %b",
            "%k = constant 7; %r = shli %x, %k",
            "3 is %c0, 4 is %c1; in the target, 7 is %c0 + %c1",
        ),
        (
            "%c1 = constant 8; %r = muli %x, %c1",
            "%c0 = constant 3; %r = shli %x, %c0",
            "8 is %c0; in the target, 3 is cttz(%c0)",
        ),
        (
            "%a = constant 5; %b = constant 5; %t = addi %x, %a; %r = subi %t, %b",
            SAME,
            "5 is %c0, 5 is %c1",
        ),
        ("%z = constant 0; %r = addi %x, %z", SAME, "no literal of the source can vary"),
    ],
    ids=["sum, not or", "logarithm", "equal values", "identity"],
)
def test_the_targets_constants_follow_from_the_sources(source, target, symbols):
    assert general(rewrite("x", source, target, "i16")).symbols == symbols


def test_the_general_pair_spans_widths_and_keeps_its_place():
    source = "%n = constant 23; %t = shrui %x, %n; %z = constant 0; %r = cmpi ne, %t, %z"
    target = "%z = constant 0; %r = cmpi slt, %x, %z"
    claim = general("// EXPECT: proved\n" + rewrite("x", source, target, "i24", "i1"))
    assert [each.label for each in claim.pairs] == ["i4", "i8", "i16", "i24", "i32", "i64"]
    assert "arith.constant width(!T) - 1" in claim.statement
    assert (str(claim.location), claim.expect) == ("f.mlir:2", None)


def test_a_sound_test_of_a_pattern_that_needs_a_check():
    [found] = advice_on(literal_addends())
    assert found.verdict == "refuted"
    assert found.advice == (
        "sound as tested, but only if %c0 + %c1 does not overflow (signed): "
        "check that the C++ tests this"
    )


def test_two_flags_are_also_tried_alone():
    [found] = advice_on(literal_addends(flag="overflow<nsw, nuw>"))
    assert found.advice.startswith("sound as tested, but with nsw alone only if %c0 + %c1 does not")


def test_a_pattern_that_holds_for_all_constants_needs_no_advice():
    [found] = advice_on(literal_addends(flag=""))
    assert (found.verdict, found.advice) == ("proved", "")


def test_a_fold_of_constants_is_not_generalized():
    assert not advice_on(rewrite("x", "%a = constant 2; %r = addi %a, %a", "%r = constant 4"))
