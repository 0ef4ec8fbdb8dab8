"""What tensor ops refuse, what they assume, and why they may leave a verdict unknown."""

import pytest

from semantics.terms import TRUE, all_of
from semantics.terms.traversal import Evaluator
from tests.pairs import decision
from tests.semantics.dialects.causes import executed, readings, refusals
from tests.semantics.execution.running import ran, result_of
from tests.semantics.tables import POISON, results, table, text_of

T, M, U, V = "tensor<?xi8>", "tensor<?x?xi8>", "tensor<*xi8>", "vector<2xi8>"
HIGHEST = 2**63 - 1
ANY_INDEX = (
    "%p = llvm.mlir.poison : i64 %f = llvm.freeze %p : i64 %y = arith.index_cast %f : i64 to index"
)


def generated(lines, element="index"):
    region = f"{{ ^bb0(%i: index): {lines} tensor.yield %y : {element} }}"
    return f"%g = tensor.generate %n {region} : tensor<?x{element}>"


def collapsed(rows, columns):
    return (
        f"%m = tensor.empty({rows}, {columns}) : {M};"
        f"%l = tensor.collapse_shape %m [[0, 1]] : {M} into {T}"
    )


test_refusals = refusals(
    f"(%n: index, %v: {V}, %u: {U})",
    a_splat_of_vectors=(f"%t = tensor.splat %v : tensor<2x{V}>", "in tensor.splat"),
    a_dynamic_splat_of_vectors=(f"%t = tensor.splat %v[%n] : tensor<?x{V}>", V),
    many_vectors=(
        f"%e = tensor.empty(%n) : {T};"
        f"%t = tensor.from_elements {', '.join(['%v'] * 65)} : tensor<65x{V}>",
        V,
    ),
    generated_vectors=(generated(f"%y = arith.addi %v, %v : {V}", V), V),
    an_encoding=('%t = tensor.empty() : tensor<2xi8, "sparse">', "sparse"),
    memory_in_a_region=(
        "%b = memref.alloca() : memref<index>;"
        + generated("%y = memref.load %b[] : memref<index>"),
        "memref.load inside tensor.generate",
    ),
    lanes_in_a_region=(generated("%y = gpu.lane_id"), "gpu.lane_id inside tensor.generate"),
    chosen_extents=(
        f"{generated(ANY_INDEX)}; %k = shape.rank %g : tensor<?xindex> -> index",
        "whose extents depend on a choice",
    ),
    chosen_sizes=(f"{ANY_INDEX}; {collapsed('%y', '%n')}", "sizes that depend on a choice"),
    a_computed_unranked_tensor=(
        f"%w = addi %u, %u : {U}; %t = tensor.cast %w : {U} to {T}",
        "an unranked tensor that is not an input",
    ),
)


def filling(trips, offset):
    return (
        f"%j = constant 5 : tensor<1xi8>; %l = scf.forall (%i) in ({trips}) shared_outs(%o = %t)"
        f" -> ({T}) {{ scf.forall.in_parallel {{ tensor.parallel_insert_slice %j into %o[{offset}]"
        f" [1] [1] : tensor<1xi8> into {T} }} }}"
    )


test_readings = readings(
    f"(%n: index, %t: {T})",
    empty=("%e = tensor.empty() : tensor<2xi8>", "empty-tensor", True),
    any_index=(f"%x = tensor.extract %t[%n] : {T}", "out-of-bounds", True),
    any_size=(f"%e = tensor.empty(%n) : {T}", "invalid-tensor", True),
    a_valid_size=(f"%e = tensor.empty(%c2) : {T}", "invalid-tensor", False),
    any_parallel_slice=(filling(1, "%n"), "invalid-tensor", True),
    a_shared_output=(filling(1, 0), "shared-outputs", True),
    the_most_elements=(collapsed("%c7", f"%c{HIGHEST // 7}"), "countable-tensors", False),
    one_element_more=(collapsed("%c2", f"%c{2**62}"), "countable-tensors", True),
)

BOX = "tensor<?x?x?x?xi8>"


