"""Each command once, with the real prover."""

import re
from pathlib import Path

import pytest

import proofs

DOCS = Path(__file__).parents[3] / "docs"
BEFORE = """func.func @f(%x: i8) -> i8 {
  %two = arith.constant 2 : i8
  %half = arith.divsi %x, %two : i8
  return %half : i8
}
"""
AFTER = BEFORE.replace("constant 2", "constant 1").replace("divsi", "shrsi")
REVIEWED = f"""// CHECK-LABEL: func.func @f
// CHECK-SAME: (%[[X:.*]]: i8)
// CHECK: %[[ONE:.*]] = arith.constant 1 : i8
// CHECK: %[[R:.*]] = arith.shrsi %[[X]], %[[ONE]] : i8
// CHECK: return %[[R]]
{BEFORE}"""


@pytest.fixture(autouse=True)
def real_prover(desk, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")


def test_the_documented_api_example():
    [code] = re.findall(r"```python\n(.*?)```", (DOCS / "commands.md").read_text(), re.DOTALL)
    example = {}
    exec(code, example)
    example["test_doubling_is_a_shift"]()
    example["test_but_not_at_one_bit"]()


def test_compare_gives_a_reproducer_that_check_refutes(desk):
    Path("before.mlir").write_text(BEFORE)
    Path("after.mlir").write_text(AFTER)
    status, report = desk.json("compare", "before.mlir", "after.mlir", "--reproducers=again")
    [result] = report["results"]
    x = int(result["counterexample"]["inputs"][0]["value"])
    assert (status, x < 0, x % 2) == (1, True, 1)
    assert {"mlir-refine", "mlir", "z3"} <= set(report["versions"])
    assert proofs.check("again").result.refuted


def test_review_emits_a_pair_with_the_readings_in_force(desk):
    assert desk.run("review", "-", "--emit=pairs", input=REVIEWED).returncode == 1
    result = proofs.check("pairs").result
    readings = {"nans-equal", "spirv-poison", "varying-kernel-arguments"}
    assert (result.verdict, result.switches) == ("refuted", readings)


@pytest.mark.parametrize("test", ["func @f() {\n  return\n}\n", "diff --git a/a.cpp b/a.cpp\n"])
def test_a_patch_with_nothing_to_check_gets_one_sentence(desk, test):
    done = desk.run("review", "-", "--allow=unsupported", input=test)
    assert (done.returncode, done.stdout.count("\n")) == (3, 1)
    assert done.stdout.startswith("There is nothing to check")


def test_the_documented_run_line(desk):
    [lines] = re.findall(r"(?m)(?:^// RUN:.*\n)+", (DOCS / "ci.md").read_text())
    Path("a.mlir").write_text(lines + BEFORE.replace("constant 2", "constant 1"))
    assert proofs.opt("a.mlir").result.proved
    assert desk.run("opt", "a.mlir", "--", "--canonicalize").returncode == 0


def test_ops(desk):
    ops = {op["name"]: op for op in desk.json("ops")[1]["ops"]}
    assert (ops["arith.addi"]["arity"], ops["arith.addi"]["elementwise"]) == (2, True)
    assert re.search(r"(?m)^arith\.addi +2 +yes .*nsw", desk.run("ops").stdout)


def test_compare_and_opt_read_standard_input(desk):
    Path("before.mlir").write_text(BEFORE)
    assert desk.run("compare", "before.mlir", "-", input=AFTER).stdout.startswith("refuted  f")
    folds = BEFORE.replace("constant 2", "constant 1")
    done = desk.run("opt", "-", "--", "--canonicalize", input=folds)
    assert done.stdout.startswith("proved  f  <stdin>:1")


def test_only_a_named_file_needs_a_run_line(desk):
    Path("input.mlir").write_text(BEFORE)
    Path("test.mlir").write_text(f"// RUN: mlir-opt %s --cse\n{BEFORE}")
    report = proofs.opt(".")
    assert (report.ok, report.notice) == (True, "No function was given to a pass in input.mlir.")
    assert proofs.opt("input.mlir").exit_status == 2
