"""Tensors of dynamic or large size, whose elements are told apart."""

import pytest

from semantics.concrete import KnownInt
from tests.pairs import decision, pair, verdict
from tests.semantics.tables import (
    DIFFERS,
    NARROWS_TO,
    POISON,
    SAME,
    UB,
    results,
    table,
    text_of,
)

T, M, F = "tensor<?xi8>", "tensor<?x?xi8>", "tensor<?xf32>"
DEFINED = {"switches": ["defined-inputs"]}
SIZE = f"%n = tensor.dim %t, %c0 : {T};"
LIST = f"%k = constant [10, 11, 12, 13] : tensor<4xi8>; %t = tensor.cast %k : tensor<4xi8> to {T};"
GRID = (
    "%k = constant [[10, 11, 12], [20, 21, 22]] : tensor<2x3xi8>;"
    f"%m = tensor.cast %k : tensor<2x3xi8> to {M};"
)
HIGHEST = 2**63 - 1


def at(index, type=T):
    return f"tensor.extract %u[{index}] : {type}"


def sliced(offset, size, stride, name="%u", of="%t", type=T):
    return f"{name} = tensor.extract_slice {of}[{offset}] [{size}] [{stride}] : {type} to {type}"


def inserted(offset, size, stride):
    return (
        f"%j = constant [1, 2] : tensor<2xi8>; %p = tensor.cast %j : tensor<2xi8> to {T};"
        f"%u = tensor.insert_slice %p into %t[{offset}] [{size}] [{stride}] : {T} into {T}"
    )


def region(*lines, arguments="%i: index", type="i8"):
    return f"{{ ^bb0({arguments}): {' '.join(lines)} tensor.yield %y : {type} }}"


def padded(low, high):
    body = region("%y = arith.index_cast %i : index to i8")
    return f"%u = tensor.pad %t low[{low}] high[{high}] {body} : {T} to {T}"


def expanded(rows, columns):
    return f"%u = tensor.expand_shape %t [[0, 1]] output_shape [{rows}, {columns}] : {T} into {M}"


def reshaped(rows, columns, type=M):
    return (
        f"%s = tensor.from_elements {rows}, {columns} : tensor<2xindex>;"
        f"%u = tensor.reshape %m(%s) : ({M}, tensor<2xindex>) -> {type}"
    )


test_elements = results(
    "i8",
    (f"{LIST}tensor.extract %t[%c3] : {T}", 13),
    (f"{LIST}tensor.extract %t[%c4] : {T}", POISON),
    (f"{LIST}tensor.extract %t[%c-1] : {T}", POISON),
    (f"{LIST}%u = tensor.insert %c7_i8 into %t[%c3] : {T}; {at('%c3')}", 7),
    (f"{LIST}%u = tensor.insert %c7_i8 into %t[%c3] : {T}; {at('%c2')}", 12),
    (f"{LIST}%u = tensor.insert %c7_i8 into %t[%c4] : {T}; {at('%c0')}", POISON),
    (f"%u = tensor.empty(%c2) : {T}; {at('%c0')}", POISON),
    (f"%u = tensor.splat %c7_i8[%c2] : {T}; {at('%c1')}", 7),
    (f"%u = tensor.splat %c7_i8[%c-1] : {T}; {at('%c1')}", POISON),
)

