"""The same elements under another shape. An invalid reshape gives a poison memref."""

from collections.abc import Sequence
from dataclasses import replace
from operator import is_

from semantics.dialects.memref.operands import (
    are_sizes,
    can_be_stated,
    conformed,
    mixed,
    result_shape,
    result_type,
)
from semantics.dialects.memref.views import noted
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.memory import access
from semantics.memory.arithmetic import equal, product, product_fits, times
from semantics.memory.memref import MemRef
from semantics.memory.views import View, row_major
from semantics.terms import TRUE, Term, all_of, any_of, constant, ite
from semantics.values import Int, scalars_of

Groups = tuple[tuple[int, ...], ...]


@per_lane("memref.expand_shape")
def expand_shape(
    run: Run,
    memref: MemRef,
    *dynamic: Int,
    reassociation: Groups,
    static_output_shape: tuple[int, ...],
) -> MemRef:
    sizes, poison = mixed(run, static_output_shape, dynamic)

    def expanded(view: View) -> tuple[Term, View]:
        is_valid, strides = are_sizes(sizes), [view.strided.base.like(1)] * len(sizes)
        for group, whole, stride in zip(
            reassociation, view.sizes, view.strided.strides, strict=True
        ):
            parts = [sizes[axis] for axis in group]
            is_valid &= _multiply_to(parts, whole)
            is_valid &= can_be_stated(run, *([[*parts[n:], stride]] for n in range(1, len(parts))))
            for axis, dense in zip(group, row_major(parts), strict=True):
                strides[axis] = times(dense, stride)
        has_type, view = _reshaped(run, view, sizes, strides)
        return is_valid & has_type, view

    return noted(run, memref, memref.mapped(expanded)).poisoned(poison)


@per_lane("memref.collapse_shape")
def collapse_shape(run: Run, memref: MemRef, *, reassociation: Groups) -> MemRef:
    def collapsed(view: View) -> tuple[Term, View]:
        is_valid, sizes, strides = TRUE, [], []
        for group in reassociation:
            parts = [view.sizes[axis] for axis in group]
            is_dense, stride = _common_stride(parts, [view.strided.strides[a] for a in group])
            is_valid &= (is_dense | view.strided.is_empty) & _is_countable(run, memref, view, parts)
            sizes.append(product(parts, stride.like(1)))
            strides.append(stride)
        has_type, view = _reshaped(run, view, sizes, strides)
        return is_valid & has_type, view

    return noted(run, memref, memref.mapped(collapsed))


@per_lane("memref.reshape")
def reshape(run: Run, memref: MemRef, shape: MemRef) -> MemRef:
    width = run.layout.index_width
    read = [access.load(run, shape, [Int.of(n, width)]) for n in range(len(result_shape(run)))]
    numbers = [number for value in read for number in scalars_of(value)]
    sizes = [number.bits.resized(width) for number in numbers]

    def reshaped(view: View) -> tuple[Term, View]:
        if view.more_axes is not None:
            raise Unsupported("op", f"{run.op.name} of an input of unknown rank")
        is_valid = are_sizes(sizes) & _multiply_to(sizes, product(view.sizes, constant(1, width)))
        has_type, new = _reshaped(run, view, sizes, row_major(sizes))
        return is_valid & view.strided.is_contiguous & has_type, new

    return noted(run, memref, memref.mapped(reshaped)).poisoned(any_of(n.poison for n in numbers))


def _reshaped(
    run: Run, view: View, sizes: Sequence[Term], strides: Sequence[Term]
) -> tuple[Term, View]:
    strided = replace(view.strided, sizes=tuple(sizes), strides=tuple(strides))
    if view.strided.is_contiguous is TRUE and result_type(run).strides is None:
        strided = replace(strided, strides=row_major(sizes))  # the same, in plainer terms
    new = View(view.buffer, strided, view.alignment, may_overrun=view.may_overrun)
    return conformed(new, result_type(run), infers=True)


def _multiply_to(parts: Sequence[Term], whole: Term) -> Term:
    one = whole.like(1)
    is_exact = product_fits(parts, one) | any_of(part.eq(0) for part in parts)
    return is_exact & equal(product(parts, one), whole)


def _common_stride(sizes: Sequence[Term], strides: Sequence[Term]) -> tuple[Term, Term]:
    """Whether the axes run on from one another, and the stride of the axis that they make."""
    if all(map(is_, strides, map(times, strides[1:], sizes[1:]))):
        return TRUE, strides[-1]
    stride = strides[0]
    for size, inner in zip(sizes[1:], strides[1:], strict=True):
        stride = ite(size.eq(1), stride, inner)  # the stride of an axis of one element says nothing
    triples = zip(sizes, row_major(sizes), strides, strict=True)
    return all_of(n.eq(1) | equal(times(step, stride), s) for n, step, s in triples), stride


def _is_countable(run: Run, memref: MemRef, view: View, sizes: Sequence[Term]) -> Term:
    """Whether the product of the sizes is a signed index. For a part of a root it always is."""
    fits = product_fits(sizes, sizes[0].like(1))
    if len(memref.views) > 1 or view.root is None or not view.has_distinct_elements:
        return fits
    fits = (
        can_be_stated(run, [sizes])
        if run.layout.memory and run.layout.memory.shows_metadata
        else fits
    )
    access.take_for_granted(run, view.buffer, memref.poison | fits)
    return TRUE
