"""A counterexample shows which lane each lane read a value from."""

import pytest

from tests.pairs import decision
from tests.semantics.dialects.subgroups import LANE, full
from tests.semantics.tables import POISON, text_of

FROM = "gpu.subgroup_broadcast %lane, specific_lane {} : i32".format
SHUFFLE = "%r, %valid = gpu.shuffle {} %lane, {}, %c4_i32 : i32".format
IN_UPPER_HALF = (
    "%p = cmpi uge, %lane, 2; %r = scf.if %p -> i32 {; "
    "%x = gpu.subgroup_broadcast %lane, first_active_lane : i32; scf.yield %x : i32; "
    "} else { scf.yield %lane : i32 }"
)
ON_LANE_0 = "gpu.warp_execute_on_lane_0(%id)[4] -> (i32) {; gpu.yield %lane : i32; }"
NONE = (None,) * 4

READS = {
    "broadcast": (FROM("%c2_i32"), (2, 2, 2, 2)),
    "broadcast from past the last lane": (FROM("%c4_i32"), NONE),
    "broadcast from a varying lane": (FROM("%lane"), NONE),
    "broadcast from the first active lane": (IN_UPPER_HALF, (None, None, 2, 2)),
    "shuffle": (SHUFFLE("down", "%c1_i32"), (1, 2, 3, None)),
    "shuffle by poison": (f"%bad = {POISON}; {SHUFFLE('xor', '%bad')}", NONE),
    "rotate": ("%r, %valid = gpu.rotate %lane, 1, 2 : i32", (1, 0, None, None)),
    "region on lane 0": (f"%r = {ON_LANE_0}", (0, 0, 0, 0)),
    "spirv": (
        "spirv.GroupNonUniformShuffleUp <Subgroup> %lane, %c1_i32 : i32, i32",
        (None, 0, 1, 2),
    ),
    "nvvm, where a lane out of range reads itself": (
        "nvvm.shfl.sync up %c-1_i32, %lane, %c1_i32, %c0_i32 : i32 -> i32",
        (0, *range(31)),
    ),
}


@pytest.mark.parametrize(("op", "expected"), READS.values(), ids=READS)
def test_the_trace_names_the_lanes_read(op, expected):
    found = decision(text_of("() -> i32", "77", LANE + op), **full(len(expected)))
    assert [step.read_from for step in found.counterexample.target if step.read_from] == [expected]
