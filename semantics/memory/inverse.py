"""From a place back to the indices that reach it, which a read after a copy needs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from semantics.memory.arithmetic import equal, floor_divided, minus, plus, product, signed
from semantics.memory.buffers import Place
from semantics.memory.views import Strided, View
from semantics.terms import TRUE, Symbol, Term, call, constant, ite

MAX_SEARCH = 4_096


def copied_from(source: View, target: View, place: Place) -> tuple[Term, Place]:
    """Whether a copy writes a place in its target's buffer, and what it reads for it."""
    if place.root is not None and place.root == target.root:
        *at, slot = place.indices
        is_inside, indices = _view_indices(target, at)
        return is_inside, source.place(indices, slot)
    old, new = source.strided, target.strided
    distance = minus(place.address, new.start)
    if (old.is_contiguous & new.is_contiguous) is TRUE:
        is_inside = distance.ult(product(new.sizes, distance.like(new.cell.bytes)))
        address = plus(old.start, distance)
    else:
        is_inside, indices, within = indices_of(new, place.address)
        address = plus(old.address(indices), within)
    alignment = min(place.alignment, source.alignment)
    origin = replace(place, buffer=source.buffer, address=address, alignment=alignment)
    return is_inside, replace(origin, root=None, indices=())


def indices_of(strided: Strided, address: Term) -> tuple[Term, list[Term], Term]:
    """Whether some element holds the byte; if so, its indices and the byte's position in it."""
    position, within = floor_divided(minus(address, strided.start), strided.cell.bytes)
    indices = _indices_at(strided, position)
    is_inside = strided.holds(indices) & equal(plus(strided.address(indices), within), address)
    return is_inside, indices, within


def _view_indices(view: View, at: Sequence[Term]) -> tuple[Term, list[Term]]:
    """Whether the view has the element at these indices of its root, and under which of its own."""
    is_inside, indices = TRUE, [size.like(0) for size in view.sizes]
    for piece, index in zip(view.slices, at, strict=True):
        if piece.axis is None:
            is_inside &= equal(index, piece.start)
            continue
        steps = minus(index, piece.start)
        if piece.step is not steps.like(1):
            is_inside &= steps.srem(piece.step).eq(0)
            last = plus(view.sizes[piece.axis], -1)  # with no step, it overwrites the others
            steps = ite(piece.step.ne(0), steps.sdiv(piece.step), last)
        indices[piece.axis] = steps
    return is_inside & view.strided.holds(indices), indices


def _indices_at(strided: Strided, position: Term) -> list[Term]:
    """The indices of the element so many places after the first, if there is one."""
    sizes, strides = strided.sizes, strided.strides
    if order := _nesting(strided):
        indices = [position] * len(sizes)
        for axis in order:
            indices[axis], position = floor_divided(position, strides[axis].payload)
        return indices
    # The solver takes this for any function. That includes the true one, so a proof holds.
    arguments = (position, *sizes, *strides)
    return [
        call(
            Symbol(
                f"index {axis} of {len(sizes)} in {position.width} bits",
                partial(_search, axis, position.width),
                folds=True,
            ),
            position.width,
            *arguments,
        )
        for axis in range(len(sizes))
    ]


def _nesting(strided: Strided) -> list[int]:
    """The axes, outermost first, if each has a fixed stride that steps over all the inner ones."""
    if not all(stride.is_constant and signed(stride) > 0 for stride in strided.strides):
        return []
    order = sorted(range(len(strided.sizes)), key=lambda axis: -strided.strides[axis].payload)
    reach = 0
    for axis in reversed(order):
        size, stride = strided.sizes[axis], strided.strides[axis].payload
        if stride <= reach or not (size.is_constant or axis == order[0]):
            return []
        reach += (size.payload - 1) * stride if size.is_constant else 0
    return order


def _search(wanted: int, width: int, *arguments: int) -> int:
    """One index of the element at a position, given the sizes and the strides; else zero."""
    position, *rest = (signed(constant(bits, width)) for bits in arguments)
    rank = len(rest) // 2
    axes = sorted(zip(range(rank), rest[:rank], rest[rank:], strict=True), key=lambda a: -abs(a[2]))
    pending: list[tuple[int, dict[int, int]]] = [(position, {})]
    while pending and len(pending) < MAX_SEARCH:
        left, indices = pending.pop()
        if len(indices) == rank:
            if left == 0:
                return indices[wanted]
            continue
        (axis, size, stride), *inner = axes[len(indices) :]
        reach = sum(abs(step) * max(count - 1, 0) for _, count, step in inner)
        ends = [(left + side) // stride if stride else size - 1 for side in (-reach, reach)]
        tried = range(max(min(ends), 0), min(max(ends) + 2, size))[:MAX_SEARCH]
        pending += [(left - index * stride, indices | {axis: index}) for index in tried]
    return 0
