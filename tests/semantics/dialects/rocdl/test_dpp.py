"""DPP's control words, lane by lane, as AMD's manuals have them."""

import pytest

from semantics.errors import Unsupported
from tests.semantics.dialects.subgroups import A, B, in_lanes, unverified


def dpp(control):
    return f"rocdl.update.dpp %b, %a with {control}, 15, 15, false : i32"


def by_name(kind, properties=""):
    properties = f"kind = #amdgpu.dpp_perm<{kind}>{properties}"
    return unverified("amdgpu.dpp", "%b, %a", properties, "(i32, i32) -> i32")


def reading(source, size=32):
    """A lane without a source keeps its old value."""
    return [B + lane if source(lane) is None else A + source(lane) for lane in range(size)]


ROW_SHIFTED = reading(lambda i: i - 1 if i % 16 else None)
PATTERNS = {
    "row_shr 1": (0x111, ROW_SHIFTED),
    "row_ror 1": (0x121, reading(lambda i: i - 1 if i % 16 else i + 15)),
    "wave_shr": (0x138, reading(lambda i: i - 1 if i else None, 64)),
    "row_share 3": (0x153, [A + 3] * 16 + [A + 19] * 16),
    "row_xmask 5": (0x165, reading(lambda i: i ^ 5)),
    "row_bcast_31": (0x143, [{A + i, B + i, 0} for i in range(32)] + [A + 31] * 32),
}


@pytest.mark.parametrize(("control", "expected"), PATTERNS.values(), ids=PATTERNS)
def test_which_lane_a_pattern_reads(control, expected):
    assert in_lanes(dpp(control), len(expected)) == expected


@pytest.mark.parametrize("control", [0x110, 0x120, 0x131, 0x135, 0x139, 0x13D, 0x144], ids=hex)
def test_a_word_between_the_patterns_is_refused(control):
    with pytest.raises(Unsupported, match=f"control {control:#x}"):
        in_lanes(dpp(control), 32)


def test_by_default_every_lane_is_written_and_none_is_zeroed():
    assert in_lanes(by_name("row_shr", ", permArgument = 1 : i32"), 32) == ROW_SHIFTED


@pytest.mark.parametrize(
    "op",
    [by_name("row_shl", ", permArgument = 17 : i32"), by_name("row_shl")],
    ids=["too far", "no distance"],
)
def test_a_named_pattern_does_not_spill_into_another(op):
    with pytest.raises(Unsupported, match=r"row_shl\(\d+\) of amdgpu\.dpp"):
        in_lanes(op, 32)


def test_an_unknown_pattern_is_refused():
    op = by_name("xor").replace("amdgpu.dpp_perm", "gpu.shuffle_mode")  # so that it parses
    with pytest.raises(Unsupported, match="xor"):
        in_lanes(op, 32)
