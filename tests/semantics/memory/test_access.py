"""Loads and stores: under a condition, below an alignment, between lanes and in a race."""

import pytest

from proofs.kernel.refinement import query_for
from semantics.execution.settings import Goal
from semantics.memory.access import is_aligned
from semantics.terms import TRUE, all_of, constant
from semantics.terms.traversal import Evaluator, variables
from tests.pairs import decision, execution_settings, read_claim, verdict
from tests.semantics.memory.logs import executed
from tests.semantics.memory.test_views import buffer
from tests.semantics.tables import POISON, SAME, UB, results, table, text_of

D = " {llvm.noundef}"
M = "memref<4xi8>"


def put(value, index, name="%m"):
    return f"memref.store {value}, {name}[{index}] : {M};"


def get(index, name="%m"):
    return f"memref.load {name}[{index}] : {M}"


def add(index):
    return f"%old = memref.atomic_rmw addi %c1_i8, %m[{index}] : (i8, {M}) -> i8;"


NEW = f"%m = memref.alloca() : {M};" + put("%c0_i8", "%c0")
OTHER = f"%k = memref.alloca() : {M};"
EITHER = f"%e = select %p, %m, %k : {M};"

test_a_store_happens_only_where_it_is_reached = table(
    f"(%x: i8, %p: i1{D}) -> i8",
    (f"{NEW} scf.if %p {{; {put('%x', '%c0')} }}; {get('%c0')}", SAME, "select %p, %x, 0"),
    (NEW + OTHER + EITHER + put("%x", "%c0", "%e") + get("%c0"), SAME, "select %p, %x, 0"),
    (NEW + OTHER + put("%x", "%c0", "%k") + EITHER + get("%c0", "%e"), SAME, "select %p, 0, %x"),
)


def aligned(start, index, wanted):
    allocation = f"%m = memref.alloca() {{alignment = {start}}} : {M};"
    return f"{allocation} %v = memref.load %m[%c{index}] {{alignment = {wanted}}} : {M}; 0"


test_alignment = results("i8", (aligned(4, 0, 4), 0), (aligned(2, 2, 2), 0), (aligned(4, 2, 4), UB))
test_nothing_promises_more_alignment_than_the_allocation_has = table(
    "() -> i8",
    ("0", "unknown", aligned(2, 0, 4)),
    ("0", "unknown", aligned(2, 0, 8)),
    (aligned(2, 0, 4), "unknown", aligned(2, 0, 8)),
    (aligned(2, 1, 4), "vacuous", "0"),
)


def test_an_alignment_need_not_be_a_power_of_two():
    found = (is_aligned(None, buffer(alignment=6), constant(n, 4), 3) for n in range(16))
    assert [n for n, holds in enumerate(found) if holds is TRUE] == [0, 3, 6, 9, 12, 15]


def at_once(first, second, before=NEW + OTHER):
    """Two iterations of a parallel loop."""
    body = f"%p = cmpi eq, %i, %c0 : index; scf.if %p {{; {first} }} else {{; {second} }};"
    return f"{before} scf.forall (%i) in (2) {{; {body} }}; 0"


READ, WRITE = f"%v = {get('%c0')};", put("%c1_i8", "%c0")
COPY_OUT, COPY_IN = (f"memref.copy {way} : {M} to {M};" for way in ("%m, %k", "%k, %m"))

test_which_accesses_race = results(
    "i8",
    (at_once(READ, READ), 0),
    (at_once(READ, WRITE), UB),
    (at_once(WRITE, WRITE), UB),
    (at_once(WRITE + READ, ""), 0),
    (at_once(WRITE, put("%c1_i8", "%c1")), 0),
    (at_once(add("%c0"), READ), UB),
    (at_once(add("%c0"), WRITE), UB),
    (at_once(COPY_OUT, READ), 0),
    (at_once(COPY_OUT, OTHER.replace("%k", "%o") + put("%c1_i8", "%c0", "%o")), 0),
)
test_atomics_do_not_race = table("() -> i8", (at_once(add("%c0"), add("%c0")), "proved", "0"))


@pytest.mark.parametrize(
    ("first", "second"), [(COPY_IN, READ), (WRITE, COPY_OUT)], ids=["copy first", "copy second"]
)
def test_a_copy_that_may_race_is_named_as_unsupported(first, second):
    found = decision(text_of("() -> i8", at_once(first, second), "0"))
    assert (found.verdict, "memref.copy in a parallel" in found.reason) == ("unsupported", True)


def unless(condition, line):
    return f"scf.if {condition} {{; }} else {{; {line} }};"


def assumed(condition):
    return f"llvm.intr.assume {condition} : i1; 0"


