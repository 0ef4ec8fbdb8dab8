"""Rounding from a carrier, where its last bit or its subnormals decide."""

import pytest

from semantics.floats.formats import BF16, F16, F32, Rounding
from semantics.floats.packing import pack, rounded_to_odd
from semantics.terms import constant, fp
from tests.semantics.floats.formulas import half


@pytest.mark.parametrize("bits", [0x3F808001, 0x00018000, 0x007FFFFF, 0x00818000], ids=hex)
def test_packing_sees_every_bit_of_the_carrier(bits):
    packed = pack(constant(bits, F32), BF16, fp.NEAREST)
    assert packed.payload == BF16.encode(*F32.decode(bits))


@pytest.mark.parametrize("final", [Rounding.NEAREST_EVEN, Rounding.DOWNWARD], ids=str)
@pytest.mark.parametrize("bits", range(0x3C00, 0x3C04), ids=hex)
def test_an_inexact_result_is_rounded_to_the_odd_neighbour(bits, final):
    odd = rounded_to_odd(lambda mode: fp.add(constant(bits, F16), half(2**-14), mode), final)
    assert odd.payload == bits | 1


@pytest.mark.parametrize("final", Rounding, ids=str)
def test_a_sum_that_cancels_has_the_zero_of_the_final_rounding(final):
    def cancelled(mode):
        return fp.add(half(1), half(-1), mode)

    assert rounded_to_odd(cancelled, final) is cancelled(final)
