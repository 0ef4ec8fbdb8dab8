"""Copying all the elements of a memref, and whether two memrefs overlap."""

from dataclasses import replace

from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.memory.access import require_in_buffer, require_usable
from semantics.memory.arithmetic import all_equal, equal, minus, product
from semantics.memory.buffers import Storage
from semantics.memory.memref import MemRef
from semantics.memory.state import Access, Memory
from semantics.memory.views import Slice, Strided, View
from semantics.memory.writes import Copy
from semantics.terms import FALSE, TRUE, Term, all_of, any_of

MAX_RANGES = 16  # of each view, to try every pair


def copy(run: Run, source: MemRef, target: MemRef) -> None:
    for memref in (source, target):
        require_usable(run, memref)
        for when, view in memref.views:
            require_in_buffer(
                run, view, when & ~memref.poison, lambda v: v.strided.lies_within(v.buffer.size)
            )
    for reads, old in source.views:
        for writes, new in target.views:
            with run.only_if(reads & writes):
                if run.guard is not FALSE:
                    _copy_view(run, old, new)


def _copy_view(run: Run, old: View, new: View) -> None:
    if old.more_axes is not None or new.more_axes is not None:
        raise Unsupported("op", f"{run.op.name} of an input of unknown rank")
    if len(old.sizes) != len(new.sizes):
        run.undefined_if(TRUE, "the two memrefs differ in rank")
        return
    run.undefined_if(~all_equal(old.sizes, new.sizes), "the two memrefs differ in shape")
    if new.buffer.storage is Storage.CONSTANT:
        run.undefined_if(~new.strided.is_empty, "it writes to a constant")
        return
    a, b = old.strided, new.strided
    steps = zip(a.sizes, a.strides, b.strides, strict=True)
    is_in_place = equal(a.start, b.start) & all_of(n.eq(1) | equal(s, t) for n, s, t in steps)
    if is_in_place is not TRUE:
        run.undefined_if(~is_in_place & overlap(run, old, new), "the two memrefs overlap in part")
    memory = run.state(Memory)
    memory.accesses += [Access(run.guard, old, False, run.op), Access(run.guard, new, True, run.op)]
    memory.log.add(Copy(run.guard, old, new))


def overlap(run: Run, a: View, b: View) -> Term:
    """Whether the views share a byte, where that is UB or makes poison.

    In general the run chooses an element of each, and the views overlap if those do.
    """
    same = run.state(Memory).snapshot(run).are_same(a.buffer, b.buffer)
    same &= ~a.strided.is_empty & ~b.strided.is_empty
    if same is FALSE:
        return FALSE
    one = a.strided.base.like(1)
    if a.root is not None and a.root == b.root and all(s.step is one for s in a.slices + b.slices):

        def extent(view: View, piece: Slice) -> tuple[Term, Term]:
            return piece.start, one if piece.axis is None else view.sizes[piece.axis]

        pairs = zip(a.slices, b.slices, strict=True)
        return same & all_of(_meet(*extent(a, s), *extent(b, t)) for s, t in pairs)
    x, y = a.strided, b.strided
    these, those = _ranges(x), _ranges(y)
    if these is not None and those is not None:
        return same & any_of(_meet(*this, *that) for this in these for that in those)
    here, there = ([run.choose("overlap", one.width, size) for size in s.sizes] for s in (x, y))
    meet = _meet(x.address(here), one.like(x.cell.bytes), y.address(there), one.like(y.cell.bytes))
    return same & x.holds(here) & y.holds(there) & meet


def _ranges(strided: Strided) -> list[tuple[Term, Term]] | None:
    """The start and length of each unbroken range of bytes, if there are few."""
    sizes, strides = strided.sizes, strided.strides
    inner = (replace(strided, sizes=sizes[n:], strides=strides[n:]) for n in range(len(sizes) + 1))
    row = next(part for part in inner if part.is_contiguous is TRUE)
    outer = len(sizes) - len(row.sizes)
    rows = replace(strided, sizes=sizes[:outer], strides=strides[:outer])
    length, starts = product(row.sizes, row.base.like(row.cell.bytes)), rows.listed(MAX_RANGES)
    return None if starts is None else [(rows.address(indices), length) for indices in starts]


def _meet(start: Term, length: Term, other_start: Term, other_length: Term) -> Term:
    """Whether two ranges, neither empty, have a number in common."""
    return minus(other_start, start).ult(length) | minus(start, other_start).ult(other_length)
