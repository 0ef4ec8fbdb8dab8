"""Ids, `gpu.launch` and `gpu.warp_execute_on_lane_0`."""

import pytest

from tests.pairs import verdict
from tests.semantics.dialects.subgroups import launch, use, with_attributes
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table, text_of

QUAD = {"subgroup_sizes": (4,)}
TRUE = "return %true"
X = "%x = gpu.thread_id x;"


def nvvm(register):
    return f"%n = nvvm.read.ptx.sreg.{register} : i32; index_cast %n : i32 to index"


test_bounds_of_ids = table(
    "() -> i1",
    (f"{X} %n = gpu.block_dim x; cmpi ult, %x, %n : index", SAME, TRUE),
    (f"{X} %n = gpu.block_dim y; cmpi ult, %x, %n : index", DIFFERS, TRUE),
    ("%x = gpu.block_id z; %n = gpu.grid_dim z; cmpi ult, %x, %n : index", SAME, TRUE),
    (f"{X} cmpi ult, %x, %c4294967294 : index", DIFFERS, TRUE),
    ("%x = gpu.thread_id x upper_bound 8; cmpi ult, %x, %c8 : index", NARROWS_TO, TRUE),
    ("%x = gpu.thread_id x upper_bound 8; cmpi ult, %x, %c7 : index", "refuted", TRUE),
    ("%x = gpu.block_dim x upper_bound 8; cmpi ule, %x, %c8 : index", NARROWS_TO, TRUE),
    ("%x = gpu.block_dim x upper_bound 8; cmpi ult, %x, %c8 : index", "refuted", TRUE),
    ("%x = nvvm.read.ptx.sreg.ntid.x : i32; cmpi ule, %x, 1024 : i32", SAME, TRUE),
    ("%x = nvvm.read.ptx.sreg.ntid.x : i32; cmpi ult, %x, 1024 : i32", DIFFERS, TRUE),
)
test_registers_hold_the_ids = table(
    "() -> index",
    ("gpu.thread_id y", SAME, nvvm("tid.y")),
    ("gpu.thread_id y", DIFFERS, nvvm("tid.x")),
    ("gpu.grid_dim x", SAME, nvvm("nctaid.x")),
    ("gpu.thread_id x", "refuted", nvvm("tid.x range <i32, 0, 1023>")),
)


def block(x, y=1):
    return f"gpu.known_block_size = array<i32: {x}, {y}, 1>"


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        (block(8, 2), "proved"),
        (block(8, 3), "refuted"),
        ("nvvm.reqntid = array<i32: 8, 2>", "proved"),
        ("nvvm.reqntid = array<i32: 8>", "refuted"),
        ("nvvm.maxntid = array<i32: 16>", "proved"),
        ("nvvm.maxntid = array<i32: 15>", "refuted"),
        ('rocdl.flat_work_group_size = "16,16"', "proved"),
        ('rocdl.flat_work_group_size = "17,32"', "refuted"),
        ('rocdl.flat_work_group_size = "1,15"', "refuted"),
        ('rocdl.flat_work_group_size = "many"', "unsupported"),
        ("spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 2, 1]>", "proved"),
        ("spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 8, 1]>", "refuted"),
        ("gpu.known_grid_size = array<i32: 1, 1, 1>", "refuted"),
    ],
)
def test_the_target_may_state_only_sizes_that_follow_from_the_source(stated, expected):
    source = "return %c8"
    assert with_attributes(source, "gpu.block_dim x", block(8, 2), stated) == expected


ABI = "spirv.entry_point_abi = #spirv.entry_point_abi<{}>".format


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (block(8), block(16), "refuted"),
        (block(8), "nvvm.maxntid = array<i32: 4>", "refuted"),
        (block(8), "nvvm.maxntid = array<i32: 8>", "proved"),
        ("", block(8), "proved"),
        (ABI("workgroup_size = [8, 1, 1]"), ABI("workgroup_size = [1, 8, 1]"), "refuted"),
        (ABI("subgroup_size = 64"), ABI("subgroup_size = 32"), "unsupported"),
    ],
    ids=["resized", "too-small", "lowered", "added", "workgroup", "subgroup"],
)
def test_a_target_that_reads_no_id_must_keep_the_stated_sizes(old, new, expected):
    assert with_attributes("return %c8", "return %c8", old, new) == expected


