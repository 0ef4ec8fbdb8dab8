"""Making and freeing buffers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.execution.settings import Goal
from semantics.ir import Attributes, Dense, Function, Region
from semantics.ir.types import MemRefType
from semantics.memory.access import cell_of, take_for_granted
from semantics.memory.arithmetic import plus, product, product_fits
from semantics.memory.buffers import Buffer, Pool, Storage, buffer_number, same_number
from semantics.memory.escapes import share_from_start
from semantics.memory.footprint import global_key
from semantics.memory.memref import MemRef
from semantics.memory.outside import (
    OutsideViews,
    each_size_fits,
    is_countable,
    is_injective,
    is_modest,
)
from semantics.memory.state import Access, Memory
from semantics.memory.views import Strided, View, row_major
from semantics.readings import Assumption
from semantics.terms import TRUE, Term, any_of, constant, ite, truth
from semantics.values import Lanes

ALLOCATION = Assumption(
    "allocation",
    "An allocation never fails and starts as poison. Neither it nor a leak is observable.",
)

# The ops with the trait AutomaticAllocationScope, apart from functions.
_SCOPES = {
    *("memref.alloca_scope", "scf.for", "scf.forall", "scf.parallel"),
    *("affine.for", "affine.parallel", "gpu.launch"),
}
_FIRST_GLOBAL = 1 << 12  # its serial number, clear of the small ones that samples give to inputs


def allocate(
    run: Run,
    type: MemRefType,
    sizes: Sequence[Term],
    storage: Storage,
    name: str,
    alignment: int = 1,
) -> View:
    """A new buffer, just large enough for a memref of this type and these sizes."""
    run.assume(ALLOCATION)
    strided, size = _laid_out(run, type, sizes)
    alignment = max(alignment, strided.cell.scalar_bytes)
    is_vast = ~is_countable(strided) & ~strided.is_empty
    buffer = run.state(Memory).allocate(size, storage, name, alignment, is_vast)
    _rule_out_failure(run, buffer, strided)
    return _view_of(buffer, strided)


def global_view(run: Run, type: MemRefType, name: str, stated: Attributes) -> View:
    """Of the buffer of a `memref.global` with these attributes, which both sides share."""
    assert run.layout.memory
    is_constant, values = "constant" in stated, stated.get("initial_value")
    strided, size = _laid_out(run, type, _static(run, type))
    serial = _FIRST_GLOBAL + run.layout.memory.globals.index(global_key(name, stated))
    number = buffer_number(Pool.CONSTANT if is_constant else Pool.OUTSIDE, serial)
    storage = Storage.CONSTANT if is_constant else Storage.GLOBAL
    alignment = max(cast(int, stated.get("alignment", 1)), strided.cell.scalar_bytes)
    view = _view_of(Buffer(number, size, storage, alignment, f"@{name}"), strided)
    if is_constant and values is not None:
        if not isinstance(values, Dense) or (type.strides is not None and len(values.bits) > 1):
            raise Unsupported("global", f"@{name}, whose value is not a plain list of numbers")
        run.state(Memory).log.constants[view.buffer] = (
            strided.cell.scalar_bytes,
            values.bits or (0,),
        )
    run.inputs.description(OutsideViews).add(view)
    return view


def release(run: Run, view: View, when: Term) -> None:
    """Free the view's buffer, which must have come from the heap."""
    memory, buffer = run.state(Memory), view.buffer
    assert run.layout.memory
    is_wrong = truth(buffer.storage not in (Storage.HEAP, Storage.OUTSIDE))
    if buffer.storage is Storage.OUTSIDE:
        contents, count = memory.snapshot(run), len(run.layout.memory.globals)
        globals = (buffer_number(Pool.OUTSIDE, _FIRST_GLOBAL + n) for n in range(count))
        stack = (other for other in memory.escapes if other.storage is Storage.STACK)
        is_wrong |= any_of(same_number(buffer.number, number) for number in globals)
        is_wrong |= any_of(contents.are_same(buffer, other) for other in stack)
    run.undefined_if(when & is_wrong, "the buffer is not on the heap")
    if not view.can_be_freed:
        run.undefined_if(when, "it frees a view, and not the allocation")
    memory.accesses.append(Access(when & run.guard, view, True, run.op))
    memory.free(run, buffer, when & run.guard)


