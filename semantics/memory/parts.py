"""The parts into which induction over a loop cuts memory."""

from collections.abc import Callable

from semantics.memory.buffers import Buffer, Place, Storage, pool_of
from semantics.records import record
from semantics.terms import FALSE, Term, any_of


@record
class Part:
    """An allocation, one pool of outside memory, or all but some pools of it."""

    probe: Place  # an arbitrary place in it
    but_pools: tuple[int, ...] = ()
    pool: int | None = None

    @property
    def kind(self) -> str:
        return "allocation" if self.probe.buffer.is_local else f"pool {self.pool} {self.but_pools}"

    def holds(self, buffer: Buffer, are_same: Callable[[Buffer, Buffer], Term]) -> Term:
        if self.probe.buffer.is_local:
            return are_same(self.probe.buffer, buffer)
        if buffer.is_local or buffer.storage is Storage.CONSTANT:
            return FALSE
        pool = pool_of(buffer.number)
        return pool.eq(self.pool) if self.pool else ~any_of(map(pool.eq, self.but_pools))


@record
class Forget:
    """A part gets arbitrary contents, which depend only on the name."""

    guard: Term
    name: str
    part: Part
