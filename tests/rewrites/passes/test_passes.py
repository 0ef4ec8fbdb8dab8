import pickle
import shutil
import sys

import pytest

from rewrites.changes.compare import claims_from_comparison
from rewrites.claim import BadInput, Verdict
from rewrites.files.claims import claims_in_text
from rewrites.mlir import bundled
from rewrites.passes import claims_from_passes
from semantics.readings import Switch

needs_22 = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")

FOLDS = """func.func @folds(%x: index) -> index {
  %zero = index.constant 0
  %sum = index.add %x, %zero
  return %sum : index
}
"""
STAYS = "func.func @stays(%x: i8) {\n  %unused = arith.muli %x, %x : i8\n  return\n}\n"
SPLIT = "// -----\n"


@pytest.fixture
def run(tmp_path):
    def claims(text, flags="-canonicalize -split-input-file", program=None, timeout=30):
        path = tmp_path / "test.mlir"
        path.write_text(f"// RUN: mlir-opt %s {flags} | FileCheck %s\n{text}")
        return list(claims_from_passes(path, program, None, timeout))

    return claims


def states(claims):
    return [(claim.name, claim.settled.verdict if claim.settled else "changed") for claim in claims]


def op_names(program):
    return [op.name for op in program.ops()]


@pytest.mark.parametrize("program", [None, "mlir-opt-19", "mlir-opt-22"])
def test_changed_and_unchanged_functions(run, program):
    if program and not shutil.which(program):
        pytest.skip(f"needs {program}")
    stays, folds = pickle.loads(pickle.dumps(run(STAYS + SPLIT + FOLDS, program=program)))
    assert states([stays, folds]) == [("stays", Verdict.UNCHANGED), ("folds", "changed")]
    assert (folds.location.line, folds.pass_flags) == (7, ("-canonicalize",))
    assert folds.switches[Switch.NANS_EQUAL] is folds.switches[Switch.SPIRV_POISON] is True
    [pair] = folds.pairs
    assert [(op.location.line, op.results[0].name) for op in list(pair.source.ops())[:2]] == [
        (8, "%zero"),
        (9, "%sum"),
    ]
    [returned] = pair.target.ops()
    listing = pair.target_listing
    line = listing.text.split("\n")[returned.location.line - listing.first_line]
    assert line.strip() == "return %arg0 : index"


def test_unused_values_are_observed(run):
    [claim] = run(STAYS.replace("muli", "andi"))
    [pair] = claim.pairs
    assert op_names(pair.source) == ["arith.andi", "refine.observe", "func.return"]
    assert op_names(pair.target) == ["refine.observe", "func.return"]


def test_a_pattern_that_drops_a_spare_result_is_still_checked(run):
    [claim] = run("""func.func @f(%x: i8, %y: i8) -> i8 {
      %sum, %carry = arith.addui_extended %x, %y : i8, i1
      return %sum : i8
    }""")
    assert op_names(claim.pairs[0].target) == ["arith.addi", "func.return"]


def test_a_lost_observer_is_unknown(run):
    [claim] = run("""func.func @f(%x: i8) {
      %no = arith.constant false
      scf.if %no { %unused = arith.muli %x, %x : i8 }
      return
    }""")
    assert claim.settled.verdict is Verdict.UNKNOWN
    assert "observer" in claim.settled.reason


@needs_22
def test_a_conversion_that_an_observer_blocks_says_so(run):
    text = "func.func @f() {\n  %unused = arith.constant 5 : i64\n  return\n}\n"
    [claim] = run(text, "-arith-emulate-wide-int", "mlir-opt-22")
    assert claim.settled.verdict is Verdict.UNKNOWN
    assert "for its observer" in claim.settled.reason


def test_chained_calls_and_several_run_lines(run):
    claims = run("// RUN: mlir-opt %s -cse\n" + FOLDS, "-cse | mlir-opt -canonicalize")
    assert [claim.pass_flags for claim in claims] == [("-cse", "|", "-canonicalize"), ("-cse",)]
    assert states(claims) == [("folds", "changed"), ("folds", Verdict.UNCHANGED)]


def test_a_rejected_function_loses_no_other(run):
    claims = run(STAYS.replace("muli", "nope") + FOLDS)
    assert states(claims) == [("stays", Verdict.UNKNOWN), ("folds", "changed")]
    assert "arith.nope" in claims[0].settled.reason


