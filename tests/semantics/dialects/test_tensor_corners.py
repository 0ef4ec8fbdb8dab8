"""Tensor ops on poison, on extreme sizes and ranks, and on lists of extents."""

from semantics.terms.traversal import Evaluator
from tests.pairs import verdict
from tests.semantics.dialects.causes import executed
from tests.semantics.tables import NARROWS_TO, POISON, SAME, UB, results, table, text_of

T, M, U, E = "tensor<?xi8>", "tensor<?x?xi8>", "tensor<*xi8>", "tensor<?xindex>"
HIGHEST = 2**63 - 1
LIST = f"%k = constant [10, 11, 12, 13] : tensor<4xi8>; %t = tensor.cast %k : tensor<4xi8> to {T};"
NO_LIST, NO_INDEX = f"%t = ub.poison : {T};", "%p = ub.poison : index;"
EMPTY = f"%t = tensor.empty(%c0) : {T};"
SEVENS = "{ ^bb0(%i: index): tensor.yield %c7_i8 : i8 }"
DIVIDING = "{ ^bb0(%i: index): %y = arith.divui %c1_i8, %c0_i8 : i8 tensor.yield %y : i8 }"


def size(type=T):
    return f"tensor.dim %u, %c0 : {type}"


def at(index, type=T):
    return f"tensor.extract %u[{index}] : {type}"


def padded(low, region=SEVENS):
    return f"%u = tensor.pad %t low[{low}] high[0] {region} : {T} to {T};"


def sliced(offset, count, stride, type=T):
    return f"%u = tensor.extract_slice %t[{offset}] [{count}] [{stride}] : {T} to {type};"


def inserted(offset, stride=1, name="%u"):
    return (
        f"%j = constant 5 : tensor<1xi8>; {name} = tensor.insert_slice %j into %t[{offset}] [1] "
        f"[{stride}] : tensor<1xi8> into {T};"
    )


def joined(first, second):
    return (
        f"%a = tensor.empty(%c{first}) : {T}; %b = tensor.empty(%c{second}) : {T};"
        f"%u = tensor.concat dim(0) %a, %b : ({T}, {T}) -> {T};"
    )


def expanded(rows, columns, type=M):
    return (
        f"%u = tensor.expand_shape %t [[0, 1]] output_shape [{rows}, {columns}] : {T} into {type};"
    )


def reshaped(rows, columns, type=M):
    return (
        f"%s = tensor.from_elements {rows}, {columns} : tensor<2xindex>;"
        f"%u = tensor.reshape %t(%s) : ({T}, tensor<2xindex>) -> {type}; {size(type)}"
    )


test_sizes = results(
    "index",
    (joined(HIGHEST - 1, 1) + size(), HIGHEST),
    (joined(HIGHEST, 1) + size(), POISON),
    (NO_LIST + padded(1) + size(), POISON),
    (LIST + padded("%c-5", DIVIDING) + size(), POISON),
    (f"%u = tensor.generate %c-1 {DIVIDING} : {T}; {size()}", POISON),
    (LIST + sliced(1, 0, 1, "tensor<0xi8>") + size("tensor<0xi8>"), 0),
    # The last index wraps around to 2.
    (LIST + sliced(0, f"%c{2**64 // 3 + 2}", 3) + size(), POISON),
    (LIST + NO_INDEX + inserted("%p") + size(), POISON),
    (EMPTY + expanded("%c0", "%c-1") + size(M), POISON),
    (EMPTY + reshaped("%c0", "%c-1"), UB),
    (LIST + NO_INDEX + reshaped("%c2", "%p"), POISON),
    (LIST + reshaped("%c4", "%c1", "tensor<2x?xi8>"), UB),
    (f"{NO_LIST}%axis = addi 1, 0; tensor.dim %t, %axis : {T}", UB),
    (
        f"%m = ub.poison : {M}; %v = tensor.cast %m : {M} to {U};"
        f"%u = tensor.cast %v : {U} to {T}; {size()}",
        POISON,
    ),
    (
        f"%k = constant 1 : tensor<99xi8>; %v = tensor.cast %k : tensor<99xi8> to {U};"
        f"%q = ub.poison : i1; %u = select %q, %v, %v : {U}; {size(U)}",
        POISON,
    ),
)

