"""A verdict on GPU code names the readings that it rests on, and none that cannot matter."""

import pytest

from tests.semantics.dialects.subgroups import LANE, full, launch, readings_of, use

BINARY = ": (i32, i32) -> i32"
THREAD = "%x = gpu.thread_id x; 0"
FP8 = "%x = rocdl.cvt.f32.fp8 %c0_i32[0] : f32; 0"
FLOAT_SUM = "%f = constant 1.0 : f32; %x = gpu.subgroup_reduce add %f : (f32) -> f32; 0"


def launched(op):
    return launch(f"{op}; {use('%tx')}") + " %c0_i32"


def unless_lane_0(op):
    return f"{LANE} %p = cmpi ne, %lane, 0; scf.if %p {{; %x = {op}; }}; 0"


def tiled(whole):
    body = f"%v = constant 1 : vector<{whole}xi32>; gpu.yield %v : vector<{whole}xi32>"
    return f"{LANE} %w = gpu.warp_execute_on_lane_0(%id)[4] -> (vector<1x1xi32>) {{; {body}; }}; 0"


def group_maximum(number):
    op = "spirv.GroupNonUniformFMax <Subgroup> <Reduce> %f : f32 -> f32"
    return f"%f = constant {number} : f32; %x = {op}; 0"


def extract(index):
    op = f"spirv.VectorExtractDynamic %v[{index}] : vector<2xi32>, i32"
    return f"%v = constant 1 : vector<2xi32>; {op}"


SHUFFLE = "%r, %valid = gpu.shuffle xor %a, %c1_i32, %c{}_i32 : i32".format
GROUP_SHUFFLE = "spirv.GroupNonUniformShuffle <Subgroup> %a, %c{}_i32 : i32, i32".format
ROTATE = (LANE + "spirv.GroupNonUniformRotateKHR <Subgroup> %a, {} : i32, i32 -> i32").format
VOTE = "nvvm.vote.sync any %c{}_i32, %true -> i1".format
READ_LANE = f"rocdl.readlane %lane, %c{{}}_i32 {BINARY}".format
DPP = "rocdl.update.dpp %lane, %lane with {}, 15, 15, false : i32".format
ACROSS_ROWS = "rocdl.permlanex16 %lane, %lane, %c0_i32, %c0_i32, false, false : i32, i32"

RESTS_ON = [
    ("subgroup-rules", 4, SHUFFLE(5)),
    ("grid", 1, THREAD),
    ("thread-order", 2, LANE + THREAD),
    ("thread-order", 2, launched("%x = gpu.lane_id")),
    ("thread-order", 1, "%x = gpu.num_subgroups : index; 0"),
    ("same-threads", 1, launched("%x = arith.addi %tx, %tx : index")),
    ("device-limits", 1, "rocdl.workitem.id.x : i32"),
    ("reduction-order", 2, FLOAT_SUM),
    ("whole-warp", 4, tiled("1x4")),
    ("warp-tiles", 4, tiled("2x2")),
    ("absent-member", 32, unless_lane_0(VOTE(-1))),
    ("packed-conversion", 1, FP8),
    ("fnuz-fp8", 1, FP8),
    ("inactive-source", 32, unless_lane_0(DPP(0x111))),
    ("inactive-source", 32, unless_lane_0(ACROSS_ROWS)),
    ("dpp-first-rows", 64, LANE + DPP(0x142)),
    ("undefined-read", 32, unless_lane_0(READ_LANE(0))),
    ("undefined-read", 4, GROUP_SHUFFLE(4)),
    ("undefined-read", 2, group_maximum("0x7FC00000")),
    ("spirv-group-extremes", 2, group_maximum(1.0)),
    ("spirv-groups", 2, ROTATE("%lane")),
    ("spirv-undefined", 1, extract("%a")),
    ("gcn-defaults", 1, '%f = constant 1.0 : f32; %x = "gcn.trans_result"(%f) : (f32) -> bf16; 0'),
]
DOES_NOT_REST_ON = [
    ("subgroup-rules", 4, SHUFFLE(4)),
    ("thread-order", 1, THREAD),
    ("thread-order", 1, launched("%x = gpu.lane_id")),
    ("warp-tiles", 4, tiled("1x4")),
    ("absent-member", 32, unless_lane_0(VOTE(-2))),
    ("undefined-read", 32, unless_lane_0(READ_LANE(1))),
    ("undefined-read", 32, unless_lane_0(ACROSS_ROWS)),
    ("undefined-read", 4, GROUP_SHUFFLE(3)),
    ("undefined-read", 2, group_maximum(1.0)),
    ("spirv-groups", 2, ROTATE("%c1_i32")),
    ("spirv-undefined", 1, extract("%c1_i32")),
]


def each_of(rows):
    return pytest.mark.parametrize(("name", "size", "body"), rows, ids=[row[0] for row in rows])


@each_of(RESTS_ON)
def test_a_reading_that_is_used_is_named(name, size, body):
    assert name in readings_of("(%a: i32) -> i32", body, **full(size))


@each_of(DOES_NOT_REST_ON)
def test_a_reading_that_cannot_matter_is_left_out(name, size, body):
    assert name not in readings_of("(%a: i32) -> i32", body, **full(size))