APART = "%apart = cmpi ne, %j, %c0 : index; %inside = cmpi ult, %j, %c4 : index;"
test_a_race_needs_both_accesses_at_one_place = table(
    f"(%x: i8, %q: i1{D}, %j: index{D}) -> i8",
    (at_once(unless("%q", READ), WRITE), SAME, assumed("%q")),
    (at_once(READ, unless("%q", WRITE)), SAME, assumed("%q")),
    (
        at_once(READ, put("%x", "%j")),
        SAME,
        f"{APART} %ok = andi %apart, %inside : i1;" + assumed("%ok"),
    ),
)

LANE = "%l = gpu.lane_id; %first = cmpi eq, %l, %c0 : index; %own = index_cast %l : index to i8;"
WORD = (
    f"%w = memref.view %m[%at][] : {M} to memref<i16>; memref.store %c257_i16, %w[] : memref<i16>;"
)
TWO_LANES = {"subgroup_sizes": (2,), "switches": ["all-lanes-active"]}
SHARED = f"(%x: i8, %m: {M} {{refine.uniform, llvm.noundef}}) -> i8"


def leaving(lines, expected):
    """The lines leave this in the second element."""
    start, end = f"{LANE} {lines}", f"{put('%c0_i8', '%c1')} return %v"
    return f"{start} %v = {get('%c1')}; {end}", SAME, f"{start} %v = {expected}; {end}"


test_lanes_that_store_to_one_place = table(
    SHARED,
    leaving(put("%own", "%c1"), POISON),
    leaving(put("%c7_i8", "%c1") + put("%c8_i8", "%c1"), "constant 8"),
    leaving(put("%own", "%l"), "constant 1"),
    leaving(unless("%first", put("%own", "%c1")), "constant 1"),
    leaving(
        put("%c0_i8", "%c1") + f"%o = memref.atomic_rmw addi %c1_i8, %m[%c1] : (i8, {M}) -> i8;",
        "constant 2",
    ),
    leaving("%at = addi %l, 0 : index;" + WORD, POISON),
    leaving("%z = shrui %l, 1 : index; %at = addi %z, 1 : index;" + WORD, "constant 1"),
    **TWO_LANES,
)

test_each_lane_has_its_own_allocations = table(
    "(%x: i8) -> i8",
    (LANE + NEW + put("%own", "%c0") + get("%c0"), SAME, LANE + "return %own"),
    **TWO_LANES,
)

test_an_inactive_lane_clashes_with_none = table(
    SHARED.replace("%x: i8", f"%x: i8{D}, %p: i1{D}"),
    (
        f"{LANE} %go = xori %first, %true : i1; %both = ori %go, %p : i1;"
        f"scf.if %both {{; {put('%own', '%c1')} }}; 0",
        "refuted",
        f"{LANE} {put('%c0_i8', '%c1')} 0",
    ),
    **TWO_LANES,
)


def test_a_verdict_on_lanes_that_store_names_its_reading():
    side = LANE + put("%own", "%l") + "0"
    found = decision(text_of(SHARED, side, side), **TWO_LANES)
    assert "lockstep-memory" in [each.name for each in found.assumptions]


HUGE = "%m = memref.alloc(%n) : memref<?xi64>;"
IS_COUNTABLE = f"cmpi slt, %n, %c{2**60} : index"
GRID = "%m = memref.alloc(%n, %n) : memref<?x?xi8>;"
NATURAL = "%ok = cmpi sge, %n, %c0 : index; llvm.intr.assume %ok : i1;"

test_only_the_sources_allocation_is_known_to_succeed = table(
    f"(%n: index{D}) -> i1",
    (NATURAL + HUGE + IS_COUNTABLE, "proved", "return %true"),
    (NATURAL + HUGE + IS_COUNTABLE.replace(str(2**60), str(2**60 - 1)), "refuted", "return %true"),
    (NATURAL + IS_COUNTABLE, "unknown", HUGE + "return %true"),
)

LIST = "memref<?xi8>"


def recast(more):
    return (
        f"%s = memref.dim %m, %c0 : {LIST}; %n = addi %s, {more} : index;"
        "%v = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1]"
        f" : {LIST} to {LIST};"
    )


AGAIN, LONGER = recast(0), recast(1)
test_an_argument_lies_within_its_buffer = table(
    f"(%x: i8, %m: {LIST}{D}, %i: index{D}) -> i8",
    (f"memref.load %m[%i] : {LIST}", SAME, f"{AGAIN} memref.load %v[%i] : {LIST}"),
    (f"{LONGER} memref.load %v[%i] : {LIST}", "refuted", f"memref.load %m[%i] : {LIST}"),
)


@pytest.mark.parametrize("element", ["complex<f32>", "memref<i8>", "vector<[2]xi8>"])
def test_only_numbers_are_read(element):
    side = f"%v = memref.load %m[] : memref<{element}>; 0"
    assert verdict(text_of(f"(%x: i8, %m: memref<{element}>) -> i8", side, "0")) == "unsupported"


