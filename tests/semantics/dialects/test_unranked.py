"""An unranked tensor is empty just when its shape has a zero, which many shapes have."""

from tests.semantics.tables import DIFFERS, SAME, table

U, SHAPE = "tensor<*xi8>", "!shape.shape"
BOTH_EMPTY = "%x = subi %a, %a; %p = divui %a, %x; %y = subi %b, %b; %q = divui %b, %y;"

test_two_empty_tensors_may_differ = table(
    f"(%a: {U}, %b: {U}) -> {U}", (BOTH_EMPTY + "return %a", DIFFERS, BOTH_EMPTY + "return %b")
)


def if_its_shape_is(extents, op):
    return (
        f"%s = shape.shape_of %a : {U} -> {SHAPE}; %k = shape.const_shape {extents} : {SHAPE};"
        f"%r = shape.shape_eq %s, %k : {SHAPE}, {SHAPE}; scf.if %r {{; {op}; }}; return %r"
    )


test_a_zero_extent_leaves_no_element = table(
    f"(%a: {U}) -> i1",
    *(
        (if_its_shape_is(extents, ""), relation, if_its_shape_is(extents, "%q = divui %a, %a"))
        for extents, relation in [([0], SAME), ([2, 0, 3], SAME), ([2], "refuted"), ([], "refuted")]
    ),
)
