"""Allocations, globals, frees, and what unknown ops see and do."""

import pytest

from tests.pairs import decision, verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table

M = "memref<i8>"
D = " {llvm.noundef}"
HEAP, STACK = f"%m = memref.alloc() : {M}", f"%m = memref.alloca() : {M}"
SET, GET, FREE = (
    f"memref.store %c7_i8, %m[] : {M}",
    f"memref.load %m[] : {M}",
    f"memref.dealloc %m : {M}",
)
GLOBALS = (
    "memref.global constant @table : memref<3xi8> = dense<[5, 6, 7]>\n"
    f"memref.global @counter : {M} = dense<0>\n"
)
TABLE = "%t = memref.get_global @table : memref<3xi8>"
COUNTER = f"%g = memref.get_global @counter : {M}"
GROWN = (
    "%m = memref.alloc() : memref<2xi8>; memref.store %c7_i8, %m[%c1] : memref<2xi8>; "
    "%n = memref.realloc %m : memref<2xi8> to memref<3xi8>"
)

test_results = results(
    "i8",
    (f"{HEAP}; {GET}", POISON),
    (f"{STACK}; {SET}; {GET}", 7),
    (f"{HEAP}; {SET}; {FREE}; {GET}", UB),
    (f"{HEAP}; {FREE}; {FREE}; 0", UB),
    (f"{STACK}; {FREE}; 0", UB),
    (f"{COUNTER}; memref.dealloc %g : {M}; 0", UB),
    (f"{HEAP}; %v = memref.subview %m[] [] [] : {M} to {M}; memref.dealloc %v : {M}; 0", UB),
    (
        f"%m = memref.alloca_scope -> ({M}) {{; %s = memref.alloca() : {M}; "
        f"memref.alloca_scope.return %s : {M}; "
        f"}}; %r = {GET}; return %r",
        UB,
    ),
    (
        f"%h = memref.alloc() : {M}; %m = scf.for %i = "
        f"%c0 to %c1 step %c1 iter_args(%p = %h) -> {M} {{; "
        f"%s = memref.alloca() : {M}; scf.yield %s : {M}; }}; {GET}",
        UB,
    ),
    (f"%m = func.call @dangling() : () -> {M}; {GET}", UB),
    ("%m = memref.alloc(%c-1) : memref<?xi8>; memref.load %m[%c0] : memref<?xi8>", UB),
    (f"{TABLE}; memref.load %t[%c2] : memref<3xi8>", 7),
    (f"{TABLE}; memref.store %c7_i8, %t[%c2] : memref<3xi8>; 0", UB),
    (f"{GROWN}; memref.load %n[%c1] : memref<3xi8>", 7),
    (f"{GROWN}; memref.load %n[%c2] : memref<3xi8>", POISON),
    (f"{GROWN}; memref.load %m[%c1] : memref<2xi8>", UB),
    preamble=f"{GLOBALS}func.func private @dangling() -> {M} {{\n{STACK}\nreturn %m : {M}\n}}\n",
)

