"""Which values an opaque op may take and give, and what a counterexample may assume of them."""

import pytest

from semantics.errors import Unsupported
from semantics.execution.opaque import any_value, check_can_be_opaque
from semantics.execution.settings import Goal
from semantics.ir import Block, Location, Op, Variable
from semantics.ir.types import AggregateType, IntType, NamedType, ShapedType
from semantics.terms import FALSE, TRUE, all_of
from tests.pairs import decision
from tests.semantics.execution.running import run_at_an_op, value_of
from tests.semantics.execution.test_opaque import X, Y
from tests.semantics.tables import text_of

I8, HANDLE, POINTER = IntType(8), NamedType("!hal.buffer"), NamedType("!llvm.ptr")
HERE = Location("test.mlir", 1)


def struct(*fields):
    return AggregateType("a struct", fields)


def is_accepted(op):
    try:
        check_can_be_opaque(op, is_terminator=False)
    except Unsupported:
        return False
    return True


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        pytest.param(struct(I8, I8), True, id="a struct of numbers"),
        pytest.param(struct(I8, HANDLE), False, id="a handle in a struct"),
        pytest.param(struct(I8, POINTER), False, id="a pointer in a struct"),
        pytest.param(ShapedType("vector", (2,), I8), True, id="a vector of numbers"),
        pytest.param(ShapedType("vector", (2,), POINTER), False, id="a vector of pointers"),
    ],
)
def test_it_takes_only_plain_data(type, expected):
    assert is_accepted(Op("my.op", (Variable(0, type, "%a"),), (), {}, HERE)) is expected


@pytest.mark.parametrize(("value", "expected"), [("dense<1>", True), ("dense_resource<k>", False)])
def test_it_may_hold_no_data_that_its_text_leaves_out(value, expected):
    inner = Op("arith.constant", (), (), {}, HERE, printed_attributes=f"{{value = {value}}}")
    assert is_accepted(Op("my.op", (), (), {}, HERE, ((Block((), (inner,)),),))) is expected


def test_what_follows_two_of_them_is_still_compared():
    found = decision(text_of("(%a: i8, %b: i8) -> i8", X + Y + "1", X + Y + "2"))
    assert found.verdict == "refuted"
    assert "opaque-ops" in {assumption.name for assumption in found.assumptions}


@pytest.mark.parametrize("poison", [0, 1])
def test_a_counterexample_cannot_pick_its_result_even_in_the_target(poison):
    run = run_at_an_op(is_source=False, goal=Goal.REFUTATION)
    value = any_value(run, I8)
    bits, whether = (choice.variable.payload for choice in run.outcome.universal_choices)
    model = {bits: 7, whether: poison}
    assert (value_of(value.bits, model), value_of(value.poison, model)) == (7, poison)


@pytest.mark.parametrize(
    ("type", "counts"),
    [
        (ShapedType("tensor", (2,), I8), TRUE),
        (ShapedType("tensor", (2, None), I8), FALSE),
        (ShapedType("tensor", None, I8), FALSE),
        (HANDLE, FALSE),
    ],
    ids=str,
)
def test_no_counterexample_passes_a_result_that_cannot_be_left_open(type, counts):
    run = run_at_an_op(goal=Goal.REFUTATION)
    any_value(run, type)
    assert all_of(run.inputs.axioms) is counts
