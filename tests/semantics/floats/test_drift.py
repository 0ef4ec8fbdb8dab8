"""The values that a refutation lets a flagged expression take."""

from math import nan

import pytest

from semantics.execution.settings import Goal
from semantics.floats.drift import is_round, near
from semantics.floats.formats import F16, F32
from semantics.terms import fp, truth
from semantics.terms.traversal import Evaluator
from semantics.values import Float
from tests.semantics.execution.running import ran, result_of, run_at_an_op
from tests.semantics.floats.formulas import formula, half, outcomes
from tests.semantics.tables import table

R = "reassoc"


def as_float(number):
    return Float.from_bits(fp.to_bits(number), F16)


def may_give(expression, value):
    run = run_at_an_op()

    def result(part, wanted):
        as_written = as_float(part.number)
        if not part.op:
            return as_written
        operands = [result(x, x.number) for x in part.operands]
        relaxing = part.flags - {"nsz"}
        return near(run, part.op, operands, part.flags, relaxing, as_written, as_float(wanted))

    return value in outcomes(result(expression, value).number)


def rows(*rows):
    @pytest.mark.parametrize(("text", "flags", "value", "is_possible"), rows)
    def test(text, flags, value, is_possible):
        assert may_give(formula(text, flags), half(value)) == is_possible

    return test


test_an_op_needs_something_to_be_rearranged_with = rows(
    ("0.1 + 0.2", R, 0.301, False),
    ("0.1 + 0.2 + 0.3", R, 0.601, True),
    ("0.1 + 0.2 + 0.3", R, 0.7, False),
    ("fma(0.1, 2, 0.3)", R, 0.501, True),
    ("2 / 2", "afn", 1.001, True),
)

test_a_product_may_be_split_even_if_it_is_exact = rows(
    ("0.3 * 3", R, 0.905, True),
    ("3 * 0.3", R, 0.905, True),
    ("0.3 * 3", R, 1, False),
    ("0.3 * 3", "arcp", 0.905, False),
    ("0.3 * 3.1", R, 0.935, False),
    ("0.3 + 3", R, 3.31, False),
    ("1000 * 3", R, 3002, False),
    ("1.5 * 2 + 0.3", R, 3.31, True),
    ("1 + 2 + 0.3", R, 3.31, True),
    ("(1 + 0.5) * 2 + 0.3", R, 3.31, True),
    ("1.5 * 2 * 0.3", R, 0.905, True),
    ("1.5 * 2 + 0.3 * 1.1", R, 3.34, True),
)

test_reciprocals = rows(
    ("5 / 3", "arcp", 1.666, True),
    ("5 / 3", R, 1.666, False),
    ("7 / 3 / 3", "arcp", 0.785, False),
    ("7 / 3 / 3", R, 0.785, True),
    ("7 / (7 / 3)", "arcp", 3.02, True),
    ("7 / 3 * 3", "arcp", 7.05, True),
)


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("15 / 17", ["15 * (1 / 17)", "1 / (17 / 15)"]),
        ("a * b", ["a / (1 / b)", "b / (1 / a)"]),
    ],
)
def test_an_op_alone_may_go_by_way_of_any_reciprocal(text, ways):
    run, op = run_at_an_op(), formula(text)
    operands, exact = [as_float(x.number) for x in op.operands], as_float(op.number)
    near(run, op.op, operands, frozenset({"arcp"}), frozenset({"arcp"}), exact, exact)
    (choice,) = run.outcome.universal_choices
    assert set(choice.options) == {formula(way).number for way in (text, *ways)}


test_nsz_flips_only_a_zero = rows(
    ("1 - 1 + 0", "reassoc nsz", -0.0, True),
    ("1 - 1", "reassoc nsz", -0.0, True),
    ("1 - 1 + 0", R, -0.0, False),
    ("1 + 1 + 1", "reassoc nsz", -3, False),
)

test_an_exact_division_by_zero_is_not_rearranged = rows(
    ("(1 + 1) / 0", R, 5, False),
    ("(1 + 1) / 0", "reassoc nsz", 5, True),
    ("(0.1 + 0.1) / 0", R, 5, True),
)

test_nothing_rounds_only_if_every_number_is_round = rows(
    ("(1 + 1) / 1", R, 2.002, False),
    ("(1 + 2) / 1.5", R, 2.002, True),
    ("1.1 - 0.1 + 1", R, 2.002, True),
    ("1 + 2 + 3", R, 6.004, True),
)

test_far_from_one_a_value_may_be_anything = rows(
    ("8 + 8 + 16", R, 500, True),
    ("8 + 8 + 16", R, nan, True),
    ("8 + 8 + 15", R, 500, False),
    ("8 + 8 + 15", R, nan, False),
    ("0.03125 + 1 + 1", R, 500, True),
    ("0.04 + 1 + 1", R, 500, False),
)


@pytest.mark.parametrize(
    ("significand", "exponent", "expected"),
    [(63, 0, True), (64, 0, False), (1, -6, True), (1, -7, False)],
)
def test_a_round_f32_has_six_bits_on_each_side_of_the_point(significand, exponent, expected):
    assert is_round(fp.number(F32, significand, exponent), F32) is truth(expected)


