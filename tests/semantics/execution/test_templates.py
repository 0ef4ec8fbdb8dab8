"""An op runs once at a symbolic index, and still has its UB and choices at each real one."""

import pytest

from semantics.errors import Unsupported
from semantics.execution.settings import Goal
from semantics.execution.templates import at_every_index
from semantics.terms import FALSE, TRUE, all_of, constant, variable
from semantics.values import Int
from semantics.values.tensor import SIZE_BITS, point
from tests.pairs import verdict
from tests.semantics.execution.running import ran, result_of, run_at_an_op, value_of
from tests.semantics.tables import text_of

ZERO = Int.of(0, 8)
AT = variable("at", SIZE_BITS)


def with_ub_at_99(size, **settings):
    run = run_at_an_op(**settings)

    def compute(index):
        run.undefined_if(index[0].eq(99), "it is the last")
        return [ZERO]

    at_every_index(run, point([size]), FALSE, compute)
    return run


def test_a_replay_goes_through_every_element():
    run = with_ub_at_99(100, model={}, goal=Goal.REFUTATION)
    assert (run.outcome.undefined, run.outcome.approximations) == (TRUE, {})


def test_a_proof_looks_at_one_index_and_says_so():
    (reason,) = with_ub_at_99(100).outcome.approximations
    assert "an element that is not read" in reason


@pytest.mark.parametrize(("is_source", "counts"), [(True, FALSE), (False, TRUE)])
def test_a_replay_shows_nothing_if_the_source_may_have_ub_that_it_cannot_see(is_source, counts):
    run = with_ub_at_99(5_000, model={}, goal=Goal.REFUTATION, is_source=is_source)
    assert all_of(run.inputs.axioms) is counts


@pytest.mark.parametrize(("model", "counts"), [({}, FALSE), (None, TRUE)], ids=["replay", "query"])
def test_nor_if_a_large_noundef_result_may_hide_poison(model, counts):
    type = "tensor<5000xi8>"
    signature, body = f"(%a: i8) -> ({type} {{llvm.noundef}})", f"%t = tensor.splat %a : {type}"
    body += f"; return %t : {type}"
    found = ran(signature, body, model=model, goal=Goal.REFUTATION, summarises=False)
    assert all_of(found.inputs.axioms) is counts
    assert any("noundef" in reason for reason in found.source.approximations)


def choosing(choose, **settings):
    """A run, and a tensor each of whose elements is a choice."""
    run = run_at_an_op(**settings)
    (tensor,) = at_every_index(run, point([100]), FALSE, lambda index: [Int(choose(run, *index))])
    return run, tensor


def anything(run, at):
    return run.choose("anything", 8)


def test_a_choice_among_options_has_those_of_its_index():
    run, tensor = choosing(lambda run, at: run.pick("neighbour", [at, at + 1]))
    tensor[point([5])]
    (choice,) = run.outcome.universal_choices
    assert choice.options == point([5, 6])


def test_the_target_records_a_choice_for_each_element_that_is_read():
    run, tensor = choosing(anything, is_source=False)
    read = [tensor[point([n])].bits for n in (5, 6)]
    assert [choice.variable for choice in run.outcome.existential_choices] == read


@pytest.mark.parametrize(("at", "expected"), [(5, 1), (6, 2)])
def test_the_source_chooses_anew_only_at_another_index(at, expected):
    run, tensor = choosing(anything)
    _, later = tensor[point([5])], tensor[AT,]
    first, second = (choice.variable.payload for choice in run.outcome.universal_choices)
    assert value_of(later.bits, {"at": at, first: 1, second: 2}) == expected


def test_a_choice_that_lists_its_values_cannot_be_made_for_each_element():
    def listed(run, at):
        return run.choose("listed", 8, witnesses=lambda subject, terms: [constant(0, 8)])

    with pytest.raises(Unsupported, match="in each element"):
        choosing(listed)


F = "tensor<?xf16>"
INDEXED = f"%e = tensor.extract %a[%c0] : {F};"


def test_an_element_of_a_product_keeps_its_factors():
    body = f"{INDEXED} mulf %a, %b fastmath<contract>"
    found = ran(f"(%a: {F}, %b: {F}) -> {F}", body, summarises=False)
    factors = tuple(argument[AT,].number for (argument,) in found.arguments)
    assert result_of(found.source)[AT,].factors == factors


@pytest.mark.parametrize(
    ("target", "expected"), [("%a", {"proved", "unknown"}), ("%b", {"refuted"})]
)
def test_a_refutation_survives_the_rearranging_of_elements(target, expected):
    """As written, the sum loses bits of %a."""
    source = "%s = addf %a, %b fastmath<fast>; subf %s, %b fastmath<fast>"
    start = (
        "%x = constant 0.1 : f16; %y = constant 14.0 : f16;"
        f"%a = tensor.splat %x[%c1] : {F}; %b = tensor.splat %y[%c1] : {F}; {INDEXED}"
    )
    assert verdict(text_of(f"() -> {F}", start + source, f"{start} return {target}")) in expected
