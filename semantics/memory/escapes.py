"""What code outside the function sees of memory, and does to it."""

from collections.abc import Sequence
from dataclasses import replace

from semantics.execution.run import Run
from semantics.ir.types import MemRefType
from semantics.memory.buffers import (
    SERIAL_BITS,
    Buffer,
    Pool,
    buffer_number,
    pool_of,
    serial_of,
)
from semantics.memory.contents import Snapshot
from semantics.memory.given import OUTSIDE
from semantics.memory.memref import MemRef
from semantics.memory.outside import OutsideViews
from semantics.memory.state import Access, Memory
from semantics.memory.views import View
from semantics.memory.writes import EPOCH_BITS, Escape, Havoc
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, Term, any_of, concat, constant, ite
from semantics.values import Lanes, Mask, Value

UNKNOWN_EFFECTS = Assumption(
    "unknown-effects",
    "An unknown op may read and write the memory of arguments and globals, and each allocation "
    "that such an op has been given. It frees nothing.",
)
_POSITION_BITS = SERIAL_BITS - EPOCH_BITS


def publish(run: Run, values: Sequence[Lanes], mask: Mask) -> list[Lanes]:
    """Lets the allocations in the values escape. Gives the values as they look from outside.

    The sides' allocations are paired by the op and the operand through which they first escape.
    """
    if run.layout.memory is None:
        return list(values)
    memory = run.state(Memory)

    def published(value: Value, guard: Term, position: int) -> Value:
        if not isinstance(value, MemRef):
            return value
        serial = concat(memory.epoch, constant(position, _POSITION_BITS))
        for when, view in value.views:
            if view.buffer.is_local:
                _escape(memory, view.buffer, guard & when, buffer_number(Pool.ESCAPED, serial))
        views = tuple((when, _renumbered(memory, view)) for when, view in value.views)
        return MemRef(views, value.poison)

    return [
        tuple(published(v, mask[lane], number * len(mask) + lane) for lane, v in enumerate(lanes))
        for number, lanes in enumerate(values)
    ]


def share_from_start(memory: Memory, buffer: Buffer) -> None:
    """It counts as an operand of the first unknown op, after all the real ones."""
    position = (1 << _POSITION_BITS) - 1 - len(memory.escapes)
    _escape(memory, buffer, TRUE, buffer_number(Pool.ESCAPED, position))


def _escape(memory: Memory, buffer: Buffer, when: Term, number: Term) -> None:
    old = memory.escapes.get(buffer, Escape(FALSE, number))
    serial = ite(old.when, serial_of(old.number), serial_of(number))
    memory.escapes = memory.escapes | {
        buffer: Escape(old.when | when, buffer_number(Pool.ESCAPED, serial))
    }


def _renumbered(memory: Memory, view: View) -> View:
    escape = memory.escapes.get(view.buffer)
    return replace(view, buffer=replace(view.buffer, number=escape.number)) if escape else view


def hand_over(run: Run, *, only_shows: bool) -> Snapshot | None:
    """An event happens. Gives the memory that it finds, unless it only shows numbers."""
    if run.layout.memory is None:
        return None
    op = run.op
    has_memref = any(isinstance(value.type, MemRefType) for value in (*op.operands, *op.results))
    if only_shows and not has_memref:
        return None
    run.assume(UNKNOWN_EFFECTS)
    memory, runs = run.state(Memory), any_of(run.mask)
    runs = TRUE if run.mask == run.entry_mask else runs
    found = memory.snapshot(run)
    memory.epoch = ite(runs, memory.epoch + 1, memory.epoch)
    memory.log.add(Havoc(runs, OUTSIDE, memory.epoch, memory.escapes))
    memory.accesses.append(Access(runs, None, True, run.op))
    return replace(found, lent={buffer: escape.when for buffer, escape in found.escapes.items()})


def adopt(run: Run, value: Value) -> Value:
    """A result of an unknown op. It may be an allocation that has escaped, but no later one."""
    if not isinstance(value, MemRef):
        return value
    memory = run.state(Memory)

    def adopted(view: View) -> tuple[Term, View]:
        pool, serial = pool_of(view.buffer.number), serial_of(view.buffer.number)
        is_later = pool.eq(Pool.ESCAPED) & serial.extract(_POSITION_BITS, EPOCH_BITS).uge(
            memory.epoch
        )
        number = concat(ite(is_later, pool.like(Pool.OUTSIDE), pool), serial)
        view = replace(view, buffer=replace(view.buffer, number=number))
        for buffer, escape in memory.escapes.items():
            run.inputs.description(OutsideViews).may_lie_in(view, buffer.size, escape)
        return TRUE, view

    return value.mapped(adopted)


def left_behind(run: Run, results: Sequence[Lanes]) -> Snapshot | None:
    """The memory on return. The function owns its allocations, so only results must be alive."""
    if run.layout.memory is None:
        return None
    run.outcome.accesses = run.state(Memory).accesses
    lent: dict[Buffer, Term] = {}
    for value in (value for lanes in results for value in lanes if isinstance(value, MemRef)):
        for when, view in value.views:
            lent[view.buffer] = lent.get(view.buffer, FALSE) | (when & ~value.poison)
    return replace(run.state(Memory).snapshot(run), lent=lent)
