"""A read skips only those writes and frees that cannot reach it."""

import pytest

from semantics.memory.views import View, row_major
from semantics.terms import variable
from tests.semantics.memory.logs import memory, store
from tests.semantics.memory.test_views import WIDTH, buffer, layout, terms
from tests.semantics.tables import table

D = " {llvm.noundef}"
GRID = "memref<2x2xi8>"


def row(first, second, expected):
    """It is proved if a store to the second place cannot change what is read at the first."""
    stores = f"memref.store %x, {first} : {GRID}; memref.store %y, {second} : {GRID};"
    return f"{stores} memref.load {first} : {GRID}", expected, f"{stores} return %x"


test_rows = table(
    f"(%x: i8, %y: i8, %a: {GRID}{D}, %b: {GRID}{D}, %i: index{D}, %j: index{D}) -> i8",
    row("%a[%c0, %i]", "%a[%c1, %j]", "proved"),
    row("%a[%c0, %i]", "%a[%c0, %j]", "refuted"),
    row("%a[%i, %c0]", "%a[%j, %c0]", "refuted"),
    row("%a[%c0, %i]", "%b[%c1, %j]", "refuted"),
)

CELL = "memref<i8>"
LOAD, FREE = f"%v = memref.load %a[] : {CELL};", f"memref.dealloc %b : {CELL};"
test_a_buffer_may_be_freed_under_another_name = table(
    f"(%x: i8, %a: {CELL}{D}, %b: {CELL}{D}) -> i8",
    (f"{LOAD} {FREE} return %v", "refuted", f"{FREE} {LOAD} return %v"),
)


def element(*indices, offset=None):
    """A name is an unknown index. With an offset, the view has no root."""
    sizes = (2,) * len(indices)
    strided = layout(sizes, [n.payload for n in row_major(terms(*sizes))], offset or 0)
    view = View.whole(buffer(), strided)
    at = [variable(n, WIDTH) if isinstance(n, str) else terms(n)[0] for n in indices]
    return (view if offset is None else view.reinterpreted(strided)).place(at)


@pytest.mark.parametrize(
    ("written", "read", "is_near"),
    [
        pytest.param(element(0), element(1), False, id="another address"),
        pytest.param(element(0, "i"), element(1, "j"), False, id="another row"),
        pytest.param(element("a", "b", 0, "i"), element("a", "b", 1, "j"), False, id="of 4 axes"),
        pytest.param(element(0, "i"), element(0, "j"), True, id="the same row"),
        pytest.param(
            element(0, "i", offset=2), element(1, "j", offset=0), True, id="rows of two layouts"
        ),
    ],
)
def test_which_stores_a_read_looks_at(written, read, is_near):
    assert list(memory(store(written, 0)).near(read)) == [0] * is_near
