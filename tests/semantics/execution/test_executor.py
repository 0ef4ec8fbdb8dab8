"""How inputs, choices and lanes behave, below the level of a verdict."""

from dataclasses import replace

import pytest

from semantics.errors import Unsupported
from semantics.execution.executor import execute
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.formats import F16
from semantics.floats.relaxing import deviation
from semantics.ir.types import IntType, ShapedType
from semantics.terms import BOOL, FALSE, TRUE, variable
from semantics.terms.traversal import Evaluator, variables
from semantics.values import Float, Int, where
from tests.pairs import execution_settings, inputs_of, read_claim
from tests.semantics.tables import text_of

A, B, SHARED, OTHER = (variable(name, BOOL) for name in ("a", "b", "shared", "other"))


def programs(signature, source, target):
    (read,) = read_claim(text_of(signature, source, target)).pairs
    return read.source, read.target


def executed(signature, body, model=None, **settings):
    return execute(*programs(signature, body, body), execution_settings(**settings), model)


def run_under(mask, *, is_source=True, **settings):
    program, _ = programs("(%a: i8) -> i8", "return %a", "return %a")
    return Run(inputs_of(**settings), program, mask, is_source=is_source)


@pytest.mark.parametrize(
    ("goal", "source", "target"),
    [(Goal.PROOF, Polarity.UNDER, Polarity.OVER), (Goal.REFUTATION, Polarity.OVER, Polarity.UNDER)],
    ids=["proof", "refutation"],
)
def test_each_side_errs_against_the_goal(goal, source, target):
    runs = (run_under((TRUE,), is_source=side, goal=goal) for side in (True, False))
    assert [run.polarity for run in runs] == [source, target]


@pytest.mark.parametrize(
    "op",
    ["addf %a, %a fastmath<fast>", "gpu.subgroup_reduce add %a : (f16) -> f16", "math.exp %a"],
    ids=["fast-math", "reduction", "transcendental"],
)
def test_the_source_does_not_depend_on_the_target(op):
    def result_beside(target):
        sides = programs("(%a: f16) -> f16", op, target)
        return execute(*sides, execution_settings(subgroup_size=4)).source.results

    assert result_beside(op)[0][0].number is result_beside("return %a")[0][0].number


def test_a_guard_lasts_only_for_its_scope():
    run = run_under((A, B))
    with run.only_if(SHARED):
        run.undefined_if(TRUE, "inside")
    with run.in_any_lane():
        run.undefined_if(TRUE, "in any lane")
    for _ in run.each_lane([1]):
        run.undefined_if(TRUE, "in lane 1")
    run.undefined_if(TRUE, "after")
    found = [(ub.condition, ub.lane) for ub in run.outcome.ub_conditions]
    assert found == [(A & SHARED, 0), (A | B, 0), (B, 1), (A, 0)]


def test_each_side_has_state_of_its_own():
    source, target = run_under((TRUE,)), run_under((TRUE,), is_source=False)
    source.state(list).append(1)
    assert (source.state(list), target.state(list)) == ([1], [])


def test_each_lane_has_its_own_inputs_and_choices():
    body = "%id = gpu.lane_id; minimumf %a, %a"
    found = executed("(%a: vector<9xf16> {llvm.noundef}) -> vector<9xf16>", body, subgroup_size=2)
    assert [choice.name.lane for choice in found.source.universal_choices] == [0, 1]
    free = found.inputs.free_variables
    assert [free[term].name.lane for term in free if term.reads_input] == [0, 1, 0, 1]
    assert not any(choice.variable.reads_input for choice in found.source.universal_choices)


def test_a_test_for_nan_does_not_depend_on_which_nan():
    body = '%s = addf %a, %a; %r = "llvm.intr.is.fpclass"(%s) {bit = 3 : i32} : (f16) -> i1'
    ((result,),) = executed("(%a: f16) -> i1", body).target.results
    assert [each.reads_input for each in variables(result.bits)] == [True]


def test_a_source_has_no_choice_between_equal_options():
    found = executed("(%a: i8) -> f16", "%x = constant 2.25 : f16; spirv.GL.Round %x : f16")
    assert not any(choice.options for choice in found.source.universal_choices)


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


def test_a_deviation_does_not_commute_unless_told():
    whether, bits = deviation("f", 8, [variable("x", 8), variable("y", 8)])
    assert not bits.payload.commutes
    assert not Evaluator(whether)({})


def test_only_a_run_on_constants_keeps_a_trace():
    body = "addi %a, %a"
    assert executed("(%a: i8) -> i8", body).source.steps == []
    assert len(executed("(%a: i8) -> i8", body, model={}).source.steps) == 2


@pytest.mark.parametrize(
    ("mask", "peers"),
    [
        pytest.param((A & SHARED, B & SHARED), (A, B), id="one shared condition"),
        pytest.param((A & SHARED & OTHER, B & SHARED & OTHER), (A, B), id="two shared conditions"),
        pytest.param((A & SHARED,), (TRUE,), id="one lane"),
        pytest.param((A & SHARED, B & OTHER), None, id="different conditions"),
        pytest.param((A | SHARED, B | SHARED), None, id="a shared alternative"),
        pytest.param((A & SHARED, B), None, id="a condition in one lane"),
    ],
)
def test_peers_leave_out_what_all_lanes_share(mask, peers):
    assert run_under(mask).peers == (peers or mask)


def test_a_known_condition_picks_a_value_whole():
    a, b = Int.of(1, 8), Int.of(2, 8)
    assert where(TRUE, a, b) is a
    assert where(FALSE, a, b) is b


def test_the_limit_on_distinct_elements():
    layout = inputs_of(summarises=False).layout
    assert layout.shape_of(ShapedType("vector", (16_384,), IntType(8))) == (16_384,)
    with pytest.raises(Unsupported):
        layout.shape_of(ShapedType("vector", (16_385,), IntType(8)))
