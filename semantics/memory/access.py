"""Reading and writing one element of a memref, for the ops of any dialect.

Everything happens in the current lane and under `run.guard`. So a masked access is

    with run.only_if(is_set & in_bounds(memref, indices)):
        value = load(run, memref, indices)

and its value means nothing where the condition fails. `memref.size(axis, width)` gives a size.
For a race check, `run.state(Memory).accesses` lists what has been touched, and `may_race` compares.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.ir.types import MemRefType, ShapedType, Type
from semantics.memory.buffers import Buffer, Place, Storage
from semantics.memory.footprint import scalar_bytes, scalar_type, slots_of
from semantics.memory.memref import MemRef
from semantics.memory.outside import OutsideViews
from semantics.memory.state import Access, Memory
from semantics.memory.views import Cell, View
from semantics.memory.writes import Store
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, any_of
from semantics.values import Int, Shaped, Value, scalars_of, where

ACCESS_WORK = 3  # the ops that reaching one element counts for, in a loop

LOCKSTEP = Assumption(
    "lockstep-memory",
    "Lanes share memory, and all finish one op before any starts the next. Lanes that store "
    "different values to one address in one op leave poison there.",
)


def in_bounds(memref: MemRef, indices: Sequence[Int]) -> Term:
    """Whether each index fits its dimension. It ignores poison, for which an access has UB."""
    at = [index.bits for index in indices]
    return any_of(when & view.strided.holds(at) for when, view in memref.views)


def load(
    run: Run, memref: MemRef, indices: Sequence[Int], *, alignment: int = 1, is_atomic: bool = False
) -> Value:
    """The element, which is a scalar or a vector. It is UB unless the element can be reached."""
    memory = run.state(Memory)
    element = _element_type(run, memref)
    contents, value, links = memory.snapshot(run), None, memory.log.links
    for when, places in _reached(run, memref, indices, element, alignment):
        memory.accesses += [
            Access(when & ~run.outcome.stopped, place, False, run.op, is_atomic) for place in places
        ]
        scalars = tuple(contents.read(place) for place in places)
        read: Value = Shaped(scalars) if isinstance(element, ShapedType) else scalars[0]
        value = read if value is None else where(when, read, value)
    run.outcome.work += memory.log.links - links
    return run.inputs.zero(element) if value is None else value


def store(
    run: Run,
    memref: MemRef,
    indices: Sequence[Int],
    value: Value,
    *,
    alignment: int = 1,
    is_atomic: bool = False,
) -> None:
    """Write the element. It is UB unless the element can be reached and written."""
    memory = run.state(Memory)
    for when, places in _reached(run, memref, indices, _element_type(run, memref), alignment):
        if places[0].buffer.storage is Storage.CONSTANT:
            run.undefined_if(when, "it writes to a constant")
            continue
        for place, scalar in zip(places, scalars_of(value), strict=True):
            memory.accesses.append(
                Access(when & ~run.outcome.stopped, place, True, run.op, is_atomic)
            )
            write = Store(when, place, scalar)
            is_alone = is_atomic or run.mask.count(FALSE) == len(run.mask) - 1
            if len(run.mask) > 1 and not is_atomic:
                run.assume(LOCKSTEP)
            memory.log.add(write if is_alone else _among_lanes(run, write))


def _among_lanes(run: Run, write: Store) -> Store:
    """The store, of poison where another lane stores something else there in the same op."""
    memory = run.state(Memory)
    if memory.by_lanes[0] != run.executed:
        memory.by_lanes = run.executed, {}
    contents, earlier, clashes = memory.snapshot(run), memory.by_lanes[1], []
    first = next(iter(earlier), contents.length)
    recent = takewhile(lambda position: position >= first, contents.near(write.place))
    for lane, other in filter(None, map(earlier.get, recent)):
        if lane != run.lane and (meet := contents.overlap(write.place, other.place)) is not FALSE:
            differs = other.value.poison | other.value.bits.ne(write.value.bits)
            if write.place.alignment < write.place.size:
                differs |= write.place.address.ne(other.place.address)
            clashes.append(other.guard & meet & differs)
    earlier[contents.length] = run.lane, write
    return replace(write, value=write.value.poisoned(any_of(clashes)))


def is_aligned(run: Run, buffer: Buffer, address: Term, alignment: int) -> Term:
    if alignment > buffer.alignment:
        why = "nothing says that the buffer is so well aligned"
        lies_at = run.unspecified("buffer address", address.width, buffer.number, why=why)
        address = address + (lies_at & -buffer.alignment)
    return (
        address.urem(alignment).eq(0)
        if alignment.bit_count() > 1
        else (address & (alignment - 1)).eq(0)
    )


def may_race(run: Run, a: Access, b: Access) -> Term:
    """When both accesses happen, one is a write, not both are atomic, and they share a byte."""
    if not (a.writes or b.writes) or (a.is_atomic and b.is_atomic):
        return FALSE
    contents = run.state(Memory).snapshot(run)
    if isinstance(a.where, Place) and isinstance(b.where, Place):
        return a.guard & b.guard & contents.overlap(a.where, b.where)
    if a.where and b.where and contents.are_same(a.where.buffer, b.where.buffer) is FALSE:
        return FALSE
    whole = b if isinstance(a.where, Place) else a
    raise Unsupported("op", f"{whole.op.name} in a parallel loop")


def take_for_granted(run: Run, buffer: Buffer, fact: Term) -> None:
    """Tell the solver what holds here because no buffer is larger than an index can count.

    A target's allocation may be the work of an earlier fault, so a proof learns nothing from it.
    """
    if not (buffer.is_local and run.goal is Goal.PROOF and run.polarity is Polarity.OVER):
        run.take_for_granted(fact)


def cell_of(element: Type, index_width: int) -> Cell:
    scalar = scalar_type(element)
    size = scalar_bytes(scalar, index_width)
    return Cell(element, scalar, size, size * slots_of(element)[1])


def require_usable(run: Run, memref: MemRef) -> None:
    run.undefined_if(memref.poison, "the memref is poison")
    contents = run.state(Memory).snapshot(run)
    is_dead = any_of(when & contents.is_dead(view.buffer) for when, view in memref.views)
    run.undefined_if(is_dead, "the buffer has been freed")


def require_in_buffer(run: Run, view: View, when: Term, is_inside: Callable[[View], Term]) -> None:
    """Of what an op touches within the view's bounds."""
    outside = run.inputs.description(OutsideViews)
    if view.may_overrun:
        outside.mind_ends()
        run.undefined_if(when & ~is_inside(view), "an element lies outside its buffer")
    elif outside.ends_matter and run.goal is Goal.PROOF:
        # That follows from how the view was made, but by products that a solver finds hard.
        take_for_granted(run, view.buffer, ~when | is_inside(view))


