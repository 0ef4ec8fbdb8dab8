"""Loads, stores, copies and atomics."""

from semantics.dialects.gpu.grid import Launches
from semantics.dialects.vector.reduction import combined
from semantics.errors import Unsupported
from semantics.execution.frame import Frame
from semantics.execution.registry import control, per_lane
from semantics.execution.run import Run, possible_lanes
from semantics.ir import walk
from semantics.memory import access, copying
from semantics.memory.contents import seen_from_outside
from semantics.memory.memref import MemRef
from semantics.memory.state import Memory
from semantics.readings import Assumption
from semantics.values import Int, Lanes, Scalar, Value, as_scalar

ONE_THREAD = Assumption(
    "one-thread", "No other thread touches memory, so an atomic update is a load and a store."
)

# As MLIR numbers the cases of AtomicRMWKind.
_KINDS = (
    *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxsi", "maxui"),
    *("minimumf", "minnumf", "minsi", "minui", "mulf", "muli", "ori", "xori"),
)


@per_lane("memref.load")
def load(
    run: Run, memref: MemRef, *indices: Int, nontemporal: bool = False, alignment: int = 1
) -> Value:
    return access.load(run, memref, indices, alignment=alignment)


@per_lane("memref.store")
def store(
    run: Run,
    value: Value,
    memref: MemRef,
    *indices: Int,
    nontemporal: bool = False,
    alignment: int = 1,
) -> None:
    access.store(run, memref, indices, value, alignment=alignment)


@per_lane("memref.copy")
def copy(run: Run, source: MemRef, target: MemRef) -> None:
    escapes = run.state(Memory).escapes
    is_shared = any(seen_from_outside(view.buffer, escapes) for _, view in target.views)
    if len(possible_lanes(run.mask)) > 1 and (is_shared or run.state(Launches).innermost):
        raise Unsupported("op", f"{run.op.name} by several lanes to memory that they may share")
    copying.copy(run, source, target)


@per_lane("memref.prefetch")
def prefetch(
    run: Run, memref: MemRef, *indices: Int, is_write: bool, locality_hint: int, is_data_cache: bool
) -> None:
    """It is a hint, which does nothing wherever it points."""


@per_lane("memref.atomic_rmw")
def atomic_rmw(run: Run, value: Scalar, memref: MemRef, *indices: Int, kind: int) -> Value:
    if kind not in range(len(_KINDS)):
        raise Unsupported("attribute", f"kind {kind} of {run.op.name}")
    is_read = any(run.op.results[0] in op.operands for op in walk(run.function.body))
    if is_read or not isinstance(value, Int) or _KINDS[kind] == "assign":
        _refuse_several_lanes(run)
    run.assume(ONE_THREAD)
    old = as_scalar(access.load(run, memref, indices, is_atomic=True))
    if _KINDS[kind] != "assign":
        value = combined(run, f"arith.{_KINDS[kind]}", [old, value])
    access.store(run, memref, indices, value, is_atomic=True)
    return old


@control("memref.generic_atomic_rmw")
def generic_atomic_rmw(frame: Frame, memrefs: Lanes, *indices: Lanes) -> list[Lanes]:
    run = frame.run
    _refuse_several_lanes(run)
    run.assume(ONE_THREAD)
    memref, at = memrefs[run.lane], [index[run.lane] for index in indices]
    assert isinstance(memref, MemRef)
    numbers = [index for index in at if isinstance(index, Int)]
    old = (access.load(run, memref, numbers, is_atomic=True),) * len(run.mask)
    (new,) = frame.run_trip(run.op.regions[0], [old], run.mask)
    access.store(run, memref, numbers, new[run.lane], is_atomic=True)
    return [old]


def _refuse_several_lanes(run: Run) -> None:
    if len(possible_lanes(run.mask)) > 1:
        raise Unsupported("op", f"{run.op.name} where the order of the lanes matters")
