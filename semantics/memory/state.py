"""One side's memory as it runs. An op gets it from `run.state(Memory)`."""

from semantics.execution.run import Run
from semantics.ir import Op
from semantics.memory.buffers import Buffer, Place, Pool, Storage, buffer_number
from semantics.memory.contents import Snapshot
from semantics.memory.views import View
from semantics.memory.writes import EPOCH_BITS, Escape, Free, Log, Store
from semantics.records import record
from semantics.terms import FALSE, Term, constant


@record
class Access:
    """A read or a write, as a race check sees it."""

    guard: Term
    where: Place | View | None  # a view if the op touches all of it, and None if it is unknown
    writes: bool
    op: Op
    is_atomic: bool = False


class Memory:
    def __init__(self) -> None:
        self.log = Log()
        self.accesses: list[Access] = []  # in the order made; slice it to get a region's
        self.allocations: list[Buffer] = []
        self.stack: list[Buffer] = []  # the allocations whose scopes are still open
        # The latest op that stored, and by position in the log each of its stores and lanes.
        self.by_lanes: tuple[int, dict[int, tuple[int, Store]]] = 0, {}
        self.escapes: dict[Buffer, Escape] = {}  # replaced, never changed: snapshots share it
        self.epoch = constant(0, EPOCH_BITS)  # how many unknown ops have run
        self.frees: tuple[Free, ...] = ()

    def snapshot(self, run: Run) -> Snapshot:
        return Snapshot(
            run.inputs, self.log, len(self.log.writes), self.escapes, self.frees, len(self.accesses)
        )

    def allocate(
        self, size: Term, storage: Storage, name: str, alignment: int, is_vast: Term = FALSE
    ) -> Buffer:
        number = buffer_number(Pool.LOCAL, len(self.allocations))
        buffer = Buffer(number, size, storage, alignment, name, is_vast)
        self.allocations.append(buffer)
        if storage is Storage.STACK:
            self.stack.append(buffer)
        return buffer

    def free(self, run: Run, buffer: Buffer, when: Term) -> None:
        if when is not FALSE:
            self.frees += (Free(when, buffer, run.op, len(run.outcome.steps)),)
