"""`gpu.launch`. The lanes stand for any threads at all, and run the body if the launch has them.

Both sides follow the same threads, so a launch that gains or loses one is seen to differ.
"""

from dataclasses import replace

from semantics.dialects import scf
from semantics.dialects.gpu.grid import ID_BITS, THREAD_ORDER, Grid, Launches, any_ids
from semantics.dialects.gpu.lanes import integers
from semantics.errors import Unsupported
from semantics.execution.events import perform_event
from semantics.execution.frame import Frame
from semantics.execution.launches import may_have_effect, with_callees
from semantics.execution.opaque import is_opaque
from semantics.execution.registry import branch, control
from semantics.execution.run import Run
from semantics.execution.settings import Goal
from semantics.ir import Attribute, Op, walk
from semantics.ir.types import MemRefType, NamedType, PointerType
from semantics.memory.state import Memory
from semantics.readings import Assumption
from semantics.terms import TRUE, Term
from semantics.values import Int, Lanes

SAME_THREADS = Assumption(
    "same-threads",
    "Each thread of a gpu.launch must do the same on both sides, with no other subgroup running. A "
    "size over 32 bits is UB.",
)

_SIZES = 6  # of the grid, then of a block

branch("gpu.terminator")(scf.leave_region)


@control("gpu.launch")
def launch(
    frame: Frame,
    *operands: Lanes,
    workgroup_attributions: int = 0,
    module: Attribute = "",
    function: Attribute = "",
) -> list[Lanes]:
    run = frame.run
    (body,), lanes = run.op.regions, run.settings.lanes
    if len(operands) != _SIZES or len(body[0].arguments) != 2 * _SIZES or run.op.results:
        raise Unsupported("op", "gpu.launch with tokens, clusters or memory of its own")
    _require_plain_host(frame)
    _require_independent_threads(frame)
    _wait_for_earlier_launches(run)
    run.assume(SAME_THREADS)
    if lanes > 1:
        run.assume(THREAD_ORDER)
    sizes = tuple(_size(run, integers(operand)[0]) for operand in operands)
    block_id, thread_id = (any_ids(run.inputs, name) for name in ("block_id", "thread_id"))
    grid = Grid(sizes[3:], sizes[:3], block_id, thread_id, lanes)
    rows = ((*block_id, *thread, *sizes) for thread in grid.thread_ids)
    width = run.layout.index_width
    arguments = [tuple(Int(x.resized(width)) for x in column) for column in zip(*rows, strict=True)]
    launches = run.state(Launches)
    launches.innermost, launches.host = grid, run.function
    memory = run.state(Memory)
    accesses, allocations = len(memory.accesses), len(memory.allocations)
    with frame.capturing_from(lane=0):
        frame.run_trip(body, arguments, tuple(exists & run.mask[0] for exists in grid.exists))
    launches.innermost = None
    private = memory.allocations[allocations:]
    run.outcome.launch_accesses += [
        each
        for each in memory.accesses[accesses:]
        if each.where and each.where.buffer not in private
    ]
    return []


def _size(run: Run, size: Int) -> Term:
    kept = size.bits.resized(ID_BITS)
    run.undefined_if(size.poison | kept.resized(size.width).ne(size.bits), "a size is not 32 bits")
    return kept


def _require_plain_host(frame: Frame) -> None:
    """Only some threads are followed, so nothing afterwards may read what all of them stored."""
    run = frame.run
    is_whole = all(guard is TRUE for guard in run.entry_mask)
    if run.state(Launches).innermost or not is_whole:
        raise Unsupported("op", "gpu.launch in code that runs on the device")
    inside = list(walk(run.op.regions[0]))
    if not (run.layout.memory and any(map(_may_use_memory, inside))):
        return
    ops = list(walk(run.function.body))
    end = next(number for number, op in enumerate(ops) if op is run.op) + len(inside)
    may_return_here = bool(frame.callers or run.iteration) or len(run.function.body) > 1
    if may_return_here or any(map(_may_use_memory, ops[end + 1 :])):
        raise Unsupported("op", "gpu.launch whose memory may be used after it")


def _require_independent_threads(frame: Frame) -> None:
    """Only some threads are followed, so they may not wait for what the others store.

    A barrier changes the memory of arguments as any unknown op does, but not the host's own.
    """
    run = frame.run
    for op in with_callees(walk(run.op.regions[0]), frame.program):
        if "atomic" in op.name or "cmpxchg" in op.name:
            raise Unsupported("op", f"{op.name} in a gpu.launch", op.location)
        if run.state(Memory).allocations and is_opaque(op, run.settings.registry):
            what = f"{op.name} in a gpu.launch whose threads share an allocation"
            raise Unsupported("op", what, op.location)


def _wait_for_earlier_launches(run: Run) -> None:
    """All threads end before any of the next launch starts. A proof takes that for an event."""
    launches = run.state(Launches)
    if run.goal is Goal.PROOF and any(map(may_have_effect, walk(run.op.regions[0]))):
        if launches.has_had_effects:
            run.approximates("the sides may divide their work among launches in different ways")
            with run.as_op(replace(run.op, operands=())):
                perform_event(run, "refine.next_launch", (), reading=None)
        launches.has_had_effects = True


def _may_use_memory(op: Op) -> bool:
    has_address = any(isinstance(x.type, MemRefType | PointerType | NamedType) for x in op.operands)
    is_unknown = "callee" in op.attributes or not (op.registered or op.name.startswith("refine."))
    return is_unknown or (has_address and not op.name.endswith("dealloc"))