@pytest.mark.parametrize(("width", "expected"), [(8, "proved"), (6, "refuted")])
@pytest.mark.parametrize(
    ("source", "target"),
    [("gpu.lane_id", f"{X} remui %x, %c4"), ("gpu.num_subgroups : index", "return %c4")],
    ids=["lane", "count"],
)
def test_threads_fill_subgroups_in_order(source, target, width, expected):
    assert with_attributes(source, target, block(width, 2), "", **QUAD) == expected


FIRST = "gpu.subgroup_broadcast {}, first_active_lane : index".format
test_what_the_lanes_share = table(
    "() -> index",
    ("gpu.block_id x", SAME, f"%b = gpu.block_id x; {FIRST('%b')}"),
    ("gpu.subgroup_id : index", SAME, f"%s = gpu.subgroup_id : index; {FIRST('%s')}"),
    ("gpu.thread_id y", DIFFERS, f"%y = gpu.thread_id y; {FIRST('%y')}"),
    ("gpu.subgroup_id upper_bound 1 : index", NARROWS_TO, "return %c0"),
    ("gpu.subgroup_id upper_bound 2 : index", "refuted", "return %c0"),
    **QUAD,
)


def total(uniform=""):
    return f'%t = gpu.subgroup_reduce add %c1_i32 {uniform} : (i32) -> i32; "a.b"(%t) : (i32) -> ()'


FOUR = '"a.b"(%c4_i32) : (i32) -> ()'
test_launches = table(
    "(%a: index {llvm.noundef})",
    (launch(use("%tx")), SAME, launch(f"{X} {use('%x')}")),
    (launch(use("%tx")), DIFFERS, launch(use("%bx"))),
    (launch(use("%nx")), SAME, launch(use("%c8"))),
    (launch(use("%gx")), SAME, launch(use("%c2"))),
    (launch(use("%ty")), SAME, launch(use("%c0"))),
    (launch(use("%a")), DIFFERS, launch(use("%a"), threads="%c7")),
    (launch(use("%a")), DIFFERS, launch(use("%a"), blocks="%c3")),
    (launch(use("%a")), ("unsupported",) * 2, use("%a") + "; return"),
    (launch("%x = arith.addi %tx, %a : index"), "vacuous", "return"),
    (launch("scf.forall (%i) in (8) {}"), "unsupported", launch(use("%a"))),
    (launch(use("%a"), blocks="%c4294967296"), "vacuous", launch(use("%tx"))),
    (launch(f"%f = {FIRST('%a')}; {use('%f')}"), SAME, launch(use("%a"))),
    (launch(total()), SAME, launch(FOUR)),
    (launch(total(), threads="%c6"), DIFFERS, launch(FOUR, threads="%c6")),
    (launch(total(), threads="%c6"), SAME, launch(total("uniform"), threads="%c6")),
    **QUAD,
)
STORE = launch("memref.store %tx, %m[%tx] : memref<8xindex>").removesuffix("return")
test_what_all_threads_stored_is_unknown_to_the_host = table(
    "(%m: memref<8xindex>) -> index",
    (f"{STORE} memref.load %m[%c0] : memref<8xindex>", "unsupported", POISON + " : index"),
)


def store(value, at="%tx", buffer="%m"):
    return f"memref.store {value}, {buffer}[{at}] : memref<8xindex>;"


def load(at, buffer="%m"):
    return f"%v = memref.load {buffer}[{at}] : memref<8xindex>;"


def exchange(result, buffer):
    swap = f"gpu.barrier; %other = arith.xori %tx, %c1 : index; {load('%other', buffer)}"
    return launch(f"{store('%tx', buffer=buffer)} {swap} {store(result)}")


def then(first, second):
    return first.removesuffix("return") + second


