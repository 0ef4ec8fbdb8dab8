"""An input is left out of a proof only if the source really gets to something too large."""

import pytest

from tests.pairs import pair, verdict
from tests.semantics.tables import text_of

CONSTANTS = (
    "%c0 = arith.constant 0 : index; %c1 = arith.constant 1 : index;"
    f"%huge = arith.constant {2**62} : index; %true = arith.constant true;"
)
CHOICE = "%p = ub.poison : i1; %choice = llvm.freeze %p : i1;"
HUGE_UNLESS_B = "%n = arith.select %b, %c1, %huge : index;"
COLLAPSE = (
    "%e = tensor.empty(%n) : tensor<?x4xi8>;"
    "%l = tensor.collapse_shape %e [[0, 1]] : tensor<?x4xi8> into tensor<?xi8>;"
)
ALLOCATE = "%a = memref.alloc(%n) : memref<?xi32>;"
too_large = pytest.mark.parametrize("op", [COLLAPSE, ALLOCATE], ids=["collapse", "allocate"])


def against_true(arguments, source):
    bodies = CONSTANTS + source, f"{CONSTANTS} return %true"
    return verdict(pair(f"({arguments}) -> i1", *bodies))


@too_large
@pytest.mark.parametrize("before", ["", CHOICE], ids=["no choice", "an unrelated choice"])
def test_an_input_that_gets_there_is_left_out(op, before):
    assert against_true("%b: i1", f"{before}{HUGE_UNLESS_B}{op} return %b") == "proved"


@too_large
def test_an_input_that_fails_an_assertion_first_stays(op):
    assert against_true("%b: i1", f'cf.assert %b, ""; {HUGE_UNLESS_B}{op} return %b') == "refuted"


@too_large
def test_an_input_on_which_a_loop_is_cut_off_stays(op):
    source = f"""
        %count = scf.for %i = %c0 to %m step %c1 iter_args(%k = %c0) -> index {{
          %next = arith.addi %k, %c1 : index
          scf.yield %next : index
        }}
        %b = arith.cmpi sge, %count, %m : index
        {HUGE_UNLESS_B}{op}
        %limit = arith.constant 100000 : index
        %r = arith.cmpi slt, %m, %limit : index
    """
    assert against_true("%m: index", source) == "bounded"


@too_large
def test_the_source_cannot_choose_to_have_an_input_left_out(op):
    source = f"{CHOICE}{HUGE_UNLESS_B} scf.if %choice {{; {op} }}; return %b"
    assert against_true("%b: i1", source) == "unknown"


LIST = "tensor<2xindex>"
FIRST = f"%e = tensor.extract %a[%c0] : {LIST};"


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (f"%n = shape.rank %a : {LIST} -> index", "proved"),
        (f"%b = tensor.cast %a : {LIST} to {LIST}; %n = shape.rank %b : {LIST} -> index", "proved"),
        (f"%s = shape.shape_of %a : {LIST} -> tensor<1xindex>", "refuted"),
        (f"%n = shape.dim %a, %c0 : {LIST}, index -> index", "refuted"),
        (f"%b = andi %a, %a : {LIST}; %n = shape.rank %b : {LIST} -> index", "refuted"),
    ],
    ids=["its rank", "the rank of a cast", "its shape", "its size", "the rank of another list"],
)
def test_only_a_list_that_is_used_as_a_shape_has_no_negative_element(use, expected):
    text = text_of(
        f"(%i: index, %a: {LIST}) -> index", f"{use}; {FIRST} return %e", FIRST + "maxsi %e, 0"
    )
    assert verdict(text) == expected


def test_the_extents_of_a_reshape_are_a_shape():
    any_rank, extents = "tensor<*xi8>", "tensor<?xindex>"
    source = (
        f"%u = tensor.reshape %t(%e) : ({any_rank}, {extents}) -> {any_rank};"
        f"%r = shape.shape_of %u : {any_rank} -> {LIST}"
    )
    target = f"%r = tensor.cast %e : {extents} to {LIST}"
    assert verdict(pair(f"(%t: {any_rank}, %e: {extents}) -> {LIST}", source, target)) == "proved"
