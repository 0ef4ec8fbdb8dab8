"""When a copy has UB, and when two views overlap."""

import pytest

from tests.pairs import verdict
from tests.semantics.tables import SAME, UB, results, table, text_of

D = " {llvm.noundef}"
GRID, PART = "memref<20x4xi8>", "memref<?x?xi8, strided<[?, ?], offset: ?>>"
LINE = "memref<?xi8, strided<[?], offset: ?>>"
NEW = f"%m = memref.alloc() : {GRID};"


def listed(numbers):
    return f"[{', '.join(f'%c{number}' for number in numbers)}]"


def part(starts, sizes=(2, 2), steps=(1, 1)):
    return f"memref.subview %m{listed(starts)} {listed(sizes)} {listed(steps)} : {GRID} to {PART}"


def cast(offset, sizes=(2, 2), strides=(4, 1)):
    numbers = f"offset: [%c{offset}], sizes: {listed(sizes)}, strides: {listed(strides)}"
    return f"memref.reinterpret_cast %m to {numbers} : {GRID} to {PART}"


def line(row, start):
    return f"memref.subview %m[%c{row}, %c{start}] [1, %c2] [%c1, %c1] : {GRID} to {LINE}"


def column(start, rows=17):
    return f"memref.subview %m[%c0, %c{start}] [%c{rows}, 1] [%c1, %c1] : {GRID} to {LINE}"


def copy(source, target, type=PART):
    return f"{NEW} %a = {source}; %b = {target}; memref.copy %a, %b : {type} to {type}; 0"


TALL = (17, 1)
COPIES = {
    "onto itself": (copy(part((0, 0)), part((0, 0))), 0),
    "onto itself, with another stride on an axis of one": (
        copy(cast(0, (1, 2)), cast(0, (1, 2), (9, 1))),
        0,
    ),
    "from the same start, with another stride": (copy(cast(0), cast(0, strides=(8, 1))), UB),
    "side by side": (copy(part((0, 0)), part((0, 2))), 0),
    "one above the other": (copy(part((2, 0)), part((0, 0))), 0),
    "sharing a corner": (copy(part((0, 0)), part((1, 1))), UB),
    "sharing a corner, backwards": (copy(part((1, 1)), part((0, 0))), UB),
    "interleaved": (copy(part((0, 0), steps=(2, 1)), part((1, 0), steps=(2, 1))), 0),
    "stepping onto the other": (copy(part((0, 0), steps=(2, 1)), part((2, 0))), UB),
    "a row that crosses a column": (copy(line(1, 0), column(1, 2), LINE), UB),
    "adjacent rows": (copy(line(0, 0), line(1, 0), LINE), 0),
    "adjacent columns": (copy(column(0), column(1), LINE), 0),
    "within one row": (copy(line(1, 0), line(1, 1), LINE), UB),
    "in steps of two": (copy(part((0, 0), steps=(2, 2)), part((2, 2), steps=(2, 1))), UB),
    "both in steps of two": (copy(part((0, 0), steps=(2, 2)), part((1, 1), steps=(2, 2))), 0),
    "cast, side by side": (copy(cast(0), cast(2)), 0),
    "cast, sharing a corner": (copy(part((0, 0)), cast(5)), UB),
    "many rows, apart": (copy(cast(0, TALL), cast(1, TALL)), 0),
    "many rows, overlapping": (copy(cast(0, TALL), cast(4, TALL)), UB),
    "many rows and one range": (copy(cast(1, TALL), cast(0, TALL, (1, 1))), UB),
    "nothing": (copy(cast(0, (0, 2)), cast(1, (0, 2))), 0),
    "another shape": (copy(part((0, 0)), part((5, 0), (2, 1))), UB),
    "up to the end": (copy(cast(0), cast(74)), 0),
    "past the end": (copy(cast(0), cast(75)), UB),
    "from past the end": (copy(cast(75), cast(0)), UB),
    "from poison": (copy(f"ub.poison : {PART}", cast(0)), UB),
    "after a free": (copy(cast(0), f"{cast(2)}; memref.dealloc %m : {GRID}"), UB),
}


@pytest.mark.parametrize(("body", "result"), COPIES.values(), ids=COPIES)
def test_a_copy_within_one_buffer(body, result):
    """Where it is defined, a target may copy too."""
    sides = (body, "0") if result == UB else ("0", body)
    assert verdict(text_of("() -> i8", *sides)) == ("vacuous" if result == UB else "proved")


def to_constant(size):
    type = f"memref<{size}xi8>"
    copy = f"memref.copy %m, %g : {type} to {type}"
    return f"%m = memref.alloc() : {type}; %g = memref.get_global @of{size} : {type}; {copy}; 0"


ONE, OTHER = "memref<1xi8>", "memref<2xi8>"
ANY, CELL = "memref<*xi8>", "memref<i8>"
ERASED = f"{NEW} %a = memref.cast %m : {GRID} to {ANY};"
test_copies_that_the_types_allow = results(
    "i8",
    (to_constant(1), UB),
    (to_constant(0), 0),
    (
        f"%a = memref.get_global @of1 : {ONE}; %b = memref.get_global @of2 : {OTHER};"
        f"%p, %q = memref.distinct_objects %a, %b : {ONE}, {OTHER}; memref.load %p[%c0] : {ONE}",
        1,
    ),
    (
        f"{ERASED} %k = memref.alloc() : {CELL}; %b = memref.cast %k : {CELL} to {ANY};"
        f"memref.copy %a, %b : {ANY} to {ANY}; 0",
        UB,
    ),
    preamble="".join(
        f"memref.global constant @of{n} : memref<{n}xi8> = dense<1>\n" for n in range(3)
    ),
)

test_an_input_of_unknown_rank_is_not_copied = table(
    f"(%x: i8, %u: {ANY}) -> i8",
    (f"{ERASED} memref.copy %u, %a : {ANY} to {ANY}; 0", "unsupported", "0"),
)

CELLS = "".join(
    f"%{name} = memref.alloc() : {CELL}; memref.store %c{n}_i8, %{name}[] : {CELL};"
    for n, name in enumerate("abc")
)
CHOSEN = f"{CELLS} %e = select %p, %a, %b : {CELL};"
test_a_copy_touches_only_the_chosen_buffer = table(
    f"(%x: i8, %p: i1{D}) -> i8",
    (
        f"{CHOSEN} memref.copy %c, %e : {CELL} to {CELL}; memref.load %b[] : {CELL}",
        SAME,
        "select %p, 1, 2",
    ),
    (
        f"{NEW} %a = {cast(0)}; %b = {cast(2)}; %far = {cast(75)};"
        f"%e = select %p, %b, %far : {PART}; memref.copy %a, %e : {PART} to {PART}; 0",
        SAME,
        "llvm.intr.assume %p : i1; 0",
    ),
)


def rows_unless_overlapping(first, second):
    return (
        f"{NEW} %a = {first}; %b = {second};"
        f"%p, %q = memref.distinct_objects %a, %b : {PART}, {PART}; memref.dim %p, %c0 : {PART}"
    )


test_an_empty_view_overlaps_nothing = results(
    "index",
    (rows_unless_overlapping(part((0, 0), (3, 3)), part((1, 1), (0, 0))), 3),
    (rows_unless_overlapping(part((1, 1), (0, 0)), part((0, 0), (3, 3))), 0),
)
