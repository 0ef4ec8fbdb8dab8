"""Repairs and advice through the Python API, and in each report."""

import json
from dataclasses import replace

import pytest

import proofs
from tests.proofs.repair.examples import literal_addends, rewrite

SHIFTED = rewrite("x, y", "%t = shli %x, %y; %r = shrui %t, %y", "return %x")
HOPELESS = rewrite("x", "%r = constant 1", "%r = constant 2")
SOUND = rewrite("x", "%r = andi %x, %x", "return %x")
OPTIONS = {"jobs": 1, "timeout": 60}
LIT_TEST = """// RUN: mlir-opt %s -canonicalize | FileCheck %s
// CHECK-LABEL: func @halve
// CHECK-SAME: (%[[X:.*]]: i4)
// CHECK: %[[C:.*]] = arith.constant 3 : i4
// CHECK: %[[R:.*]] = arith.andi %[[X]], %[[C]] : i4
// CHECK: return %[[R]]
func.func @halve(%x: i4) -> i4 {
  %c = arith.constant 4 : i4
  %r = arith.remui %x, %c : i4
  return %r : i4
}
"""


@pytest.fixture(scope="module")
def report():
    return proofs.check_text("// -----\n".join((SHIFTED, HOPELESS, SOUND)), repair=True, **OPTIONS)


def test_only_a_refuted_result_gets_repairs(report):
    repaired, hopeless, sound = json.loads(proofs.render(report, "json"))["results"]
    [repair] = repaired["repairs"]
    assert repair["text"] == "require nuw on the source's arith.shli (%t)"
    assert (repair["weakest"], "overflow<nuw>" in repair["rewrite"]) == (False, True)
    assert (hopeless["repairs"], "repairs" in sound, report.exit_status) == ([], False, 1)


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_reports_give_the_repair_or_say_that_there_is_none(report, format):
    text = proofs.render(report, format)
    assert "require nuw on the source" in text
    assert "none was found" in text
    assert format == "text" or "nuw&gt;" in text or "overflow<nuw>" in text


def test_a_repair_stays_text_in_html(report):
    repair = proofs.Repair("<script>alert(1)</script>", "</pre><script>alert(2)</script>")
    tainted = replace(report, results=(replace(report.results[0], repairs=(repair,)),))
    assert "<script>alert" not in proofs.render(tainted, "html")


def test_merging_keeps_repairs(report, tmp_path):
    (file := tmp_path / "report.json").write_text(proofs.render(report, "json"))
    merged = proofs.merge(file)
    assert [each.repairs for each in merged.results] == [each.repairs for each in report.results]


def test_generalize_gives_the_verdict_of_the_general_pair(tmp_path):
    (file := tmp_path / "add.mlir").write_text(literal_addends(flag=""))
    report = proofs.generalize(file, **OPTIONS)
    assert report.result.proved
    assert "%c0: !T {refine.constant}" in report.result.generalization.rewrite
    assert "42 is %c0 + %c1" in proofs.render(report)


def test_advice_leaves_a_tests_verdict_alone(tmp_path):
    (file := tmp_path / "test.mlir").write_text(LIT_TEST)
    report = proofs.review(file, generalize=True, **OPTIONS)
    assert (report.result.verdict, report.exit_status) == ("proved", 0)
    for format in "text", "markdown", "html", "json":
        assert "sound as tested, but only if" in proofs.render(report, format)