@pytest.mark.parametrize(
    ("fault", "words"),
    [("os.kill(os.getpid(), 9)", "crashed"), ("time.sleep(60)", "did not finish")],
)
def test_a_crash_or_hang_costs_one_chunk(run, tmp_path, fault, words):
    program = tmp_path / "faulty-opt"
    program.write_text(f"""#!{sys.executable} -S
import os, subprocess, sys, time
text = sys.stdin.read()
if "-canonicalize" in sys.argv and "stays" in text:
    {fault}
sys.exit(subprocess.run([{bundled.opt_program()!r}, *sys.argv[1:]], input=text.encode()).returncode)
""")
    program.chmod(0o755)
    other = STAYS.replace("stays", "folds").replace("muli", "andi")
    claims = run(STAYS + SPLIT + other, program=str(program), timeout=2 if "sleep" in fault else 30)
    assert states(claims) == [("stays", Verdict.UNKNOWN), ("folds", "changed")]
    assert words in claims[0].settled.reason


def test_a_refused_run_line_does_nothing_and_loses_no_other(run, tmp_path):
    bad, claim = run("// RUN: mlir-opt %s -cse\n" + FOLDS, f"-o {tmp_path}/written")
    assert (bad.location.line, claim.name) == (1, "folds")
    assert "refused" in bad.message
    assert not (tmp_path / "written").exists()


def test_a_transform_script_cannot_name_passes(run):
    [bad] = run("""module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%op: !transform.any_op) {
        %0 = transform.apply_registered_pass "cse" to %op : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
    }""")
    assert (bad.location.line, "refused" in bad.message) == (4, True)


def test_flags_replace_run_lines(tmp_path):
    path = tmp_path / "test.mlir"
    path.write_text(FOLDS + SPLIT + FOLDS)
    claims = claims_from_passes(path, None, ("--canonicalize",), 30)
    assert states(claims) == [("folds", "changed")] * 2
    for flags, words in (None, "no RUN line"), (("--no-such-pass",), "rejects the flags"):
        [bad] = claims_from_passes(path, None, flags, 30)
        assert words in bad.message


def test_a_waiver_is_for_one_function_and_a_reading_overrides(run):
    folds, stays = run("// READING: no-nans-equal\n// WAIVE: known\n" + FOLDS + STAYS)
    assert (folds.waiver, stays.waiver) == ("known", "")
    assert folds.switches[Switch.NANS_EQUAL] is False
    assert isinstance(run("// WAIVE:\n" + FOLDS)[0], BadInput)


@needs_22
@pytest.mark.parametrize(
    ("flags", "is_narrow"),
    [
        ("--convert-index-to-spirv", True),
        ("--convert-index-to-spirv=use-64bit-index", False),
        ("--convert-index-to-llvm=index-bitwidth=32", True),
        ("--convert-to-llvm", False),
    ],
)
def test_index_width_follows_the_lowering(run, flags, is_narrow):
    [claim] = run(FOLDS.replace("constant 0", "constant 5"), flags, "mlir-opt-22")
    assert claim.switches.get(Switch.INDEX_32, False) is is_narrow
    assert next(claims_in_text(claim.pairs[0].standalone, "r.mlir")).name == "src"


@needs_22
def test_a_reproducer_converts_a_lowered_signature(run):
    text = """func.func private @outside(index) -> index
    func.func @f(%x: index, %v: vector<2x2xf32>) -> (index, vector<2x2xf32>) {
      %r = call @outside(%x) : (index) -> index
      return %r, %v : index, vector<2x2xf32>
    }"""
    [claim] = run(text, "--convert-to-llvm", "mlir-opt-22")
    [again] = claims_in_text(claim.pairs[0].standalone, "r.mlir")
    target = again.pairs[0].target
    assert again.pairs[0].source.entry.body == claim.pairs[0].source.entry.body
    assert set(target.callees) == {"lowered", "outside"}
    assert target.callees["lowered"].body == claim.pairs[0].target.entry.body


def test_compare(tmp_path):
    before, after = tmp_path / "before.mlir", tmp_path / "after.mlir"
    before.write_text(STAYS + FOLDS + STAYS.replace("stays", "gone"))
    changed = FOLDS.replace("return %sum", "return %x")
    for separator in "", SPLIT:
        after.write_text(changed + separator + STAYS.replace("%x", "%y"))
        assert states(claims_from_comparison(before, after)) == [
            ("stays", Verdict.UNCHANGED),
            ("folds", "changed"),
            ("gone", Verdict.UNKNOWN),
        ]
    [bad] = claims_from_comparison(before, tmp_path / "missing.mlir")
    assert bad.location.file.endswith("missing.mlir")
