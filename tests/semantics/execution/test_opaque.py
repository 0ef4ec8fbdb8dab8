"""Ops that MLIR knows and we do not: the rest of the function is checked around them."""

import pytest

from tests.pairs import decision, pair, verdict
from tests.semantics.tables import SAME, table, text_of


def opaque(result, operand="%a"):
    return f"{result} = util.optimization_barrier {operand} : i8;"


def when(condition, then, otherwise):
    arms = (f"{{; {opaque(name, '%a')} scf.yield {name} : i8; }}" for name in (then, otherwise))
    return f"%r = scf.if {condition} -> i8 {' else '.join(arms)}; return %r"


def region(op):
    inside = f"^bb0(%z: i8):; %t = {op} %a, %b; iree_gpu.yield %t : i8;"
    return f'%x = "iree_gpu.barrier_region"(%a) ({{ {inside} }}) : (i8) -> i8;'


X, Y, DIVIDE = opaque("%x"), opaque("%y", "%b"), "%q = divui %a, %b;"

test_around_an_opaque_op = table(
    "(%a: i8, %b: i8, %c: i1) -> i8",
    (X + "muli %x, 2", SAME, X + "shli %x, 1"),
    ("%s = addi %a, 0;" + opaque("%x", "%s") + "return %x", SAME, X + "return %x"),
    (X + DIVIDE + "addi %q, %x", SAME, X + DIVIDE + "addi %x, %q"),
    # A failure that does not depend on the op.
    (X + "addi %a, %b", "refuted", X + "subi %a, %b"),
    # It may give only even numbers, ignore its operand, be its own inverse, or be moved.
    (X + "andi %x, 1", "unknown", X + "0"),
    (X + "return %x", "unknown", opaque("%x", "%b") + "return %x"),
    (X + Y + "addi %x, %y", "unknown", Y + X + "addi %x, %y"),
    (X + "return %a", ("unknown", "unknown"), "return %a"),
    # It may never return, and so guard the division.
    (X + DIVIDE + "return %q", ("unknown", "proved"), DIVIDE + X + "return %q"),
    # It may look at other lanes, so it matters which run it together.
    (
        when("%c", "%x", "%y"),
        "unknown",
        when("%true", "%x", "%y"),
    ),
    (when("%c", "%x", "%y"), SAME, "%d = andi %c, %c : i1;" + when("%d", "%x", "%y")),
    (region("addi") + "muli %x, 1", SAME, region("addi") + "return %x"),
    (region("addi") + "return %x", "unknown", region("subi") + "return %x"),
    (
        region("addi") + "return %x",
        "unknown",
        region("addi").replace("%a, %b", "%a, %c0_i8") + "return %x",
    ),
)


@pytest.mark.parametrize("target", [X + "0", "0"], ids=["its value matters", "it is removed"])
def test_the_reason_names_the_op_to_define(target):
    found = decision(text_of("(%a: i8) -> i8", X + "andi %x, 1", target))
    assert "util.optimization_barrier" in found.reason
    assert "--define" in found.reason


def test_an_op_without_results_may_be_an_assumption():
    check = "util.status.check_ok %a;"
    text = text_of("(%a: i32) -> i32", check + "return %a", check + "0")
    assert verdict(text) == "unknown"


def test_a_value_of_a_downstream_type_is_passed_on():
    rank = "%n = hal.buffer_view.rank<%{} : !hal.buffer_view> : index;".format
    signature = "(%i: index, %v: !hal.buffer_view, %w: !hal.buffer_view) -> index"
    verdicts = [
        verdict(text_of(signature, rank("v") + "addi %n, 0", rank(view) + "return %n"))
        for view in "vw"
    ]
    assert verdicts == ["proved", "unknown"]


@pytest.mark.parametrize(("new", "expected"), [(1, "proved"), (2, "unknown")])
def test_a_symbol_that_it_names_must_be_left_alone_too(new, expected):
    side = (
        "module {{ util.global private @g = {} : i8\n"
        "func.func @{}() -> i8 {{ %r = util.global.load @g : i8\n return %r : i8 }} }}\n"
    )
    assert verdict(side.format(1, "src") + side.format(new, "tgt")) == expected


def test_an_op_of_upstream_that_is_removed_is_our_gap():
    thread = "%r = nvvm.read.ptx.sreg.warpid : i32"
    assert verdict(pair("(%a: i32) -> i32", thread, "return %a")) == "unsupported"


@pytest.mark.parametrize(("op", "expected"), [("addi", "proved"), ("subi", "refuted")])
def test_any_function_like_op_has_its_call_and_return(op, expected):
    text = f"""
    util.func private @helper(%a: i8) -> i8 {{
      %r = arith.{op} %a, %a : i8
      util.return %r : i8
    }}
    util.func @src(%a: i8) -> i8 {{
      %r = util.call @helper(%a) : (i8) -> i8
      util.return %r : i8
    }}
    util.func @tgt(%a: i8) -> i8 {{
      %r = arith.addi %a, %a : i8
      util.return %r : i8
    }}"""
    assert verdict(text) == expected