SCRATCH = "%s = memref.alloca() : memref<8xindex>;"
SPILL = f"{store('%tx', '%c0', '%s')} {load('%c0', '%s')} {store('%v')}"
IDLE = launch("%x = arith.addi %tx, %tx : index")
test_threads_that_are_not_followed_still_run = table(
    "(%m: memref<8xindex>)",
    (SCRATCH + exchange("%v", "%s"), "unsupported", SCRATCH + exchange("%c7", "%s")),
    (exchange("%v", "%m"), "proved", exchange("%v", "%m")),
    (launch(SCRATCH + SPILL), ("unknown", "proved"), SCRATCH + launch(SPILL)),
    (launch(SCRATCH + SPILL), SAME, launch(store("%tx"))),
    (launch(f"{load('%c0')} {store('%v', '%c0')}"), ("proved", "unknown"), launch(load("%c0"))),
)
COUNT = "%v = memref.atomic_rmw addi %c1_i32, %m[] : (i32, memref<i32>) -> i32"
RACY_COUNT = "%v = memref.load %m[] : memref<i32>; %w = arith.addi %v, %c1_i32 : i32;"
RACY_COUNT += "memref.store %w, %m[] : memref<i32>"
test_an_atomic_in_a_launch_is_no_load_and_store = table(
    "(%m: memref<i32>)", (launch(COUNT), "unsupported", launch(RACY_COUNT))
)


def test_a_barrier_counts_in_a_function_that_a_launch_calls():
    sides = (SCRATCH + exchange(result, "%s") for result in ("%v", "%c7"))
    text = text_of("(%m: memref<8xindex>)", *sides)
    text = text.replace("gpu.barrier", "func.call @wait() : () -> ()")
    assert verdict(text + "func.func private @wait() {\ngpu.barrier\nreturn\n}") == "unsupported"


TWO_LAUNCHES = then(launch(use("%tx")), launch(use("%a")))
test_the_host_runs_launches_one_by_one = table(
    "(%a: index)",
    (TWO_LAUNCHES, "proved", TWO_LAUNCHES),
    (TWO_LAUNCHES, "unknown", then(launch(f"{use('%tx')}; {use('%a')}"), IDLE)),
    (then(IDLE, f"%f = {FIRST('%a')}; {use('%f')}; return"), "unsupported", f"{use('%a')}; return"),
    **QUAD,
)
SHARED = "memref<8xindex, #gpu.address_space<workgroup>>"
test_lanes_do_not_each_get_workgroup_memory = table(
    "() -> index",
    (
        f"%m = memref.alloc() : {SHARED}; %i = gpu.lane_id; memref.store %i, %m[%i] : {SHARED};"
        f"memref.load %m[%c0] : {SHARED}",
        "unsupported",
        "return %c7",
    ),
    **QUAD,
)


def on_lane_0(body, type, id="%id", arguments=""):
    op = f"gpu.warp_execute_on_lane_0({id})[4] {arguments} -> ({type})"
    return f"%id = gpu.lane_id; %w = {op} {{; {body}; }}"


def numbered(shape, piece):
    numbers = "%n = vector.step : vector<4xindex>"
    whole = f"{numbers}; %v = vector.shape_cast %n : vector<4xindex> to vector<{shape}xindex>"
    taken = f"vector.extract %w[0, 0] : index from vector<{piece}xindex>"
    body = f"{whole}; gpu.yield %v : vector<{shape}xindex>"
    return f"{on_lane_0(body, f'vector<{piece}xindex>')}; {taken}"


