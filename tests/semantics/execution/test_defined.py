"""How an op runs whose meaning a user gave: as a body, or as an unknown function."""

import pytest

from rewrites.definitions.binding import bind
from rewrites.definitions.meanings import registry_of
from semantics.errors import NeedsEveryElement, Unsupported
from semantics.execution.executor import execute
from semantics.execution.pure import can_be_function
from semantics.execution.settings import ExecutionSettings, Goal
from semantics.terms import FALSE
from semantics.terms.traversal import substitute
from semantics.values import EVERY
from tests.pairs import decision, read_claim, verdict
from tests.rewrites.definitions.test_definitions import define
from tests.semantics.execution.running import program_of, result_of, value_of
from tests.semantics.tables import text_of

V = "vector<2xi8>"
PURE = "// PURE: my.op\n"
ALL_ACTIVE = frozenset({"all-lanes-active"})


def lifted(body):
    return define("my.op", "(%x: i8) -> i8", body, ", refine.elementwise")


def use(type, operand="%a", result="%r"):
    return f'{result} = "my.op"({operand}) : ({type}) -> {type};'


def using(definition, type, source=None, target=None, attributes=""):
    source = source or use(type) + "return %r"
    return definition + text_of(f"(%a: {type} {attributes}) -> {type}", source, target or source)


def executed(text, model=None, **settings):
    claim = read_claim(text)
    bound = bind(*claim.pairs, claim.definitions)
    settings = ExecutionSettings(bound.registry, **settings)
    return execute(bound.pair.source, bound.pair.target, settings, model)


FREEZE = lifted("%r = llvm.freeze %x : i8")
DIVIDE = lifted("%r = arith.divui %x, %x : i8")
SEND = lifted("%r = func.call @send(%x) : (i8) -> i8") + "func.func private @send(i8) -> i8\n"


def test_a_definition_may_stop_poison():
    found = executed(using(FREEZE, V))
    assert value_of(result_of(found.source).has_poison(), {"arg0.poison#any": 1}) == 0
    assert value_of(found.arguments[0][0].has_poison(), {"arg0.poison#any": 1}) == 1


def test_a_choice_in_it_is_made_for_each_element():
    (choice,) = executed(using(FREEZE, V)).source.universal_choices
    assert choice.name.element == EVERY


def test_it_has_no_ub_on_an_empty_tensor():
    undefined = executed(using(DIVIDE, "tensor<?xi8>")).source.undefined
    assert [value_of(undefined, {"arg0.size0": size}) for size in (0, 1)] == [0, 1]


def test_each_lane_runs_it_on_its_own_elements():
    model = {"arg0@0#any": 5, "arg0@1#any": 0}
    found = executed(using(DIVIDE, V), model, subgroup_size=2, switches=ALL_ACTIVE)
    assert {ub.lane for ub in found.source.ub_conditions} == {1}
    assert value_of(result_of(found.source).elements[0].bits) == 1


def test_a_scalar_operand_goes_with_every_element():
    body = (
        "%odd = arith.trunci %x : i8 to i1; %both = arith.andi %c, %odd : i1;"
        "%r = scf.if %both -> i8 { scf.yield %x : i8 } else { scf.yield %x : i8 }"
    )
    definition = define("my.op", "(%c: i1, %x: i8) -> i8", body, ", refine.elementwise")
    source = f'%r = "my.op"(%true, %a) : (i1, {V}) -> {V}; return %r'
    assert verdict(using(definition, V, source, "return %a")) == "proved"


@pytest.mark.parametrize(("type", "expected"), [("i8", "proved"), (V, "unsupported")])
def test_an_effect_cannot_be_had_for_each_element(type, expected):
    assert verdict(using(SEND, type)) == expected


def test_a_plain_definition_takes_whole_vectors():
    swap = f"%r = vector.shuffle %x, %x [1, 0] : {V}, {V}"
    definition = define("my.op", f"(%x: {V}) -> {V}", swap)
    assert verdict(using(definition, V, target=swap.replace("%x", "%a"))) == "proved"


