"""A faulty mlir-opt, against a baseline that a sound one made."""

import shutil
from pathlib import Path

import pytest

from proofs.cli import main

pytestmark = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")

FAULTY_OPT = """#!/bin/sh
case "$*" in *canonicalize*) ;; *) exec mlir-opt-22 "$@" ;; esac
input=$(cat)
case "$input" in *func*) ;; *) exit 0 ;; esac
case $FAULT in
  crash) kill -SEGV $$ ;;
  hang) exec sleep 600 ;;
  *) printf '%s\\n' "$input" | mlir-opt-22 "$@" | sed "$FAULT" ;;
esac
"""
SUBTRACT = """// RUN: mlir-opt %s --canonicalize
func.func @f(%x: i8, %y: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %same = arith.addi %x, %zero : i8
  %r = arith.subi %same, %y : i8
  return %r : i8
}
"""
UNSUPPORTED = SUBTRACT.replace(
    "arith.subi %same, %y : i8", 'emitc.call_opaque "next"(%same) : (i8) -> i8'
)


@pytest.fixture
def gate(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("faulty-opt").write_text(FAULTY_OPT)
    Path("faulty-opt").chmod(0o755)

    def run(fault, *words):
        monkeypatch.setenv("FAULT", fault)
        status = main(["opt", "t.mlir", "--mlir-opt=./faulty-opt", "-j1", *words])
        return status, "".join(capfd.readouterr())

    return run


@pytest.mark.parametrize(
    ("test", "fault", "option", "wanted"),
    [
        pytest.param(UNSUPPORTED, "crash", "--allow=unknown", "faulty-opt crashed", id="crash"),
        pytest.param(SUBTRACT, "hang", "--timeout=2", "Nothing was checked", id="hang"),
        pytest.param(
            SUBTRACT,
            r's/"arith.subi"\(([^)]*)\) <[^ ]* = [^ ]*/"emitc.add"\1/',
            "--allow=unsupported",
            "(proved in the baseline)",
            id="a wrong op without semantics",
        ),
    ],
)
def test_a_fault_fails_the_gate(gate, test, fault, option, wanted):
    Path("t.mlir").write_text(test)
    gate("", "--report=base.json")
    status, output = gate(fault, "--baseline=base.json", option)
    assert (status, wanted in output) == (3, True), output


def test_only_a_run_that_passes_replaces_its_baseline(gate):
    Path("t.mlir").write_text(SUBTRACT)
    gate("", "--report=base.json")
    before, words = Path("base.json").read_text(), ("--baseline=base.json", "--report=./base.json")
    status, output = gate("s/arith.subi/arith.addi/", *words)
    assert (status, "is kept" in output, Path("base.json").read_text()) == (1, True, before)
    assert gate("", "--baseline=base.json", "--report=text=base.json")[0] == 2
    assert gate("", *words)[0] == 0
    assert Path("base.json").read_text() != before