def test_a_load_is_as_much_work_as_the_stores_that_it_may_read():
    def work(loaded):
        side = OTHER + put("%x", "%i") * 3 + f"%u = {get('%j', loaded)}; {get('%c0', loaded)}"
        (pair,) = read_claim(
            text_of(f"(%x: i8, %m: {M}, %i: index, %j: index) -> i8", side, "0")
        ).pairs
        return query_for(pair, execution_settings()).execution.source.work

    assert work("%m") - work("%k") == 6


test_a_load_out_of_bounds_rules_out_no_input = table(
    f"(%x: i8, %m: {LIST}{D}) -> i8",
    (
        f"{AGAIN} memref.load %v[%c0] : {LIST}",
        "refuted",
        f"%u = memref.load %m[%c-1] : {LIST}; memref.load %m[%c0] : {LIST}",
    ),
)

test_a_view_that_is_not_chosen_may_overrun = table(
    f"(%x: i8, %p: i1{D}) -> i8",
    (
        f"%m = memref.alloc(%c1) : {LIST}; %k = memref.alloc(%c2) : {LIST}; {LONGER}"
        f"%e = select %p, %k, %v : {LIST}; %u = memref.load %e[%c1] : {LIST}; 0",
        SAME,
        assumed("%p"),
    ),
)

FREE, ON_THE_HEAP = f"memref.dealloc %m : {M};", f"%m = memref.alloc() : {M};"
test_a_free_may_race_with_a_load = table(
    "() -> i8", (at_once(READ, FREE, ON_THE_HEAP), "unsupported", "0")
)

ODD = put("%c1_i8", "%c1") + add("%c1")
test_an_index = results(
    "i8",
    (NEW + ODD + get("%c1"), 2),
    (f"{NEW} affine.store %c7_i8, %m[1] : {M}; {get('%c1')}", 7),
    (f"{NEW} %i = ub.poison : index; {get('%i')}", UB),
)


def test_one_lane_rests_on_no_reading_of_lanes():
    readings = executed("(%x: i8)", NEW).inputs.readings
    assert "lockstep-memory" not in [each.name for each in readings.assumptions]


def test_an_access_is_more_work_than_another_op_only_in_a_loop():
    def more_work(around):
        load, other = (
            executed(f"(%x: i8, %m: {M}, %i: index)", around.format(op)).source.work
            for op in (f"%v = {get('%i')};", "%v = addi %x, %x;")
        )
        return load - other

    assert more_work("{}") == 0 < more_work("scf.for %n = %c0 to %c1 step %c1 {{; {} }};")


def axioms(lines, goal=Goal.PROOF):
    """After the lines, there is a load from the argument."""
    signature, load = f"(%x: i8, %m: {LIST}{D}, %i: index{D})", f"memref.load %m[%i] : {LIST};"
    return executed(signature, f"{lines} %w = {load}", goal=goal).inputs.axioms


OVERRUNS = f"{AGAIN} %u = memref.load %v[%c0] : {LIST};"


@pytest.mark.parametrize(
    ("lines", "goal", "is_told"),
    [(OVERRUNS, Goal.PROOF, True), ("", Goal.PROOF, False), (OVERRUNS, Goal.REFUTATION, False)],
    ids=["ends matter", "they do not", "a replay"],
)
def test_only_a_proof_that_needs_it_is_told_that_an_element_is_in_its_buffer(lines, goal, is_told):
    assert ("arg2" in {each.payload for each in variables(*axioms(lines, goal))}) is is_told


def test_an_index_out_of_bounds_is_still_an_input():
    assert Evaluator(all_of(axioms(OVERRUNS)))({"arg1.size0": 1, "arg1.end": 2, "arg2": 5})


def test_a_free_can_race_only_where_it_happens():
    execution = executed(f"(%x: i8, %q: i1{D})", ON_THE_HEAP + unless("%q", FREE))
    (access,) = execution.source.accesses
    assert [Evaluator(access.guard)({"arg1": q}) for q in (0, 1)] == [1, 0]


PAIR, PAIRS = "vector<2xi8>", "memref<2xvector<2xi8>>"
BOTH_PAIRS = f"%m = memref.alloca() : {PAIRS};" + "".join(
    f"memref.store {name}, %m[%c{n}] : {PAIRS};" for n, name in enumerate(("%a", "%b"))
)
test_vectors_in_memory = table(
    f"(%a: {PAIR}, %b: {PAIR}) -> {PAIR}",
    (f"{BOTH_PAIRS} memref.load %m[%c0] : {PAIRS}", SAME, "return %a"),
)


def test_only_numbers_are_stored():
    side = "memref.store %k, %m[] : memref<memref<i8>>;"
    text = text_of("(%x: i8, %k: memref<i8>, %m: memref<memref<i8>>)", side, "")
    assert verdict(text) == "unsupported"
