import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest


class Desk:
    """An empty folder in which the command runs with the stand-in prover."""

    command = (sys.executable, "-m", "proofs")

    def write(self, file, *orders, header=""):
        """A file with a pair for each order to the stand-in prover."""
        body = "(%x: !T) -> !T {\n  return %x : !T\n}\n"
        pairs = "".join(f"func.func @src_{o}{body}func.func @tgt_{o}{body}" for o in orders)
        Path(file).write_text(f"{header}\n!T = i8\n{pairs}")
        return file

    def run(self, *words, **more):
        more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | more
        done = subprocess.run([*self.command, *words], text=True, check=False, **more)
        assert "Traceback" not in done.stderr
        return done

    def json(self, *words, **more):
        done = self.run(*words, "--format", "json", **more)
        return done.returncode, json.loads(done.stdout)

    def start(self, *words):
        return subprocess.Popen([*self.command, *words], stdout=subprocess.PIPE, text=True)

    def wait_until(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def hung_pids(self):
        """The hung worker and the program that it started."""
        self.wait_until(Path("pids").exists)
        return [int(pid) for pid in Path("pids").read_text().split()]

    def assert_gone(self, pids):
        def is_gone(pid):
            try:
                return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.wait_until(lambda: all(map(is_gone, pids)))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("stand_in")))
    return Desk()
