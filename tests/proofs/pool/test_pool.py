import os
import signal
from functools import partial

import psutil
import pytest

from proofs.decision import Cause
from proofs.pool.executor import Pool
from proofs.pool.worker import Limits, WorkerLost


@pytest.fixture
def pool():
    with Pool(1, Limits(seconds=30, megabytes=120)) as pool:
        yield pool


def test_one_process_serves_many_calls(pool):
    assert list(pool.map(pow, range(50), [2] * 50)) == [n * n for n in range(50)]
    assert pool.submit(os.getpid).result() == pool.submit(os.getpid).result() != os.getpid()


@pytest.mark.parametrize(
    ("call", "cause", "words"),
    [
        (os.abort, Cause.CRASH, "Abort"),
        (partial(signal.raise_signal, signal.SIGKILL), Cause.CRASH, "Killed"),
        (partial(os._exit, 7), Cause.CRASH, "exit status 7"),
        (partial(divmod, 1, 0), Cause.CRASH, "ZeroDivisionError"),
        (partial(bytearray, 2**62), Cause.MEMORY, "120 MB"),
        (partial(list, range(10**8)), Cause.MEMORY, "120 MB"),
    ],
)
def test_a_lost_worker_costs_one_call(pool, call, cause, words):
    before, lost, after = pool.submit(abs, -1), pool.submit(call), pool.submit(abs, -2)
    with pytest.raises(WorkerLost, match=words) as caught:
        lost.result()
    assert (before.result(), caught.value.cause, after.result()) == (1, cause, 2)


def test_a_worker_killed_while_idle_costs_nothing(pool, desk):
    pid = pool.submit(os.getpid).result()
    os.kill(pid, signal.SIGKILL)
    desk.assert_gone([pid])
    assert pool.submit(abs, -1).result() == 1


def test_shutdown_reaps_every_process():
    before = set(psutil.Process().children())
    with Pool(2, Limits(30, 200)) as pool:
        assert list(pool.map(abs, [-1, -2, -3])) == [1, 2, 3]
        assert set(psutil.Process().children()) > before
    assert set(psutil.Process().children()) == before


def test_a_stream_delivers_what_came_before_a_failure(pool):
    items = []
    generator = partial(eval, "(6 // n for n in (1, 2, 0, 3))")
    with pytest.raises(WorkerLost):
        pool.stream(generator, items.append).result()
    assert items == [6, 3]
