"""The patch and CHECK readers on generated input."""

import difflib

from hypothesis import given, settings
from hypothesis import strategies as st

from rewrites.claim import BadInput, Claim
from rewrites.review import claims_from_patch
from rewrites.review.patch.diffs import read_hunks
from rewrites.review.patch.excerpts import patched_files
from rewrites.text import Text

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)

FUNCTION = "func.func @f(%a: i8, %b: i8) -> i8 {\n%r = arith.addi %a, %b : i8\nreturn %r : i8\n}"
WORDS = [
    *("%[[A:.*]]", "%[[A]]", "[[B:%.+]]", "[[B]]", "[[C:.*]]", "[[#N:]]", "%{{.*}}", "{{.*}}"),
    *("%arg0", "%arg1", "%0", "#0", ":2", "{{$}}", "{{(a*)*}}", "{{", "[[", "]]", "^bb1", "@f"),
    *("arith.addi", "arith.constant", "scf.if", "scf.yield", '"test.op"', "return", "call"),
    *(" = ", " ", " ", ", ", " : ", "i8", " -> ", "1.5", "7", "%", "%?", "é", "\x01", "\U000f0009"),
    *'(){}<>[]"\\',
]
STARTS = ["", "%[[A:.*]] = arith.addi ", "%[[A:.*]] = arith.constant ", "return ", "scf.if "]
KINDS = ["", "", "-SAME", "-NEXT", "-DAG", "-NOT", "-LABEL", "-COUNT-2", "-COUNT-0", "{LITERAL}"]
PATCH_LINES = [
    *("diff --git a/t.mlir b/t.mlir", "--- a/t.mlir", "+++ b/t.mlir", "+++ /dev/null", "d/t.mlir"),
    *("@@ -0,0 +1,4 @@", "@@ -1,2 +1,3 @@", "@@ -3 +3 @@", "@@ -9,0 +0,0 @@", "\\ No newline", ""),
    *(mark + line for mark in ("+", "-", " ", "") for line in FUNCTION.split("\n")),
    *("+// CHECK-LABEL: @f", "+// CHECK: return %arg0", "+// -----", "+", " loc("),
]

patterns = st.tuples(st.sampled_from(STARTS), st.lists(st.sampled_from(WORDS), max_size=7))


def assert_every_claim_is_whole(text):
    for found in claims_from_patch(Text(text, "t.mlir"), None):
        assert isinstance(found, BadInput | Claim)
        assert isinstance(found, BadInput) or bool(found.pairs) != bool(found.settled)


@seeded
@given(st.lists(st.tuples(st.sampled_from(KINDS), patterns), max_size=4))
def test_any_check_lines_give_a_claim(checks):
    lines = [f"// CHECK{kind}: {start}{''.join(words)}" for kind, (start, words) in checks]
    assert_every_claim_is_whole("\n".join(["// CHECK-LABEL: @f", *lines, FUNCTION]))


@seeded
@given(st.lists(st.sampled_from(PATCH_LINES), max_size=25))
def test_any_patch_gives_claims_or_bad_input(lines):
    assert_every_claim_is_whole("\n".join([*PATCH_LINES[:3], *lines]))


@seeded
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3), st.integers(0, 3)), max_size=5))
def test_a_series_leaves_only_runs_of_the_final_file(edits):
    lines = [f"old {number}" if number % 5 else "" for number in range(30)]
    patch = []
    for commit, (at, removed, added) in enumerate(edits):
        new = [*lines[:at], *(f"new {commit} {n}" for n in range(added)), *lines[at + removed :]]
        patch += difflib.unified_diff(lines, new, "a/t.mlir", "b/t.mlir", lineterm="")
        lines = new
    added = []
    for file in patched_files(read_hunks(patch), None):
        assert not file.damaged
        for excerpt in file.excerpts:
            texts = [line.text for line in excerpt.lines]
            assert texts == lines[excerpt.start - 1 :][: len(texts)]
            added += [line.text for line in excerpt.lines if line.added and "new" in line.text]
    assert added == [line for line in lines if line.startswith("new")]
