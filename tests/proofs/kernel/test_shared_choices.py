"""One choice for all the elements of a vector is not a choice for each of them."""

import pytest

from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import query_for
from tests.pairs import execution_settings, verdict
from tests.proofs.kernel.test_trust import pair_of, solver
from tests.semantics.tables import table, text_of

TWO = "vector<2xf16>"
SPREAD = "%e{0} = vector.extract %{0}[1] : f16 from vector<2xf16>;"
SPREAD += "%v{0} = vector.broadcast %e{0} : f16 to {1};"


@pytest.mark.parametrize(("size", "expected"), [("4", "refuted"), ("[4]", "unknown")])
def test_a_choice_that_is_extracted_and_broadcast(size, expected):
    type = f"vector<{size}xf16>"
    source = f"%s = addf %a, %b; {SPREAD.format('s', type)} return %vs"
    target = f"{SPREAD.format('a', type)}{SPREAD.format('b', type)} addf %va, %vb : {type}"
    text = text_of(f"(%a: {TWO}, %b: {TWO}) -> {type}", source, target)
    assert verdict(text) == expected


@pytest.mark.parametrize(("size", "expected"), [("4", "refuted"), ("[4]", "unknown")])
def test_each_element_freezes_on_its_own(size, expected):
    narrow, wide = f"vector<{size}xi8>", f"vector<{size}xi16>"
    first = f"%f = llvm.freeze %x : i8; %v = vector.broadcast %f : i8 to {narrow};"
    last = f"%b = vector.broadcast %x : i8 to {narrow}; %v = llvm.freeze %b : {narrow};"
    once, each = (f"{lines} extui %v : {narrow} to {wide}" for lines in (first, last))
    assert verdict(text_of(f"(%x: i8) -> {wide}", once, each)) == expected
    assert verdict(text_of(f"(%x: i8) -> {wide}", each, once)) == "proved"


V, MASK = "vector<2xi8>", "vector<2xi1>"
STRAY = f"%s, %valid = gpu.shuffle idx %a, %c9_i32, %c2_i32 : {V};"

test_a_shuffle_of_a_vector_has_one_valid_flag = table(
    f"(%a: {V}, %b: {V}, %m: {MASK} {{llvm.noundef}}) -> {V}",
    (STRAY + "select %valid, %a, %b", "refuted", f"select %m, %a, %b : {MASK}, {V}"),
    (STRAY + "select %valid, %a, %b", "proved", "return %b"),
    subgroup_sizes=(2,),
)

LONG = "memref<100xi8>"
COPIES_A_CHOICE = (
    f"%f = llvm.freeze %x : i8; %k = memref.alloca() : {LONG}; memref.store %f, %k[%c0] : {LONG};"
    f"memref.copy %k, %m : {LONG} to {LONG};"
)


def test_a_choice_that_reaches_a_long_copy_may_be_the_targets():
    pair = pair_of(f"(%x: i8, %m: {LONG})", COPIES_A_CHOICE, COPIES_A_CHOICE)
    query = query_for(pair, execution_settings())
    (mine,) = query.execution.source.universal_choices
    (theirs,) = query.execution.target.existential_choices
    obligation = Obligation(query)
    obligation.attempt([{mine.variable: theirs.variable}], solver())
    assert obligation.shared_choices == {mine.variable}
    assert obligation.proof
