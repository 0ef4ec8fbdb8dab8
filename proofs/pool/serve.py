"""The program that a worker process runs: it answers calls until its pipe closes."""

import gc
import resource
import sys
import traceback
from collections.abc import Generator
from enum import Enum, auto
from importlib import import_module
from multiprocessing.connection import Connection


class Reply(Enum):
    YIELDED = auto()
    RETURNED = auto()
    RAISED = auto()
    OUT_OF_MEMORY = auto()


def serve(descriptor: int, preload: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    parent = Connection(descriptor)
    try:
        gc.disable()  # imports make many objects and no garbage
        for module in preload:
            import_module(module)
        gc.freeze()
        gc.set_threshold(50_000)  # terms form no cycles, and large pairs make millions
        gc.enable()
        parent.send((Reply.RETURNED, None))
        while True:
            function, arguments = parent.recv()
            value = function(*arguments)
            if isinstance(value, Generator):
                for item in value:
                    parent.send((Reply.YIELDED, item))
                value = None
            parent.send((Reply.RETURNED, value))
    except MemoryError:
        parent.send((Reply.OUT_OF_MEMORY, None))
    except Exception as error:
        # The process ends here, so that whatever the error left half-done reaches no other call.
        frame = traceback.extract_tb(sys.exc_info()[2])[-1]
        place = f"{frame.name}, line {frame.lineno}"
        parent.send((Reply.RAISED, f"{type(error).__name__} in {place}: {error}"))
