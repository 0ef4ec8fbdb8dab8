"""An executor in which a lost worker costs one call.

ProcessPoolExecutor cannot stop a running call, breaks for good when one worker dies, and imports
the caller's main module again. Here each thread of a thread pool minds one process.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

from proofs.decision import Cause
from proofs.pool.spares import SPARES, kind_of
from proofs.pool.worker import Limits, Worker, WorkerLost

P = ParamSpec("P")
T = TypeVar("T")


class Pool(Executor):
    """A future raises WorkerLost when its call breaks a limit, raises or crashes."""

    def __init__(
        self, size: int, limits: Limits, preload: tuple[str, ...] = (), *, warm: bool = False
    ) -> None:
        """A warm pool starts with the workers that earlier ones left, and leaves its own."""
        self._limits, self._preload = limits, preload
        self._kind = kind_of(limits, preload) if warm else None
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, Worker] = {}  # by the thread that minds each
        self._busy: set[int] = set()  # the threads that are in a call
        self._lock = threading.Lock()
        self._aborted = False

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._call, partial(fn, **kwargs), args, lambda _: None)

    def stream(
        self, generator: Callable[[], Iterator[T]], each: Callable[[T], None]
    ) -> Future[None]:
        """Run a generator in a worker. The time limit holds for each item."""
        return self._threads.submit(self._call, generator, (), each)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Always waits. With `cancel_futures` that is brief: running calls are killed."""
        if cancel_futures:
            with self._lock:
                self._aborted = True
                for thread in self._busy & self._workers.keys():
                    self._workers[thread].kill()
        self._threads.shutdown(cancel_futures=cancel_futures)
        with self._lock:
            while self._workers:
                _, worker = self._workers.popitem()
                if self._kind and worker.usable:
                    SPARES.keep(self._kind, worker)
                else:
                    worker.close()

    def _call(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], each: Callable[[Any], None]
    ) -> Any:
        try:
            return self._own_worker().call(function, arguments, each)
        except WorkerLost:
            if self._aborted:
                raise CancelledError from None
            raise
        finally:
            with self._lock:
                self._busy.discard(threading.get_ident())

    def _start_worker(self) -> Worker:
        spare = SPARES.take(self._kind, self._limits) if self._kind else None
        return spare or Worker(self._limits, self._preload)

    def _own_worker(self) -> Worker:
        thread = threading.get_ident()
        with self._lock:
            if self._aborted:
                raise CancelledError
            self._busy.add(thread)
            if thread in self._workers and not self._workers[thread].usable:
                self._workers.pop(thread).close()
            if thread not in self._workers:
                try:
                    self._workers[thread] = self._start_worker()
                except OSError as error:
                    raise WorkerLost(Cause.CRASH, f"no worker could start: {error}") from error
            return self._workers[thread]
