"""A read skips only those writes and frees that cannot reach it."""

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
