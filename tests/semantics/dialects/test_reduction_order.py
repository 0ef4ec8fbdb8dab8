"""A subgroup may sum or multiply floats in any order, so only some inputs can refute it."""

import pytest

from tests.pairs import decision
from tests.semantics.tables import NARROWS_TO, SAME, table, text_of

NAN, INF = "0x7E00", "0x7C00"


def reduced(kind, *numbers, zeros=""):
    """A reduction of the numbers, one a lane, and of the neutral one in the other lanes."""
    padded = [*numbers, *["-0.0" if kind == "add" else "1.0"] * (8 - len(numbers))]
    return (
        f"%v = constant [{', '.join(map(str, padded))}] : vector<8xf16>; %lane = gpu.lane_id;"
        "%e = vector.extract %v[%lane] : f16 from vector<8xf16>;"
        f"%n = negf %e {zeros}; %x = negf %n;"
        f"gpu.subgroup_reduce {kind} %x : (f16) -> f16"
    )


# No order gives 7, but that is known only where no part of the reduction rounds or overflows.
test_inputs_on_which_the_order_cannot_matter = table(
    "() -> f16",
    *(
        row
        for kind, exact, inexact in [
            ("add", (1024.0, -1022.0, 1.0), (1024.0, -1023.0, 1.0)),
            ("add", (32768.0, 16384.0, 0.0), (32768.0, -32768.0, 0.0)),
            ("add", ("0x0001", "0x0002"), ("0x0001", 1.0)),
            ("add", (INF, NAN), (INF, 1.0)),
            ("mul", (23.0, -89.0), (3.0, -683.0)),
            ("mul", (256.0, 128.0, 0.5), (256.0, 256.0, 0.5)),
            ("mul", ("0x0002", 0.5, 4.0), ("0x0001", 0.5, 4.0)),
        ]
        for row in [
            (reduced(kind, *exact), "refuted", "7.0"),
            (reduced(kind, *inexact), "unknown", "7.0"),
        ]
    ),
    ("26.0", "unknown", reduced("add", 0.0, 0.0, 0.0, 0.0, 5.0, 6.0, 7.0, 8.0)),
    (reduced("add", 2048.0, 1.0, 1.0, zeros="fastmath<nsz>"), "unknown", "2050.0"),
    ("10.0", "unknown", reduced("add", 1.0, 2.0, 3.0, 4.0)),  # no order of the target loses a lane
    subgroup_sizes=(8,),
    switches=["all-lanes-active"],
)

SUM = "gpu.subgroup_reduce add {} : (f16) -> f16"
TWO_SUMS = f"%x = {SUM.format('%a')}; %y = {SUM.format('%a')};"

test_each_reduction_has_an_order_of_its_own = table(
    "(%a: f16) -> f16",
    (TWO_SUMS + "subf %x, %y", "proved", TWO_SUMS + "subf %x, %y"),
    (TWO_SUMS + "subf %x, %y", "proved", f"%x = {SUM.format('%a')}; subf %x, %x"),
    (f"%x = {SUM.format('%a')}; subf %x, %x", "refuted", TWO_SUMS + "subf %x, %y"),
    (f"%n = negf %a; %b = negf %n; {SUM.format('%b')}", "proved", SUM.format("%a")),
    subgroup_sizes=(4,),
    switches=["nans-equal"],
)


test_one_number_has_one_order = table(
    "(%a: f16) -> f16", (SUM.format("%a"), NARROWS_TO, "return %a"), subgroup_sizes=(1,)
)

test_two_numbers_have_one_order = table(
    "(%a: f16) -> f16",
    (
        SUM.format("%a"),
        SAME,
        "%b, %valid = gpu.shuffle xor %a, %c1_i32, %c2_i32 : f16; addf %a, %b",
    ),
    subgroup_sizes=(2,),
    switches=["all-lanes-active", "nans-equal"],
)


@pytest.mark.parametrize(("lanes", "expected"), [(4, "refuted"), (5, "unknown")])
def test_the_orders_of_a_few_active_lanes_are_listed(lanes, expected):
    first, _, last = reduced("add", 2048.0, 1.0, 1.0, 1.0).rpartition(";")
    source = (
        f"{first}; %p = cmpi ult, %lane, %c{lanes} : index; %k = constant 7.0;"
        f"%r = scf.if %p -> f16 {{; %s = {last}; scf.yield %s : f16; }} "
        "else { scf.yield %k : f16 }"
    )
    text = text_of("() -> f16", source, "7.0")
    found = decision(text, subgroup_sizes=(8,), switches=["all-lanes-active"])
    assert found.verdict == expected
    assert found.reason == (
        "" if found.counterexample else "the order of a float reduction is open"
    )
