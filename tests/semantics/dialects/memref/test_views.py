import pytest

from tests.semantics.dialects.runs import assumed, gives, possible, refuses
from tests.semantics.tables import POISON, UB

M, ANY = "memref<4xi8>", "memref<?xi8, strided<[?], offset: ?>>"
SPARSE = "memref<4xi8, strided<[4]>>"
STRIDE = (
    f"%p:4 = memref.extract_strided_metadata %v : {ANY} -> memref<i8>, index, index, index;"
    "return %p#3"
)
SIZE = f"memref.dim %v, %c0 : {ANY}"
EMPTY = "memref<0xi8, strided<[4]>>"


def part(offset, size, step):
    return f"%v = memref.subview %m[{offset}] [{size}] [{step}] : {SPARSE} to {ANY};"


ONE = part("%c0", "%c1", "%step")
test_a_subview = gives(
    f"(%step: index, %m: {SPARSE}) -> index",
    {
        "of one element": (ONE + SIZE, 1, {"arg0": 2}),
        "of none": (
            f"%v = memref.subview %m[0] [0] [1] : {SPARSE} to {EMPTY};memref.dim %v, %c0 : {EMPTY}",
            0,
        ),
        "backwards from the last": (part("%c3", "%c2", "%c-1") + SIZE, 2),
        "backwards from past the end": (part("%c4", "%c2", "%c-1") + SIZE, POISON),
        "with a negative stride": (ONE + STRIDE, -4, {"arg0": -1}),
        "with a stride that overflows": (ONE + STRIDE, POISON, {"arg0": 2**62}),
        "whose overflow cannot be seen": (ONE + SIZE, 1, {"arg0": 2**62}),
    },
)


def test_the_strides_in_its_type_tell_which_axis_a_subview_drops():
    old, new = "memref<2x2x2xi8, strided<[?, 2, 1]>>", "memref<1x2xi8, strided<[?, 1]>>"
    body = (
        f"%v = memref.subview %m[0, 0, 0] [1, 1, 2] [1, 1, 1] : {old} to {new};"
        f"%p:6 = memref.extract_strided_metadata %v : {new} -> memref<i8>{', index' * 5};"
        "return %p#4"
    )
    assert possible(f"(%m: {old}) -> index", body, {"arg0.stride0": 9}) == {9}


@pytest.mark.parametrize(("old", "new", "may_fail"), [(ANY, M, True), (M, ANY, False)])
def test_only_a_cast_that_may_fail_needs_a_reading(old, new, may_fail):
    found = assumed(f"(%m: {old})", f"%v = memref.cast %m : {old} to {new};")
    assert ("invalid-views" in found) == may_fail


WORDS = "memref<?xi32>"
VIEW = f"%m = memref.alloc() : {M}; %v = memref.view %m[%shift][%n] : {M} to {WORDS};"
COUNT = f"memref.dim %v, %c0 : {WORDS}"
test_a_view_of_bytes = gives(
    "(%shift: index, %n: index) -> index",
    {
        "has its size": (VIEW + COUNT, 1, {"arg1": 1}),
        "of too many bytes": (VIEW + COUNT, POISON, {"arg1": 2**61}),
        "from a poison shift": (VIEW + COUNT, POISON, {"arg0.poison": 1}),
        "cannot be freed": (VIEW + f"memref.dealloc %v : {WORDS}; 0", UB),
    },
)

APART = (
    f"%a = memref.alloc() : {M}; %b = memref.alloc() : {M}; %e = select %c, %a, %b : {M};"
    f"%p, %q = memref.distinct_objects %e, %a : {M}, {M}; memref.dim %q, %c0 : {M}"
)
test_distinct_objects = gives(
    "(%c: i1) -> index", {"that are": (APART, 4), "that are not": (APART, POISON, {"arg0": 1})}
)

FILLED = f"%m = memref.alloc() : {M}; memref.store %c5_i8, %m[%c1] : {M};"
CONVERTED = FILLED + f"%v = builtin.unrealized_conversion_cast %m : {M} to "
test_a_conversion_cast = gives(
    "() -> i8",
    {
        "of the layout": (
            CONVERTED
            + "memref<4xi8, strided<[?]>>; memref.load %v[%c1] : memref<4xi8, strided<[?]>>",
            5,
        )
    },
)
test_what_is_unsupported = refuses(
    "(%x: i8)", {"a conversion of the elements": (CONVERTED + "memref<4xi16>;", "memref<4xi16>")}
)
