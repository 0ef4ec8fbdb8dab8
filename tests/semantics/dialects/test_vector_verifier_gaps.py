"""MLIR 22 accepts these ops, though their types do not fit together."""

import shutil

import pytest

import proofs

FUNCTIONS = """
func.func @transpose(%v: vector<[2]x3xi8>, %x: i8) -> (vector<3x2xi8>, i8) {
  %r = vector.transpose %v, [1, 0] : vector<[2]x3xi8> to vector<3x2xi8>
  %z = arith.xori %x, %x : i8
  return %r, %z : vector<3x2xi8>, i8
}
func.func @extract(%v: vector<2x1xi8>, %x: i8) -> (i8, i8) {
  %r = vector.extract %v[0] : i8 from vector<2x1xi8>
  %z = arith.xori %x, %x : i8
  return %r, %z : i8, i8
}
"""


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
def test_they_are_unsupported(tmp_path):
    (path := tmp_path / "test.mlir").write_text(FUNCTIONS)
    report = proofs.opt(path, mlir_opt="mlir-opt-22", flags=["--canonicalize"], jobs=1, timeout=60)
    assert [result.verdict for result in report.results] == ["unsupported"] * 2
