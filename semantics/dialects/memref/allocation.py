"""Where buffers come from, and how they end."""

from dataclasses import replace

from semantics.dialects.memref.operands import are_sizes, mixed, result_shape, result_type
from semantics.dialects.scf import leave_region
from semantics.errors import Unsupported
from semantics.execution.edges import Edge
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control, per_lane
from semantics.execution.run import Run
from semantics.ir import walk
from semantics.memory.access import is_aligned, require_usable
from semantics.memory.buffers import Storage
from semantics.memory.lifetimes import allocate, global_view, release
from semantics.memory.memref import MemRef
from semantics.memory.state import Memory
from semantics.memory.views import Slice
from semantics.memory.writes import Copy
from semantics.readings import Assumption
from semantics.terms import FALSE
from semantics.values import Int, Lanes, where

GLOBALS = Assumption(
    "globals",
    "A constant global holds its initial value. Any other may hold anything on entry.",
)


@per_lane("memref.alloc")
def alloc(run: Run, *dynamic: Int, alignment: int = 1) -> MemRef:
    return _allocated(run, dynamic, Storage.HEAP, alignment)


@per_lane("memref.alloca")
def alloca(run: Run, *dynamic: Int, alignment: int = 1) -> MemRef:
    return _allocated(run, dynamic, Storage.STACK, alignment)


def _allocated(run: Run, dynamic: tuple[Int, ...], storage: Storage, alignment: int) -> MemRef:
    type = result_type(run)
    is_shared = "workgroup" in str(type).lower() or str(type).endswith((", 3>", ", 3 : i32>"))
    ops = walk(run.function.body) if is_shared else ()
    may_wait = any("barrier" in op.name.lower() or "callee" in op.attributes for op in ops)
    if may_wait or (is_shared and run.settings.lanes > 1):
        raise Unsupported("op", f"{run.op.name} of memory that a workgroup shares")
    sizes, poison = mixed(run, result_shape(run), dynamic)
    poison |= ~are_sizes(sizes)
    with run.only_if(~poison):
        view = allocate(run, type, sizes, storage, run.op.results[0].name, alignment)
    return MemRef.of(view).poisoned(poison)


@per_lane("memref.dealloc")
def dealloc(run: Run, memref: MemRef) -> None:
    require_usable(run, memref)
    for when, view in memref.views:
        release(run, view, when)


@per_lane("memref.realloc")
def realloc(run: Run, memref: MemRef, *dynamic: Int, alignment: int = 1) -> MemRef:
    require_usable(run, memref)
    result, memory = _allocated(run, dynamic, Storage.HEAP, alignment), run.state(Memory)
    ((_, new),) = result.views
    (size,) = new.sizes
    run.undefined_if(result.poison, "the size is poison or negative")
    for when, old in memref.views:
        whole = [Slice(size.like(0), size.like(1), 0)]
        kept = [size.umin(old.sizes[0])]
        # Only of a buffer that is known outside can anyone tell whether it has moved.
        stays = FALSE
        if not old.buffer.is_local or old.buffer in memory.escapes:
            stays = size.ule(old.sizes[0]) & run.either("reallocation in place", size)
            stays &= is_aligned(run, old.buffer, old.strided.start, alignment)
            shrunk = replace(old.sliced(whole, [size]), can_be_freed=old.can_be_freed)
            result = where(when & stays, MemRef.of(shrunk), result)
        moves = when & ~stays & run.guard
        memory.log.add(Copy(moves, old.sliced(whole, kept), new.sliced(whole, kept)))
        release(run, old, when & ~stays)
    return result


@control("memref.alloca_scope")
def alloca_scope(frame: Frame) -> list[Lanes]:
    run = frame.run
    exits = frame.run_region(run.op.regions[0], [], run.mask)
    return frame.joined(exits, [result.type for result in run.op.results])


@branch("memref.alloca_scope.return", "memref.atomic_yield")
def leave(frame: Frame, *values: Lanes) -> list[Edge]:
    return leave_region(frame, *values)


@control("memref.get_global")
def get_global(frame: Frame, *, name: str) -> list[Lanes]:
    run, stated = frame.run, frame.program.globals.get(name)
    if stated is None or stated.keys() - {"type", "initial_value", "constant", "alignment"}:
        raise Unsupported("global", f"@{name}")
    run.assume(GLOBALS)
    return [(MemRef.of(global_view(run, result_type(run), name, stated)),) * len(run.mask)]