@contextmanager
def stack_scope(run: Run, region: Region | None = None) -> Iterator[None]:
    """What is put on the stack inside dies at the end. Given a region, only if that is a scope."""
    if run.layout.memory is None or (region and run.op.name not in _SCOPES):
        yield
        return
    memory = run.state(Memory)
    depth = len(memory.stack)
    yield
    made, memory.stack = memory.stack[depth:], memory.stack[:depth]
    for buffer in made:
        if region and buffer in memory.log.constants:  # a variable lasts as long as its function
            memory.stack.append(buffer)
        else:
            memory.free(run, buffer, TRUE)


def attributions(run: Run, function: Function) -> list[Lanes]:
    """The buffers that a `gpu.func` declares: first its workgroup's, then each lane's own.

    Other subgroups can see the workgroup's, so those have escaped from the start.
    """
    shared, found = function.attributes.get("workgroup_attributions", 0), list[Lanes]()
    for number, value in enumerate(function.body[0].arguments[len(function.argument_types) :]):
        type = value.type
        if not isinstance(type, MemRefType) or type.shape is None or None in type.shape:
            raise Unsupported("type", f"{type} as an attribution")
        is_shared = isinstance(shared, int) and number < shared
        sizes, owners = _static(run, type), run.mask[:1] if is_shared else run.mask
        views = [allocate(run, type, sizes, Storage.STACK, value.name) for _ in owners]
        if is_shared:
            share_from_start(run.state(Memory), views[0].buffer)
        found.append(tuple(map(MemRef.of, views)) * (len(run.mask) // len(views)))
    return found


def _static(run: Run, type: MemRefType) -> list[Term]:
    return [constant(size or 0, run.layout.index_width) for size in type.shape or ()]


def _laid_out(run: Run, type: MemRefType, sizes: Sequence[Term]) -> tuple[Strided, Term]:
    """The descriptor of a memref that starts its buffer, and the size of the buffer."""
    zero = constant(0, run.layout.index_width)
    cell = cell_of(type.element, zero.width)
    if type.strides is None:
        strided = Strided(zero, zero, tuple(sizes), row_major(sizes), cell)
        return strided, product(sizes, zero.like(cell.bytes))
    numbers = [number for number in (type.offset, *type.strides) if number is not None]
    if len(numbers) <= len(type.strides) or min(numbers) < 0:
        raise Unsupported("type", f"{type} in {run.op.name}")
    offset, *strides = map(zero.like, numbers)
    strided = Strided(zero, offset, tuple(sizes), tuple(strides), cell)
    end = plus(strided.address([plus(size, -1) for size in sizes]), cell.bytes)
    return strided, ite(strided.is_empty, zero, end)


def _view_of(buffer: Buffer, strided: Strided) -> View:
    view = View.whole(buffer, strided)
    return view if is_injective(strided) is TRUE else replace(view, root=None, slices=())


def _rule_out_failure(run: Run, buffer: Buffer, strided: Strided) -> None:
    """No run allocates more than an index can count. A proof gets only the cheap part of that."""
    dynamic = [size for size in strided.sizes if not size.is_constant]
    if run.goal is Goal.REFUTATION:
        take_for_granted(run, buffer, is_countable(strided))
    elif dynamic:
        fits = each_size_fits(strided)
        if len(dynamic) == 2:
            fits &= product_fits(strided.sizes, buffer.size.like(strided.cell.bytes))
        take_for_granted(run, buffer, fits)
        run.inputs.realisable.append(~run.guard | is_modest(strided))