test_slices = results(
    "i8",
    (f"{LIST}{sliced('%c1', '%c3', 1)}; {at('%c2')}", 13),
    (f"{LIST}{sliced('%c2', '%c3', 1)}; {at('%c0')}", POISON),
    (f"{LIST}{sliced('%c-1', '%c2', 1)}; {at('%c1')}", POISON),
    (f"{LIST}{sliced('%c1', '%c2', 2)}; {at('%c1')}", 13),
    (f"{LIST}{sliced('%c2', '%c2', 2)}; {at('%c0')}", POISON),
    (f"{LIST}{sliced('%c3', '%c4', '%c-1')}; {at('%c3')}", 10),
    (f"{LIST}{sliced('%c2', '%c4', '%c-1')}; {at('%c0')}", POISON),
    (f"{LIST}{sliced('%c4', '%c2', '%c-1')}; {at('%c1')}", POISON),
    (f"{LIST}{sliced('%c0', '%c5', f'%c{2**62}')}; {at('%c0')}", POISON),
    (f"{GRID}%u = tensor.extract_slice %m[0, 1] [%c2, 1] [1, 1] : {M} to {T}; {at('%c1')}", 21),
    (f"{GRID}%u = tensor.extract_slice %m[1, 1] [1, %c2] [1, 1] : {M} to {T}; {at('%c1')}", 22),
    (f"{LIST}{inserted('%c1', '%c2', 1)}; {at('%c2')}", 2),
    (f"{LIST}{inserted('%c1', '%c2', 1)}; {at('%c3')}", 13),
    (f"{LIST}{inserted('%c1', '%c2', 2)}; {at('%c2')}", 12),
    (f"{LIST}{inserted('%c1', '%c2', 2)}; {at('%c3')}", 2),
    (f"{LIST}{inserted('%c1', '%c2', '%c-1')}; {at('%c0')}", 2),
    (f"{LIST}{inserted('%c1', '%c2', '%c0')}; {at('%c0')}", POISON),
    (f"{LIST}{inserted('%c3', '%c2', 1)}; {at('%c0')}", POISON),
    (f"{LIST}{inserted('%c1', '%c1', 1)}; {at('%c0')}", POISON),
)

test_joining = results(
    "i8",
    (f"{LIST}{padded('%c2', 1)}; {at('%c1')}", 1),
    (f"{LIST}{padded('%c2', 1)}; {at('%c2')}", 10),
    (f"{LIST}{padded('%c2', 1)}; {at('%c6')}", 6),
    (f"{LIST}{padded('%c2', 1)}; {at('%c7')}", POISON),
    (f"{LIST}{padded('%c-1', 1)}; {at('%c0')}", POISON),
    (f"{LIST}{padded(0, f'%c{HIGHEST}')}; {at('%c0')}", POISON),
    (f"{GRID}%u = tensor.concat dim(1) %m, %m : ({M}, {M}) -> {M}; {at('%c1, %c3', M)}", 20),
    (
        f"{GRID}%e = tensor.empty(%c1, %c3) : {M};"
        f"%u = tensor.concat dim(1) %m, %e : ({M}, {M}) -> {M}; {at('%c0, %c0', M)}",
        POISON,
    ),
)

test_reshaping = results(
    "i8",
    (f"{GRID}%u = tensor.collapse_shape %m [[0, 1]] : {M} into {T}; {at('%c4')}", 21),
    (f"{LIST}{expanded('%c2', '%c2')}; {at('%c1, %c0', M)}", 12),
    (f"{LIST}{expanded('%c2', '%c1')}; {at('%c0, %c0', M)}", POISON),
    (f"{LIST}{expanded('%c4', f'%c{2**62 + 1}')}; {at('%c0, %c0', M)}", POISON),
    (f"{GRID}{reshaped('%c3', '%c2')}; {at('%c1, %c1', M)}", 20),
    (f"{GRID}{reshaped('%c2', '%c2')}; {at('%c1, %c1', M)}", UB),
    (f"{GRID}{reshaped('%c-2', '%c-3')}; {at('%c1, %c1', M)}", UB),
    (f"{GRID}{reshaped('%c3', '%c2', 'tensor<2x?xi8>')}; 0", UB),
)

UNRANKED = f"{GRID}%u = tensor.cast %m : {M} to tensor<*xi8>;"

test_sizes = results(
    "index",
    (f"{LIST}{sliced('%c9', '%c0', 1)}; tensor.dim %u, %c0 : {T}", 0),
    (f"{LIST}{sliced('%c0', '%c-1', 1)}; tensor.dim %u, %c0 : {T}", POISON),
    (f"{LIST}{padded('%c2', 1)}; tensor.dim %u, %c0 : {T}", 7),
    (f"%u = tensor.empty(%c{HIGHEST}) : {T}; tensor.dim %u, %c0 : {T}", HIGHEST),
    (f"%u = tensor.empty(%c-1) : {T}; tensor.dim %u, %c0 : {T}", POISON),
    (f"{GRID}tensor.rank %m : {M}", 2),
    (f"{UNRANKED}tensor.rank %u : tensor<*xi8>", 2),
    (f"{UNRANKED}tensor.dim %u, %c1 : tensor<*xi8>", 3),
    (f"{UNRANKED}%v = tensor.cast %u : tensor<*xi8> to {T}; 0", UB),
)


def generated(*lines, size="%n", type=T):
    return f"tensor.generate {size} {region(*lines, type=type[9:-1])} : {type}"


