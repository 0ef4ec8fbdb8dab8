"""What a float that arithmetic has made keeps beside its number."""

from dataclasses import replace

import pytest

from semantics.floats.formats import F16
from semantics.terms import BOOL, constant, variable
from semantics.terms.traversal import Evaluator
from semantics.values import Float, where
from semantics.values.floating import Drift
from tests.semantics.tables import table


def computed(number, pattern):
    return Float(F16, constant(number, F16), constant(pattern, 16), is_raw=False)


@pytest.mark.parametrize("nan", [0x7E01, 0xFE01])
def test_a_nan_has_the_sign_and_payload_of_its_pattern(nan):
    assert Evaluator(computed(0x7E00, nan).bits)({}) == nan


def test_each_arm_of_a_select_keeps_its_bits():
    loaded = Float.from_bits(constant(0x3C00, 16), F16)
    bits = Evaluator(where(variable("c", BOOL), loaded, computed(0x4000, 0x7E00)).bits)
    assert [bits({"c": 1}), bits({"c": 0})] == [0x3C00, 0x4000]


def summing(first, second):
    """As written, a sum loses bits of %a. The source chooses an arm, so a replay has both."""
    return (
        "%a = constant 0.1; %b = constant 14.0; %p = ub.poison : i1; %c = llvm.freeze %p : i1;"
        "%x = addf %a, %b fastmath<fast>; %y = addf %b, %a fastmath<fast>;"
        f"%s = select %c, {first}, {second}; subf %s, %b fastmath<fast>"
    )


test_a_refutation_survives_rearranging_through_a_select = table(
    "() -> f16",
    (summing("%x", "%y"), "unknown", "0.1"),
    (summing("%x", "%b"), "unknown", "0.1"),
    (summing("%x", "%y"), "refuted", "14.0"),
)


def test_a_select_allows_whatever_either_arm_does():
    x = computed(0x4000, 0)
    product, total = (
        replace(x, drift=Drift(x.number, x.number, x.number, frozenset({flag})))
        for flag in ("arcp", "reassoc")
    )
    drift = where(variable("c", BOOL), product, total).drift
    assert drift.flags == {"arcp", "reassoc"}
