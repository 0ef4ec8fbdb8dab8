"""Vector ops on poison, under partial masks, and at unusual ranks."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table

V, BITS, OFFSETS = "vector<3xi8>", "vector<3xi1>", "vector<3xi32>"
B, T, GRID = "memref<3xi8>", "tensor<3xi8>", "vector<2x2xi8>"
PARTLY = f"%m = constant [1, 1, 0] : {BITS}; %v = constant [1, 2, 3] : {V};"
FIRST_ONLY = f"%m = constant [1, 0, 0] : {BITS}; %v = constant [1, 2, 3] : {V};"
BUFFER, TENSOR = f"%b = memref.alloca() : {B};", f"%b = constant [10, 11, 12] : {T};"
NO_INDEX, NO_TENSOR = "%p = ub.poison : index;", "%b = ub.poison : tensor<?xi8>;"


def offsets(*numbers):
    return f"%o = constant {[*numbers]} : {OFFSETS};"


def gather(base, start="%c0"):
    return f"%g = vector.gather %b[{start}] [%o], %m, %v : {base}, {OFFSETS}, {BITS}, {V} into {V};"


def scatter(base, start="%c0"):
    op = f"vector.scatter %b[{start}] [%o], %m, %v : {base}, {OFFSETS}, {BITS}, {V}"
    return f"%u = {op} -> {base};" if base.startswith("tensor") else f"{op};"


def loading(op, start):
    return f"%g = vector.{op} %b[{start}], %m, %v : {B}, {BITS}, {V} into {V};"


SPLATS = f"%m = constant true : {BITS}; %v = constant 1 : {V}; %o = constant 0 : {OFFSETS};"
NO_ROWS = "memref<0xvector<2xi8>>"

test_undefined_accesses = results(
    "i8",
    *(
        (f"{body} 0", UB)
        for body in (
            PARTLY + BUFFER + NO_INDEX + loading("maskedload", "%p"),
            PARTLY + BUFFER + NO_INDEX + loading("expandload", "%p"),
            PARTLY + BUFFER + NO_INDEX + offsets(0, 1, 2) + gather(B, "%p"),
            f"{PARTLY}{BUFFER}%o = ub.poison : {OFFSETS}; {gather(B)}",
            PARTLY + TENSOR + offsets(0, 3, 1) + gather(T),
            PARTLY + TENSOR + offsets(0, 3, 1) + scatter(T),
            FIRST_ONLY + NO_TENSOR + offsets(0, 0, 0) + gather("tensor<?xi8>"),
            FIRST_ONLY + NO_TENSOR + offsets(0, 0, 0) + scatter("tensor<?xi8>"),
            PARTLY + BUFFER + offsets(1, 1, 2) + scatter(B),
            SPLATS + BUFFER + scatter(B),
            f"%m = constant false : {BITS}; %v = constant 1 : {V}; %b = memref.alloc() : {B};"
            f"memref.dealloc %b : {B}; {loading('maskedload', '%c0')}",
            "%b = memref.alloca() : memref<0x2xi8>;"
            f"%rows = vector.type_cast %b : memref<0x2xi8> to {NO_ROWS};"
            f"%x = memref.load %rows[%c0] : {NO_ROWS};",
        )
    ),
)

ROWS, TABLE = f"memref<2x{V}>", "tensor<2x3xi8>"

test_elements = results(
    "i8",
    (
        f"{PARTLY}%b = constant 0 : {TABLE}; {offsets(2, 0, 1)}{scatter(TABLE, '%c1, %c0')}"
        f"tensor.extract %u[%c1, %c0] : {TABLE}",
        2,
    ),
    (
        f"{PARTLY}%b = memref.alloca() : {ROWS}; vector.store %v, %b[%c1] : {ROWS}, {V};"
        f"%w = memref.load %b[%c1] : {ROWS}; vector.extract %w[2] : i8 from {V}",
        3,
    ),
    (
        f"%v = constant [[1, 2], [3, 4]] : {GRID}; vector.extract %v[%c1, %c2] : i8 from {GRID}",
        POISON,
    ),
    (
        f"%v = constant [[1, 2], [3, 4]] : {GRID};"
        f"%w = vector.insert %c7_i8, %v[%c1, %c2] : i8 into {GRID};"
        f"vector.extract %w[0, 0] : i8 from {GRID}",
        POISON,
    ),
    (
        "%t = constant 5 : tensor<i8>;"
        "%v = vector.transfer_read %t[], %c7_i8 : tensor<i8>, vector<i8>;"
        "vector.extract %v[] : i8 from vector<i8>",
        5,
    ),
)

test_an_index_of_32_bits_overflows = results(
    V,
    (f"{TENSOR}vector.transfer_read %b[%c{2**31 - 1}], %c7_i8 : {T}, {V}", POISON),
    switches=["index-32"],
)

test_a_mask_without_axes = results(
    "vector<i1>",
    ("vector.create_mask %c1 : vector<i1>", "constant true"),
    ("vector.create_mask %c0 : vector<i1>", "constant false"),
)

test_the_mask_of_a_transposing_read_follows_the_tensor = results(
    GRID,
    (
        "%t = constant [[1, 2], [3, 4]] : tensor<2x2xi8>; %v = constant 9;"
        "%m = constant [[0, 1], [0, 0]] : vector<2x2xi1>;"
        "vector.mask %m, %v { vector.transfer_read %t[%c0, %c0], %c7_i8"
        f" {{permutation_map = affine_map<(i, j) -> (j, i)>}} : tensor<2x2xi8>, {GRID} }}"
        f" : vector<2x2xi1> -> {GRID}",
        [[9, 9], [2, 9]],
    ),
)

test_a_sum_may_start_from_either_zero = table(
    "() -> f32",
    (
        "%v = constant -0.0 : vector<2xf32>; vector.reduction <add>, %v : vector<2xf32> into f32",
        NARROWS_TO,
        "0.0",
    ),
)

S = "vector<[4]xi8>"


def put(position, read):
    return (
        f"%v = constant 0 : {S}; %h = constant [1, 2] : vector<2xi8>;"
        f"%w = vector.scalable.insert %h, %v[{position}] : vector<2xi8> into {S};"
        f"vector.extract %w[{read}] : i8 from {S}"
    )


test_inserting_a_subvector = table(
    "() -> i8", ("2", "bounded", put(2, 3)), (put(1000, 0), "bounded", "7")
)


def mark(punctuation):
    return f"vector.print punctuation <{punctuation}>;"


def listed(*items):
    return mark("open") + mark("comma").join(items) + mark("close")


def number(n):
    return f"vector.print %c{n}_i8 : i8 punctuation <no_punctuation>;"


test_printing = table(
    f"(%a: {S}, %b: {S})",
    (
        f"%v = constant [[1, 2], [3, 4]] : {GRID}; vector.print %v : {GRID}; return",
        SAME,
        listed(listed(number(1), number(2)), listed(number(3), number(4)))
        + f"{mark('newline')} return",
    ),
    (f"vector.print %a : {S}; return", DIFFERS, f"vector.print %b : {S}; return"),
)


test_a_reduction_over_every_axis = results(
    "i8",
    (
        "%v = constant [[1, 2], [3, 4]] : vector<2x2xi8>;"
        "vector.multi_reduction <add>, %v, %c5_i8 [0, 1] : vector<2x2xi8> to i8",
        15,
    ),
)
