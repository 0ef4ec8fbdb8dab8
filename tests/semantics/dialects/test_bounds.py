"""The test dialect's `with_bounds` and `reflect_bounds`."""

import pytest

from tests.pairs import pair, verdict
from tests.semantics.constants import scalar


def stated(umin, umax, smin, smax):
    return f"{{umin = {umin} : ui8, umax = {umax} : ui8, smin = {smin} : si8, smax = {smax} : si8}}"


def bounded(name, *bounds):
    return f'%{name} = "test.with_bounds"() {stated(*bounds)} : () -> i8\n'


@pytest.mark.parametrize(
    ("bounds", "predicate", "holds", "fails"),
    [
        ((3, 9, -128, 127), "uge", 3, 4),
        ((3, 9, -128, 127), "ule", 9, 8),
        ((0, 255, -5, 7), "sge", -5, -4),
        ((0, 255, -5, 7), "sle", 7, 6),
    ],
)
def test_an_input_reaches_its_bounds_and_no_further(bounds, predicate, holds, fails):
    for limit, expected in (holds, "proved"), (fails, "refuted"):
        target = (
            f"{bounded('x', *bounds)}{scalar(limit, 'i8', 'c')}"
            f"%r = arith.cmpi {predicate}, %x, %c : i8"
        )
        assert verdict(pair("() -> i1", "%r = arith.constant true", target)) == expected


@pytest.mark.parametrize(("umax", "expected"), [(9, "proved"), (8, "refuted")])
def test_the_same_bounds_give_the_same_value(umax, expected):
    source, target = bounded("r", 3, 9, 0, 20), bounded("r", 3, umax, 0, 20)
    assert verdict(pair("() -> i8", source, target)) == expected


def test_bounds_that_no_value_meets_prove_nothing():
    source = bounded("r", 3, 9, 10, 20)
    assert verdict(pair("() -> i8", source, scalar(0, "i8"))) == "unsupported"


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ((3, 9, 3, 9), "proved"),
        ((4, 9, 3, 9), "refuted"),
        ((3, 8, 3, 9), "refuted"),
        ((3, 9, 4, 9), "refuted"),
        ((3, 9, 3, 8), "refuted"),
    ],
)
def test_stated_bounds_are_checked(bounds, expected):
    source, target = (
        f'{bounded("x", 3, 9, 3, 9)}%r = "test.reflect_bounds"(%x) {claim} : (i8) -> i8'
        for claim in ("", stated(*bounds))
    )
    assert verdict(pair("() -> i8", source, target)) == expected


def test_a_bound_is_the_same_however_its_sign_is_written():
    source = bounded("r", 0, 255, -5, 7)
    target = source.replace("255 : ui8", "-1 : i8")
    assert verdict(pair("() -> i8", source, target)) == "proved"


def test_bounds_of_any_width():
    bounds = "{umin = 0 : i16000, umax = -1 : i16000, smin = 0 : i16000, smax = 0 : i16000}"
    source = f'%r = "test.with_bounds"() {bounds} : () -> i16000'
    assert verdict(pair("() -> i16000", source, scalar(0, "i16000"))) == "proved"
