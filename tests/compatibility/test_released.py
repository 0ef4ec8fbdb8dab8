"""What users made with version 0.1.0 still works.

The files in released/ were written for that version, and its command printed the JSON reports.
Never edit them: a later release adds files of its own.
"""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from proofs.cli import main

RELEASED = Path(__file__).with_name("released")
needs_mlir_22 = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")


@pytest.fixture(autouse=True)
def in_the_released_folder(monkeypatch):
    monkeypatch.chdir(RELEASED)


def lasting_part(result):
    """Without what may improve: the wording, the strategy and the choice of counterexample."""
    keys = "file line name verdict pass_flags source_hash expect why waiver subgroup_sizes"
    instances = {one["label"]: one["verdict"] for one in result.get("instances", ())}
    return {key: result.get(key) for key in keys.split()} | {"instances": instances}


@pytest.mark.parametrize(
    "name", ["check", "compare", "opt", pytest.param("opt-22", marks=needs_mlir_22), "review"]
)
def test_a_released_command_gives_the_same_results_and_accepts_its_baseline(name, capfd):
    old = json.loads(Path(f"{name}.json").read_text())
    status = main([*shlex.split(old["command"])[1:], "--baseline", f"{name}.json"])
    new = json.loads(capfd.readouterr().out)
    assert list(map(lasting_part, new["results"])) == list(map(lasting_part, old["results"]))
    assert (status, new["schema"], old.keys() - new.keys()) == (0, 1, set())
    for before, now in zip(old["results"], new["results"], strict=True):
        assert before.keys() <= now.keys()
        assert set(before.get("readings", ())) <= set(now.get("readings", ()))
        assert before.get("counterexample", {}).keys() - {"difference"} <= set(
            now.get("counterexample", ())
        )


def test_a_released_program_runs(tmp_path):
    command = [sys.executable, "program.py", tmp_path]
    assert subprocess.check_output(command, text=True, timeout=300) == "done\n"
