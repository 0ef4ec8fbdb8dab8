"""Workers that are kept between calls of the Python API."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import proofs
from proofs.pool.executor import Pool
from proofs.pool.worker import Limits, WorkerLost
from tests.pairs import pair

SOUND = pair("(%x: i8) -> i8", "%r = arith.ori %x, %x : i8", "return %x")
UNSOUND = SOUND.replace("ori", "addi")


def in_warm_pool(function, *arguments, seconds=30):
    with Pool(1, Limits(seconds, 200), warm=True) as pool:
        return pool.submit(function, *arguments).result()


def test_a_worker_follows_the_folder_and_the_time_limit(tmp_path, monkeypatch):
    pid = in_warm_pool(os.getpid)
    monkeypatch.chdir(tmp_path)
    assert (in_warm_pool(Path.cwd), in_warm_pool(os.getpid)) == (Path.cwd(), pid)
    with pytest.raises(WorkerLost, match="after 1 s"):
        in_warm_pool(eval, "__import__('time').sleep(60)", seconds=1)
    assert in_warm_pool(os.getpid) != pid


def test_another_environment_gets_another_worker(monkeypatch):
    in_warm_pool(os.getpid)
    monkeypatch.setenv("SOME_SETTING", "new")
    assert in_warm_pool(os.getenv, "SOME_SETTING") == "new"


def test_a_spare_that_has_died_costs_nothing():
    psutil.Process(in_warm_pool(os.getpid)).kill()
    assert in_warm_pool(abs, -1) == 1


def test_threads_get_their_own_workers():
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(in_warm_pool, [abs] * 30, range(0, -30, -1))) == list(range(30))


def test_a_later_call_starts_no_process_and_reads_its_file_anew(tmp_path, monkeypatch):
    assert proofs.check_text(SOUND, jobs=1, timeout=60).ok
    before = set(psutil.Process().children())
    monkeypatch.chdir(tmp_path)
    for text, verdict in (SOUND, "proved"), (UNSOUND, "refuted"):
        Path("pair.mlir").write_text(text)
        report = proofs.check("pair.mlir", jobs=1, timeout=60)
        assert (report.result.verdict, "z3" in report.versions) == (verdict, True)
    assert set(psutil.Process().children()) == before


def test_workers_that_ran_a_plugin_are_not_kept(tmp_path):
    (tmp_path / "plugin.py").write_text("")
    before = set(psutil.Process().children())
    assert proofs.check_text(SOUND, define=[tmp_path / "plugin.py"], jobs=1, timeout=60).ok
    assert set(psutil.Process().children()) <= before


FORKS = """
import os, sys
from proofs.pool.executor import Pool
from proofs.pool.worker import Limits

def worker():
    with Pool(1, Limits(30, 200), warm=True) as pool:
        return pool.submit(os.getpid).result()

first = worker()
if not (child := os.fork()):
    print(worker(), flush=True)
    sys.exit()
os.waitpid(child, 0)
print(first, worker(), flush=True)
"""


@pytest.mark.parametrize("end", ["", "os.kill(os.getpid(), 9)"], ids=["exit", "killed"])
def test_a_fork_shares_no_worker_and_none_outlives_its_interpreter(desk, end):
    command = [sys.executable, "-W", "error::ResourceWarning", "-c", FORKS + end]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    childs, first, again = map(int, done.stdout.split())
    assert (childs != first == again, done.stderr) == (True, "")
    desk.assert_gone([childs, first])
