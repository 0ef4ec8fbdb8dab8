"""What the lane simulator cannot show of NVVM, ROCDL and SPIR-V: poison, and what is left open."""

import pytest

from tests.pairs import decision
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table, text_of

TWO = "(%a: i32, %b: i32) -> i32"
DEFINED = "(%a: i32 {llvm.noundef}, %b: i32 {llvm.noundef}) -> i32"
WARP = {"subgroup_sizes": (32,)}
FULL_WARP = WARP | {"switches": ["all-lanes-active"]}
FULL_WAVE = {"subgroup_sizes": (64,), "switches": ["all-lanes-active"]}
QUAD = {"subgroup_sizes": (4,)}
FULL_QUAD = QUAD | {"switches": ["all-lanes-active"]}
LANE = "%id = gpu.lane_id; %lane = index_cast %id : index to i32;"
BAD = "%bad = ub.poison : i32;"
BINARY = ": (i32, i32) -> i32"


def shuffle(mode, offset, width=32):
    return f"%r, %valid = gpu.shuffle {mode} %a, {offset}, %c{width}_i32 : i32"


def shfl(kind="bfly", mask="%c-1_i32", offset="%c1_i32", clamp="%c31_i32"):
    return f"nvvm.shfl.sync {kind} {mask}, %a, {offset}, {clamp} : i32 -> i32"


def lane_id(bounds):
    return f"nvvm.read.ptx.sreg.laneid range <i32, {bounds}> : i32"


test_nvvm = table(
    TWO,
    (shuffle("xor", "%c1_i32"), SAME, shfl()),
    (f"{BAD} {shfl(offset='%bad')}", SAME, POISON),
    (f"{BAD} {shfl(clamp='%bad')}", SAME, POISON),
    (f"%bad = addi %c-1_i32, %b; {shfl(mask='%c65535_i32')}", "vacuous", POISON),
    (f"%m = ori %b, -1; {shfl()}", "refuted", f"%m = ori %b, -1; {shfl(mask='%m')}"),
    (  # lane 0 waits for all, and the others do not wait for it
        f"{LANE} %z = cmpi eq, %lane, 0; %m = select %z, -1, -2; {shfl(mask='%m')}",
        "vacuous",
        POISON,
    ),
    (f"{LANE} return %lane", SAME, lane_id("0, 32")),
    (f"{LANE} return %lane", SAME, lane_id("-5, 32")),
    (lane_id("0, 31"), NARROWS_TO, lane_id("0, 32")),
    (lane_id("1, 0"), NARROWS_TO, lane_id("0, 32")),
    **FULL_WARP,
)

SUM = "gpu.subgroup_reduce add %a : (i32) -> i32"
test_an_absent_member_may_or_may_not_have_exited = table(
    TWO, (SUM, "unknown", "nvvm.redux.sync add %a, %c-1_i32 : i32 -> i32"), **WARP
)


IN_BOTH_ARMS = (
    f"{LANE} %odd = trunci %lane : i32 to i1; %r = scf.if %odd -> i32 {{; %x = {shfl()}; "
    f"scf.yield %x : i32; }} else {{; %y = {shfl()}; scf.yield %y : i32; }}"
)
test_members_in_two_branches_may_meet = table(DEFINED, (IN_BOTH_ARMS, "unknown", "7"), **FULL_WARP)


def on_floats(op):
    """Lane 0 holds a NaN, and the others 1."""
    return f"{LANE} %z = cmpi eq, %lane, 0 : i32; %f = select %z, 0x7FC00000, 1.0; {op}"


test_redux_skips_a_nan_unless_told_not_to = table(
    "() -> f32",
    (on_floats("nvvm.redux.sync fmax %f, %c-1_i32 : f32 -> f32"), SAME, "1.0"),
    (on_floats("nvvm.redux.sync fmax %f, %c-1_i32 {nan = true} : f32 -> f32"), "refuted", "1.0"),
    **FULL_WARP,
)


def low_count(attributes):
    return f"rocdl.mbcnt.lo %c-1_i32, %c0_i32 {{res_attrs = [{{{attributes}}}]}} {BINARY}"


def dpp(control, rows=15):
    return f"rocdl.update.dpp %b, %a with {control}, {rows}, 15, false : i32"


