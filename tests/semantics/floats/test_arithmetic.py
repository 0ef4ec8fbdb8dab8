"""The steps of arithmetic that the ops of every dialect share."""

import math

import pytest

from semantics.floats import arithmetic
from semantics.floats.formats import F16, FORMATS
from semantics.terms import constant, fp, variable
from semantics.terms.traversal import Evaluator, subterms
from semantics.values import Float
from tests.semantics.execution.running import run_at_an_op
from tests.semantics.floats.formulas import half, outcomes

# A times B is PRODUCT + 2⁻¹⁹, which rounds to PRODUCT.
A, B, PRODUCT = Float.of(F16, 1025, -10), Float.of(F16, 1026, -10), Float.of(F16, 1027, -10)
ON = {"contract": True}


@pytest.mark.parametrize(
    ("first", "second", "fuses"), [(ON, ON, True), (ON, {}, False), ({}, ON, False)]
)
def test_a_product_is_fused_only_if_both_steps_ask(first, second, fuses):
    run = run_at_an_op()
    product = arithmetic.multiply(run, A, B, **first)
    added = arithmetic.add(run, product, PRODUCT.negated(), **second)
    subtracted = arithmetic.subtract(run, PRODUCT, product, **second)
    assert outcomes(added.number) == {half(0), half(2**-19 * fuses)}
    assert outcomes(subtracted.number) == {half(0), half(-(2**-19) if fuses else 0)}


def test_the_readings_that_a_quotient_rests_on():
    run, zero = run_at_an_op(), Float.of(F16, 0)
    arithmetic.divide(run, A, B)
    assert list(run.inputs.readings.assumptions) == [arithmetic.ROUNDING]
    arithmetic.divide(run, zero, zero)
    assert arithmetic.ANY_NAN in run.inputs.readings.assumptions


def test_the_nan_to_try_first_signals_even_with_two_bits_of_payload():
    run, signalling = run_at_an_op(), Float.from_bits(constant(0x7D, 8), FORMATS["f8E5M2"])
    with run.computing_on([signalling]):
        result = arithmetic.add(run, signalling, signalling)
    (choice,) = run.outcome.universal_choices
    assert Evaluator(result.is_signalling)({str(choice.name): choice.hint})


@pytest.mark.parametrize(
    ("divisor", "is_spared"),
    [(1, True), (-2, True), (2**15, True), (0.5, False), (3, False), (math.inf, False)],
)
def test_fmod_by_a_whole_power_of_two_spares_the_solver_a_remainder(divisor, is_spared):
    rest = arithmetic.truncated_remainder(variable("a", F16), half(divisor))
    assert all(term.op != "fp.rem" for term in subterms([rest])) == is_spared
    for a in (2**-24, 2.75, -7.5, -4, 65504):
        assert Evaluator(rest)({"a": half(a).payload}) == half(math.fmod(a, divisor)).payload


def test_fmod_by_an_unknown_is_exact_where_the_quotient_overflows():
    rest = arithmetic.truncated_remainder(fp.number(F16, 7), variable("b", F16))
    assert Evaluator(rest)({"b": half(2**-24).payload}) == 0
