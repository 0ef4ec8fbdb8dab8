"""How inputs, choices and lanes are laid out, below the level of a verdict."""

from dataclasses import replace

import pytest

from semantics.errors import Unsupported
from semantics.execution.executor import execute
from semantics.execution.run import Run
from semantics.execution.world import World
from semantics.floats.fastmath import straying
from semantics.floats.formats import F16
from semantics.ir.types import IntType, ShapedType
from semantics.terms import BOOL, FALSE, TRUE, variable
from semantics.terms.traversal import Evaluator, variables
from semantics.values import Float, Int, where
from tests.pairs import read_claim
from tests.semantics.tables import text_of


def executed(signature, body, **settings):
    (read,) = read_claim(text_of(signature, body, body)).pairs
    return execute(read.source, read.target, World(**settings))


def test_the_names_that_a_dumped_query_has():
    body = "%id = gpu.lane_id; minimumf %a, %a"
    found = executed("(%a: vector<9xf16> {llvm.noundef}) -> vector<9xf16>", body, subgroup_size=2)
    chosen = [choice.variable.payload for choice in found.source.own_choices]
    assert chosen == ["src.1.NaN f16.1@0#any", "src.1.NaN f16.1@1#any"]
    inputs = [leaf.payload for leaf in found.world.leaves if leaf.reads_input]
    assert inputs == ["active@0", "active@1", "arg0@0#any", "arg0@1#any"]
    assert not any(choice.variable.reads_input for choice in found.source.own_choices)


def test_a_test_for_nan_does_not_depend_on_which_nan():
    body = '%s = addf %a, %a; %r = "llvm.intr.is.fpclass"(%s) {bit = 3 : i32} : (f16) -> i1'
    ((result,),) = executed("(%a: f16) -> i1", body).target.results
    assert [each.payload for each in variables(result.bits)] == ["arg0"]


def test_a_source_has_no_choice_between_equal_options():
    found = executed("(%a: i8) -> f16", "%x = constant 2.25 : f16; spirv.GL.Round %x : f16")
    assert [choice.kind for choice in found.source.own_choices] == ["NaN f16"]


def test_a_float_from_bits_has_those_very_bits():
    bits = variable("x", 16)
    assert Float.from_bits(bits, F16).bits is bits


def test_each_op_is_counted_once(monkeypatch):
    monkeypatch.setattr("semantics.execution.frame.MAX_EXECUTED_OPS", 2)
    assert executed("(%a: i8) -> i8", "addi %a, %a").source.results


def test_a_number_beside_a_product_is_itself_times_one():
    x, y = (Float.from_bits(variable(name, 16), F16) for name in "xy")
    merged = where(A, replace(x, factors=(x.number, x.number)), y)
    assert Evaluator(*merged.factors).of_roots({"a": 0, "y": 0x4200}) == [0x4200, 0x3C00]


def test_a_straying_function_does_not_commute_unless_told():
    whether, bits = straying("f", 8, [variable("x", 8), variable("y", 8)])
    assert not bits.payload.commutes
    assert not Evaluator(whether)({})


def test_only_a_replay_keeps_a_trace():
    body = "addi %a, %a"
    assert executed("(%a: i8) -> i8", body).source.steps == []
    assert len(executed("(%a: i8) -> i8", body, model={}).source.steps) == 2


A, B, SHARED, OTHER = (variable(name, BOOL) for name in ("a", "b", "shared", "other"))


@pytest.mark.parametrize(
    ("mask", "peers"),
    [
        ((A & SHARED, B & SHARED), (A, B)),
        ((A & SHARED & OTHER, B & SHARED & OTHER), (A, B)),
        ((A & SHARED,), (TRUE,)),
        ((A & SHARED, B & OTHER), None),
        ((A | SHARED, B | SHARED), None),
        ((A & SHARED, B), None),
    ],
)
def test_peers_leave_out_what_all_lanes_share(mask, peers):
    assert Run(World(), mask, is_source=True).peers == (peers or mask)


def test_a_known_condition_picks_a_value_whole():
    a, b = Int.of(1, 8), Int.of(2, 8)
    assert where(TRUE, a, b) is a
    assert where(FALSE, a, b) is b


def test_the_limit_on_distinct_elements():
    world = World(summarises=False)
    assert world.shape_of(ShapedType("vector", (16_384,), IntType(8))) == (16_384,)
    with pytest.raises(Unsupported):
        world.shape_of(ShapedType("vector", (16_385,), IntType(8)))
