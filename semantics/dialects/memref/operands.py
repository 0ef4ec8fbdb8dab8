"""The sizes, offsets and strides that an op is given, and those that its result's type states."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import add, mul

from semantics.dialects.affine.exact import Exact
from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.ir.types import MemRefType
from semantics.memory.arithmetic import equal
from semantics.memory.views import View
from semantics.terms import FALSE, TRUE, Term, all_of, any_of, constant
from semantics.values import Int

_DYNAMIC = -(1 << 63)  # among static numbers, it stands for the next operand


def mixed(
    run: Run, static: Sequence[int | None], dynamic: Sequence[Int]
) -> tuple[list[Term], Term]:
    """The numbers in order, and when any of them is poison."""
    pending, width = iter(dynamic), run.layout.index_width
    numbers = [
        next(pending).bits if n in (None, _DYNAMIC) else constant(n or 0, width) for n in static
    ]
    return numbers, any_of(number.poison for number in dynamic)


def are_sizes(numbers: Sequence[Term]) -> Term:
    return all_of(number.sge(0) for number in numbers)


def can_be_stated(run: Run, *sums: Sequence[Sequence[Term]]) -> Term:
    """Whether each sum of products, which is an offset or a stride, is a signed index.

    One that reaches an element always is. The others matter only if the function can see them.
    """
    assert run.layout.memory
    fit = TRUE
    for products in sums if run.layout.memory.shows_metadata else ():
        terms = [reduce(mul, (Exact.of(Int(n)) for n in factors)) for factors in products]
        total = reduce(add, terms)
        if not total.always_fits:
            fit &= total.wide.eq(total.bits.resized(total.wide.width, signed=True))
    return fit


def result_type(run: Run) -> MemRefType:
    type = run.result_type
    if not isinstance(type, MemRefType):
        raise Unsupported("type", str(type))
    return type


def result_shape(run: Run) -> tuple[int | None, ...]:
    shape = result_type(run).shape
    if shape is None:
        raise Unsupported("type", f"{run.result_type} in {run.op.name}")
    return shape


def stated_strides(type: MemRefType) -> tuple[int | None, ...]:
    if type.strides is not None:
        return type.strides
    strides: list[int | None] = []
    stride: int | None = 1
    for size in reversed(type.shape or ()):
        strides.insert(0, stride)
        stride = None if stride is None or size is None else stride * size
    return tuple(strides)


def conformed(view: View, type: MemRefType, *, infers: bool = False) -> tuple[Term, View]:
    """Whether the view has the type, and the view with the type's numbers in its descriptor.

    An op that `infers` its result's layout leaves to the type the stride of an axis of one element.
    """
    if type.shape is None:
        return TRUE, view
    old = view.strided
    if len(old.sizes) != len(type.shape) or view.more_axes is not None:
        return FALSE, view

    def stated(actual: Sequence[Term], numbers: Sequence[int | None]) -> tuple[Term, ...]:
        return tuple(a if n is None else a.like(n) for a, n in zip(actual, numbers, strict=True))

    (offset,) = stated([old.offset], [type.offset])
    sizes, strides = stated(old.sizes, type.shape), stated(old.strides, stated_strides(type))
    new = replace(old, offset=offset, sizes=sizes, strides=strides)
    holds = equal(old.offset, offset) & all_of(map(equal, old.sizes, sizes))
    for size, actual, wanted in zip(sizes, old.strides, strides, strict=True):
        holds &= equal(actual, wanted) | (size.eq(1) | new.is_empty if infers else FALSE)
    if type.strides is None:
        holds &= new.is_contiguous | new.is_empty
    return holds, replace(view, strided=new)
