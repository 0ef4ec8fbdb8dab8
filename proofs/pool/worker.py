"""One worker process, watched from outside for time and memory."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any

import psutil

from proofs.decision import Cause
from proofs.pool.serve import Reply

_STARTUP_SECONDS = 120
_WATCH_INTERVAL = 0.025
_WATCHES_PER_CENSUS = 20  # finding children reads the whole process table

# The worker imports from where this process does, and never runs the caller's main module.
_BOOT = (
    "import os, sys; sys.path[:] = sys.argv[1].split(os.pathsep); "
    "import _mlir_refine; _mlir_refine.prefer_own_packages(); "
    "from proofs.pool.serve import serve; serve(int(sys.argv[2]), sys.argv[3:])"
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # keeps the order of sets, and so the queries, the same in every run
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would hand each of NumPy's columns back to the system, and fault it in again.
    "MALLOC_MMAP_THRESHOLD_": str(4 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
# Its input ends when this process does, even by SIGKILL. It then kills the worker's process
# group, which a worker that is stuck in native code could not do for itself.
_GUARD = ("/bin/sh", "-c", "read -r line; kill -s KILL 0")


@dataclass(frozen=True)
class Limits:
    seconds: float  # for each reply
    megabytes: int  # resident, with the programs that the worker starts


class WorkerLost(Exception):
    """A call got no answer, and its worker is gone."""

    def __init__(self, cause: Cause, reason: str, seconds: float = 0.0) -> None:
        super().__init__(reason)
        self.cause = cause
        self.seconds = seconds


class Worker:
    def __init__(self, limits: Limits, preload: tuple[str, ...]) -> None:
        self.limits = limits
        self._ready = False
        self._spent = False
        self._killed = False
        self._guard = subprocess.Popen(
            _GUARD,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._pipe, far_end = Pipe()
        # "" stands for the current folder, which may hold an untrusted checkout.
        paths = os.pathsep.join([*filter(None, sys.path), str(Path(__file__).parents[2])])
        with far_end:
            descriptor = far_end.fileno()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, paths, str(descriptor), *preload],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[descriptor],
                process_group=self._guard.pid,
                env=os.environ | _ENVIRONMENT,
            )
        self._watched = psutil.Process(self._process.pid)

    @property
    def usable(self) -> bool:
        return not (self._spent or self._killed) and self._process.poll() is None

    def call(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], each: Callable[[Any], None]
    ) -> Any:
        """What the function returns in the worker. What it yields goes to `each` as it comes."""
        started = time.monotonic()
        self._spent = True  # unless the call ends in order
        try:
            if not self._ready:
                self._receive(_STARTUP_SECONDS)
                self._ready = True
                started = time.monotonic()
            with suppress(OSError):  # the next read tells how the worker died
                self._pipe.send((function, arguments))
            while True:
                reply, value = self._receive(self.limits.seconds)
                if reply is Reply.RETURNED:
                    break
                each(value)
        except WorkerLost as lost:
            lost.seconds = time.monotonic() - started
            self.kill()
            raise
        # Allocators keep what they have freed, and the next call must not be charged for it.
        self._spent = self._megabytes([]) > self.limits.megabytes / 2
        return value

    def kill(self) -> None:
        """Safe from any thread, until `close`: the unreaped guard keeps the group's id ours."""
        self._killed = True
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._guard.communicate()
        self._pipe.close()

    def disown(self) -> None:
        """For a forked process. Its copy of the guard's pipe would keep the worker alive."""
        assert self._guard.stdin
        self._guard.stdin.close()
        self._pipe.close()
        self._guard.returncode = self._process.returncode = 0  # so that nothing waits for them

    def _receive(self, seconds: float) -> tuple[Reply, Any]:
        self._await_reply(seconds)
        try:
            reply, value = self._pipe.recv()
        except (EOFError, OSError):
            raise self._death() from None
        if reply is Reply.OUT_OF_MEMORY:
            raise self._out_of_memory()
        if reply is Reply.RAISED:
            raise WorkerLost(Cause.CRASH, f"internal error: {value}")
        return reply, value

    def _await_reply(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        children: list[psutil.Process] = []
        watches = 0
        while not self._pipe.poll(_WATCH_INTERVAL):
            watches += 1
            if self._process.poll() is not None and not self._pipe.poll():
                raise self._death()  # a child of its own holds the pipe open
            if watches % _WATCHES_PER_CENSUS == 0:
                with suppress(psutil.Error):
                    children = self._watched.children(recursive=True)
            if self._megabytes(children) > self.limits.megabytes:
                raise self._out_of_memory()
            if time.monotonic() > deadline:
                raise WorkerLost(Cause.TIMEOUT, f"timeout: stopped after {seconds:g} s")

    def _megabytes(self, children: list[psutil.Process]) -> float:
        resident = 0
        for process in self._watched, *children:
            with suppress(psutil.Error):
                resident += process.memory_info().rss
        return resident / 2**20

    def _out_of_memory(self) -> WorkerLost:
        return WorkerLost(Cause.MEMORY, f"out of memory: the cap is {self.limits.megabytes} MB")

    def _death(self) -> WorkerLost:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        status = self._process.returncode or 0
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return WorkerLost(Cause.CRASH, f"the worker crashed ({how})")
