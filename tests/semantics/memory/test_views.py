"""Descriptors against a plain list of the bytes that each element takes."""

from dataclasses import replace
from itertools import product

import pytest

from semantics.concrete import KnownText, Poison
from semantics.ir.types import IntType
from semantics.memory import inverse
from semantics.memory.access import cell_of
from semantics.memory.buffers import Buffer, Pool, Storage, buffer_number
from semantics.memory.inverse import copied_from, indices_of
from semantics.memory.memref import MemRef
from semantics.memory.outside import is_countable, is_injective
from semantics.memory.views import Slice, Strided, View, row_major
from semantics.terms import TRUE, constant, variable
from semantics.terms.traversal import Evaluator, subterms

WIDTH = 16


def terms(*numbers):
    return tuple(constant(number, WIDTH) for number in numbers)


def layout(sizes, strides, offset=0, base=0, bytes=2):
    cell = cell_of(IntType(8 * bytes), WIDTH)
    return Strided(*terms(base, offset), terms(*sizes), terms(*strides), cell)


def buffer(size=200, storage=Storage.HEAP, alignment=2, serial=0):
    return Buffer(buffer_number(Pool.LOCAL, serial), *terms(size), storage, alignment, "%m")


def addresses(sizes, strides, offset, base=0):
    """By their indices, where elements of two bytes start."""
    return {
        at: base + 2 * (offset + sum(i * stride for i, stride in zip(at, strides, strict=True)))
        for at in product(*map(range, sizes))
    }


INJECTIVE = [
    ((), ()),
    ((3,), (1,)),
    ((3,), (3,)),
    ((3,), (-2,)),
    ((1,), (0,)),
    ((0, 2), (0, 0)),
    ((2, 3), (3, 1)),
    ((2, 3), (4, 1)),
    ((3, 2), (1, 3)),
    ((2, 3), (-3, 1)),
    ((3, 2), (5, -2)),
    ((2, 1, 2), (1, 1, 2)),
    ((2, 2, 2), (1, 4, 2)),
    ((2, 2, 2), (-2, 1, 4)),
    ((2, 2, 2, 2), (2, 8, 1, 4)),
    ((2, 1, 2, 1, 2), (5, 1, 2, 1, 1)),
    ((2, 1, 2, 1, 2), (1, 1, 2, 1, 5)),
]
OVERLAPPING = [
    ((2,), (0,)),
    ((2, 3), (2, 1)),
    ((2, 2), (1, -1)),
    ((2, 2, 2), (3, 2, 1)),
    ((2, 2, 2, 1, 2), (1, 1, 2, 1, 5)),
]
INTERLEAVED = [((2, 3), (3, 2))]  # distinct elements, though neither axis steps over the other
EVERY_LAYOUT = pytest.mark.parametrize(
    ("sizes", "strides"), INJECTIVE + OVERLAPPING + INTERLEAVED, ids=str
)


@EVERY_LAYOUT
def test_which_layouts_are_known_to_have_distinct_elements(sizes, strides):
    assert (is_injective(layout(sizes, strides)) is TRUE) == ((sizes, strides) in INJECTIVE)


@EVERY_LAYOUT
def test_a_layout_lies_within_a_buffer_if_each_byte_does(sizes, strides):
    for offset, base in [(0, 0), (0, 1), (1, 1), (2, 0), (3, 0), (4, 3)]:
        starts = addresses(sizes, strides, offset, base).values()
        end = max(starts, default=0) + 2
        for size in (end - 1, end):
            fits = layout(sizes, strides, offset, base).lies_within(*terms(size))
            assert (fits is TRUE) == all(0 <= start <= size - 2 for start in starts)


@EVERY_LAYOUT
def test_a_byte_leads_back_to_an_element_that_holds_it(sizes, strides):
    starts = addresses(sizes, strides, 5, 1)
    for address in range(32):
        is_inside, indices, within = indices_of(layout(sizes, strides, 5, 1), *terms(address))
        assert (is_inside is TRUE) == bool({address, address - 1} & set(starts.values()))
        if is_inside is TRUE:
            assert starts[tuple(index.payload for index in indices)] + within.payload == address


@pytest.mark.parametrize("strides", [(3, 1), (4, 1)], ids=str)
def test_the_solver_can_follow_a_byte_back_through_rows_of_a_fixed_length(strides):
    rows = replace(layout((1, 3), strides), sizes=(variable("rows", WIDTH), *terms(3)))
    _, indices, _ = indices_of(rows, variable("address", WIDTH))
    assert not [term for term in subterms(indices) if term.op == "call"]


def test_rows_of_an_unknown_length_may_be_longer_than_their_stride():
    rows = replace(layout((1, 1), (3, 1)), sizes=(*terms(1), variable("columns", WIDTH)))
    is_inside, *_ = indices_of(rows, *terms(2 * 4))
    assert [Evaluator(is_inside)({"columns": n}) for n in (4, 5)] == [0, 1]


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [((127, 129), True), ((128, 128), False), ((0, 16_383), True), ((0, 16_384), False)],
    ids=str,
)
def test_a_size_in_bytes_must_be_a_signed_index(sizes, expected):
    assert (is_countable(layout(sizes, (1, 1))) is TRUE) == expected


def sliced(view, starts, sizes, steps):
    """A size of None drops the axis."""
    kept = [axis for axis, size in enumerate(sizes) if size is not None]
    slices = [
        Slice(*terms(start, step), kept.index(axis) if axis in kept else None)
        for axis, (start, step) in enumerate(zip(starts, steps, strict=True))
    ]
    return view.sliced(slices, terms(*(sizes[axis] for axis in kept)))


