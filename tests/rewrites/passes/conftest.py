import shutil

import pytest

from rewrites.passes import claims_from_passes
from rewrites.text import Text

FAULTY_OPT = """#!/bin/sh
case "$*" in
  *canonicalize*) {fault} ;;
  *) exec mlir-opt-22 "$@" ;;
esac
"""


@pytest.fixture
def opt_22(tmp_path):
    """Runs a test through mlir-opt 22. `fault` is shell code to run in place of -canonicalize."""
    if not shutil.which("mlir-opt-22"):
        pytest.skip("needs mlir-opt-22")

    def found(text, flags="-canonicalize", fault=None, timeout=30):
        program = tmp_path / "faulty-opt"
        program.write_text(FAULTY_OPT.format(fault=fault))
        program.chmod(0o755)
        test = Text(f"// RUN: mlir-opt %s {flags}\n{text}", "test.mlir")
        return list(
            claims_from_passes(test, str(program) if fault else "mlir-opt-22", None, timeout)
        )

    return found
