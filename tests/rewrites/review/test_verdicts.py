"""From a patch to verdicts, through the real prover."""

import proofs
from rewrites.claim import Verdict

TESTS = """\
// CHECK-LABEL: @sound
// CHECK: return %arg0
func.func @sound(%a: i8, %b: i8) -> i8 {
  %sum = arith.addi %a, %b : i8
  %r = arith.subi %sum, %b : i8
  return %r : i8
}
// CHECK-LABEL: @unsound
// CHECK: return %arg0
func.func @unsound(%a: i8, %b: i8) -> i8 {
  %product = arith.muli %a, %b : i8
  %r = arith.divui %product, %b : i8
  return %r : i8
}
// CHECK-LABEL: @loose
// CHECK: %[[R:.*]] = arith.subi %arg1, %arg0
// CHECK: return %[[R:.*]]
func.func @loose(%a: i8, %b: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %d = arith.subi %a, %b : i8
  %r = arith.subi %zero, %d : i8
  return %r : i8
}
// CHECK-LABEL: @returns_nothing
func.func @returns_nothing(%a: i8, %b: i8) {
  // CHECK: arith.addi %arg0, %arg1 : i8
  %0 = arith.xori %a, %b : i8
  return
}
"""


def test_a_patch_is_proved_refuted_or_called_loose(tmp_path):
    lines = TESTS.splitlines()
    patch = tmp_path / "fold.patch"
    header = f"--- /dev/null\n+++ b/fold.mlir\n@@ -0,0 +1,{len(lines)} @@\n"
    patch.write_text(header + "".join(f"+{line}\n" for line in lines))
    report = proofs.review(patch)
    sound, unsound, loose, returns_nothing = report.results
    assert sound.proved
    assert unsound.refuted and returns_nothing.refuted
    assert loose.verdict is Verdict.UNKNOWN
    assert {each.label: each.verdict for each in loose.instances} == {
        "`return %a`": Verdict.REFUTED,
        "`return %b`": Verdict.REFUTED,
        "`return %R`": Verdict.PROVED,
    }
    assert report.exit_status == 1
