"""NVVM's warp ops and registers, lane by lane, as the PTX ISA has them."""

import pytest

from semantics.errors import Unsupported
from tests.semantics.dialects.subgroups import ANY, A, in_lanes, unverified
from tests.semantics.tables import table


def shfl(kind, offset, clamp, mask=-1):
    return f"nvvm.shfl.sync {kind} %c{mask}_i32, %a, %c{offset}_i32, %c{clamp}_i32 : i32 -> i32"


SHUFFLES = {
    "up": (shfl("up", 1, 0), [0, *range(31)]),
    "down": (shfl("down", 1, 31), [*range(1, 32), 31]),
    "the offset has five bits": (shfl("down", 33, 31), [*range(1, 32), 31]),
    "the clamp has five bits": (shfl("down", 1, 63), [*range(1, 32), 31]),
}


@pytest.mark.parametrize(("op", "sources"), SHUFFLES.values(), ids=SHUFFLES)
def test_which_lane_a_shuffle_reads(op, sources):
    assert in_lanes(op, 32) == [A + source for source in sources]


def test_a_lane_that_is_no_member_gives_any_value():
    assert in_lanes(shfl("bfly", 1, 31, mask=7), 32, range(3, 32))[:3] == [A + 1, A, ANY]


def test_lanes_in_another_branch_do_not_matter_unless_they_are_members():
    then = f"%x = {shfl('bfly', 1, 31, mask=3)}; scf.yield %x : i32"
    branch = f"%r = scf.if %p -> i32 {{; {then}; }} else {{ scf.yield %a : i32 }}"
    body = f"%p = cmpi ult, %lane, 2; {branch}"
    assert in_lanes(body, 32)[:3] == [A + 1, A, A + 2]


def redux(kind, value, type, flags=""):
    properties = f"kind = #nvvm.reduction_kind<{kind}>{flags}"
    types = f"({type}, i32) -> {type}"
    return unverified("nvvm.redux.sync", f"{value}, %c7_i32", properties, types, "%x")


def minimum_of_three(flags, last):
    """The first two lanes hold 0 and -1."""
    return (
        "%n = subi 0, %lane; %f = sitofp %n : i32 to f32; %p = cmpi eq, %lane, 2;"
        f"%g = select %p, {last}, %f : f32; {redux('fmin', '%g', 'f32', flags)};"
    )


@pytest.mark.parametrize(
    ("flags", "last", "expected"),
    [("", "0x7FC00000", -1), (", nan = true", "-2.0", -2), (", abs = true", "-2.0", 0)],
    ids=["skips a NaN and keeps signs", "nan", "abs"],
)
def test_a_float_minimum(flags, last, expected):
    body = minimum_of_three(flags, last) + "fptosi %x : f32 to i32"
    assert in_lanes(body, 32, range(3, 32))[0] == expected % 2**32


@pytest.mark.parametrize(
    "op",
    [
        redux("fmin", "%a", "i32"),
        redux("add", "%f", "f32"),
        redux("add", "%a", "i32", ", abs = true"),
        redux("add", "%a", "i32", ", nan = true"),
    ],
    ids=["float kind", "integer kind", "abs", "nan"],
)
def test_a_reduction_must_suit_its_type(op):
    with pytest.raises(Unsupported, match=r"kind \w+ of nvvm\.redux\.sync"):
        in_lanes(f"%f = sitofp %a : i32 to f32; {op}; 0", 32)


def test_the_lane_registers_need_a_warp_of_32():
    with pytest.raises(Unsupported, match="in a subgroup of 4 lanes"):
        in_lanes("nvvm.read.ptx.sreg.laneid : i32", 4)


test_a_register_holds_an_id = table(
    "() -> i32",
    (
        "%x = gpu.block_id y; index_cast %x : index to i32",
        "proved",
        "nvvm.read.ptx.sreg.ctaid.y : i32",
    ),
)
