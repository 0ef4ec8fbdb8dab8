"""Memory as state that a loop carries, for induction.

It is cut into parts: each allocation, each argument that aliases nothing, and all the rest.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from semantics.execution.conjecture import NoInduction
from semantics.execution.names import Name, Role
from semantics.execution.run import Run
from semantics.ir.types import IntType, MemRefType
from semantics.memory.buffers import (
    POOL_BITS,
    SERIAL_BITS,
    Buffer,
    Place,
    Pool,
    Storage,
    buffer_number,
)
from semantics.memory.contents import Snapshot
from semantics.memory.parts import Forget, Part
from semantics.memory.state import Memory
from semantics.readings import Switch
from semantics.terms import Term, constant
from semantics.values import Mismatch, Value


@dataclass(frozen=True)
class Contents:
    """One part at one moment. Two of them differ if they do at one free address."""

    memory: Snapshot
    part: Part

    def mismatches(self, target: Contents, nans_equal: bool) -> Iterator[Mismatch]:
        mine: Value = self.memory.read(self.part.probe)
        for found in mine.mismatches(target.memory.read(target.part.probe), nans_equal):
            yield Mismatch(
                self.part.holds(self.part.probe.buffer, self.memory.are_same) & found.condition
            )


def parts_of(run: Run) -> list[Part]:
    if run.layout.memory is None:
        return []
    cell, width = run.layout.memory.cell_bytes, run.layout.index_width

    def free(name: str, bits: int) -> Term:
        return run.inputs.free(Name(f"carried {name}"), bits, Role.SIZE)

    def probe(buffer: Buffer) -> Place:
        return Place(buffer, free("address", width) & -cell, IntType(8 * cell), cell, cell)

    def outside(number: Term) -> Place:
        return probe(Buffer(number, constant(-1, width), Storage.OUTSIDE, cell))

    arguments = enumerate(run.function.argument_types)
    pools = tuple(Pool.FIRST_DISTINCT + n for n, type in arguments if isinstance(type, MemRefType))
    pools = pools if Switch.NO_ALIAS in run.settings.switches else ()
    return [
        Part(outside(free("buffer", POOL_BITS + SERIAL_BITS)), pools),
        *(
            Part(outside(buffer_number(pool, free("serial", SERIAL_BITS))), pool=pool)
            for pool in pools
        ),
        *(Part(probe(buffer)) for buffer in run.state(Memory).allocations),
    ]


def contents_of(run: Run, parts: Sequence[Part]) -> list[Contents]:
    if run.layout.memory is None:
        return []
    memory = run.state(Memory).snapshot(run)
    # An escaped allocation would lie in two parts, and arbitrary contents are poison by the cell.
    if memory.escapes or memory.finest_write < run.layout.memory.cell_bytes:
        raise NoInduction
    return [Contents(memory, part) for part in parts]


def forget(run: Run, part: Part, guard: Term, name: str) -> None:
    """Give the part arbitrary contents, which depend only on the name."""
    run.state(Memory).log.add(Forget(guard, name, part))
