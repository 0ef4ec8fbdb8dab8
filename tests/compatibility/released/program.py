"""A user's program, written for version 0.1.0. It uses every name that `proofs` exports."""

import json
import sys
from pathlib import Path

import proofs
from proofs import Counterexample, Failure, Report, Result, Standing, Verdict

REWRITE = """
func.func @src(%x: i8) -> i8 {
  %r = arith.addi %x, %x : i8
  return %r : i8
}
func.func @tgt(%x: i8) -> i8 {
  %one = arith.constant 1 : i8
  %r = arith.shli %x, %one : i8
  return %r : i8
}
"""
QUICK = {"timeout": 60, "jobs": 1}

report = proofs.check_text(
    REWRITE,
    file="double.mlir",
    memory=2048,
    readings=["nans-equal", "no-index-32"],
    subgroup_sizes=[32],
    unroll=4,
    strategies=False,
    solvers=["z3"],
    cross_check=False,
    dump_smt=Path(sys.argv[1]),
    allow=["unsupported"],
    shard=(1, 1),
    baseline=None,
    **QUICK,
)
assert isinstance(report, Report) and report and report.ok and report.exit_status == 0
assert report.counts[Verdict.PROVED] == 1 and report.counts[Verdict.REFUTED] == 0
assert not (report.bad_inputs or report.unsupported or report.interrupted or report.notice)
assert report.versions["mlir-refine"] == proofs.__version__ and report.seconds > 0
result = report.result
assert isinstance(result, Result) and result and result.proved and not result.refuted
assert (result.name, result.location.file, result.location.line) == ("src", "double.mlir", 2)
assert (result.verdict, result.standing) == ("proved", Standing.PASSED)
assert result.switches == {"nans-equal"} and result.counterexample is None

report = proofs.compare("before.mlir", Path("after.mlir"), **QUICK)
assert not report and report.exit_status == 1
[halve] = [result for result in report.results if result.refuted]
found = halve.counterexample
assert isinstance(found, Counterexample) and not halve and halve.standing is Standing.FAILED
assert (found.failure, found.op) == (Failure.DIFFERENT_VALUE, "arith.shrsi")
[x] = found.inputs
assert (x.name, x.type, x.lanes[0][0].signed < 0) == ("%x", "i8", True)
assert found.difference.source.signed == found.difference.target.signed + 1
assert [shown.op for shown in found.source] == ["arith.constant", "arith.divsi"]
for format in "text", "json", "junit", "sarif", "github", "markdown", "html":
    assert "halve" in proofs.render(report, format)
assert json.loads(proofs.render(report, format="json"))["schema"] == 1

report = proofs.check("missing.mlir", **QUICK)
assert (report.exit_status, report.bad_inputs[0].location.file) == (2, "missing.mlir")

report = proofs.opt("before.mlir", mlir_opt=None, flags=["--canonicalize"], **QUICK)
assert report.ok and {result.pass_flags for result in report.results} == {("--canonicalize",)}

assert proofs.review("reviewed.mlir", checkout=None, baseline="review.json", **QUICK).ok

result = proofs.suite(name="proof-4-select-does-not", **QUICK).result
assert result.verdict is result.expect and result.why

try:
    proofs.check("directives.mlir", readings=["no such reading"])
except ValueError:
    print("done")