READ = f"%x = tensor.extract %t[%i] : {T}"
FEWER = f"{SIZE}%f = arith.minui %n, %a : index;"
QUOTIENTS = f"%q = arith.divui %t, %t : {T};"

test_whole_tensors = table(
    f"(%t: {T}, %a: index, %b: index) -> {T}",
    (SIZE + generated(READ, "%y = arith.addi %x, %x : i8"), SAME, "addi %t, %t"),
    (SIZE + generated(READ, "%y = arith.muli %x, %x : i8"), DIFFERS, "addi %t, %t"),
    (SIZE + generated(READ, "%y = arith.divui %x, %x : i8"), SAME, "divui %t, %t"),
    (SIZE + sliced(0, "%n", 1, "%r"), SAME, "return %t"),
    (sliced(0, "%a", 1, "%r"), DIFFERS, sliced(0, "%b", 1, "%r")),
    (
        f"{sliced('%a', '%b', 1)}; %r = tensor.insert_slice %u into %t[%a] [%b] [1] : {T} into {T}",
        NARROWS_TO,
        "return %t",
    ),
    # Only the source divides the elements outside the slice.
    (
        FEWER + QUOTIENTS + sliced(0, "%f", 1, "%r", "%q"),
        NARROWS_TO,
        f"{FEWER}{sliced(0, '%f', 1)}; divui %u, %u",
    ),
    (
        f"{expanded('%a', '%b')}; tensor.collapse_shape %u [[0, 1]] : {M} into {T}",
        "proved",
        "return %t",
    ),
    **DEFINED,
)

LARGE = "tensor<4096x4096xi8>"
ROW = f"%u = tensor.extract_slice %t[4000, 0] [1, 4096] [1, 1] : {LARGE} to tensor<4096xi8>;"

test_large_static_tensors = table(
    f"(%t: {LARGE}, %a: index) -> i8",
    (f"{ROW}{at('%a', 'tensor<4096xi8>')}", SAME, f"tensor.extract %t[%c4000, %a] : {LARGE}"),
    (f"{ROW}{at('%a', 'tensor<4096xi8>')}", DIFFERS, f"tensor.extract %t[%a, %c4000] : {LARGE}"),
    (
        f"%u = arith.addi %t, %t : {LARGE}; {at('%a, %a', LARGE)}",
        DIFFERS,
        f"tensor.extract %t[%a, %a] : {LARGE}",
    ),
)

# An index tensor is a shape where the `shape` dialect is in play.
test_with_shapes = table(
    f"(%m: {M}) -> tensor<?xindex>",
    *(
        (
            f"shape.shape_of %m : {M} -> tensor<?xindex>",
            relation,
            generated(f"%y = tensor.dim %m, {axis} : {M}", size="%c2", type="tensor<?xindex>"),
        )
        for axis, relation in (("%i", SAME), ("%c0", DIFFERS))
    ),
)

SUM = f"%s = arith.addf %t, %t : {F};"

test_each_element_makes_its_own_choice = table(
    f"(%t: {F}, %a: index, %b: index) -> {F}",
    (
        SUM + sliced("%a", "%b", 1, "%r", "%s", F),
        SAME,
        f"{sliced('%a', '%b', 1, type=F)}; addf %u, %u",
    ),
    (
        SUM + sliced("%a", "%b", 1, "%r", "%s", F),
        DIFFERS,
        f"{sliced('%a', '%b', 1, type=F)}; mulf %u, %u",
    ),
)

ZEROS = (
    f"%z = tensor.splat %zero[%c100] : {F}; %s = arith.negf %z fastmath<nsz> : {F};"
    "%e = arith.bitcast %s : tensor<?xf32> to tensor<?xi32>;"
)
ZERO = "%zero = arith.constant 0.0 : f32;"


def reading(index, *lines):
    body = region(*lines, f"%y = tensor.extract %e[{index}] : tensor<?xi32>", type="i32")
    return f"%r = tensor.generate %c100 {body} : tensor<?xi32>"


