"""A user's own package with the name of one of ours, earlier on the import path."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def run_beside(packages, folder, code, *words):
    for name in packages:
        (folder / name).mkdir()
        (folder / name / "__init__.py").touch()
    return subprocess.run(
        [sys.executable, "-c", code, *words],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_the_command_and_its_workers_are_unaffected(tmp_path):
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    module, function = scripts["mlir-refine"].split(":")
    script = f"from {module} import {function}; raise SystemExit({function}())"
    words = ("suite", "proof-4-select-does-not", "-j1", "--timeout=60")
    done = run_beside(("proofs", "rewrites", "semantics"), tmp_path, script, *words)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", ["rewrites", "semantics"])
def test_the_api_names_the_clash(tmp_path, name):
    done = run_beside([name], tmp_path, "from proofs import check")
    assert f"ImportError: '{name}' at {tmp_path / name / '__init__.py'} hides" in done.stderr
