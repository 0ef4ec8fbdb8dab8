"""Running each task in a fork of its own, which may crash or hang without harm."""

import os
import resource
import sys
from multiprocessing import get_context
from multiprocessing.connection import wait

MEMORY_BYTES = 3 << 30

_FORK = get_context("fork")


def _serve(work, task, pipe):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    work(task, pipe.send)


def in_forks(work, tasks, jobs):
    """Calls `work(task, tell)`. Gives each task, its exit code, and the last thing that it told."""
    pending, running, told = list(tasks)[::-1], {}, {}
    while pending or running:
        while pending and len(running) < jobs:
            reader, writer = _FORK.Pipe(duplex=False)
            task = pending.pop()
            process = _FORK.Process(target=_serve, args=(work, task, writer))
            process.start()
            writer.close()
            running[reader] = task, process
        for reader in wait(running):
            try:
                told[reader] = reader.recv()
            except EOFError:
                task, process = running.pop(reader)
                process.join()
                yield task, process.exitcode, told.pop(reader, None)