@pytest.mark.parametrize(
    "source",
    [
        reading("%c0"),
        reading("%h", "%h = arith.divui %i, %c2 : index"),
        "%x = tensor.extract %e[%c0] : tensor<?xi32>; tensor.splat %x[%c100] : tensor<?xi32>",
        "%f = tensor.extract_slice %e[0] [%c50] [1] : tensor<?xi32> to tensor<?xi32>;"
        "tensor.concat dim(0) %f, %f : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>",
    ],
    ids=["one element", "pairs", "a splat", "two copies"],
)
def test_elements_that_share_a_choice_cannot_match_those_that_do_not(source):
    shared, own = ZERO + ZEROS + source, ZERO + ZEROS + reading("%i")
    assert verdict(text_of("() -> tensor<?xi32>", shared, own)) in ("unknown", "refuted")
    assert verdict(text_of("() -> tensor<?xi32>", own, shared)) == "proved"


def test_elements_share_a_choice_if_a_chosen_offset_leads_them_to_it():
    """To give `%a`, the source must read an odd index, and so one element for two neighbours."""
    bits, any_bit = "tensor<?xi1>", "%p = llvm.mlir.poison : i1; %f = llvm.freeze %p : i1;"
    source = f"""%zero = arith.constant 0 : index; %one = arith.constant 1 : index
      %n = tensor.dim %a, %zero : {bits}; %m = arith.addi %n, %one : index
      %t = tensor.generate %m {{ ^at(%i: index): {any_bit} tensor.yield %f : i1 }} : {bits}
      %r = tensor.generate %n {{ ^at(%i: index): {any_bit}
        %k = arith.index_castui %f : i1 to index; %j = arith.addi %i, %k : index
        %odd = arith.index_cast %j : index to i1; %v = tensor.extract %t[%j] : {bits}
        %e = tensor.extract %a[%i] : {bits}; %true = arith.constant true
        %wrong = arith.xori %e, %true : i1; %w = arith.select %odd, %v, %wrong : i1
        tensor.yield %w : i1 }} : {bits}"""
    text = pair(f"(%a: {bits} {{llvm.noundef}}) -> {bits}", source, "return %a")
    assert verdict(text) in ("unknown", "refuted")


def test_poison_anywhere_in_a_large_noundef_result_excuses_the_target():
    type = "tensor<5000xi8>"
    text = f"""func.func @src(%t: {type}) -> ({type} {{llvm.noundef}}) {{
      %p = ub.poison : i8
      %i = arith.constant 99 : index
      %r = tensor.insert %p into %t[%i] : {type}
      return %r : {type} }}
    func.func @tgt(%t: {type}) -> {type} {{
      %r = arith.constant dense<0> : {type}
      return %r : {type} }}"""
    assert verdict(text) in ("vacuous", "unknown")


def test_an_element_that_is_read_twice_is_the_same():
    twice = (
        "%x = tensor.extract %e[%a] : tensor<?xi32>; %y = tensor.extract %e[%b] : tensor<?xi32>;"
        "%d = arith.xori %x, %y : i32; %same = arith.cmpi eq, %a, %b : index;"
        "%inside = arith.cmpi ult, %a, %c100 : index; %both = arith.andi %same, %inside : i1;"
        "%r = arith.select %both, %d, %c0_i32 : i32"
    )
    signature, read = "(%a: index, %b: index) -> i32", ZERO + ZEROS + twice
    assert verdict(text_of(signature, "constant 0 : i32", read), **DEFINED) == "proved"
    assert verdict(text_of(signature, read, f"constant {-(2**31)} : i32"), **DEFINED) == "refuted"


def test_nested_regions_have_ub_at_any_pair_of_indices():
    inner = region(
        "%d = arith.subi %i, %j : index %w = arith.addi %d, %c1 : index",
        "%y = arith.divui %c1, %w : index",
        arguments="%j: index",
        type="index",
    )
    nested = generated(
        f"%g = tensor.generate %n {inner} : tensor<?xindex>".replace("%y", "%z"),
        f"%y = tensor.extract %t[%i] : {T}",
    )
    assert verdict(text_of(f"(%t: {T}) -> {T}", "return %t", SIZE + nested)) == "refuted"


def test_a_region_with_an_effect_is_refused():
    body = generated('%y = "test.next"() : () -> i8')
    assert verdict(text_of(f"(%n: index) -> {T}", body, body)) == "unsupported"


def test_a_counterexample_shows_the_elements_and_the_one_that_differs():
    target = f"tensor.insert %c0_i8 into %m[%c1, %c2] : {M}"
    source = f"%x = tensor.extract %m[%c1, %c2] : {M}; tensor.insert %x into %m[%c1, %c2] : {M}"
    found = decision(text_of(f"(%m: {M}) -> {M}", source, target)).counterexample
    (shown,) = found.inputs
    assert (shown.shape, found.difference.element) == ((2, 3), 5)
    assert (found.difference.source, found.difference.target) == (shown.lanes[0][5], KnownInt(8, 0))


