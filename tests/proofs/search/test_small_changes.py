"""Large functions that differ in a few ops."""

import pytest

from benchmarks.kernels import EDITS, edited_pair
from tests.pairs import decision

LENGTH = 120


def decided(text):
    return decision(text, as_written=True, switches=["nans-equal"])


def assert_proved_by_hunks(text):
    found = decided(text)
    assert (found.verdict, found.strategy.endswith("the ops that differ")) == ("proved", True)


@pytest.mark.parametrize("place", [0, LENGTH // 2, LENGTH - 1], ids=["early", "middle", "late"])
@pytest.mark.parametrize("edit", [name for name in EDITS if name != "a new nsw"])
def test_a_sound_edit_is_proved(edit, place):
    assert_proved_by_hunks(edited_pair(edit, LENGTH, place))


def test_an_edit_that_fails_on_one_inner_value_is_refuted():
    found = decided(edited_pair("a new nsw", 500, 250))
    assert (found.verdict, found.counterexample.failure) == ("refuted", "new poison")
    assert found.strategy == "a search aimed at the ops that differ"


def test_a_wrong_value_is_refuted():
    text = edited_pair("float halving", LENGTH, 60).replace("%e = arith.mulf", "%e = arith.addf")
    assert decided(text).verdict == "refuted"


def test_several_edits_are_proved():
    text = edited_pair("operand order", LENGTH, 20)
    source, target = text.split("func.func @tgt")
    lines = target.split("\n")
    for number in [n for n, line in enumerate(lines) if "arith.addi %v" in line][::4]:
        start, operands = lines[number].removesuffix(" : i32").split("addi ")
        lines[number] = f"{start}addi {', '.join(reversed(operands.split(', ')))} : i32"
    assert_proved_by_hunks(source + "func.func @tgt" + "\n".join(lines))


def test_an_edit_inside_a_loop_is_proved():
    text = edited_pair("a solver's identity", LENGTH, 60)
    loop = "%o:2 = scf.for %t = %one to %n0 step %one"
    loop += " iter_args(%a = %a0, %i = %i0) -> (f32, i32) : i32 {"
    text = text.replace("(%a: f32", "(%n0: i32, %a0: f32").replace("%i: i32", "%i0: i32")
    text = text.replace("2.0 : f32\n", f"2.0 : f32\n{loop}\n").replace("return", "scf.yield")
    assert_proved_by_hunks(text.replace("\n}\n", "\n}\nreturn %o#0, %o#1 : f32, i32\n}\n"))


def test_a_source_that_always_has_ub_is_vacuous():
    trap = "%zero = arith.subi %j, %j : i32\n%trap = arith.divui %i, %zero : i32\nreturn"
    assert (
        decided(edited_pair("operand order", LENGTH, 60).replace("return", trap)).verdict
        == "vacuous"
    )
