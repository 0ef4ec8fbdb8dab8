import shutil

import pytest


@pytest.fixture(autouse=True)
def needs_mlir_22():
    if not shutil.which("mlir-opt-22"):
        pytest.skip("needs mlir-opt-22")


@pytest.fixture
def program(tmp_path):
    """Makes an mlir-opt whose `--cse` is followed by a shell command, as a faulty pass."""

    def make(name, after_the_pass):
        path = tmp_path / name
        path.write_text(
            '#!/bin/sh\ncase "$*" in *--cse*) ;; *) exec mlir-opt-22 "$@";; esac\n'
            f'output=$(mlir-opt-22 "$@"); status=$?\n'
            f"printf '%s\\n' \"$output\" | {after_the_pass}\nexit $status\n"
        )
        path.chmod(0o755)
        return str(path)

    return make


@pytest.fixture
def lit_file(tmp_path):
    def write(*functions, flags="--cse"):
        path = tmp_path / "test.mlir"
        path.write_text(f"// RUN: mlir-opt %s {flags} | FileCheck %s\n" + "".join(functions))
        return path

    return write
