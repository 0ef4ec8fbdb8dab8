import pytest

from tests.pairs import pair, verdict


@pytest.mark.parametrize(("scale", "expected"), [("0.5", "proved"), ("1.0", "refuted")])
def test_ninf_speaks_of_the_quotient_of_a_scaling_truncation(scale, expected):
    source = (
        f"%x = arith.constant 65504.0 : f16; %s = arith.constant {scale} : f8E8M0FNU;"
        "%r = arith.scaling_truncf %x, %s fastmath<ninf> : f16, f8E8M0FNU to f4E2M1FN"
    )
    assert verdict(pair("() -> f4E2M1FN", source, "%r = arith.constant 1.0 : f4E2M1FN")) == expected
