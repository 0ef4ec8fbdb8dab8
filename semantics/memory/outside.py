"""What holds of the memrefs that come from outside, and of the buffers that they share.

A proof may leave out any of it, since that only adds inputs. So it leaves out what is costly, and
a replay checks all of it.
"""

from collections.abc import Sequence
from itertools import permutations

from semantics.execution.inputs import Inputs
from semantics.execution.settings import Goal
from semantics.memory.arithmetic import exact_product, plus, product_fits, widened
from semantics.memory.buffers import Storage, same_number
from semantics.memory.contents import Escape
from semantics.memory.views import Strided, View, row_major
from semantics.terms import TRUE, Term, all_of, any_of

MAX_AXES_TO_ORDER = 4


class OutsideViews:
    """Both sides share it, through `inputs.description`."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._views: dict[View, None] = {}
        self.realisable: list[Term] = []  # an input that satisfies these will pass a replay
        assert inputs.layout.memory
        self._ends_matter = inputs.layout.memory.reinterprets

    def add(self, view: View) -> None:
        if view in self._views:
            return
        strided, size = view.strided, view.buffer.size
        if view.buffer.storage is Storage.OUTSIDE:
            fixed = [size for size in strided.sizes if size.is_constant and size.payload]
            for dynamic in (size for size in strided.sizes if not size.is_constant):
                self._inputs.axioms.append(
                    product_fits([*fixed, dynamic], size.like(strided.cell.bytes))
                )
            self._require(strided.lies_within(size), in_proofs=self._ends_matter)
            self._require(_is_injective(strided))
            self.realisable.append(_is_modest(strided))
        for other in self._views:
            self._share(view, other)
            self._share(other, view)
        self._views[view] = None

    def may_lie_in(self, view: View, size: Term, escape: Escape) -> None:
        """The view may be one of an allocation of this size, which has escaped."""
        same = escape.when & same_number(view.buffer.number, escape.number)
        self._require(~same | self._fits(view, size))

    def _share(self, view: View, other: View) -> None:
        is_global = other.buffer.storage is Storage.GLOBAL
        if view.buffer.storage is Storage.OUTSIDE and (is_global or self._ends_matter):
            same = same_number(view.buffer.number, other.buffer.number)
            self._require(~same | self._fits(view, other.buffer.size), in_proofs=is_global)

    def _fits(self, view: View, size: Term) -> Term:
        return view.buffer.size.eq(size) if self._ends_matter else view.strided.lies_within(size)

    def _require(self, condition: Term, *, in_proofs: bool = False) -> None:
        if in_proofs or self._inputs.settings.goal is Goal.REFUTATION:
            self._inputs.axioms.append(condition)
        else:
            self.realisable.append(condition)


def _is_modest(strided: Strided) -> Term:
    """Numbers so small that the solver can multiply them."""
    limit = 1 << (12 if len(strided.sizes) < 3 else 6)
    numbers = (strided.base, strided.offset, *strided.sizes)
    small = [number.ult(limit) for number in numbers if not number.is_constant]
    if strided.strides != row_major(strided.sizes):
        small += [(s + limit).ult(2 * limit) for s in strided.strides if not s.is_constant]
    return all_of(small)


def _is_injective(strided: Strided) -> Term:
    """It is so if, in some order of the axes, each steps over all those before it."""
    if strided.strides == row_major(strided.sizes):
        return TRUE

    def in_order(axes: Sequence[tuple[Term, Term]]) -> Term:
        reach, holds = widened(strided.base.like(0)), TRUE
        for size, stride in axes:
            length = stride.smax(-stride)
            holds &= size.ule(1) | widened(length).sgt(reach)
            reach = plus(reach, exact_product(plus(size, -1), length))
        return holds

    axes = list(zip(strided.sizes, strided.strides, strict=True))[::-1]
    orders = permutations(axes) if len(axes) <= MAX_AXES_TO_ORDER else (axes, axes[::-1])
    return strided.is_empty | any_of(map(in_order, orders))
