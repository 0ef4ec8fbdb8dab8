"""Which identities over the reals go too far out of their way for a proof."""

import pytest

from semantics.floats.detours import is_detour
from tests.semantics.floats.formulas import formula


def rows(*rows):
    @pytest.mark.parametrize(("source", "target", "expected"), rows)
    def test(source, target, expected):
        assert is_detour(formula(source), formula(target)) == expected

    return test


test_an_op_alone_stays_one_op = rows(
    ("a - b", "-(b - a)", False),
    ("a + b", "a * 0.5 + b + a * 0.5", True),
    ("a + 3", "a + 1 + 2", True),
    ("a + b", "0 + a + b", False),
    ("a + b", "(a + b) * 1", False),
    ("a * b", "1 * a * b", False),
    ("a + b", "(a * 0.5 + b + a * 0.5) * 1", True),
    ("a + b", "1 / (1 / (a + b))", True),
    ("a + 0", "1 / (1 / a)", True),
    ("a / b", "a * (1 / b)", False),
    ("a / b", "-a * (-1 / b)", False),
    ("a * b", "a / (1 / b)", False),
    ("a * b", "a * (1 / (1 / b))", True),
    ("a / 9", "a / 3 / 3", True),
    ("a * 3", "a + a + a", False),
    ("a * 3", "a * 3 + b - b", True),
    ("a * 99", "a * 9 * 11", True),
    ("fma(a, b, c)", "a * b + c", False),
    ("power(a, 3)", "a * a * a", False),
)

test_the_target_cancels_no_more_than_the_source = rows(
    ("a + b + c", "a + 100 + b + c - 100", True),
    ("a + b + c", "a * a + a + b + c + -(a * a)", True),
    ("a + b + c", "fma(a, a, a) + b + c - a * a", True),
    ("a + b + c", "a * 4.5 + b + c - a * 3.5", False),
    ("a + b + c", "a * 5 + b + c - a * 4", True),
    ("a + 100 + b - 100", "a - 100 + b + 100", False),
    ("a * a - b * b", "(a + b) * (a - b)", False),
    ("a * a - b * b", "(a + 4 * b) * (a + 4 * b) - b * (8 * a + 17 * b)", True),
    ("a * a + b * b", "a * a + b * b + a * b * 4 - a * b * 4", False),
    ("a * a + b * b", "a * a + b * b + a * b * 5 - a * b * 5", True),
    ("a * a * 4 + b * b * 4", "a * a * 4 + b * b * 4 + a * b * 16 - a * b * 16", False),
    ("a * (1 - c) + b * c", "a + (b - a) * c", False),
    ("a * d + b * c", "(a + b) * (c + d) - a * c - b * d", True),
    ("(a + b) / c", "(a + d + b - d) / c", True),
    ("a / (b + c)", "a / (b + d + c - d)", True),
    ("a / (b + d + c - d)", "a / (b + d - d + c)", False),
    ("a / (b + d + c - d) / e", "a / e / (b + d - d + c)", False),
    ("a / (b + c) * d", "a * d / (c + b)", False),
    ("exp(a) * exp(b)", "exp(a + c + b - c)", True),
    ("exp(a) / exp(b)", "exp(a - b)", False),
)

test_the_target_scales_no_more_than_the_source = rows(
    ("a * b * c", "a * 256 * b * c / 256", False),
    ("a * b * c", "a * 257 * b * c / 257", True),
    ("a * 4 * b * c * d", "a * 8192 * b * c * d / 2048", True),
    ("a * 512 / 512 * 512", "a * 512 * 512 / 512", False),
    ("a * b * c", "a * b * c * ((32 * a + b) * (32 * a + b)) / (32 * a + b) / (32 * a + b)", True),
    ("a * b * c", "a / 32 / 32 * b * c * 32 * 32", True),
    ("a * 1000 * b * 0.001", "a * b * 0.001 * 1000", False),
    ("a * 64 + b * 64 + c", "(a * 32768 * 2 + b * 32768 * 2) / 1024 + c", False),
    ("power(a * 32, 4)", "(a * a * a * a) * 1024 * 1024", False),
)


def test_what_is_too_large_to_measure_is_a_detour():
    wide = "(" + " + ".join(f"x{n}" for n in range(18)) + ")"
    assert is_detour(formula("a + b + c"), formula(f"a + b + c + {wide} * {wide} * 0"))
