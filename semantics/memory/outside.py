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
from semantics.memory.views import Strided, View, row_major
from semantics.memory.writes import Escape
from semantics.terms import TRUE, Term, all_of, any_of

MAX_AXES_TO_ORDER = 4
_PLAIN_SIZE = 32


class OutsideViews:
    """Both sides share it, through `inputs.description`."""

    def __init__(self, inputs: Inputs) -> None:
        self.views: dict[View, Term] = {}  # each with the condition under which it exists
        self.plain: list[Term] = []  # where these hold, the solver multiplies by constants
        self.ends_matter = False
        self._inputs = inputs
        self._about_ends: list[Term] = []

    def add(self, view: View, exists: Term = TRUE) -> None:
        if view in self.views:
            return
        strided, size = view.strided, view.buffer.size
        if view.buffer.storage is Storage.OUTSIDE:
            self._inputs.axioms.append(each_size_fits(strided))
            self._for_replays(is_countable(strided), implied_by=is_modest(strided))
            self.plain.append(_is_plain(strided))
            self._for_replays(is_injective(strided) if view.root else TRUE)
            self._for_replays(~exists | strided.lies_within(size))
            self._if_ends_matter(~exists | strided.lies_within(size))
        for other, other_exists in self.views.items():
            same = exists & other_exists & same_number(view.buffer.number, other.buffer.number)
            for inner, outer in ((view, other), (other, view)):
                if outer.buffer.storage is Storage.GLOBAL and inner.buffer != outer.buffer:
                    self._inputs.axioms.append(~same | inner.strided.lies_within(outer.buffer.size))
            self._if_ends_matter(~same | size.eq(other.buffer.size))
        self.views[view] = exists

    def may_lie_in(self, view: View, size: Term, escape: Escape) -> None:
        """The view may be one of an allocation of this size, which has escaped."""
        same = escape.when & same_number(view.buffer.number, escape.number)
        self._for_replays(~same | (view.buffer.size.eq(size) & view.strided.lies_within(size)))

    def mind_ends(self) -> None:
        """An op may reach outside its view, so from now on it matters where buffers end."""
        self.ends_matter = True
        self._inputs.axioms += self._about_ends
        self._about_ends = []

    def _if_ends_matter(self, condition: Term) -> None:
        (self._inputs.axioms if self.ends_matter else self._about_ends).append(condition)

    def _for_replays(self, condition: Term, implied_by: Term | None = None) -> None:
        """A search is given the stronger condition, if there is one: it is easier on a solver."""
        if self._inputs.settings.goal is Goal.REFUTATION:
            self._inputs.axioms.append(condition)
        else:
            self._inputs.realisable.append(condition if implied_by is None else implied_by)


def each_size_fits(strided: Strided) -> Term:
    """The part of `is_countable` that multiplies no unknowns."""
    fixed = [size for size in strided.sizes if size.is_constant and size.payload]
    bytes = strided.base.like(strided.cell.bytes)
    return all_of(product_fits([*fixed, n], bytes) for n in strided.sizes if not n.is_constant)


def is_countable(strided: Strided) -> Term:
    """Whether its size in bytes is a signed index, even with each empty axis counted as one."""
    sizes = (size.umax(1) for size in strided.sizes)
    return product_fits(sizes, strided.base.like(strided.cell.bytes))


def is_modest(strided: Strided) -> Term:
    """Its sizes are so small that their product does not overflow."""
    unknown = [size for size in strided.sizes if not size.is_constant]
    limit = 1 << (strided.base.width * 3 // 4) // max(len(unknown), 2)
    starts = (start for start in (strided.base, strided.offset) if not start.is_constant)
    return all_of(number.ult(limit) for number in (*starts, *unknown))


def _is_plain(strided: Strided) -> Term:
    """Each stride that its type leaves open is that of a small row-major buffer."""
    if strided.strides == row_major(strided.sizes):
        return TRUE
    inner_first = enumerate(reversed(strided.strides))
    return all_of(s.eq(_PLAIN_SIZE**n) for n, s in inner_first if not s.is_constant)


def is_injective(strided: Strided) -> Term:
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
