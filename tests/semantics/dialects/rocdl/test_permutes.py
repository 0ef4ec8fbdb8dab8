"""AMD's ops that read or count other lanes, other than DPP."""

import pytest

from semantics.errors import Unsupported
from tests.pairs import decision
from tests.semantics.dialects.subgroups import LANE, A, full, in_lanes, unverified
from tests.semantics.tables import table, text_of

BINARY = ": (i32, i32) -> i32"


def across_rows(selector, type):
    return f"rocdl.permlanex16 %a, %a, {selector}, {selector}, true, true : i32, {type}"


@pytest.mark.parametrize(
    "op",
    [
        f"rocdl.ds_bpermute %b, %a {BINARY}",
        "rocdl.readfirstlane %a : i32",
        f"rocdl.readlane %a, %c0_i32 {BINARY}",
        across_rows("%c0_i32", "i32"),
        "rocdl.wavefrontsize : i32",
        f"rocdl.mbcnt.lo %a, %b {BINARY}",
    ],
    ids=lambda op: op.split()[0],
)
def test_a_wave_has_32_or_64_lanes(op):
    with pytest.raises(Unsupported, match="in a subgroup of 4 lanes"):
        in_lanes(op, 4)


@pytest.mark.parametrize(
    ("op", "refused"),
    [
        (f"{LANE} rocdl.ds_swizzle %a, %lane {BINARY}", "pattern that is not a constant"),
        (f"rocdl.ds_swizzle %a, %a {BINARY}", "pattern that is not a constant"),
        (across_rows("%c0_i64", "i64"), "i64 as a selector"),
        ("rocdl.workitem.id.x range <i32, 0, 0> : i32", "empty or of another type"),
        ("rocdl.workitem.id.x range <i64, 0, 8> : i32", "empty or of another type"),
    ],
    ids=["varying pattern", "unknown pattern", "wide selector", "empty range", "wide range"],
)
def test_what_is_refused(op, refused):
    assert (
        refused in decision(text_of("(%a: i32 {refine.uniform}) -> i32", op, op), **full(32)).reason
    )


@pytest.mark.parametrize(
    ("pattern", "sources"),
    [(0, [0] * 32), (0x8000, [lane // 4 * 4 for lane in range(32)])],
    ids=["bit masks", "quads"],
)
def test_the_first_pattern_of_each_swizzle_mode(pattern, sources):
    found = in_lanes(f"rocdl.ds_swizzle %a, %c{pattern}_i32 {BINARY}", 32)
    assert found == [A + source for source in sources]


def test_by_default_a_swap_with_an_inactive_lane_changes_nothing():
    op = unverified("amdgpu.permlane_swap", "%a", "row_length = 16 : i32", "(i32) -> i32")
    assert in_lanes(op, 32, inactive=[16])[:2] == [A, A + 17]


test_each_lane_gets_its_own_value_from_a_varying_index = table(
    "() -> f32",
    (
        f"{LANE} %k = constant 1.0; rocdl.readlane %k, %lane : (f32, i32) -> f32",
        "proved",
        f"{LANE} %p = cmpi eq, %lane, 0 : i32; select %p, 2.0, 3.0",
    ),
    **full(32),
)


def permuted(address, name="%x"):
    return f"{name} = rocdl.ds_bpermute {address}, %lane {BINARY};"


def read_by(other):
    return (
        LANE
        + permuted("%c0_i32")
        + f"%r, %valid = gpu.shuffle xor %x, %c{other}_i32, %c64_i32 : i32"
    )


FROM_0 = LANE + permuted("%c0_i32") + "return %x"
test_on_rdna_the_half_read_depends_on_the_own_half_and_the_named_one = table(
    "() -> i32",
    (FROM_0, "proved", read_by(1)),
    (FROM_0, "unknown", read_by(32)),
    (FROM_0, "unknown", LANE + permuted("%c128_i32") + "return %x"),
    **full(64, "rdna"),
)
test_on_rdna_the_low_bits_of_an_address_count_for_nothing = table(
    "(%a: i32 {refine.uniform}) -> i32",
    (
        LANE + permuted("%a") + "return %x",
        "proved",
        f"{LANE} %at = ori %a, 3; {permuted('%at')} return %x",
    ),
    **full(64, "rdna"),
)

test_the_upper_lanes_count_all_of_the_low_mask = table(
    "(%p: i1 {refine.uniform}) -> i32",
    (
        f"{LANE} %n = minui %lane, 32 : i32; select %p, %n, 0 : i32",
        "proved",
        f"%m = select %p, -1, 0 : i32; rocdl.mbcnt.lo %m, %c0_i32 {BINARY}",
    ),
    **full(64),
)
test_a_register_holds_an_id = table(
    "() -> i32",
    ("%x = gpu.block_id y; index_cast %x : index to i32", "proved", "rocdl.workgroup.id.y : i32"),
)
