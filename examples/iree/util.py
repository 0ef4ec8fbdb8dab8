"""The ops of IREE's `util` dialect that take any number of operands, or a type."""

import re
from functools import reduce

from semantics.plugin import Int, Unsupported, all_of, any_of, elementwise, per_lane


@elementwise("util.range.min")
def range_min(run, *values):
    return Int(reduce(lambda a, b: a.umin(b), (value.bits for value in values)))


@elementwise("util.range.max")
def range_max(run, *values):
    return Int(reduce(lambda a, b: a.umax(b), (value.bits for value in values)))


@per_lane("util.range.extents")
def range_extents(run, *values):
    """The first and the last position that any range covers. The offsets come first."""
    offsets, lengths = values[: len(values) // 2], values[len(values) // 2 :]
    ends = [Int(at.bits + n.bits - 1) for at, n in zip(offsets, lengths, strict=True)]
    first = range_min(run, *offsets).poisoned(any_of(offset.poison for offset in offsets))
    return first, range_max(run, *ends).poisoned(any_of(value.poison for value in values))


@per_lane("util.sizeof")
def size_of(run, *, sized_type):
    if not hasattr(sized_type, "width"):
        raise Unsupported("op", f"util.sizeof of {sized_type}")
    return Int.of((sized_type.width + 7) // 8, run.result_width)


@per_lane("util.assume.int")
def assume_int(run, *values, assumptions):
    """Each operand has a list of bounds. In some position of the lists, all of the bounds hold."""
    cases = zip(*assumptions, strict=True)
    holds = any_of(all_of(map(_is_within, values, case)) for case in cases)
    return tuple(value.poisoned(~holds) for value in values)


def _is_within(value, assumption):
    """For `#util.int.assumption<umin = 0, umax = 64, udiv = 8>`, of which each part is optional."""
    bits = value.bits.resized(max(value.width, 64))
    tests = {
        "umin": bits.uge,
        "umax": bits.ule,
        "udiv": lambda divisor: bits.urem(divisor).eq(0),
    }
    bounds = re.findall(r"(\w+) = (\d+)", assumption.spelling)
    return all_of(tests[name](int(number)) for name, number in bounds)
