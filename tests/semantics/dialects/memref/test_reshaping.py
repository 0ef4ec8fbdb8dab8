from tests.semantics.dialects.runs import gives, is_admitted, possible, refuses
from tests.semantics.tables import POISON, UB

G = "memref<12xi8>"
NUMBERS = f"memref.global constant @g : {G} = dense<{list(range(12))}>\n"
GET = f"%g = memref.get_global @g : {G};"


def strided(rank):
    return f"memref<{'?x' * rank}i8, strided<[{', '.join('?' * rank)}]>>"


def listed(numbers):
    return f"[{', '.join(f'%c{number}' for number in numbers)}]"


def laid_out(sizes, strides):
    numbers = f"offset: [0], sizes: {listed(sizes)}, strides: {listed(strides)}"
    return f"{GET} %v = memref.reinterpret_cast %g to {numbers} : {G} to {strided(len(sizes))};"


def collapsed(sizes, strides):
    rank = len(sizes)
    types = f"{strided(rank)} into {strided(1)}"
    return f"{laid_out(sizes, strides)} %w = memref.collapse_shape %v [{[*range(rank)]}] : {types};"


def expanded(size, stride, sizes):
    rank = len(sizes)
    return (
        f"{laid_out([size], [stride])} %w = memref.expand_shape %v [{[*range(rank)]}]"
        f" output_shape {listed(sizes)} : {strided(1)} into {strided(rank)};"
    )


def element(index):
    return f"memref.load %w[%c{index}] : {strided(1)}"


def size(rank):
    return f"memref.dim %w, %c0 : {strided(rank)}"


def first_stride(type, rank):
    results = "memref<i8>" + ", index" * (1 + 2 * rank)
    op = f"memref.extract_strided_metadata %w : {type} -> {results}"
    return f"%p:{2 + 2 * rank} = {op}; return %p#{2 + rank}"


test_collapsing = gives(
    "() -> i8",
    {
        "dense axes": (collapsed([2, 2, 2], [4, 2, 1]) + element(5), 5),
        "a gap after two dense axes": (collapsed([2, 2, 2], [5, 2, 1]) + element(0), UB),
        "one element in the middle": (collapsed([2, 1, 2], [2, 9, 1]) + element(3), 3),
        "one element at the end": (collapsed([2, 2, 1], [4, 2, 9]) + element(3), 6),
        "only the first axis is long": (collapsed([2, 1, 1], [3, 9, 7]) + element(1), 3),
    },
    preamble=NUMBERS,
)


def reshaped(rows, columns, type="memref<?x?xi8>"):
    shape = "memref<2xindex>"
    return (
        f"{GET} %poison = ub.poison : index; %s = memref.alloca() : {shape};"
        f"memref.store {rows}, %s[%c0] : {shape}; memref.store {columns}, %s[%c1] : {shape};"
        f"%w = memref.reshape %g(%s) : ({G}, {shape}) -> {type}; memref.dim %w, %c0 : {type}"
    )


test_sizes = gives(
    "(%n: index) -> index",
    {
        "the longest collapse": (collapsed([2**61, 3], [0, 0]) + size(1), 3 * 2**61),
        "a collapse that overflows": (collapsed([2**61, 4], [0, 0]) + size(1), POISON),
        "a huge but empty expansion": (expanded(0, 1, [2**62, 4, 0]) + size(3), 2**62),
        "an expansion that wraps": (expanded(12, 1, [1, 2**62 + 3, 4]) + size(3), POISON),
        "a stride that fits": (expanded(2, 2**61, [1, 2]) + first_stride(strided(2), 2), 2**62),
        "a stride that wraps": (expanded(2, 2**62, [1, 2]) + first_stride(strided(2), 2), POISON),
        "a reshape": (reshaped("%c3", "%c4"), 3),
        "to fewer elements": (reshaped("%c3", "%c3"), POISON),
        "to other sizes than its type's": (reshaped("%c3", "%c4", "memref<4x3xi8>"), POISON),
        "to one poison size": (reshaped("%c3", "%n"), POISON, {"arg0": 4, "arg0.poison": 1}),
    },
    preamble=NUMBERS,
)


def test_an_axis_that_is_left_alone_keeps_its_stride():
    old, new = "memref<1x2x2xi8, strided<[?, 2, 1]>>", "memref<1x4xi8, strided<[?, 1]>>"
    body = f"%w = memref.collapse_shape %m [[0], [1, 2]] : {old} into {new};" + first_stride(new, 2)
    assert possible(f"(%m: {old}) -> index", body, {"arg0.stride0": 9}) == {9}


GRID, ROWS = "memref<?x?xi8>", "memref<?x?xi8, strided<[?, 1]>>"
SIGNATURE = f"(%m: {GRID}, %n: index, %c: i1) -> index"


def test_the_elements_of_an_argument_can_be_counted():
    flat = "memref<?xi8>"
    body = (
        f"%w = memref.collapse_shape %m [[0, 1]] : {GRID} into {flat}; memref.dim %w, %c0 : {flat}"
    )
    huge = {"arg0.size0": 2**40, "arg0.size1": 2**40}
    assert not is_admitted(SIGNATURE, body, huge)
    assert POISON not in possible(SIGNATURE, body, huge)


def test_nothing_is_known_of_a_subview_that_is_not_chosen():
    body = (
        f"%s = memref.subview %m[0, 0] [%n, %n] [1, 1] : {GRID} to {ROWS};"
        f"%t = memref.cast %m : {GRID} to {ROWS}; %v = select %c, %s, %t : {ROWS};"
        f"%w = memref.collapse_shape %v [[0, 1]] : {ROWS} into {strided(1)}; {size(1)}"
    )
    assert is_admitted(SIGNATURE, body, {"arg1": 2**40})


test_what_is_unsupported = refuses(
    "(%u: memref<*xi8>, %s: memref<1xindex>)",
    {
        "an unranked argument": (
            "%w = memref.reshape %u(%s) : (memref<*xi8>, memref<1xindex>) -> memref<?xi8>;",
            "unknown rank",
        )
    },
)