POINT, UNIT, SQUARE = "tensor<i8>", "tensor<1x1xi8>", "tensor<10x10xi8>"


def collapsed_to_a_point(columns):
    return (
        f"%m = tensor.splat %c7_i8[%c1, %c{columns}] : {M};"
        f"%u = tensor.collapse_shape %m [] : {M} into {POINT}; {at('', POINT)}"
    )


test_elements = results(
    "i8",
    (LIST + inserted(1, "%c0") + at("%c1"), 5),
    (
        "%k = constant 1.0 : tensor<2xf8E5M2>;"
        f"%u = tensor.bitcast %k : tensor<2xf8E5M2> to tensor<2xi8>; {at('%c1', 'tensor<2xi8>')}",
        0x3C,
    ),
    (
        "%m = tensor.generate %c2, %c2 { ^bb0(%i: index, %j: index, %k: index):"
        " %y = arith.index_cast %j : index to i8 tensor.yield %y : i8 } : tensor<?x1x?xi8>;"
        f"%u = tensor.collapse_shape %m [[0, 1, 2]] : tensor<?x1x?xi8> into {T}; {at('%c3')}",
        0,
    ),
    (collapsed_to_a_point(1), 7),
    (
        f"%m = tensor.from_elements %c7_i8 : {UNIT};"
        f"%u = tensor.collapse_shape %m [] : {UNIT} into {POINT}; {at('', POINT)}",
        7,
    ),
    (collapsed_to_a_point(2), POISON),
    (
        f"%k = constant 7 : {POINT};"
        f"%u = tensor.expand_shape %k [] output_shape [1, 1] : {POINT} into {UNIT};"
        + at("%c0, %c0", UNIT),
        7,
    ),
    # Undoing an invalid reshape does not bring the elements back.
    (
        f"%t = tensor.splat %c7_i8[%c100] : {T};"
        "%q = ub.poison : i1; %p = select %q, %c10, %c10 : index;"
        "%s = tensor.from_elements %c10, %p : tensor<2xindex>;"
        f"%m = tensor.reshape %t(%s) : ({T}, tensor<2xindex>) -> {SQUARE};"
        f"%u = tensor.collapse_shape %m [[0, 1]] : {SQUARE} into tensor<100xi8>;"
        + at("%c0", "tensor<100xi8>"),
        POISON,
    ),
)

test_a_negative_stride_of_32_bits = results(
    "i8", (LIST + sliced(3, "%c4", "%c-1") + at("%c1"), 12), switches=["index-32"]
)


def test_a_stride_of_zero_reads_an_inserted_element_again():
    body = (
        LIST + inserted("%a", "%s", "%v") + f"%u = tensor.extract_slice %v[%a] [%c2] [%s] : {T} "
        f"to {T}; {at('%i')}"
    )
    ((found,),) = executed("(%a: index, %s: index, %i: index) -> i8", body).source.results
    assert Evaluator(found.bits)({"arg0": 2, "arg1": 0, "arg2": 1}) == 5


def test_a_region_runs_only_in_the_lanes_that_reach_it():
    target = (
        "%id = gpu.lane_id; %d = subi %c1, %id; %b = cmpi eq, %id, %c0; scf.if %b {;"
        "%g = tensor.generate { ^bb0(%i: index): %y = arith.divui %c1, %d : index"
        " tensor.yield %y : index } : tensor<1xindex>; }; 0"
    )
    assert verdict(text_of("() -> index", "0", target), subgroup_sizes=(2,)) == "proved"


