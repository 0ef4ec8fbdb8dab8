"""A subgroup may sum or multiply floats in any order, so only some inputs can refute it."""

from tests.semantics.tables import table

NAN, INF = "0x7E00", "0x7C00"


def reduced(kind, *numbers):
    """A reduction of the numbers, one a lane, and of the neutral one in the other lanes."""
    padded = [*numbers, *["-0.0" if kind == "add" else "1.0"] * (8 - len(numbers))]
    return (
        f"%v = constant [{', '.join(map(str, padded))}] : vector<8xf16>; %lane = gpu.lane_id;"
        "%x = vector.extract %v[%lane] : f16 from vector<8xf16>;"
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