@pytest.mark.parametrize(
    "reshape",
    [
        f"tensor.collapse_shape %t [[0, 1, 2], [3]] : {BOX} into {M}",
        f"tensor.reshape %t(%s) : ({BOX}, tensor<1xindex>) -> {T}; %k = tensor.rank %l : {T}",
    ],
    ids=["collapse", "reshape"],
)
def test_only_tensors_with_too_many_elements_are_ruled_out(reshape):
    body = f"%t = tensor.empty(%a, %b, %c, %c1) : {BOX}; %l = {reshape}; return"
    run = executed("(%a: index, %b: index, %c: index, %s: tensor<1xindex>)", body)
    is_possible = Evaluator(all_of(run.inputs.axioms))
    negative = 2**64 - 1  # it makes the tensor poison, which may be reshaped
    expected = {
        (2**61, 2, 1): True,
        (2**62, 2, 1): False,
        (2**62, 2, 0): True,
        (negative, 2, 1): True,
    }
    found = {sizes: is_possible({f"arg{n}": s for n, s in enumerate(sizes)}) for sizes in expected}
    assert found == expected


@pytest.mark.parametrize(("trips", "may_clash"), [(1, False), (2, True)])
def test_it_takes_two_iterations_to_clash(trips, may_clash):
    reasons = executed(f"(%t: {T})", f"{filling(trips, 0)}; return").source.approximations
    assert ("two iterations may insert into one element" in reasons) == may_clash


def test_the_elements_of_an_unranked_argument_are_not_taken_to_be_equal():
    first, second = (
        f"%t = tensor.cast %u : {U} to tensor<2xi8>; tensor.extract %t[%c{n}] : tensor<2xi8>"
        for n in range(2)
    )
    found = decision(text_of(f"(%u: {U}) -> i8", first, second))
    assert found.verdict == "unknown"
    assert "one value in all of an unranked input" in found.reason


IS_HUGE, NEVER = f"cmpi sge, %n, %c{2**62} : index", "cmpi ne, %n, %n : index"

test_only_the_source_may_take_its_own_tensor_for_countable = table(
    "(%n: index) -> i1",
    (f"{collapsed('%c2', '%n')}; {IS_HUGE}", "proved", NEVER),
    (NEVER, "unknown", f"{collapsed('%c2', '%n')}; {IS_HUGE}"),
    (NEVER, "proved", f"{collapsed('%c2', '%n')}; {NEVER}"),
)

COUNTED = (
    f"%l = tensor.collapse_shape %m [[0, 1]] : tensor<2x?xi8> into {T};"
    f"%n = tensor.dim %l, %c0 : {T}; cmpi slt, %n, %c0 : index"
)

test_an_input_is_countable_whichever_side_reshapes_it = table(
    "(%m: tensor<2x?xi8>) -> i1",
    (f"%n = tensor.dim %m, %c1 : tensor<2x?xi8>; {NEVER}", "proved", COUNTED),
)


def regrouped(*sizes):
    cube = "tensor<?x?x?xi8>"
    return (
        f"%t = tensor.empty({', '.join(f'%c{size}' for size in sizes)}) : {cube};"
        f"%m = tensor.collapse_shape %t [[0], [1, 2]] : {cube} into {M}; tensor.dim %m, %c1 : {M}"
    )


test_an_empty_tensor_is_countable_but_its_sizes_may_overflow = results(
    "index", (regrouped(0, 2**31, 2**31), 2**62), (regrouped(0, 2**31, 2**32), POISON)
)


def axis_after(trips):
    one = "tensor<1xindex>"
    return (
        f"%t = constant 0 : {one}; %j = constant 9 : {one};"
        f"%l = scf.forall (%i) in ({trips}) shared_outs(%o = %t) -> ({one}) {{"
        " scf.forall.in_parallel {"
        f" tensor.parallel_insert_slice %j into %o[0] [1] [1] : {one} into {one} }} }};"
        f"%e = tensor.extract %l[%c0] : {one}; %d = tensor.dim %t, %e : {one}; 0"
    )


test_an_element_that_is_inserted_twice_is_a_value = table(
    "() -> i8", ("0", "proved", axis_after(0)), ("0", "refuted", axis_after(2))
)


def test_a_reshape_whose_count_wraps_to_the_right_one_is_ub():
    body = (
        f"%t = tensor.empty(%c0) : {T};"
        f"%s = tensor.from_elements %c{2**32}, %c{2**32} : tensor<2xindex>;"
        f"%m = tensor.reshape %t(%s) : ({T}, tensor<2xindex>) -> {M};"
        f"%d = tensor.dim %m, %c0 : {M}; return"
    )
    assert executed("(%n: index)", body).source.undefined is TRUE


