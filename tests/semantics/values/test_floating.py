"""The bits of a float that arithmetic has made, whose pattern counts only if it is NaN."""

import pytest

from semantics.floats.formats import F16
from semantics.terms import BOOL, constant, variable
from semantics.terms.traversal import Evaluator
from semantics.values import Float, where


def computed(number, pattern):
    return Float(F16, constant(number, F16), constant(pattern, 16), is_raw=False)


@pytest.mark.parametrize("nan", [0x7E01, 0xFE01])
def test_a_nan_has_the_sign_and_payload_of_its_pattern(nan):
    assert Evaluator(computed(0x7E00, nan).bits)({}) == nan


def test_each_arm_of_a_select_keeps_its_bits():
    loaded = Float.from_bits(constant(0x3C00, 16), F16)
    bits = Evaluator(where(variable("c", BOOL), loaded, computed(0x4000, 0x7E00)).bits)
    assert [bits({"c": 1}), bits({"c": 0})] == [0x3C00, 0x4000]