def _element_type(run: Run, memref: MemRef) -> Type:
    if memref.views:
        element = memref.views[0][1].strided.cell.element
    else:  # it is always poison, so only the op knows its type
        element = next(v.type.element for v in run.op.operands if isinstance(v.type, MemRefType))
    run.layout.width_of(scalar_type(element))  # refuses elements that are not numbers
    run.layout.shape_of(element)  # a vector in memory needs every element
    return element


def _reached(
    run: Run, memref: MemRef, indices: Sequence[Int], element: Type, alignment: int
) -> list[tuple[Term, list[Place]]]:
    """For each view that the memref may be: when the op goes through it, and to which scalars."""
    run.outcome.work += ACCESS_WORK if run.iteration else 0
    require_usable(run, memref)
    run.undefined_if(any_of(index.poison for index in indices), "an index is poison")
    at, found = [index.bits for index in indices], []
    fitting = [when & view.strided.holds(at) for when, view in memref.views]
    run.undefined_if(~any_of(fitting), "an index is out of bounds")
    for (when, view), is_in_bounds in zip(memref.views, fitting, strict=True):
        is_reached = is_in_bounds & ~memref.poison
        require_in_buffer(run, view, is_reached, lambda view: view.is_in_buffer(at))
        if alignment > view.alignment:
            fits = is_aligned(run, view.buffer, view.place(at).address, alignment)
            run.undefined_if(when & ~fits, f"the address is not a multiple of {alignment}")
        if (when := when & run.guard) is not FALSE:
            found.append((when, [view.place(at, slot) for slot in slots_of(element)[0]]))
    return found