@pytest.mark.parametrize(
    "write",
    [
        f"tensor.insert %x into %t[%i] : {T}",
        f"tensor.insert_slice %s into %t[%i] [1] [1] : tensor<1xi8> into {T}",
    ],
    ids=["insert", "insert_slice"],
)
def test_a_counterexample_does_not_rest_on_the_sizes_of_an_invalid_write(write):
    def decided(size_of, returned):
        branch = (
            f"%n = tensor.dim {size_of}, %c0 : {T}; %e = cmpi eq, %n, %c0 : index; scf.if %e {{ }}"
        )
        signature = f"(%t: {T}, %x: i8, %s: tensor<1xi8>, %i: index) -> {T}"
        source = f"%w = {write}; %m = tensor.dim %t, %c0 : {T}; return {returned}"
        return decision(text_of(signature, source, f"%w = {write}; {branch}; return %w"))

    assert decided("%t", "%w").verdict == "proved"
    assert "the sizes of an invalid tensor.insert" in decided("%w", "%w").reason
    assert decided("%t", "%t").verdict == "refuted"


def inserted_by_each(offset, guard="%true"):
    """Each of two iterations inserts its number plus one, if the guard holds."""
    one, two = "tensor<1xi8>", "tensor<2xi8>"
    return (
        f"%t = constant 0 : {two}; %n = select {guard}, %c2, %c1 : index;"
        f"%l = scf.forall (%i) in (%n) shared_outs(%o = %t) -> ({two}) {{;"
        f"%k = index_cast %i : index to i8; %v = addi %k, 1 : i8; %j = tensor.splat %v : {one};"
        f"scf.forall.in_parallel {{ tensor.parallel_insert_slice %j into %o[{offset}] [1] [1]"
        f" : {one} into {two} }} }}; tensor.extract %l[%c1] : {two}"
    )


test_only_iterations_that_run_insert = table(
    "(%x: i8, %b: i1 {llvm.noundef}) -> i8",
    (inserted_by_each("%i", "%b"), ("proved", "proved"), "select %b, %c2_i8, %c0_i8"),
    (inserted_by_each("%i", "%b"), "refuted", "2"),
    ("1", "refuted", inserted_by_each(1)),
)


def test_poison_covers_both_values_of_an_element_that_the_target_inserts_twice():
    target = ran("(%x: i8) -> i8", inserted_by_each(1), summarises=False).target
    assert result_of(target).poison is TRUE


test_a_cast_to_a_wrong_size_is_ub = table(
    "(%x: i8) -> i8",
    (
        f"%t = tensor.empty(%c2, %c2) : {M}; %u = tensor.cast %t : {M} to tensor<3x?xi8>; 0",
        "vacuous",
        "1",
    ),
    (
        f"%t = tensor.empty(%c2, %c2) : {M}; %u = tensor.cast %t : {M} to tensor<*xi8>;"
        f"%v = tensor.cast %u : tensor<*xi8> to {T}; 0",
        "vacuous",
        "1",
    ),
)


def test_only_a_write_to_a_dynamic_tensor_has_sizes_to_lose():
    def reasons(type):
        signature, body = (
            f"(%t: {type}, %x: i8, %i: index) -> {type}",
            "tensor.insert %x into %t[%i]",
        )
        return ran(signature, f"{body} : {type}", summarises=False).target.approximations

    assert reasons(T)
    assert not reasons("tensor<2xi8>")


def test_a_size_is_no_reason_for_doubt_without_an_undefined_value():
    found = ran(f"(%t: {T}, %i: index) -> index", f"tensor.dim %t, %i : {T}", summarises=False)
    assert not found.target.approximations


def test_a_counterexample_names_the_reading_of_an_invalid_insertion():
    filled = f"%t = tensor.splat %x[%c1] : {T};"
    outside = f"tensor.insert_slice %t into %t[%c1] [%c1] [1] : {T} into {T}"
    found = decision(text_of(f"(%x: i8) -> {T}", f"{filled} return %t", filled + outside))
    assert found.verdict == "refuted"
    assert "invalid-tensor" in {each.name for each in found.assumptions}