STORED = (
    "%s = addf 4.0, 4.0 fastmath<reassoc>; %m = memref.alloca() : memref<f16>;"
    "memref.store %s, %m[] : memref<f16>; %l = memref.load %m[] : memref<f16>;"
    "addf %l, 8.0 fastmath<reassoc>"
)

test_an_expression_goes_on_through_memory = table(
    "() -> f16", (STORED, "unknown", "16.75"), (STORED, "refuted", "16.8")
)


def summed_through(carrier):
    return f"%s = addf %a, %b fastmath<reassoc>; {carrier}; addf %l, %c fastmath<reassoc>"


AS_BITS = "%w = bitcast %s : f32 to i32; %l = bitcast %w : i32 to f32"
FENCED_AS_BITS = (
    '%f = "llvm.intr.arithmetic.fence"(%s) : (f32) -> f32;'
    "%w = bitcast %f : f32 to i32; %l = bitcast %w : i32 to f32"
)
TWICE_NEGATED = (
    "%n = negf %s; %w = bitcast %n : f32 to i32; %x = xori %w, 0x80000000 : i32;"
    "%l = bitcast %x : i32 to f32"
)
REGROUPED_BEYOND_PROOF = (
    "%k = cmpf olt, %b, %c; %x = select %k, %b, %c; %y = select %k, %c, %b;"
    "%s = addf %x, %y; addf %a, %s"
)

test_an_expression_goes_on_through_an_integer = table(
    "(%a: f32, %b: f32, %c: f32) -> f32",
    (summed_through(AS_BITS), "unknown", REGROUPED_BEYOND_PROOF),
    (summed_through(TWICE_NEGATED), "unknown", REGROUPED_BEYOND_PROOF),
    (summed_through(AS_BITS), "refuted", "%s = addf %b, %c; subf %a, %s"),
    (summed_through(FENCED_AS_BITS), "refuted", REGROUPED_BEYOND_PROOF),
)


def refuted_source(signature, body, model=None):
    return ran(signature, body, model=model, goal=Goal.REFUTATION, summarises=False).source


def admits(signature, body, inputs, value):
    """Whether a refutation lets the source give the value, if every relaxed op aims for it."""
    outcome = refuted_source(signature, body)
    model = {f"arg{n}": half(x).payload for n, x in enumerate(inputs)}
    model |= {c.variable.payload: half(value).payload for c in outcome.universal_choices}
    return Evaluator(result_of(outcome).number)(model) == half(value).payload


ROOT = "%x = math.sqrt %a fastmath<reassoc>;"


@pytest.mark.parametrize(
    ("body", "a", "expected"),
    [
        pytest.param(ROOT + "mulf %x, 3.0 fastmath<reassoc>", 4, True, id="joined"),
        pytest.param(ROOT + "mulf %x, 3.0 fastmath<arcp>", 4, False, id="no shared flag"),
        pytest.param(ROOT + "mulf %x, 3.0 fastmath<reassoc>", -4, False, id="no real root"),
    ],
)
def test_an_op_that_may_join_a_function_may_give_anything(body, a, expected):
    assert admits("(%a: f16) -> f16", body, [a], 100) is expected


def factors_offered(a, b, c, wanted):
    """The factors of (a * b) * c that a later add may fuse, if the source picks the wanted ones."""
    flags = "fastmath<reassoc, contract>"
    body = f"%p = mulf {a}, {b} {flags}; mulf %p, {c} {flags}"
    outcome = refuted_source("() -> f16", body)
    names = [x.variable.payload for x in outcome.universal_choices]
    picks = zip((n for n in names if "factor" in n), wanted, strict=True)
    model = dict.fromkeys(names, 0) | {name: half(x).payload for name, x in picks}
    return [Evaluator(factor)(model) for factor in result_of(outcome).factors]


@pytest.mark.parametrize(
    ("operands", "wanted", "expected"),
    [
        pytest.param((0.7, 2.0, 3.0), (0.7, 6), (0.7, 6), id="another grouping"),
        pytest.param((0.7, 2.0, 3.0), (0.7, 9), (1.4, 3), id="another product"),
        pytest.param((1.0, 2.0, 1.5), (1, 3), (2, 1.5), id="nothing rounds"),
    ],
)
def test_a_regrouped_product_may_be_fused_at_any_last_step(operands, wanted, expected):
    assert factors_offered(*operands, wanted) == [half(x).payload for x in expected]


def gives_on_constants(body, model):
    return result_of(refuted_source("(%a: f16) -> f16", body, model)).number


EARLIER_SUM = "%s = addf 0.7, 0.7 fastmath<reassoc>;"


@pytest.mark.parametrize("operand", ["%a", "1.4"], ids=["an input", "a constant"])
def test_an_operand_that_equals_an_earlier_sum_by_chance_is_exact(operand):
    body = f"{EARLIER_SUM} addf {operand}, 0.1 fastmath<reassoc>"
    assert gives_on_constants(body, {"arg0": half(1.4).payload}).is_constant


def test_a_negated_sum_goes_on_through_an_integer():
    carried = "%n = negf %s; %w = bitcast %n : f16 to i16; %l = bitcast %w : i16 to f16;"
    body = f"{EARLIER_SUM} {carried} addf %l, 0.1 fastmath<reassoc>"
    assert not gives_on_constants(body, {}).is_constant
