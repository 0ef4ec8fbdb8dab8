"""Idle workers, kept from one call of the Python API to the next. Starting one takes a second."""

import atexit
import os
import sys
import threading
from collections.abc import Hashable
from pathlib import Path

from proofs.pool.worker import Limits, Worker, WorkerLost

_MOST_SPARES = 2 + 2 * (os.cpu_count() or 1)
_CHANGES_WITH_EACH_TEST = "PYTEST_CURRENT_TEST"


def kind_of(limits: Limits, preload: tuple[str, ...]) -> Hashable:
    """All that a worker is given as it starts, but for its folder and its time limit."""
    environment = frozenset(
        item for item in os.environ.items() if item[0] != _CHANGES_WITH_EACH_TEST
    )
    return limits.megabytes, preload, environment, tuple(sys.path)


class _Spares:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[tuple[Hashable, Worker]] = []  # the oldest first

    def take(self, kind: Hashable, limits: Limits) -> Worker | None:
        """A worker of this kind, moved to the current folder."""
        while worker := self._pop(kind):
            worker.limits = limits
            try:
                worker.call(os.chdir, (Path.cwd(),), lambda _: None)
            except (WorkerLost, OSError):
                worker.close()
            else:
                return worker
        return None

    def keep(self, kind: Hashable, worker: Worker) -> None:
        with self._lock:
            self._idle.append((kind, worker))
            if len(self._idle) > _MOST_SPARES:
                self._idle.pop(0)[1].close()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop()[1].close()

    def disown(self) -> None:
        """After a fork, the workers are still the parent's, and the lock may be held for good."""
        idle, self._idle, self._lock = self._idle, [], threading.Lock()
        for _, worker in idle:
            worker.disown()

    def _pop(self, kind: Hashable) -> Worker | None:
        with self._lock:
            fitting = [n for n, (its_kind, _) in enumerate(self._idle) if its_kind == kind]
            return self._idle.pop(fitting[-1])[1] if fitting else None


SPARES = _Spares()
atexit.register(SPARES.close)
os.register_at_fork(after_in_child=SPARES.disown)
