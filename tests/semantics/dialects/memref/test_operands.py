"""How a view is held to the type of its op's result."""

import pytest

from semantics.dialects.memref.operands import conformed
from semantics.errors import Unsupported
from semantics.terms import truth
from tests.proofs.kernel.test_trust import pair_of
from tests.semantics.dialects.runs import ran
from tests.semantics.dialects.subgroups import in_lanes, unverified
from tests.semantics.tables import UB


@pytest.mark.parametrize(("rows", "is_left_open"), [(0, True), (1, True), (2, False)])
def test_only_an_inferred_stride_that_is_never_used_may_differ(rows, is_left_open):
    ((memref,),) = ran(f"(%a: memref<{rows}x2xi8, strided<[5, 1]>>)", "").arguments
    (type,) = pair_of(f"(%a: memref<{rows}x2xi8>)", "", "").source.entry.argument_types
    ((_, view),) = memref.views
    assert conformed(view, type, infers=True)[0] is truth(is_left_open)
    assert conformed(view, type)[0] is truth(False)


M = "memref<1xi32>"
FILLED = f"%m = memref.alloc() : {M}; memref.store %c5_i32, %m[%c0] : {M};"
WHOLE = ", ".join(
    f"static_{name} = array<i64: {n}>" for name, n in (("offsets", 0), ("sizes", 1), ("strides", 1))
)


@pytest.mark.parametrize(
    ("op", "properties"),
    [("subview", WHOLE), ("collapse_shape", "reassociation = [[0]]")],
    ids=["subview", "collapse_shape"],
)
def test_the_type_gives_the_stride_of_a_single_element(op, properties):
    type = "memref<1xi32, strided<[7]>>"
    view = unverified(f"memref.{op}", "%m", properties, f"({M}) -> {type}", "%v")
    assert in_lanes(f"{FILLED} {view}; memref.load %v[%c0] : {type}", 1) == [5]


@pytest.mark.parametrize("type", ["tensor<1xi32>", "memref<*xi32>", "memref<2xi32>"])
def test_a_result_of_the_wrong_type_is_unsupported(type):
    view = unverified("memref.subview", "%m", WHOLE, f"({M}) -> {type}", "%v")
    with pytest.raises(Unsupported, match="xi32"):
        in_lanes(f"{FILLED} {view}; return %a", 1)


def test_a_reshape_does_not_close_gaps_to_suit_its_type():
    old, new = "memref<2xi32, strided<[2]>>", "memref<2xi32>"
    view = unverified(
        "memref.collapse_shape", "%m", "reassociation = [[0]]", f"({old}) -> {new}", "%v"
    )
    assert in_lanes(f"%m = memref.alloc() : {old}; {view}; memref.load %v[%c0] : {new}", 1) == UB
