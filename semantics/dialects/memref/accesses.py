"""Loads and stores."""

from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.memory import access
from semantics.memory.memref import MemRef
from semantics.values import Int, Value


@per_lane("memref.load")
def load(run: Run, memref: MemRef, *indices: Int, nontemporal: bool = False) -> Value:
    return access.load(run, memref, indices)


@per_lane("memref.store")
def store(run: Run, value: Value, memref: MemRef, *indices: Int, nontemporal: bool = False) -> None:
    access.store(run, memref, indices, value)
