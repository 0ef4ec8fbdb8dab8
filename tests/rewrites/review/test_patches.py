"""Which tests a patch is found to change, in each form that a patch comes in."""

import difflib
import re

import pytest

from rewrites.claim import BadInput, Verdict
from rewrites.review import claims_from_patch
from rewrites.text import Text

PATH = "mlir/test/fold.mlir"
RUN = "// RUN: mlir-opt %s --canonicalize | FileCheck %s\n\n"


def lit_test(name, returned="%arg0"):
    return f"""\
// CHECK-LABEL: @{name}(
// CHECK-NEXT: return {returned}
func.func @{name}(%a: i8, %b: i8) -> i8 {{
  %sum_{name} = arith.addi %a, %b : i8
  %more_{name} = arith.addi %sum_{name}, %b : i8
  %less_{name} = arith.subi %more_{name}, %b : i8
  %r_{name} = arith.subi %less_{name}, %b : i8
  return %r_{name} : i8
}}

"""


def diff(before, after, path=PATH, context=3):
    old = f"a/{path}" if before else "/dev/null"
    new = f"b/{path}" if after else "/dev/null"
    lines = difflib.unified_diff(
        before.splitlines(True), after.splitlines(True), old, new, n=context
    )
    return f"diff --git a/{path} b/{path}\n{''.join(lines)}"


def mail(*diffs):
    return "".join(
        f"From {'a' * 40} Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Fold\n\n- a list\n---\n"
        f"{each}-- \n2.43.0\n\n"
        for each in diffs
    )


def archived(text):
    """As a list archive shows it: runs of spaces collapsed, and no indentation or blank lines."""
    lines = (
        re.sub(" +", " ", line).strip() for line in text.replace("From a", ">From a").split("\n")
    )
    return (
        "\n".join(line for line in lines if line not in ("", "--", "2.43.0")) + "\nMore on the list"
    )


def review(text, checkout=None):
    return list(claims_from_patch(Text(text, "change.patch"), checkout))


def returned(claims):
    """The name of each test, with the argument that its target returns."""
    return [
        (claim.name, claim.pairs[0].target.entry.body[0].ops[-1].operands[0].name)
        for claim in claims
    ]


OLD = RUN + lit_test("first") + lit_test("last")
NEW = RUN + lit_test("first") + lit_test("added") + lit_test("last")
REVISED = NEW.replace(lit_test("added"), lit_test("added", "%arg1"))


@pytest.mark.parametrize(
    "wrap",
    [
        str,
        mail,
        lambda text: archived(mail(text)),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.partition("\n")[2],
        lambda text: re.sub(r"(?m)^.+", "\x1b[1;32m\\g<0>\x1b[m", text),
    ],
)
def test_only_the_added_test_is_reviewed(wrap):
    assert returned(review(wrap(diff(OLD, NEW)))) == [("added", "%a")]


def test_a_claim_has_the_place_of_its_function_in_the_new_file():
    (claim,) = review(diff(OLD, NEW))
    assert claim.location.file == PATH
    assert NEW.split("\n")[claim.location.line - 1].startswith("func.func @added")


def test_a_plain_lit_file_is_reviewed_whole():
    assert [claim.name for claim in review(NEW)] == ["first", "added", "last"]


@pytest.mark.parametrize("wrap", [str, archived])
@pytest.mark.parametrize("drift", ["", "// above\n" * 40])
def test_a_later_commit_revises_an_earlier_test(wrap, drift):
    series = mail(diff(OLD, NEW), diff(drift + NEW, drift + REVISED))
    assert returned(review(wrap(series))) == [("added", "%b")]


def test_a_test_or_file_that_a_later_commit_deletes_is_gone():
    assert review(mail(diff(OLD, NEW), diff(NEW, OLD))) == []
    assert review(mail(diff("", NEW), diff(NEW, ""))) == []


def test_a_file_keeps_its_tests_when_renamed():
    rename = diff(NEW, REVISED, "other.mlir").replace("a/other.mlir", f"a/{PATH}")
    claims = review(mail(diff("", NEW), rename))
    assert {claim.location.file for claim in claims} == {"other.mlir"}
    assert ("added", "%b") in returned(claims)


def test_a_commit_that_contradicts_an_earlier_one_is_refused():
    other = NEW.replace("added", "other")
    (bad,) = review(mail(diff(OLD, NEW), diff(other, other.replace("%r_other", "%s"))))
    assert isinstance(bad, BadInput)


