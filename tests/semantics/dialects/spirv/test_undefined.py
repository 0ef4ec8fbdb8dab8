"""Undefined results, and pointers that leave their variable."""

from tests.pairs import decision
from tests.semantics.tables import POISON, UB, results, table, text_of

SHIFTED_SUM = (
    "%s = spirv.ShiftRightLogical %a, %c{}_i8 : i8, i8;"
    "spirv.IAdd %s, %c1_i8 {{no_signed_wrap}} : i8"
).format

# An undefined result may be 127, and then the sum is UB. A poison argument is only passed on.
test_an_undefined_result_may_break_a_later_rule = table(
    "(%a: i8) -> i8", (POISON, "unknown", SHIFTED_SUM(8)), (POISON, "proved", SHIFTED_SUM(2))
)


def pointer(type):
    return f"!spirv.ptr<{type}, Function>"


def element(type, indices, width=32):
    """Stores 7 there, and loads it."""
    types = ", ".join([f"i{width}"] * len(indices))
    chain = f"%p[{', '.join(indices)}] : {pointer(type)}, {types} -> {pointer('i8')}"
    return (
        f"%p = spirv.Variable : {pointer(type)}; %q = spirv.AccessChain {chain};"
        'spirv.Store "Function" %q, %c7_i8 : i8; %r = spirv.Load "Function" %q : i8'
    )


def array(size, type="i8"):
    return f"!spirv.array<{size} x {type}>"


INITIALISED = f"%k = spirv.Constant 5 : i8; %p = spirv.Variable init(%k) : {pointer('i8')};"
test_variables = results(
    "i8",
    (INITIALISED + '%r = spirv.Load "Function" %p : i8', 5),
    (element(array(2, array(2)), ["%c0_i32", "%c1_i32"]), 7),
    (element(array(2, array(2)), ["%c0_i32", "%c2_i32"]), UB),
    ("%bad = ub.poison : i32;" + element(array(2), ["%bad"]), UB),
    (element(array(1), ["%c1_i32"]), UB),
    (element(array(129), ["%c127_i8"], 8), 7),
    (element(array(129), ["%c-128_i8"], 8), UB),
)


def test_a_pointer_into_another_storage_class_is_refused():
    body = f"%p = spirv.Undef : {pointer(array(2))}; %q = spirv.AccessChain %p[%c0_i32] : "
    body += f"{pointer(array(2))}, i32 -> {pointer('i8')}; 0"
    found = decision(text_of("() -> i8", body.replace("Function", "Workgroup"), "0"))
    assert (found.verdict, "Workgroup" in found.reason) == ("unsupported", True)