USE, TICK = f'"test.use"(%m) : ({M}) -> ()', '"test.tick"() : () -> ()'
GIVEN = f'%k = "test.give"() : () -> {M}; memref.store %x, %k[] : {M}'
test_what_is_seen_outside = table(
    f"(%x: i8{D}, %a: {M}{D}, %i: index{D}) -> i8",
    (f"{HEAP}; {SET}; {TICK}; {GET}", SAME, f"{TICK}; 7"),
    (f"{HEAP}; {SET}; {USE}; {GET}", DIFFERS, f"{HEAP}; {SET}; {USE}; 7"),
    (f"{HEAP}; {USE}; 0", NARROWS_TO, f"{HEAP}; {SET}; {USE}; 0"),
    (f"%u = memref.alloc() : {M}; {HEAP}; {SET}; {USE}; 0", SAME, f"{HEAP}; {SET}; {USE}; 0"),
    (f"{HEAP}; {USE}; {SET}; {TICK}; 0", DIFFERS, f"{HEAP}; {USE}; {TICK}; {SET}; 0"),
    (f"{HEAP}; {USE}; {SET}; {FREE}; 0", SAME, f"{HEAP}; {USE}; {FREE}; 0"),
    (f"{HEAP}; {USE}; 0", SAME, f"{HEAP}; {USE}; {FREE}; 0"),
    (f"{HEAP}; {USE}; {FREE}; {TICK}; 0", NARROWS_TO, f"{HEAP}; {USE}; {TICK}; {FREE}; 0"),
    (
        f"{HEAP}; {USE}; {USE}; 0",
        DIFFERS,
        f"{HEAP}; {USE}; %n = memref.alloc() : {M}; {USE.replace('%m', '%n')}; 0",
    ),
    (
        f"{HEAP}; {USE}; {GIVEN}; {SET}; 0",
        DIFFERS,
        f"{HEAP}; {USE}; {GIVEN.replace('; ', f'; {SET}; ')}; 0",
    ),
    (
        f"{HEAP}; {GIVEN}; {SET}; {USE}; 0",
        SAME,
        f"{HEAP}; {GIVEN.replace('; ', f'; {SET}; ')}; {USE}; 0",
    ),
    (f"memref.dealloc %a : {M}; 0", NARROWS_TO, "0"),
    (f"{TICK}; memref.load %a[] : {M}", DIFFERS, f"%r = memref.load %a[] : {M}; {TICK}; return %r"),
    (
        f"vector.print %x : i8; memref.load %a[] : {M}",
        SAME,
        f"%r = memref.load %a[] : {M}; vector.print %x : i8; return %r",
    ),
    (f"{COUNTER}; memref.load %g[] : {M}", "refuted", "0"),
    (f"{COUNTER}; memref.store %x, %g[] : {M}; 0", DIFFERS, "0"),
    (
        f"{COUNTER}; memref.store %x, %g[] : {M}; memref.load %a[] : {M}",
        DIFFERS,
        f"{COUNTER}; %r = memref.load %a[] : {M}; memref.store %x, %g[] : {M}; return %r",
    ),
    (
        f"{TABLE}; {TICK}; memref.load %t[%i] : memref<3xi8>",
        NARROWS_TO,
        f"{TICK}; %n = index_cast %i : index to i8; addi %n, 5",
    ),
    preamble=GLOBALS,
)

CHECKED = 'cf.assert %ok, "size"; %m = memref.alloc(%n) : memref<?xi64>; 0'
test_an_allocation_that_is_not_reached_rules_out_no_input = table(
    f"(%x: i8, %n: index{D}) -> i8",
    (
        f"%ok = cmpi slt, %n, %c{2**61} : index; {CHECKED}",
        "refuted",
        f'%ok = cmpi slt, %n, %c{2**62} : index; cf.assert %ok, "size"; 0',
    ),
)

HANDED_BACK = f'%k = "test.pass"(%m) : ({M}) -> {M}'
test_returned_buffers = table(
    f"(%x: i8, %a: {M}{D}) -> {M}",
    (f"{HEAP}; return %m", NARROWS_TO, f"{HEAP}; {SET}; return %m"),
    (f"{STACK}; return %m", NARROWS_TO, f"{HEAP}; return %m"),
    (f"{HEAP}; {HANDED_BACK}; {FREE}; return %k", NARROWS_TO, f"{HEAP}; {HANDED_BACK}; return %k"),
    (f"{STACK}; {HANDED_BACK}; return %k", NARROWS_TO, f"{HEAP}; {HANDED_BACK}; return %k"),
    (f"{HEAP}; {HANDED_BACK}; {FREE}; return %a", SAME, f"{HEAP}; {HANDED_BACK}; return %a"),
    (f"{HEAP}; memref.copy %a, %m : {M} to {M}; return %m", DIFFERS, "return %a"),
    (f"{HEAP}; return %m", NARROWS_TO, f"%m = memref.alloc() {{alignment = 64}} : {M}; return %m"),
)


