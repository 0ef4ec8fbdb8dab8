"""Each function of a WHERE line against a reference in Python, at every value of a small type."""

import math
from itertools import product

import pytest

from proofs.kernel.refinement import query_for
from proofs.prover import execution_settings_for
from proofs.repair.columns import columns, terms_of
from proofs.settings import Settings
from rewrites.expressions.programs import pair_computing
from rewrites.expressions.syntax import parse, show
from semantics.floats.formats import FORMATS
from semantics.ir import Variable
from semantics.ir.types import IntType

SETTINGS = execution_settings_for(Settings())
F8 = FORMATS["f8E5M2"]


def s(bits):
    return bits - 16 * (bits >> 3)


def quotient(a, b):
    return int(a / b)


ON_INTEGERS = {
    "-%a": lambda a, b: -a,
    "~%a": lambda a, b: ~a,
    "abs(%a)": lambda a, b: abs(s(a)),
    "log2(%a)": lambda a, b: a.bit_length() - 1,
    "%a << %b": lambda a, b: a << b,
    "lshr(%a, %b)": lambda a, b: a >> b,
    "ashr(%a, %b)": lambda a, b: s(a) >> b,
    "lshr(-1, %b)": lambda a, b: 15 >> b,
    "udiv(%a, %b)": lambda a, b: a // b if b else a,
    "urem(%a, %b)": lambda a, b: a % b if b else a,
    "sdiv(%a, %b)": lambda a, b: quotient(s(a), s(b)) if b else a,
    "srem(%a, %b)": lambda a, b: s(a) - s(b) * quotient(s(a), s(b)) if b else a,
    "is_power_of_2(%a)": lambda a, b: a in (1, 2, 4, 8),
    "is_negated_power_of_2(%a)": lambda a, b: s(a) in (-1, -2, -4, -8),
    "is_mask(%a)": lambda a, b: a in (1, 3, 7, 15),
    "is_shifted_mask(%a)": lambda a, b: set(f"{a:b}".strip("0")) == {"1"},
    "is_subset(%a, %b)": lambda a, b: a | b == b,
    "intersects(%a, %b)": lambda a, b: bool(a & b),
    "udivides(%a, %b)": lambda a, b: a != 0 and b % a == 0,
    "sdivides(%a, %b)": lambda a, b: a != 0 and s(b) % s(a) == 0,
    "fits_unsigned(%a, 2)": lambda a, b: a < 4,
    "fits_signed(%a, 3)": lambda a, b: -4 <= s(a) < 4,
    "sadd_overflows(%a, %b)": lambda a, b: not -8 <= s(a) + s(b) < 8,
    "ssub_overflows(%a, %b)": lambda a, b: not -8 <= s(a) - s(b) < 8,
    "smul_overflows(%a, %b)": lambda a, b: not -8 <= s(a) * s(b) < 8,
    "sshl_overflows(%a, %b)": lambda a, b: b >= 4 or not -8 <= s(a) << b < 8,
    "uadd_overflows(%a, %b)": lambda a, b: a + b > 15,
    "umul_overflows(%a, %b)": lambda a, b: a * b > 15,
    "ushl_overflows(%a, %b)": lambda a, b: b >= 4 or a << b > 15,
    "sext(trunc(%a, i2), %b)": lambda a, b: (a & 1) - (a & 2),
    "zext(trunc(%a, i2), %b)": lambda a, b: a & 3,
    "not %a == smin(%a + %b) and (%b == 1 or ugt(%b, width(%b)))": (
        lambda a, b: a != 8 and (b == 1 or b > 4)
    ),
}


def has_exact_reciprocal(x):
    is_power = math.isfinite(x) and abs(math.frexp(x)[0]) == 0.5
    return is_power and 2**-16 <= abs(1 / x) <= 2**15


ON_FLOATS = {
    "is_nan(%a)": math.isnan,
    "is_infinite(%a)": math.isinf,
    "is_finite(%a)": math.isfinite,
    "is_normal(%a)": lambda x: math.isfinite(x) and abs(x) >= 2**-14,
    "is_negative(%a) and not is_nan(%a)": lambda x: str(x).startswith("-"),
    "is_negative_zero(%a)": lambda x: str(x) == "-0.0",
    "is_positive_zero(%a)": lambda x: str(x) == "0.0",
    "is_whole(%a)": lambda x: x.is_integer(),
    "has_exact_reciprocal(%a)": has_exact_reciprocal,
    "-1.5 < %a <= 2": lambda x: -1.5 < x <= 2,
}


def values(text, type, points):
    arguments = [Variable(0, type, "%a"), Variable(1, type, "%b")]
    *constants, root = terms_of(["%a", "%b", parse(text)], arguments, SETTINGS)
    source = query_for(pair_computing([parse(text)], arguments), SETTINGS).execution.source
    trouble = source.undefined | source.results[0][0].has_poison()
    answers, troubles = columns([root, trouble], constants, points)
    assert not any(troubles)
    return list(answers)


@pytest.mark.parametrize("text", ON_INTEGERS)
def test_on_integers(text):
    points = list(product(range(16), repeat=2))
    assert values(text, IntType(4), points) == [ON_INTEGERS[text](*p) % 16 for p in points]


@pytest.mark.parametrize("text", ON_FLOATS)
def test_on_floats(text):
    def number(bits):
        if not F8.is_finite(bits):
            return float(F8.decimal(bits))
        return math.copysign(math.ldexp(*F8.decode(bits)), 127.5 - bits)

    points = [(bits, 0) for bits in range(256)]
    assert values(text, F8, points) == [ON_FLOATS[text](number(bits)) for bits, _ in points]


@pytest.mark.parametrize(
    "text", ["%a - (%b - 1)", "-(%a + 1) * 2", "not (a or b) and c", "(%a & 1) == 0", '"x" in #f']
)
def test_an_expression_prints_as_it_reads(text):
    assert show(parse(text)) == text
