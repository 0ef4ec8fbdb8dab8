"""Which terms an expression is offered as its rearrangements, and on which inputs."""

import pytest

from semantics.floats.expressions import Expression
from semantics.floats.formats import Rounding
from semantics.floats.rearranging import FlaggedTerms, Rearranger
from semantics.terms import constant, fp
from semantics.terms.traversal import Evaluator
from tests.pairs import inputs_of
from tests.semantics.floats.formulas import formula, half

R, NSZ, FUSING = "reassoc", "reassoc nsz", "reassoc nsz contract"


def offered(source, target):
    flagged = FlaggedTerms(inputs_of())
    for op in target.ops():
        leaves = tuple(Expression(x.number, flags=x.flags & {"contract"}) for x in op.operands)
        flagged[op.number] = Expression(op.number, op.op, leaves, op.flags)
    return [value for value, _ in Rearranger(source, flagged).among([target.number])]


@pytest.mark.parametrize(
    ("source", "flags", "target", "is_offered"),
    [
        ("a * b + c", FUSING, "fma(a, b, c)", True),
        ("a * b + c", NSZ, "fma(a, b, c)", False),
        ("a + b + c", R, "a + (b + c)[nsz]", False),
        ("p[contract] + b + c", FUSING, "(p[contract] + c)[contract] + b", True),
        ("p + b + c", FUSING, "(p[contract] + c)[contract] + b", False),
        ("a / b", R, "a * (1 / b)", False),
        ("a / b + c", NSZ, "c - a * -(1 / b)", False),
        ("a / b + c", NSZ, "c - -(a / b)", True),
        ("a / b / c", R, "a / (b * c)", False),
        ("a / b + c / d + a", R, "a + c / d + a / b", True),
        ("-(a + b) + c", NSZ, "c - a - b", True),
    ],
)
def test_the_flags_that_a_rearrangement_needs(source, flags, target, is_offered):
    assert bool(offered(formula(source, flags), formula(target))) == is_offered


@pytest.mark.parametrize("rounding", Rounding, ids=lambda mode: mode.value)
def test_only_an_op_that_rounds_to_nearest_even_is_a_rearrangement(rounding):
    total = fp.add(formula("a").number, formula("b + c").number, rounding)
    rearranger = Rearranger(formula("a + b + c", R), FlaggedTerms(inputs_of()))
    assert bool(list(rearranger.among([total]))) == (rounding is Rounding.NEAREST_EVEN)


@pytest.mark.parametrize(("width", "is_offered"), [(16, True), (8, False)])
def test_bits_are_a_constant_only_at_the_width_of_the_format(width, is_offered):
    zero = Rearranger(formula("a + b - b - a", NSZ), FlaggedTerms(inputs_of()))
    assert bool(list(zero.among([constant(0, width)]))) == is_offered


def test_an_expression_has_up_to_260_ops_and_leaves():
    total = " + ".join("a" * 130)
    assert offered(formula("a * -130", NSZ), formula(f"-({total})"))
    assert not offered(formula("a * 131", NSZ), formula(f"{total} + a"))


@pytest.mark.parametrize(
    ("source", "target", "is_unconditional"),
    [
        ("a + b + c", "c + a + b", True),
        ("a - b - c", "a - c - b", True),
        ("a - b - c", "a - (b + c)", False),
        ("a * (b + c) + a", "a * b + (a * c + a)", False),
        ("(a + b)[nsz] - c", "(a - c + b)[nsz]", False),
    ],
)
def test_only_a_plain_sum_of_the_same_addends_needs_no_test_of_its_zero(
    source, target, is_unconditional
):
    (value,) = offered(formula(source, R), formula(target))
    assert (value is formula(target).number) == is_unconditional


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("c / power(a, 2)", "c / (a * a)"),
        ("c / power(a, b) * d", "c * d / power(a, b)"),
        ("c / power(a, b) * power(d, b)", "c * power(a, -b) * power(d, b)"),
    ],
)
def test_a_power_that_still_divides_needs_no_test_of_its_base(source, target):
    (value,) = offered(formula(source, "reassoc nsz arcp"), formula(target))
    assert value is formula(target).number


TIE, TINY = {"a": 1, "b": 1, "c": 1}, {"a": -1, "b": 2**-12}
ROOTS = {"a": -1, "b": 0.5, "c": 0.5}


@pytest.mark.parametrize(
    ("source", "target", "at", "expected"),
    [
        ("c / (a - b)", "-c / (b - a)", TIE, "inf"),
        ("(c / (a - b))[nsz]", "-c / (b - a)", TIE, "-inf"),
        ("c / (a - b) + (a / c)[nsz]", "-c / (b - a) + a / c", TIE, "inf"),
        ("power(a, b + c)", "power(a, b) * power(a, c)", ROOTS, -1),
        ("power(a, b) * power(a, c)", "power(a, b + c)", ROOTS, -1),
        ("power(a, b + 1)", "power(a, b) * a", TINY, "nan"),
        ("power(a, b + 1)", "power(a, b) * a", {"a": 0, "b": -1}, 1),
        ("power(a, b + c) * power(a, 2)", "power(a, b) * power(a, c + 2)", ROOTS, -1),
        ("a * b * c", "a * c * power(b, -1) * b * b", TIE | {"b": 0}, 0),
        ("power(a, b) * c / power(a, b)", "c", TIE | {"a": 0}, "nan"),
        ("power(a, 0.5) * c / power(a, 0.5)", "c", TIE | {"a": 0}, "nan"),
        ("power(a, b) * c / power(a, b)", "c", {"a": 4, "b": 9, "c": 1}, 1),
        ("power(a, b) / power(a, c)", "power(a, b - c)", TIE | {"a": 0}, 1),
        ("power(a - b, -1)", "-power(b - a, -1)", TIE, "inf"),
    ],
    ids=[
        "a zero divisor keeps its sign",
        "but not under nsz",
        "nsz on another division does not count",
        "a power is not split into unreal ones",
        "unreal powers may be joined",
        "one power may become another",
        "but no factor of zero leaves it",
        "as many powers may be split too",
        "a new power may divide by zero",
        "a power of zero does not cancel",
        "nor does a root of zero",
        "but any other power does",
        "a quotient of powers is joined at zero too",
        "a zero base keeps its sign",
    ],
)
def test_at_the_edge_of_the_reals(source, target, at, expected):
    (value,) = offered(formula(source, R), formula(target))
    model = {name: half(number).payload for name, number in at.items()}
    assert Evaluator(value)(model) == half(float(expected)).payload