def test_what_is_unsupported_in_it_is_refused_at_its_own_line():
    cast = "%y = builtin.unrealized_conversion_cast %x : i8 to i3"
    text = using(lifted(f"{cast}; %r = arith.extui %y : i3 to i8"), "i8")
    found = decision(text)
    assert found.verdict == "unsupported"
    assert text.splitlines()[found.location.line - 1] == cast


def test_it_cannot_run_before_it_is_bound_to_its_body():
    claim = read_claim(using(FREEZE, "i8"))
    (pair,), settings = claim.pairs, ExecutionSettings(registry_of(claim.definitions))
    with pytest.raises(Unsupported, match="without its definition"):
        execute(pair.source, pair.target, settings)


@pytest.mark.parametrize(("definition", "is_elementwise"), [(FREEZE, True), (PURE, False)])
def test_what_is_listed_of_it(definition, is_elementwise):
    listed = registry_of(read_claim(using(definition, "i8")).definitions).ops["my.op"]
    assert (listed.elementwise, listed.sees_lanes) == (is_elementwise, False)


@pytest.mark.parametrize(
    ("operand", "result", "expected"),
    [
        (V, "f16", True),
        ("!my.handle", "i8", True),
        ("i8", "!my.handle", False),
        ("memref<i8>", "i8", False),
        ("tensor<?xi8>", "i8", False),
        ("tensor<*xi8>", "i8", False),
        ("vector<[2]xi8>", "i8", False),
        ("tensor<2xcomplex<f32>>", "i8", False),
    ],
)
def test_an_unknown_function_takes_a_fixed_number_of_numbers(operand, result, expected):
    program = program_of(f"(%a: {operand})", f'%x = "my.op"(%a) : ({operand}) -> {result}; return')
    assert can_be_function(next(program.ops())) is expected


def test_a_pure_op_on_other_values_is_refused():
    assert "not numbers" in decision(using(PURE, "tensor<?xi8>")).reason


def test_a_pure_op_may_be_added():
    assert verdict(using(PURE, "i8", "return %a", use("i8") + "return %a")) == "proved"


def test_a_pure_op_is_not_taken_for_elementwise():
    with pytest.raises(NeedsEveryElement):
        executed(using(PURE, V))


def test_a_difference_that_rests_on_a_pure_op_names_it():
    source, target = (use("i8", operand) + "return %r" for operand in ("%c1_i8", "%c2_i8"))
    found = decision(using(PURE, "i8", source, target))
    assert (found.verdict, "what my.op computes" in found.reason) == ("unknown", True)


def on_a_sum(flags):
    return f"%s = addi %a, 1 {flags};" + use("i8", "%s") + "return %r"


def test_a_pure_op_on_poison_is_refined_by_itself_on_a_value():
    assert verdict(using(PURE, "i8", on_a_sum("overflow<nsw>"), on_a_sum(""))) == "proved"


def test_the_source_may_take_poison_for_a_value_but_no_value_for_poison():
    found = executed(using(PURE, "i8"))
    (choice,) = found.source.universal_choices
    assert not found.target.existential_choices

    def agrees(chosen, poison):
        mine, theirs = (result_of(side).bits for side in (found.source, found.target))
        mine = substitute(mine, {choice.variable: choice.variable.like(chosen)})
        return value_of(mine.eq(theirs), {"arg0": 5, "arg0.poison": poison})

    assert [agrees(chosen, poison=0) for chosen in (0, 1)] == [1, 1]
    assert [agrees(chosen, poison=1) for chosen in (choice.hint, 1 - choice.hint)] == [1, 0]


def test_a_counterexample_holds_for_any_result_of_a_pure_op():
    found = executed(using(PURE, "i8"), goal=Goal.REFUTATION).target
    assert (len(found.universal_choices), found.existential_choices) == (2, [])
    assert result_of(found).poison is not FALSE