UP_TO = "llvm.range = #llvm.constant_range<i32, 0, {}>".format
test_rocdl = table(
    TWO,
    (f"{LANE} minui %lane, 32", SAME, low_count(f"llvm.noundef, {UP_TO(33)}")),
    (low_count(UP_TO(32)), NARROWS_TO, low_count(UP_TO(33))),
    (low_count(f"llvm.noundef, {UP_TO(32)}"), "vacuous", POISON),
    (low_count("llvm.inreg"), "unsupported", POISON),
    (f"{BAD} rocdl.mbcnt.hi %bad, %c0_i32 {BINARY}", SAME, POISON),
    (f"{BAD} rocdl.mbcnt.hi %c0_i32, %bad {BINARY}", SAME, POISON),
    (f"{BAD} rocdl.ds_bpermute %bad, %a {BINARY}", SAME, POISON),
    (f"{BAD} rocdl.readlane %a, %bad {BINARY}", SAME, POISON),
    (f"{BAD} rocdl.permlanex16 %a, %a, %c0_i32, %bad, true, true : i32, i32", SAME, POISON),
    (f"rocdl.ds_swizzle %a, %b {BINARY}", "unsupported", POISON),
    (f"rocdl.ds_swizzle %a, %c49152_i32 {BINARY}", "unsupported", POISON),
    (shuffle("xor", "%c32_i32", 64), DIFFERS, "amdgpu.swizzle_bitmode %a 31 0 32 : i32"),
    (dpp(0x100), "unsupported", POISON),
    (dpp(0x142), SAME, "amdgpu.dpp %b %a row_bcast_15 : i32"),
    (dpp(0x142, rows=14), "unknown", dpp(0x142)),
    **FULL_WAVE,
)

ACROSS_HALVES = f"{LANE} %n = xori %lane, 32; %at = muli %n, 4; rocdl.ds_bpermute %at, %a {BINARY}"
test_bpermute_crosses_halves = table(
    TWO, (shuffle("xor", "%c32_i32", 64), SAME, ACROSS_HALVES), **FULL_WAVE
)
test_but_perhaps_not_on_rdna = table(
    DEFINED,
    (shuffle("xor", "%c32_i32", 64), "unknown", ACROSS_HALVES),
    subgroup_sizes=(64,),
    switches=["all-lanes-active", "rdna"],
    seconds_if_unknown=3,
)
test_a_shuffle_by_any_offset_is_a_bpermute = table(
    TWO,
    (
        f"%by = andi %b, 63; {shuffle('down', '%by', 64)}",
        "proved",
        f"{LANE} %n = addi %lane, %b; %at = muli %n, 4; rocdl.ds_bpermute %at, %a {BINARY}",
    ),
    subgroup_sizes=(64,),
)


def dpp_sum(*controls):
    steps = (
        f"%d{n} = rocdl.update.dpp %s{n}, %s{n} with {control}, 15, 15, true : f32; "
        f"%s{n + 1} = addf %s{n}, %d{n}"
        for n, control in enumerate(controls)
    )
    return ";".join([*steps, f"return %s{len(controls)}"])


QUAD_SUM = "gpu.subgroup_reduce add %s0 uniform cluster(size = 4) : (f32) -> f32"
test_a_tree_of_dpp_reads_is_one_order_of_a_float_sum = table(
    "(%s0: f32) -> f32",
    (QUAD_SUM, "proved", dpp_sum(0xB1, 0x4E)),
    (QUAD_SUM, "refuted", dpp_sum(0xB1, 0xB1)),
    switches=["nans-equal"],
    **WARP,
)


def group(name, operands, types="i32, i32"):
    return f"spirv.GroupNonUniform{name} <Subgroup> {operands} : {types}"


test_spirv = table(
    TWO,
    (shuffle("xor", "%c1_i32", 4), "proved", group("ShuffleXor", "%a, %c1_i32")),
    (f"{BAD} {group('Shuffle', '%a, %bad')}", SAME, POISON),
    (POISON, NARROWS_TO, group("Shuffle", "%a, %c4_i32")),
    (group("Shuffle", "%a, %c4_i32"), NARROWS_TO, "7"),
    ("spirv.GroupIAdd <Workgroup> <Reduce> %a : i32", "unsupported", POISON),
    ("spirv.GroupIAdd <Subgroup> <ClusteredReduce> %a : i32", "vacuous", POISON),
    (SUM, "refuted", "spirv.GroupIAdd <Subgroup> <Reduce> %a : i32"),
    (SUM, SAME, group("IAdd", "<Reduce> %a", "i32 -> i32")),
    **QUAD,
)
test_spirv_votes_pass_on_poison = table(
    "(%p: i1) -> i1",
    ("gpu.subgroup_reduce or %p : (i1) -> i1", SAME, group("Any", "%p", "i1")),
    ("gpu.subgroup_reduce and %p : (i1) -> i1", SAME, group("All", "%p", "i1")),
    (f"{BAD} {group('AllEqual', '%bad', 'i32, i1')}", SAME, POISON),
    (
        f"%f = constant 0x7FC00000 : f32; {group('AllEqual', '%f', 'f32, i1')}",
        SAME,
        "%r = xori 0, 0",
    ),
    **QUAD,
)
MAXIMUM = group("FMax", "<Reduce> %f", "f32 -> f32")
test_spirv_extremes = table(
    "() -> f32",
    (on_floats(MAXIMUM), SAME, "1.0"),
    (f"%f = constant 0x7FC00000; {MAXIMUM}", NARROWS_TO, "1.0"),
    (f"%f = ub.poison; {MAXIMUM}", SAME, POISON),
    **FULL_QUAD,
)