CAPTURE = on_lane_0("gpu.yield %a : index", "index") + "; return %w"
PASS = on_lane_0("^bb0(%p: index):; gpu.yield %p : index", "index", arguments="args(%a : index)")
test_lane_0_computes_for_all = table(
    "(%a: index) -> index",
    (CAPTURE, NARROWS_TO, FIRST("%a")),
    (CAPTURE, DIFFERS, "return %a"),
    (CAPTURE, SAME, f"{PASS}; return %w"),
    (numbered("1x4", "1x1"), NARROWS_TO, "gpu.lane_id"),
    (numbered("2x2", "1x1"), NARROWS_TO, "gpu.lane_id"),
    (on_lane_0("gpu.yield %a : index", "index", id="%c0") + "; return %w", "vacuous", "return %a"),
    **QUAD,
)
BY_ARGUMENT = on_lane_0("gpu.yield %c0 : index", "index", id="%a") + "; return %a"
test_an_argument_may_be_the_lane_id = table(
    "(%a: index) -> index",
    (BY_ARGUMENT, NARROWS_TO, "gpu.lane_id"),
    (BY_ARGUMENT, "refuted", "return %c0"),
    (  # on the inputs that stop the source, it never gets to the UB
        f'cf.assert %false, "stop"; {BY_ARGUMENT}',
        "refuted",
        '%ok = cmpi uge, %a, %c4; cf.assert %ok, "stop"; return %a',
    ),
    **QUAD,
)
test_a_uniform_argument_is_no_lane_id = table(
    "(%a: index {refine.uniform}) -> index", (BY_ARGUMENT, "vacuous", "return %a"), **QUAD
)
test_captures_can_be_taken_for_uniform = table(
    "(%a: index) -> index",
    (CAPTURE, NARROWS_TO, "return %a"),
    (f"{PASS}; return %w", NARROWS_TO, "return %a"),
    switches=["uniform-captures"],
    **QUAD,
)
OWN_ID = on_lane_0("%x = arith.addi %a, %b : index; gpu.yield %x : index", "index", id="%a")
test_only_what_the_region_captures_is_uniform = table(
    "(%a: index, %b: index, %c: index) -> index",
    (f"{OWN_ID}; return %b", "proved", FIRST("%b")),
    (f"{OWN_ID}; return %a", "refuted", FIRST("%a")),
    (f"{OWN_ID}; return %c", "refuted", FIRST("%c")),
    switches=["uniform-captures"],
    **QUAD,
)


def on_lane_0_or_before(ops, type):
    leave = f"gpu.yield %s : {type}"
    return on_lane_0(f"{ops}; {leave}", type), f"{ops}; {on_lane_0(leave, type)}"


@pytest.mark.parametrize(
    ("ops", "type", "expected"),
    [
        ("%s = addf %x, %x", "f16", "proved"),
        ("%s = addf %x, %y", "f16", "refuted"),
        (
            "%t = addf %x, %x; %s = vector.from_elements %t, %x : vector<2xf16>",
            "vector<2xf16>",
            "proved",
        ),
    ],
)
def test_a_nan_that_each_lane_computes_from_uniform_values_is_uniform(ops, type, expected):
    inside, before = on_lane_0_or_before(ops, type)
    sides = inside.replace("%y", "%x"), before
    text = text_of(
        "(%x: f16 {refine.uniform}, %y: f16)", *(f"{s}; {use('%w', type)}; return" for s in sides)
    )
    assert verdict(text, switches=["uniform-captures"], **QUAD) == expected


test_a_captured_nan_that_is_not_computed_is_uniform_in_all_its_bits = table(
    "(%x: f16) -> f16",
    (
        f"{use('%c0')}; {on_lane_0('gpu.yield %x : f16', 'f16')}; return %w",
        "proved",
        f"{use('%c0')}; return %x",
    ),
    switches=["uniform-captures"],
    **QUAD,
)


def reader(name, stated=""):
    head = f"func.func private @{name}() -> index attributes {{{stated}}}"
    return f"{head} {{\n%x = gpu.thread_id x\nreturn %x : index\n}}\n"


@pytest.mark.parametrize(("stated", "expected"), [("", "proved"), (block(8), "refuted")])
def test_what_a_function_states_binds_the_ids_that_its_callee_reads(stated, expected):
    call = "func.call @id() : () -> index"
    text = text_of("() -> index", call, call)
    text = text.replace("@tgt() -> index", f"@tgt() -> index attributes {{{stated}}}")
    assert verdict(reader("id") + text) == expected


@pytest.mark.parametrize(("threads", "expected"), [(8, "proved"), (4, "refuted")])
def test_a_launch_must_have_the_size_that_a_callee_states(threads, expected):
    sides = (launch(f"%x = func.call @{name}() : () -> index; {use('%x')}") for name in "fg")
    callees = reader("f") + reader("g", block(threads))
    assert verdict(callees + text_of("(%a: index)", *sides)) == expected


def test_what_the_host_states_is_not_about_its_launch():
    body = launch(X + use("%x")) + " %c0"
    assert with_attributes(body, body, "", block(4)) == "proved"
