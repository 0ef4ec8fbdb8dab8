"""Other views of a buffer. These ops are pure, so an invalid one gives a poison memref."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import gcd

from semantics.dialects.memref.operands import (
    are_sizes,
    can_be_stated,
    conformed,
    mixed,
    result_shape,
    result_type,
    stated_strides,
)
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.affine import AffineMap, AffineOperand
from semantics.memory.access import cell_of, is_aligned
from semantics.memory.arithmetic import exact_product, plus, signed, widened
from semantics.memory.copying import overlap
from semantics.memory.memref import MemRef
from semantics.memory.outside import is_countable
from semantics.memory.views import Slice, Strided, View, row_major
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, Term, all_of, any_of, constant
from semantics.values import Int

INVALID_VIEWS = Assumption(
    "invalid-views",
    "A subview, cast or reshape that is invalid at run time gives a poison memref, which is UB to "
    "access.",
)

Static = tuple[int, ...]


def noted(run: Run, operand: MemRef, result: MemRef) -> MemRef:
    if result.poison is not operand.poison:
        run.assume(INVALID_VIEWS)
    return result


@per_lane("memref.cast", "memref.memory_space_cast")
def cast(run: Run, memref: MemRef) -> MemRef:
    return noted(run, memref, memref.mapped(lambda view: conformed(view, result_type(run))))


@per_lane("memref.subview")
def subview(
    run: Run,
    memref: MemRef,
    *dynamic: Int,
    static_offsets: Static,
    static_sizes: Static,
    static_strides: Static,
) -> MemRef:
    numbers, poison = mixed(run, static_offsets + static_sizes + static_strides, dynamic)
    rank = len(static_sizes)
    offsets, sizes, steps = (numbers[n * rank : (n + 1) * rank] for n in range(3))

    def part(view: View, kept: Sequence[int]) -> View:
        axes = (kept.index(axis) if axis in kept else None for axis in range(rank))
        return view.sliced(list(map(Slice, offsets, steps, axes)), [sizes[axis] for axis in kept])

    def has_stated_strides(view: View) -> bool:
        pairs = zip(view.strided.strides, stated_strides(result_type(run)), strict=True)
        return all(stated == (signed(s) if s.is_constant else None) for s, stated in pairs)

    def sliced(view: View) -> tuple[Term, View]:
        # Where it is unclear which axes of one element are dropped, their strides may tell.
        parts = [part(view, kept) for kept in _kept_axes(run, static_sizes)]
        chosen = next(filter(has_stated_strides, parts), parts[0])
        has_type, chosen = conformed(chosen, result_type(run), infers=True)
        old = view.strided
        start = [[old.offset], *zip(offsets, old.strides, strict=True)]
        has_type &= can_be_stated(run, start, *([p] for p in zip(steps, old.strides, strict=True)))
        return has_type & all_of(map(_is_inside, offsets, sizes, steps, view.sizes)), chosen

    return noted(run, memref, memref.mapped(sliced)).poisoned(poison)


def _kept_axes(run: Run, sizes: Static) -> list[list[int]]:
    """The ways to get the result's shape by dropping axes of one element, the earliest first."""
    shape, units = result_shape(run), [axis for axis, size in enumerate(sizes) if size == 1]
    ways = (
        [axis for axis in range(len(sizes)) if axis not in dropped]
        for dropped in combinations(units, len(sizes) - len(shape))
    )
    stated = [None if size < 0 else size for size in sizes]
    if fitting := [kept for kept in ways if tuple(stated[axis] for axis in kept) == shape]:
        return fitting
    raise Unsupported("type", f"{run.result_type} in {run.op.name}")


def _is_inside(offset: Term, size: Term, step: Term, bound: Term) -> Term:
    """Whether every index of a slice is below the bound, without wrapping."""
    if step is step.like(1):
        ends_inside = size.ule(bound - offset)
    else:
        last = plus(widened(offset), exact_product(plus(size, -1), step))
        ends_inside = size.sgt(0) & last.ult(widened(bound))
    return size.eq(0) | (offset.ult(bound) & ends_inside)


@per_lane("memref.transpose")
def transpose(run: Run, memref: MemRef, *, permutation: AffineMap) -> MemRef:
    order = [axis.position for axis in permutation.results if isinstance(axis, AffineOperand)]
    zero, one = (constant(n, run.layout.index_width) for n in (0, 1))
    slices = [Slice(zero, one, order.index(axis)) for axis in range(len(order))]
    return memref.mapped(lambda view: (TRUE, view.sliced(slices, [view.sizes[n] for n in order])))


@per_lane("memref.reinterpret_cast")
def reinterpret_cast(
    run: Run,
    memref: MemRef,
    *dynamic: Int,
    static_offsets: Static,
    static_sizes: Static,
    static_strides: Static,
) -> MemRef:
    (offset, *numbers), poison = mixed(run, static_offsets + static_sizes + static_strides, dynamic)
    sizes, strides = tuple(numbers[: len(static_sizes)]), tuple(numbers[len(static_sizes) :])

    def reinterpreted(view: View) -> tuple[Term, View]:
        strided = replace(view.strided, offset=offset, sizes=sizes, strides=strides)
        has_type, view = conformed(view.reinterpreted(strided), result_type(run))
        return has_type & are_sizes(sizes), view

    return noted(run, memref, memref.mapped(reinterpreted)).poisoned(poison)


@per_lane("memref.view")
def typed_view(run: Run, memref: MemRef, shift: Int, *dynamic: Int) -> MemRef:
    sizes, poison = mixed(run, result_shape(run), dynamic)
    cell, zero = cell_of(result_type(run).element, shift.width), shift.bits.like(0)

    def shifted(view: View) -> tuple[Term, View]:
        base = plus(view.strided.start, shift.bits)
        alignment = gcd(cell.scalar_bytes, base.payload) if base.is_constant else 1
        strided = Strided(base, zero, tuple(sizes), row_major(sizes), cell)
        return are_sizes(sizes) & is_countable(strided), replace(
            View.whole(view.buffer, strided, alignment), may_overrun=True, can_be_freed=False
        )

    return noted(run, memref, memref.mapped(shifted)).poisoned(poison | shift.poison)


@per_lane("memref.assume_alignment")
def assume_alignment(run: Run, memref: MemRef, *, alignment: int) -> MemRef:
    return memref.mapped(
        lambda view: (is_aligned(run, view.buffer, view.strided.start, alignment), view)
    )


@per_lane("memref.distinct_objects")
def distinct_objects(run: Run, *memrefs: MemRef) -> tuple[MemRef, ...]:
    """A memref that overlaps another of the list becomes poison.

    A poison memref may be replaced by any other, so it counts as overlapping them all.
    """
    aliases = [FALSE] * len(memrefs)
    for (m, a), (n, b) in combinations(enumerate(memrefs), 2):
        pairs = (p & q & overlap(run, x, y) for p, x in a.views for q, y in b.views)
        overlaps = a.poison | b.poison | any_of(pairs)
        aliases[m] |= overlaps
        aliases[n] |= overlaps
    return tuple(map(MemRef.poisoned, memrefs, aliases))
