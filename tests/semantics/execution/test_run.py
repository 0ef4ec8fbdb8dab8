"""What an op may ask of its `Run`, and how one is added to a registry."""

import pytest

from semantics.execution.executor import execute
from semantics.execution.registry import (
    across_lanes,
    builtin_registry,
    control,
    elementwise,
    input_maker,
    on_entry,
    per_lane,
    reads_function_attributes,
)
from semantics.execution.settings import ExecutionSettings, Goal
from semantics.ir.types import NamedType
from semantics.terms import BOOL, FALSE, TRUE, constant, variable
from semantics.values import Int
from tests.pairs import decision
from tests.semantics.execution.running import program_of, result_of, run_at_an_op, value_of
from tests.semantics.tables import text_of

OPTIONS = [constant(number, 8) for number in (10, 11, 12)]


def test_an_op_that_no_lane_runs_has_no_ub():
    run = run_at_an_op()
    run.move_to(run.op, (FALSE,))
    run.undefined_if(TRUE, "it ran")
    assert run.outcome.undefined is FALSE


def test_there_is_no_ub_after_a_stop():
    run = run_at_an_op()
    run.outcome.stopped = TRUE
    run.undefined_if(TRUE, "it went on")
    assert run.outcome.undefined is FALSE


@pytest.mark.parametrize("may_be_undef", [FALSE, variable("undef", BOOL)], ids=["poison", "undef"])
def test_ub_that_spares_poison_is_an_approximation_only_beside_an_undef(may_be_undef):
    run = run_at_an_op()
    run.poison_may_be_undef = may_be_undef
    run.undefined_unless_poison(FALSE, TRUE, "it is out of range")
    assert run.outcome.undefined is may_be_undef
    assert bool(run.outcome.approximations) is (may_be_undef is not FALSE)


def test_a_counterexample_picks_the_choices_of_the_target():
    run = run_at_an_op(is_source=False)
    run.choose("bits", 8)
    run.pick("option", OPTIONS)
    assert (len(run.outcome.existential_choices), run.outcome.universal_choices) == (2, [])


def test_the_first_option_is_the_first_guess():
    run = run_at_an_op()
    picked = run.pick("option", OPTIONS)
    (choice,) = run.outcome.universal_choices
    assert value_of(picked, {choice.variable.payload: choice.hint}) == 10


def test_two_ways_take_one_bit_so_that_a_replay_has_few_choices_to_list():
    run = run_at_an_op(goal=Goal.REFUTATION)
    run.either("sign")
    run.pick("option", OPTIONS[:2])
    run.unspecified_whether("it rounds up", why="no spec says")
    assert [choice.variable.width for choice in run.outcome.universal_choices] == [1, 1, 1]


@pytest.mark.parametrize(("is_source", "side"), [(True, "src."), (False, "tgt.")])
def test_a_dumped_query_shows_whose_choice_a_variable_is(is_source, side):
    assert run_at_an_op(is_source=is_source).choose("bits", 8).payload.startswith(side)


def test_any_result_is_not_poison():
    assert run_at_an_op().any_result("unspecified").poison is FALSE


@pytest.mark.parametrize("answer", [0, 1])
def test_what_is_unspecified_may_go_either_way(answer):
    run = run_at_an_op(goal=Goal.REFUTATION)
    whether = run.unspecified_whether("it rounds up", why="no spec says")
    (choice,) = run.outcome.universal_choices
    assert value_of(whether, {choice.variable.payload: answer}) == answer


def test_a_trace_shows_the_lane_that_is_read():
    target = "gpu.subgroup_broadcast %a, first_active_lane : i8"
    text = text_of("(%a: i8 {llvm.noundef}) -> i8", "return %a", target)
    assert decision(text, subgroup_sizes=(2,)).counterexample.target[-1].read_from == (0, 0)


def nothing(run):
    return []


def test_an_op_is_defined_once():
    with builtin_registry().extended(), pytest.raises(ValueError, match="defined twice"):
        per_lane("arith.addi")(nothing)


def test_ops_are_added_only_while_a_registry_is_open():
    with builtin_registry().extended() as registry:
        per_lane("my.early")(nothing)
    with pytest.raises(RuntimeError, match="no registry is open"):
        per_lane("my.late")(nothing)
    assert registry.ops.keys() - builtin_registry().ops.keys() == {"my.early"}


@pytest.mark.parametrize(
    ("decorator", "expected"), [(per_lane, False), (control, False), (across_lanes, True)]
)
def test_only_an_op_across_lanes_needs_a_subgroup(decorator, expected):
    with builtin_registry().extended() as registry:
        decorator("my.op")(nothing)
    assert registry.ops["my.op"].sees_lanes is expected


def test_a_dialect_adds_ops_types_attributes_and_checks_on_entry():
    poison = Int.of(0, 8).poisoned(TRUE)
    with builtin_registry().extended() as registry:
        elementwise("my.one")(lambda run, a: Int.of(1, 8))
        input_maker(lambda inputs, type, *_: poison if type == NamedType("f80") else None)
        on_entry(lambda run: run.undefined_if(TRUE, "a promise is broken"))
        reads_function_attributes("my.mode")
    program = program_of("(%a: f80) -> i8", '%r = "my.one"(%a) : (f80) -> i8; return %r')
    found = execute(program, program, ExecutionSettings(registry))
    assert result_of(found.source).poison is TRUE
    assert found.source.undefined is found.target.undefined is TRUE
    assert registry.function_attributes - builtin_registry().function_attributes == {"my.mode"}
