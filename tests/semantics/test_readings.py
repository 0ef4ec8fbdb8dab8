"""Pairs on either side of a reading."""

import pytest

from tests.pairs import pair, verdict

CHECK = 'cf.assert %c, "holds";'
SAME = "return %x"
NONZERO = '%z = arith.constant 0 : i8; %n = arith.cmpi ne, %x, %z : i8; cf.assert %n, "zero";'
DIVIDE = "%r = arith.divui %x, %x : i8;"
CALL = '"my.effect"() : () -> ();'


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (CHECK + SAME, 'cf.assert %c, "other words";' + SAME, "proved"),
        (CHECK + CHECK + SAME, CHECK + SAME, "proved"),
        ('%t = arith.constant true; cf.assert %t, "never";' + SAME, SAME, "proved"),
        (CHECK + SAME, SAME, "refuted"),
        (SAME, CHECK + SAME, "refuted"),
        (CHECK + "%r = arith.select %c, %x, %y : i8", CHECK + SAME, "proved"),
        (CHECK + "%r = arith.select %c, %y, %x : i8", CHECK + SAME, "refuted"),
        (DIVIDE + NONZERO, NONZERO + DIVIDE, "proved"),
        (NONZERO + DIVIDE, DIVIDE + NONZERO, "refuted"),
        (CHECK + CALL + SAME, CALL + CHECK + SAME, "refuted"),
        ('%p = ub.poison : i1; cf.assert %p, "poison";' + SAME, SAME, "vacuous"),
        (
            '%w = shape.cstr_require %c, "holds"; shape.assuming %w { shape.assuming_yield };'
            + SAME,
            CHECK + SAME,
            "proved",
        ),
    ],
)
def test_a_failed_assertion_stops_the_program(source, target, expected):
    assert verdict(pair("(%c: i1, %x: i8, %y: i8) -> i8", source, target)) == expected
