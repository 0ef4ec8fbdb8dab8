import pytest

from tests.semantics.dialects.runs import DEFINED, gives, is_admitted, refuses
from tests.semantics.tables import UB, table

U = "memref<*xi8>"
FIVE_AXES = {"arg0.rank": 5, "arg0.size0": 7}

test_an_unranked_argument = gives(
    f"(%u: {U}, %axis: index) -> index",
    {
        "has its rank": (f"memref.rank %u : {U}", 5, FIVE_AXES),
        "has a first size": (f"memref.dim %u, %c0 : {U}", 7, FIVE_AXES),
        "has other sizes of their own": (f"memref.dim %u, %c4 : {U}", 0, FIVE_AXES),
        "has no more": (f"memref.dim %u, %c5 : {U}", UB, FIVE_AXES),
        "needs a defined axis": (f"memref.dim %u, %axis : {U}", UB, FIVE_AXES | {"arg1.poison": 1}),
    },
)

LATER = f"%n = memref.dim %u, %c3 : {U}; cmpi ult, %n, {{}} : index"
test_a_later_size_is_any_index_that_is_not_negative = table(
    f"(%u: {U} {DEFINED}) -> i1",
    (LATER.format(-(2**63)), "proved", "return %true"),
    (LATER.format(2**62), "refuted", "return %true"),
)

M, TAIL = "memref<2xi8>", "memref<1xi8, strided<[1], offset: 1>>"
BASE = (
    f"%m = memref.alloc() : {M}; memref.store %c5_i8, %m[%c0] : {M};"
    f"%v = memref.subview %m[1] [1] [1] : {M} to {TAIL};"
    f"%b, %o, %n, %s = memref.extract_strided_metadata %v : {TAIL}"
    " -> memref<i8>, index, index, index;"
)
test_the_base_of_a_subview = gives(
    "() -> i8",
    {
        "starts the buffer": (BASE + "memref.load %b[] : memref<i8>", 5),
        "can be freed": (BASE + "memref.dealloc %b : memref<i8>; 1", 1),
    },
)

CUBE, ANY = "memref<?x?x?xi8>", "memref<?x?x?xi8, strided<[?, ?, ?]>>"
HUGE = {"arg0.size1": 2**40, "arg0.size2": 2**40}


def metadata(memref, type):
    results = ", ".join(["index"] * 7)
    return f"%p:8 = memref.extract_strided_metadata {memref} : {type} -> memref<i8>, {results};"


MADE_UP = (
    f"%v = memref.reinterpret_cast %m to offset: [0], sizes: [%c0, %c{2**62}, %c4],"
    f" strides: [%c0, %c4, %c1] : {CUBE} to {ANY}; {metadata('%v', ANY)}"
)


@pytest.mark.parametrize(
    ("body", "model", "expected"),
    [
        pytest.param(metadata("%m", CUBE), HUGE, False, id="not of an argument"),
        pytest.param(metadata("%m", CUBE), HUGE | {"arg0.poison": 1}, True, id="unless poison"),
        pytest.param(MADE_UP, {}, True, id="of a reinterpreted memref"),
    ],
)
def test_whether_a_product_of_sizes_may_overflow(body, model, expected):
    assert is_admitted(f"(%m: {CUBE})", body, model) == expected


ADDRESS = f"%p = memref.extract_aligned_pointer_as_index %m : {M} -> index;"
test_what_is_unsupported = refuses(
    "(%x: i8)",
    {"an allocation's address": (f"%m = memref.alloc() : {M}; {ADDRESS}", "of an allocation")},
)