def first_of(op, type):
    return f"%v = {op}; vector.extract %v[0] : {type.partition('x')[2][:-1]} from {type}"


HALVES, BYTES = "vector<2xf16>", "vector<4xf8E4M3FNUZ>"
TOWARD_ZERO = "%bad = ub.poison : f32; " + first_of(f"rocdl.cvt.pkrtz %a, %bad : {HALVES}", HALVES)
test_packing_halves = table(
    "(%a: f32) -> f16",
    ("truncf %a toward_zero : f32 to f16", SAME, TOWARD_ZERO),
    ("truncf %a : f32 to f16", DIFFERS, TOWARD_ZERO),
)
INTO_WORD = f"amdgpu.packed_trunc_2xfp8 %a, undef into undef[word {{}}] : f32 to {BYTES}".format
test_packing_bytes = table(
    "(%a: f32) -> f8E4M3FNUZ",
    ("truncf %a : f32 to f8E4M3FNUZ", SAME, first_of(INTO_WORD(0), BYTES)),
    ("truncf %a : f32 to f8E4M3FNUZ", "refuted", first_of(INTO_WORD(1), BYTES)),
)
LOWERED = "%i = builtin.unrealized_conversion_cast %a : f8E5M2 to i8; %w = extui %i : i8 to i32"
test_lowering_a_byte_to_rocdl = table(
    "(%a: f8E5M2) -> f32",
    ("extf %a : f8E5M2 to f32", SAME, f"{LOWERED}; rocdl.cvt.f32.bf8 %w[0] : f32"),
    ("extf %a : f8E5M2 to f32", DIFFERS, f"{LOWERED}; rocdl.cvt.f32.fp8 %w[0] : f32"),
    ("extf %a : f8E5M2 to f32", "refuted", f"{LOWERED}; rocdl.cvt.f32.bf8 %w[3] : f32"),
    ("extf %a : f8E5M2 to f32", "unsupported", f"{LOWERED}; rocdl.cvt.f32.bf8 %w[4] : f32"),
    ("extf %a : f8E5M2 to f32", "unsupported", f"{LOWERED}; rocdl.cvt.f32.bf8 %w[-4] : f32"),
    switches=["ocp-fp8", "nans-equal"],
)
test_unpacking_a_byte = table(
    "(%a: f8E5M2) -> f32",
    ("extf %a : f8E5M2 to f32", SAME, "amdgpu.ext_packed_fp8 %a[0] : f8E5M2 to f32"),
    ("extf %a : f8E5M2 to f32", "refuted", "amdgpu.ext_packed_fp8 %a[1] : f8E5M2 to f32"),
)


@pytest.mark.parametrize(
    ("op", "size"),
    [(shfl(), 64), (dpp(0x140), 16), ("amdgpu.permlane_swap %a 32 : i32", 32)],
    ids=["nvvm", "dpp", "permlane"],
)
def test_an_op_means_nothing_at_a_size_that_its_target_lacks(op, size):
    found = decision(text_of(TWO, op, "return %a"), subgroup_sizes=(size,))
    assert found.reason.endswith(f"in a subgroup of {size} lanes is not supported")


LANE_3 = f"%x = rocdl.readlane %a, %c3_i32 {BINARY};"
WAVE_SHIFT = "amdgpu.dpp %b %a wave_shl : i32"
test_what_readlane_gets_from_an_inactive_lane_is_uniform = table(
    TWO, (f"{LANE_3} rocdl.readfirstlane %x : i32", "proved", f"{LANE_3} return %x"), **WARP
)
test_wave32_has_no_wave_shifts = table(TWO, (WAVE_SHIFT, "unsupported", WAVE_SHIFT), **WARP)
test_rdna_has_no_wave_shifts = table(
    TWO, (WAVE_SHIFT, "unsupported", WAVE_SHIFT), subgroup_sizes=(64,), switches=["rdna"]
)
