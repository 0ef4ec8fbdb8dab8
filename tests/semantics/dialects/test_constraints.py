"""A `shape` constraint is an assertion, and `shape.assuming` only orders code."""

from tests.semantics.tables import DIFFERS, SAME, table


def require(name, condition=None):
    return f'%w{name} = shape.cstr_require %{condition or name}, "";'


def assuming(name, body=""):
    return f"shape.assuming %w{name} {{; {body} shape.assuming_yield; }};"


ASSERT, X = 'cf.assert %{}, "";', "return %x"
# `%far` is poison only where `%small` fails.
SHIFT = "%small = cmpi ult, %x, 8; %bit = shli %c1_i8, %x; %far = cmpi ne, %bit, 0;"

test_constraints = table(
    "(%x: i8 {llvm.noundef}, %p: i1, %q: i1) -> i8",
    (require("p") + X, "refuted", X),
    (require("p") + X, SAME, ASSERT.format("p") + X),
    (require("p") + X, DIFFERS, require("q") + X),
    (require("p") + assuming("p") + X, SAME, require("p") + X),
    (require("p") + require("q") + X, SAME, require("q") + require("p") + X),
    (require("p") + require("q") + X, SAME, "%b = andi %p, %q : i1;" + require("b") + X),
    (SHIFT + require("small") + assuming("small", require("far")) + X, DIFFERS, X),
    (SHIFT + ASSERT.format("small") + require("far") + X, DIFFERS, X),
    ("%wf = shape.const_witness false;" + assuming("f") + X, SAME, X),
)

NEGATIVE = "%e = tensor.extract %t[%c0] : {}; cmpi slt, %e, %c0 : index"
UNRELATED = "%u = shape.const_size 0;"
STATIC, DYNAMIC = "tensor<1xindex>", "tensor<?xindex>"


def shapes(type):
    negative, rank = NEGATIVE.format(type), f"%n = shape.rank %t : {type} -> index;"
    return table(
        f"(%t: {type} {{llvm.noundef}}) -> i1",
        (rank + negative, "proved", "return %false"),
        (UNRELATED + negative, "refuted", "return %false"),
        (UNRELATED + negative, "refuted", rank + "return %false"),
        (UNRELATED + negative, "proved", rank + negative),
    )


test_a_static_input_is_a_shape_only_if_the_source_uses_it_so = shapes(STATIC)
test_a_dynamic_input_is_a_shape_only_if_the_source_uses_it_so = shapes(DYNAMIC)

test_an_element_of_a_list_that_is_no_shape_may_be_poison_alone = table(
    f"(%t: {DYNAMIC}) -> index",
    *(
        (
            f"{UNRELATED} %f = tensor.extract %t[%c{n}] : {DYNAMIC};"
            f"%r = tensor.dim %t, %c0 : {DYNAMIC}; %k = cmpi ugt, %r, %c{n + 4} : index;"
            "llvm.intr.assume %k : i1; return %r",
            "refuted",
            f"%f = tensor.extract %t[%c{n}] : {DYNAMIC}; %z = muli %f, %c0 : index;"
            f"%d = tensor.dim %t, %c0 : {DYNAMIC}; addi %d, %z : index",
        )
        for n in (0, 5)
    ),
)
