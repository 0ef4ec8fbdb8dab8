"""Running a program and measuring it."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOOL = str(Path(sys.executable).with_name("mlir-refine"))


@dataclass(frozen=True)
class Measured:
    output: str
    cpu: float  # seconds, with every process that it waited for
    wall: float
    megabytes: float  # the peak of the largest of those processes

    @property
    def results(self) -> list[dict[str, Any]]:
        return list(json.loads(self.output)["results"])


def measure(*command: str | Path, limit: float = 3600, with_errors: bool = False) -> Measured:
    with tempfile.TemporaryFile("w+") as output:
        started = time.monotonic()
        errors = subprocess.STDOUT if with_errors else subprocess.DEVNULL
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        alarm = threading.Timer(limit, process.kill)
        alarm.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        alarm.cancel()
        output.seek(0)
        return Measured(
            output.read(), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024
        )


def refine(*arguments: str | Path) -> Measured:
    return measure(TOOL, *arguments, "--format", "json")