def grid():
    return View.whole(buffer(), layout((6, 6), (6, 1)))


def test_a_slice_of_a_slice_reaches_the_same_element_by_either_route():
    rows = sliced(grid(), (1, 0), (3, 3), (2, 2))
    column = sliced(rows, (2, 1), (2, None), (-1, 1))
    last = sliced(column, (1,), (2,), (-1,))
    found = [(last.place(terms(n)).address, last.strided.address(terms(n))) for n in (0, 1)]
    assert found == [terms(2 * (6 * row + 2)) * 2 for row in (3, 5)]


@pytest.mark.parametrize("has_root", [True, False], ids=["by indices", "by addresses"])
@pytest.mark.parametrize(
    ("starts", "sizes", "steps", "cells"),
    [
        pytest.param((1, 2), (None, 3), (1, 1), [8, 9, 10], id="a row"),
        pytest.param((1, 2), (3, None), (2, 1), [8, 20, 32], id="every other row"),
        pytest.param((0, 4), (None, 3), (1, -2), [4, 2, 0], id="backwards"),
    ],
)
def test_a_copy_fills_each_element_from_its_counterpart(starts, sizes, steps, cells, has_root):
    source = View.whole(buffer(serial=1), layout((3,), (1,), offset=10))
    target = sliced(grid(), starts, sizes, steps)
    target = target if has_root else target.reinterpreted(target.strided)
    copied = (copied_from(source, target, grid().place(terms(*divmod(n, 6)))) for n in range(36))
    found = {n: origin.address for n, (is_inside, origin) in enumerate(copied) if is_inside is TRUE}
    assert found == dict(zip(cells, terms(20, 22, 24), strict=True))


def test_a_copy_from_a_misaligned_view_reads_a_misaligned_place():
    source = View.whole(buffer(serial=1), layout((6, 6), (6, 1), base=1), alignment=1)
    place = grid().place(terms(0, 1))
    _, origin = copied_from(source, grid().reinterpreted(grid().strided), place)
    assert (origin.address, origin.alignment) == (*terms(3), 1)


def view(sizes=(2, 1), strides=(1, 1), offset=0, base=0, **allocation):
    return View.whole(buffer(**allocation), layout(sizes, strides, offset, base))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, True),
        ({"strides": (1, 5)}, True),
        ({"size": 201}, True),
        ({"alignment": 4}, True),
        ({"strides": (2, 1)}, False),
        ({"sizes": (1, 1)}, False),
        ({"sizes": (2,), "strides": (1,)}, False),
        ({"offset": 1}, False),
        ({"base": 2}, False),
        ({"serial": 1}, False),
        ({"size": 199}, False),
        ({"alignment": 1}, False),
    ],
    ids=str,
)
def test_which_view_may_replace_another(change, expected):
    assert (view().is_same_as(view(**change)) is TRUE) == expected


def test_row_major_strides():
    assert row_major(terms(2, 3, 4, 5)) == terms(60, 20, 5, 1)


def test_an_empty_view_may_start_anywhere():
    assert view((0, 1)).is_same_as(view((0, 1), offset=3)) is TRUE


@pytest.mark.parametrize(("size", "expected"), [(1, []), (2, [0]), (5, [0, 1]), (6, [0, 1, 2])])
def test_an_element_is_in_its_buffer_only_as_a_whole(size, expected):
    three = view((3,), (1,), size=size)
    assert [n for n in range(3) if three.is_in_buffer(terms(n)) is TRUE] == expected


@pytest.mark.parametrize(("at_most", "expected"), [(6, 6), (5, None)])
def test_elements_are_listed_up_to_a_limit(at_most, expected):
    listed = layout((2, 3), (3, 1)).listed(at_most)
    assert (listed and len(set(listed))) == expected


@pytest.mark.parametrize(("step", "expected"), [(2, True), (0, False)])
def test_a_slice_with_no_step_repeats_its_elements(step, expected):
    part = sliced(grid(), (0, 0), (2, 2), (1, step))
    assert part.has_distinct_elements == expected
    assert not part.reinterpreted(part.strided).has_distinct_elements


def test_a_view_is_described_by_where_it_starts():
    described = view((2,), (-1,), offset=3, base=1).described(lambda term: term.payload)
    assert described == "byte 7 of the buffer of %m, sizes [2], strides [-1]"


def test_an_unknown_offset_moves_every_address():
    moved = replace(layout((3,), (2,)), offset=variable("offset", WIDTH))
    assert Evaluator(moved.address(terms(1)))({"offset": 5}) == 14


def test_a_memref_is_shown_as_its_view_unless_it_is_poison():
    memref = MemRef.of(view((), ()))
    shown = [each.known(lambda term: term.payload) for each in (memref, memref.poisoned(TRUE))]
    assert shown == [(KnownText("byte 0 of the buffer of %m"),), (Poison(),)]


def test_a_copy_between_views_without_a_root_goes_by_addresses():
    target = grid().reinterpreted(layout((2,), (1,), offset=4))
    is_inside, origin = copied_from(view((2,), (1,)), target, target.place(terms(1)))
    assert (is_inside, origin.address) == (TRUE, *terms(2))


def test_the_search_for_an_element_tries_only_a_few_indices_on_each_axis(monkeypatch):
    monkeypatch.setattr(inverse, "MAX_SEARCH", 8)
    rows = layout((20, 20), (-20, 1), offset=400)
    assert indices_of(rows, rows.address(terms(15, 17)))[1] == list(terms(15, 17))