def filling(offset, result="%u", inside="", names=("%i", "%o")):
    index, output = names
    return (
        f"{result} = scf.forall ({index}) in (1) shared_outs({output} = %t) -> ({T}) {{ {inside}"
        f" scf.forall.in_parallel {{ tensor.parallel_insert_slice %j into {output}[{offset}] [1] "
        f"[1] : tensor<1xi8> into {T} }} }}"
    )


PART = f"{LIST}%j = constant 5 : tensor<1xi8>;"
INNER = filling(0, "%v", names=("%i2", "%o2"))

test_an_inner_loop_keeps_its_insertions = results(
    "i8", (f"{PART}{filling(1, inside=INNER)}; {at('%c1')}", 5)
)
test_an_invalid_insertion_leaves_no_size = results(
    "index", (f"{PART}{filling('%c4')}; {size()}", POISON)
)

EXTENTS = (
    "%k = shape.const_shape [4, 5, 6] : tensor<3xindex>;"
    f"%e = tensor.cast %k : tensor<3xindex> to {E};"
)
RANK = f"shape.rank %u : {E} -> index"
LOOSE = "tensor<*xindex>"

test_lists_of_extents = results(
    "index",
    (f"{EXTENTS}%u = tensor.insert %c9 into %e[%c0] : {E}; {at('%c2', E)}", 6),
    (f"%u = tensor.empty(%c-1) : {E}; {RANK}", POISON),
    (
        f"{EXTENTS}%v = tensor.cast %e : {E} to {LOOSE}; %u = addi %v, %v : {LOOSE}; {size(LOOSE)}",
        3,
    ),
)

test_a_list_of_extents_of_any_length = table(
    f"(%e: {E}) -> {E}",
    (
        f"%n = shape.rank %e : {E} -> index; return %e",
        "proved",
        f"%n = shape.rank %e : {E} -> index; tensor.generate %n {{ ^bb0(%i: index):"
        f" %y = tensor.extract %e[%i] : {E} tensor.yield %y : index }} : {E}",
    ),
    switches=["defined-inputs"],
)


def counted(length):
    region = "{ ^bb0(%i: index): tensor.yield %i : index }"
    return f"%u = tensor.generate {length} {region} : {E}; {RANK}"


test_a_long_list_of_extents_is_not_replayed_as_a_short_one = table(
    "() -> index", (counted("%c3"), "refuted", "7"), (counted("%c257"), "unknown", "7")
)

test_making_extents_needs_no_element_of_other_values = table(
    "(%n: index, %v: vector<99999xi8>) -> index", (counted("%c2"), "proved", "2")
)

test_axes_of_an_unranked_argument = table(
    f"(%u: {U}) -> index",
    (f"%n = tensor.rank %u : {U}; tensor.dim %u, %n : {U}", "vacuous", "%r = ub.poison : index"),
    (f"{NO_INDEX}tensor.dim %u, %p : {U}", SAME, "%r = ub.poison : index"),
)

FIRST = f"%t = tensor.cast %u : {U} to tensor<2xi8>; %x = tensor.extract %t[%c0] : tensor<2xi8>;"
ZERO = FIRST + "constant 0 : i8"

test_an_unranked_argument_may_hold_poison = table(
    f"(%u: {U}) -> i8", (FIRST + "xori %x, %x : i8", NARROWS_TO, ZERO)
)
ONLY = f"%t = tensor.cast %u : {U} to {POINT}; %x = tensor.extract %t[] : {POINT};"

test_an_unranked_argument_without_axes = table(
    f"(%u: {U}) -> i8",
    (ONLY + "addi %x, 0 : i8", "proved", ONLY + "return %x"),
    (ONLY + "addi %x, 1 : i8", "refuted", ONLY + "return %x"),
)
test_a_defined_unranked_argument_holds_none = table(
    f"(%u: {U}) -> i8", (ZERO, "proved", FIRST + "xori %x, %x : i8"), switches=["defined-inputs"]
)