def kernel(name, memory, body):
    return f"""gpu.func @{name}(%x: i8) {memory}(%m: memref<i8, 3>) kernel {{
{body}
"test.wait"() : () -> ()
gpu.return
}}"""


def kernels(memory, source, target):
    both = kernel("src", memory, source), kernel("tgt", memory, target)
    return "\n".join(("gpu.module @kernels {", *both, "}"))


@pytest.mark.parametrize(("memory", "expected"), [("workgroup", "refuted"), ("private", "proved")])
def test_only_a_workgroup_sees_a_store_to_its_memory(memory, expected):
    assert verdict(kernels(memory, "memref.store %x, %m[] : memref<i8, 3>", "")) == expected


def test_an_unknown_op_may_return_the_memory_of_the_workgroup():
    start = '%k = "test.give"() : () -> memref<i8, 3>\n%zero = arith.constant 0 : i8\n'
    stores = "memref.store %x, %m[] : memref<i8, 3>", "memref.store %zero, %k[] : memref<i8, 3>"
    source, target = (start + "\n".join(stores[::order]) for order in (1, -1))
    assert verdict(kernels("workgroup", source, target)) == "refuted"


@pytest.mark.parametrize(
    ("memory", "expected"), [("workgroup", "unsupported"), ("private", "proved")]
)
def test_lanes_may_copy_only_to_memory_of_their_own(memory, expected):
    body = (
        "%lane = gpu.lane_id\n%own = memref.alloca() : memref<i8>\n"
        "memref.copy %own, %m : memref<i8> to memref<i8, 3>"
    )
    assert verdict(kernels(memory, body, body), subgroup_sizes=(2,)) == expected


def test_a_counterexample_shows_how_the_buffers_overlap():
    def function(name, order):
        stores = ["memref.store %x, %a[%c1] : memref<2xi8>", "memref.store %y, %b[] : memref<i8>"]
        body = "\n".join(stores[::order])
        arguments = "%a: memref<2xi8>, %b: memref<i8>, %x: i8, %y: i8"
        return (
            f"func.func @{name}({arguments}) {{\n%c1 = "
            f"arith.constant 1 : index\n{body}\nreturn\n}}\n"
        )

    found = decision(function("src", 1) + function("tgt", -1)).counterexample
    ((buffer,), (*_, x, y)) = found.buffers, found.inputs
    (cell,) = buffer.cells
    assert (buffer.memrefs, cell.names, cell.differs) == (("%a", "%b"), ("%a[1]", "%b[]"), True)
    assert (cell.source, cell.target) == (y.lanes[0][0], x.lanes[0][0])
    assert (found.op, found.difference.what) == ("memref.store", "on return, %a[1]")


SQUARE, FLAT = "memref<2x2xi8>", "memref<4xi8>"
test_a_reshape_cannot_be_freed = results(
    "i8",
    (
        f"%m = memref.alloc() : {SQUARE};"
        f"%f = memref.collapse_shape %m [[0, 1]] : {SQUARE} into {FLAT};"
        f"memref.dealloc %f : {FLAT}; 0",
        UB,
    ),
)


def shown_in(size):
    row = "memref<?xf32>"
    return (
        f"%k = {size} : index; %b = memref.alloca(%k) : {row};"
        "%v = memref.reinterpret_cast %b to offset: [0], sizes: [%n], strides: [1]"
        f' : {row} to {row}; "test.see"(%v) : ({row}) -> ()'
    )


test_an_allocation_whose_size_wraps_is_not_smaller = table(
    f"(%n: index, %u: index{D})",
    (shown_in("addi %n, 0"), NARROWS_TO, shown_in("maxsi %n, %u")),
    (shown_in("constant 5"), "refuted", shown_in("constant 4")),
)
