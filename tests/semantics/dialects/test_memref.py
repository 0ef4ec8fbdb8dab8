"""Views and their metadata. tests/semantics/memory has what the buffers hold."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table

D = " {llvm.noundef}"
GRID, ANY = "memref<3x4xi8>", "memref<?xi8, strided<[?], offset: ?>>"
NUMBERS = (
    f"memref.global constant @g : {GRID} = "
    f"dense<{[[10 * r + c for c in range(4)] for r in range(3)]}>\n"
)
G = f"%g = memref.get_global @g : {GRID}"
OPEN = f"{G}; %d = memref.cast %g : {GRID} to memref<?x?xi8>"
FLAT = f"{OPEN}; %f = memref.collapse_shape %d [[0, 1]] : memref<?x?xi8> into memref<?xi8>"


def row(offset, size, step):
    return (
        f"{G}; %v = memref.subview %g[%c1, %c{offset}] [1, %c{size}] [%c1, %c{step}] : "
        f"{GRID} to {ANY}"
    )


def again(offset, size, stride):
    numbers = f"offset: [%c{offset}], sizes: [%c{size}], strides: [%c{stride}]"
    return f"{G}; %v = memref.reinterpret_cast %g to {numbers} : {GRID} to {ANY}"


def expanded(rows, columns):
    shape = f"output_shape [%c{rows}, %c{columns}] : memref<?xi8> into memref<?x?xi8>"
    return (
        f"{FLAT}; %v = memref.expand_shape %f [[0, 1]] {shape}; "
        f"memref.load %v[%c1, %c0] : memref<?x?xi8>"
    )


def element(index):
    return f"memref.load %v[%c{index}] : {ANY}"


test_elements = results(
    "i8",
    (f"{G}; memref.load %g[%c2, %c3] : {GRID}", 23),
    (f"{G}; memref.load %g[%c0, %c4] : {GRID}", UB),
    (f"{G}; %p = ub.poison : index; memref.load %g[%c0, %p] : {GRID}", UB),
    (f"{G}; %p = ub.poison : {GRID}; memref.load %p[%c0, %c0] : {GRID}", UB),
    (f"{row(1, 2, 2)}; {element(1)}", 13),
    (f"{row(3, 4, -1)}; {element(3)}", 10),
    (f"{row(1, 3, 1)}; {element(2)}", 13),
    (f"{row(1, 4, 1)}; {element(0)}", UB),
    (f"{row(2, 2, 2)}; {element(0)}", UB),
    (f"{row(2, 4, -1)}; {element(0)}", UB),
    (f"{row(0, 5, 2**62)}; {element(0)}", UB),
    (f"{again(1, 3, 5)}; {element(2)}", 23),
    (f"{again(2, 3, 5)}; {element(1)}", 13),
    (f"{again(2, 3, 5)}; {element(2)}", UB),
    (f"{again(0, 2, -1)}; {element(1)}", UB),
    (f"{FLAT}; memref.load %f[%c6] : memref<?xi8>", 12),
    (expanded(2, 6), 12),
    (expanded(2, 5), UB),
    (expanded(-2, -6), UB),
    (expanded(2**62 + 3, 4), UB),
    (
        f"{OPEN}; %v = memref.cast %d : memref<?x?xi8> to memref<3x3xi8>; "
        f"memref.load %v[%c0, %c0] : memref<3x3xi8>",
        UB,
    ),
    (
        f"{row(0, 2, 2)}; %w = memref.cast %v : {ANY} to memref<?xi8, strided<[1], offset: ?>>; "
        f"memref.load %w[%c0] : memref<?xi8, strided<[1], offset: ?>>",
        UB,
    ),
    (
        f"{OPEN}; %s = memref.subview %d[0, 0] [%c2, %c3] [1, 1] : "
        f"memref<?x?xi8> to memref<?x?xi8, strided<[?, 1]>>; "
        "%f = memref.collapse_shape %s [[0, 1]] : "
        "memref<?x?xi8, strided<[?, 1]>> into memref<?xi8, strided<[?]>>; "
        "memref.load %f[%c0] : memref<?xi8, strided<[?]>>",
        UB,
    ),
    (
        f"{G}; %t = memref.transpose %g (i, j) -> (j, i) : "
        f"{GRID} to memref<4x3xi8, affine_map<(i, j) -> (i + j * 4)>>; "
        "memref.load %t[%c3, %c1] : memref<4x3xi8, affine_map<(i, j) -> (i + j * 4)>>",
        13,
    ),
    preamble=NUMBERS,
)

METADATA = (
    f"%b, %o, %n, %s = memref.extract_strided_metadata %v : "
    f"{ANY} -> memref<i8>, index, index, index"
)
test_metadata = results(
    "index",
    (f"{row(1, 2, 2)}; {METADATA}; return %o", 5),
    (f"{row(1, 2, 2)}; {METADATA}; return %s", 2),
    (f"{row(9, 0, 1)}; memref.dim %v, %c0 : {ANY}", 0),
    (f"{row(0, 5, 1)}; memref.dim %v, %c0 : {ANY}", POISON),
    (f"{again(0, -1, 1)}; memref.dim %v, %c0 : {ANY}", POISON),
    (f"{OPEN}; memref.dim %d, %c1 : memref<?x?xi8>", 4),
    (f"{OPEN}; %two = addi %c1, %c1; memref.dim %d, %two : memref<?x?xi8>", UB),
    (f"{G}; %u = memref.cast %g : {GRID} to memref<*xi8>; memref.rank %u : memref<*xi8>", 2),
    preamble=NUMBERS,
)

RANK = "%n = memref.rank %u : memref<*xi8>"
test_inputs_have_any_size_and_rank = table(
    f"(%i: index, %m: memref<?xi32>{D}, %u: memref<*xi8>{D}) -> i1",
    (f"%n = memref.dim %m, %c0 : memref<?xi32>; cmpi ult, %n, %c{2**61}", SAME, "return %true"),
    (
        f"%n = memref.dim %m, %c0 : memref<?xi32>; cmpi ult, %n, %c{2**60}",
        "refuted",
        "return %true",
    ),
    (f"{RANK}; cmpi ult, %n, %c9", "refuted", "return %true"),
    (
        f"{RANK}; %v = memref.cast %u : memref<*xi8> to {ANY}; %x = {element(0)}; cmpi eq, %n, %c1",
        NARROWS_TO,
        "return %true",
    ),
)

L = "memref<4xi8>"
STORES = f"memref.store %x, %p[%c0] : {L}", f"memref.store %y, %q[%c0] : {L}"
APART = f"%p, %q = memref.distinct_objects %a, %b : {L}, {L}"
test_promises = table(
    f"(%x: i8, %y: i8, %a: {L}{D}, %b: {L}{D}) -> i8",
    (f"{APART}; {STORES[0]}; {STORES[1]}; 0", SAME, f"{APART}; {STORES[1]}; {STORES[0]}; 0"),
    (f"{APART}; memref.load %p[%c0] : {L}", NARROWS_TO, f"memref.load %a[%c0] : {L}"),
    (f"memref.load %a[%c0] {{alignment = 2}} : {L}", NARROWS_TO, f"memref.load %a[%c0] : {L}"),
    (
        f"%p = memref.assume_alignment %a, 4 : {L}; memref.load %p[%c2] : {L}",
        NARROWS_TO,
        f"memref.load %a[%c2] {{alignment = 2}} : {L}",
    ),
)

# Induction and the proof by hunks rely on this of every op.
test_replacing_a_poison_operand_cannot_break_a_promise = table(
    f"(%x: i8, %a: {L}{D}, %c: {L}{D}, %is_poison: i1{D}) -> i8",
    (
        f"%u = ub.poison : {L}; %b = select %is_poison, %u, %c : {L}; {APART}; {STORES[0]}; 0",
        NARROWS_TO,
        f"%b = select %true, %c, %c : {L}; {APART}; {STORES[0]}; 0",
    ),
)

OLD = f"%r = memref.load %a[%c0] : {L}"
test_atomics = table(
    f"(%x: i8, %a: {L}{D}) -> i8",
    *(
        (
            f"memref.atomic_rmw maxs %x, %a[%c0] : (i8, {L}) -> i8",
            relation,
            f"{OLD}; %n = {op} %r, %x; memref.store %n, %a[%c0] : {L}; return %r",
        )
        for op, relation in (("maxsi", SAME), ("maxui", DIFFERS))
    ),
)