def test_a_test_that_the_patch_shows_in_part_asks_for_a_checkout():
    (claim,) = review(diff(NEW, REVISED))
    assert claim.name == "added"
    assert "--checkout" in claim.settled.reason


@pytest.mark.parametrize("tree", [NEW, REVISED, "// moved down\n" * 9 + NEW])
def test_a_checkout_supplies_context_before_or_after_the_patch(tmp_path, tree):
    (tmp_path / PATH).parent.mkdir(parents=True)
    (tmp_path / PATH).write_text(tree)
    for context in (0, 3) if tree == NEW else (3,):
        patch = diff(NEW, REVISED, context=context)
        assert returned(review(patch, tmp_path)) == [("added", "%b")]


@pytest.mark.parametrize("path", ["../outside.mlir", "link.mlir", "{outside}"])
def test_a_path_never_leads_out_of_the_checkout(tmp_path, path):
    outside, tree = tmp_path / "outside.mlir", tmp_path / "tree"
    outside.write_text(NEW)
    tree.mkdir()
    (tree / "link.mlir").symlink_to(outside)
    (claim,) = review(diff(NEW, REVISED, path.format(outside=outside)), tree)
    assert not claim.pairs
    assert "The checkout has no" in claim.notes[0]


def test_a_changed_op_in_the_middle_of_a_long_function_is_not_passed_over():
    filler = "".join(f"  %v{n} = arith.addi %a, %a : i8\n" for n in range(9))
    before = NEW.replace("  %more_added", f"{filler}  %more_added", 1)
    (claim,) = review(diff(before, before.replace("%v5 = arith.addi", "%v5 = arith.muli")))
    assert claim.settled.verdict is Verdict.UNKNOWN


def test_removing_a_line_changes_its_test():
    before = NEW.replace("// CHECK-LABEL: @added(\n", "// CHECK-LABEL: @added(\n// CHECK-NOT: x\n")
    assert returned(review(diff(before, NEW, context=12))) == [("added", "%a")]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: text.index("+  return")],
        lambda text: text.replace("+// CHECK-NEXT: return", "+// CHECK-NEXT:\nreturn"),
    ],
)
def test_a_damaged_hunk_is_bad_input_and_costs_no_other_file(damage):
    claim, bad = review(diff(OLD, NEW, "good.mlir") + damage(diff(OLD, NEW)))
    assert claim.pairs
    assert bad.location.file == "change.patch"
    assert PATH in bad.message


def test_a_patch_without_an_mlir_test_has_no_claims():
    assert review(diff("int a;\n", "int b;\n", "lib/Fold.cpp")) == []
    assert review("Looks good to me.\n") == []


@pytest.mark.parametrize("as_web_page", [False, True])
def test_old_syntax_gets_one_sentence(as_web_page):
    patch = diff("", NEW.replace("func.func", "func"))
    if as_web_page:
        patch = f"Summary\n\n{PATH}\n\n{patch.partition(' @@')[2]}"
    (claim,) = review(patch)
    assert "too old" in claim.settled.reason


def test_an_empty_or_binary_patch_is_bad_input():
    for text in ("", "diff\0"):
        (bad,) = review(text)
        assert isinstance(bad, BadInput)


def test_hunks_with_the_same_context_stay_apart():
    same = "".join(lit_test("x").replace("@x", f"@f{number}") for number in range(4))
    after = same.replace("// CHECK-LABEL: @f1", lit_test("one") + "// CHECK-LABEL: @f1")
    after = after.replace("// CHECK-LABEL: @f3", lit_test("two", "%arg1") + "// CHECK-LABEL: @f3")
    claims = review(diff(same, after))
    assert returned(claims) == [("one", "%a"), ("two", "%b")]
    assert after.split("\n")[claims[1].location.line - 1].startswith("func.func @two")


@pytest.mark.parametrize("order", [list, reversed])
def test_a_log_is_read_oldest_first_however_it_is_printed(order):
    commits = [
        f"commit {'c' * 40}\n\n" + diff(before, after).replace("\n", f"\nindex {blobs}\n", 1)
        for before, after, blobs in ((OLD, NEW, "aaa..bbb"), (NEW, REVISED, "bbb..ddd"))
    ]
    assert returned(review("\n".join(order(commits)))) == [("added", "%b")]
