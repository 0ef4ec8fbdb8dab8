"""Hangs, crashes, signals and failing output, through the real command."""

import json
import os
import signal
from pathlib import Path

import psutil
import pytest

from proofs.run.saving import write_atomically

needs_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


def outcomes(desk, orders, *options):
    status, report = desk.json("check", desk.write("a.mlir", *orders), *options)
    return status, [(r["verdict"], r.get("cause")) for r in report["results"]]


def test_a_hang_costs_one_unknown(desk):
    found = outcomes(desk, ["hang", "proved"], "--timeout=4", "-j1")
    assert found == (3, [("unknown", "timeout"), ("proved", None)])
    desk.assert_gone(desk.hung_pids())


def test_a_crash_and_a_swelling_each_cost_one_unknown(desk):
    found = outcomes(desk, ["crash", "swell", "proved"], "--timeout=60", "--memory=250M", "-j2")
    assert found == (3, [("unknown", "crash"), ("unknown", "memory"), ("proved", None)])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_finished_results_and_leaves_no_process(desk, number):
    file = desk.write("a.mlir", "proved", "hang")
    with desk.start("check", file, "-j1", "--timeout", "600", "--report", "out.json") as command:
        pids = desk.hung_pids()
        command.send_signal(number)
        output = command.communicate(timeout=60)[0]
    report = json.loads(Path("out.json").read_text())
    assert command.returncode == 128 + number
    assert "1 proved, interrupted" in output
    assert ([r["name"] for r in report["results"]], report["ok"]) == (["src_proved"], False)
    desk.assert_gone(pids)


def test_a_killed_parent_leaves_no_process(desk):
    with desk.start("check", desk.write("a.mlir", "hang"), "--timeout", "600") as command:
        pids = desk.hung_pids()
        pids += [child.pid for child in psutil.Process(command.pid).children(recursive=True)]
        command.kill()
    desk.assert_gone(pids)


def test_a_killed_parent_leaves_no_mlir_opt(desk):
    program = Path("stuck-opt").absolute()
    program.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && exit\necho $$ > p; mv p pids; exec sleep 600\n'
    )
    program.chmod(0o755)
    words = ("--mlir-opt", str(program), "--timeout", "600", "--", "--cse")
    with desk.start("opt", desk.write("a.mlir", "proved"), *words) as command:
        pids = desk.hung_pids()
        command.kill()
    desk.assert_gone(pids)


def test_a_reader_that_dies_costs_its_file_only(desk):
    fatal, good = desk.write("fatal.mlir", "proved"), desk.write("good.mlir", "proved")
    status, report = desk.json("check", fatal, good)
    assert status == 2
    assert "crashed" in report["bad_inputs"][0]["message"]
    assert [bad["file"] for bad in report["bad_inputs"]] == [fatal]
    assert [result["verdict"] for result in report["results"]] == ["proved"]


@needs_full_disk
def test_a_full_disk_is_never_success_and_costs_no_other_report(desk):
    file = desk.write("a.mlir", "proved")
    with Path("/dev/full").open("w") as full:
        done = desk.run("check", file, "--report=junit=/dev/full", "--report=a.json", stdout=full)
    assert done.returncode == 2
    assert done.stderr.count("No space left on device") == 2
    assert json.loads(Path("a.json").read_text())["summary"]["proved"] == 1
    assert Path("/dev/full").is_char_device()


def test_a_closed_pipe_is_quiet_and_never_success(desk):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = desk.run("check", desk.write("a.mlir", "proved"), stdout=write_end)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (2, "")


def test_a_failed_write_leaves_the_old_report_whole(tmp_path, monkeypatch):
    def disk_is_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "report.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]
