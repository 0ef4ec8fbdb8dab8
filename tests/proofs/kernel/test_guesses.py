"""A guess at a choice that many elements share cannot follow the one element in view."""

import pytest

from tests.pairs import verdict
from tests.proofs.kernel.test_trust import FREEZE, Careless, judged, pair_of
from tests.semantics.tables import text_of


def what_the_target_shows(obligation):
    shown = [v.mismatch.bits[1] for v in obligation.query.violations if v.observation]
    return [dict.fromkeys(obligation.live_choices, bits) for bits in shown]


LONG, SPLAT = "memref<100xi8>", "memref<100xi8, strided<[0]>>"
FILLED = (
    "%s = memref.alloca() : memref<i8>; memref.store %f, %s[] : memref<i8>;"
    "%v = memref.reinterpret_cast %s to offset: [0], sizes: [100], strides: [0]"
    f" : memref<i8> to {SPLAT}; memref.copy %v, %m : {SPLAT} to {LONG};"
)


@pytest.mark.parametrize(
    ("size", "expected"), [(1, "proved"), (100, "unknown")], ids=["one element", "many"]
)
def test_one_frozen_value_cannot_fill_a_buffer_as_a_copy_does(size, expected):
    signature = f"(%x: i8, %m: {LONG} {{llvm.noundef}}, %k: {LONG} {{llvm.noundef}})"
    sides = signature, FREEZE + FILLED, f"memref.copy %k, %m : {LONG} to {LONG};"
    pair = pair_of(*(text.replace("100", str(size)) for text in sides))
    switches = frozenset({"noalias", "defined-inputs"})
    assert judged(pair, Careless(what_the_target_shows), switches=switches).verdict == expected


def test_a_stored_choice_may_follow_the_target():
    store = "memref.store %f, %m[] : memref<i8>;"
    sides = FREEZE + store, f"%f = addi %x, %x; {store}"
    pair = pair_of("(%x: i8 {llvm.noundef}, %m: memref<i8>)", *sides)
    assert judged(pair, Careless(what_the_target_shows)).verdict == "proved"


def test_a_vector_in_a_struct_has_more_than_one_element():
    vector = "vector<4xi8>"
    struct = f"!llvm.struct<(i8, {vector})>"
    once = f"{FREEZE} %v = vector.broadcast %f : i8 to {vector};"
    each = f"%p = ub.poison : {vector}; %v = llvm.freeze %p : {vector};"
    sides = (f"{lines} llvm.insertvalue %v, %s[1] : {struct}" for lines in (once, each))
    assert verdict(text_of(f"(%x: i8, %s: {struct}) -> {struct}", *sides)) == "refuted"


def test_a_choice_that_its_operands_constrain_is_still_guessed():
    total = "gpu.subgroup_reduce add %a : (f16) -> f16"
    text = text_of("(%a: f16) -> f16", total, total)
    assert verdict(text, subgroup_sizes=(4,), switches=["nans-equal"]) == "proved"