def forall(count, offset, type=T):
    """Iteration i copies the two elements from 2i on, and puts them at the offset."""
    return (
        f"%r = scf.forall (%i) in ({count}) shared_outs(%o = %t) -> ({type}) {{"
        " %twice = arith.muli %i, %c2 : index %back = arith.subi %c2, %twice : index"
        f" %p = tensor.extract_slice %o[%twice] [2] [1] : {type} to tensor<2xi8>"
        f" scf.forall.in_parallel {{ tensor.parallel_insert_slice %p into %o[{offset}] [2] [1] :"
        f" tensor<2xi8> into {type} }} }}"
    )


FOUR = "tensor<4xi8>"
SMALL = f"%t = constant [1, 2, 3, 4] : {FOUR};"

test_shared_outputs = table(
    f"() -> {FOUR}",
    (SMALL + forall(2, "%back", FOUR), SAME, "[3, 4, 1, 2]"),
    (SMALL + forall(1, "%back", FOUR), SAME, "[1, 2, 1, 2]"),
    (SMALL + forall(2, "%c3", FOUR), SAME, POISON),
    # Either iteration may write last.
    (SMALL + forall(2, "%c0", FOUR), ("proved", "unknown"), "[3, 4, 3, 4]"),
    (SMALL + forall(2, "%c0", FOUR), "unknown", "[1, 2, 3, 4]"),
    (SMALL + forall(2, "%c0", FOUR), "refuted", "[3, 4, 0, 4]"),
)

test_shared_outputs_of_dynamic_size = table(
    f"(%t: {T}) -> {T}",
    (forall(3, "%twice"), "proved", "return %t"),
    (forall(2, "%back"), DIFFERS, "return %t"),
    **DEFINED,
)


def updating_each(update):
    return (
        f"{SIZE}%r = scf.for %i = %c0 to %n step %c1 iter_args(%u = %t) -> ({T}) {{"
        f" %x = {at('%i')} %y = {update} : i8"
        f" %v = tensor.insert %y into %u[%i] : {T} scf.yield %v : {T} }}"
    )


DOUBLING = updating_each("arith.addi %x, %x")

test_tensors_that_loops_carry = table(
    f"(%t: {T}) -> {T}",
    (DOUBLING, "proved", updating_each("arith.shli %x, %c1_i8")),
    (DOUBLING, "refuted", updating_each("arith.shli %x, %c2_i8")),
    (DOUBLING, "refuted", "return %t"),
)


def ranked(type=M, name="%m"):
    return f"{name} = tensor.cast %u : tensor<*xi8> to {type};"


ROWS = "tensor<4x?xi8>"

test_unranked_arguments = table(
    f"(%u: tensor<*xi8>) -> {ROWS}",
    (f"{ranked()}tensor.cast %m : {M} to {ROWS}", SAME, ranked(ROWS, "%r") + "return %r"),
    (ranked(ROWS, "%r") + "return %r", "refuted", f"{ranked(ROWS)}addi %m, %m : {ROWS}"),
    (f"tensor.empty(%c1) : {ROWS}", "refuted", f"{ranked()}tensor.empty(%c1) : {ROWS}"),
)

test_sizes_of_unranked_arguments = table(
    "(%u: tensor<*xi8>) -> index",
    (f"{ranked()}tensor.dim %m, %c1 : {M}", NARROWS_TO, "tensor.dim %u, %c1 : tensor<*xi8>"),
    (f"{ranked()}tensor.dim %m, %c1 : {M}", "refuted", "tensor.dim %u, %c0 : tensor<*xi8>"),
    (f"{ranked()}constant 2 : index", NARROWS_TO, "tensor.rank %u : tensor<*xi8>"),
)


PUT = f"%u = tensor.insert_slice %p into %t[%a] [%n] [%s] : {T} into {T};"

test_any_stride = table(
    f"(%t: {T}, %p: {T}, %a: index, %n: index, %s: index) -> {T}",
    (PUT + sliced("%a", "%n", "%s", "%r", "%u"), "proved", "return %p"),
    (PUT + sliced("%a", "%n", 1, "%r", "%u"), "refuted", "return %p"),
)
