"""The sizes of blocks and grids, and the ids that follow from them."""

import pytest

from semantics.execution.executor import execute
from tests.pairs import execution_settings, read_claim
from tests.semantics.dialects.subgroups import full, launch, use, with_attributes
from tests.semantics.tables import SAME, table, text_of

TRUE = "return %true"
SUBGROUP = "%x = gpu.subgroup_id : index;"
COUNT = "%n = gpu.num_subgroups : index;"
SHOWS_COUNT = COUNT + use("%n")


def block(x, y=1):
    return f"gpu.known_block_size = array<i32: {x}, {y}, 1>"


def holds(claim, stated, **settings):
    return with_attributes(TRUE, claim, stated, stated, "i1", **settings)


LARGEST_BLOCK = block(65535, 65537)  # 2^32 - 1 threads
CLAIMS = {
    "two threads have two ids": (
        "%x = gpu.thread_id x; cmpi eq, %x, %c0 : index",
        block(2),
        1,
        "refuted",
    ),
    "a limit binds though the source reads no id": (
        "%x = gpu.block_dim x; %y = gpu.block_dim y; %z = gpu.block_dim z; return %true",
        "nvvm.maxntid = array<i32: 8>",
        1,
        "proved",
    ),
    "two lanes take threads in turn": (
        "%x = gpu.thread_id x; %m = remui %x, %c2 : index; %i = gpu.lane_id;"
        "cmpi eq, %m, %i : index",
        block(4),
        2,
        "proved",
    ),
    "one thread left over is a subgroup": (
        f"{COUNT} cmpi eq, %n, %c2 : index",
        block(5),
        4,
        "proved",
    ),
    "that subgroup runs": (f"{SUBGROUP} cmpi eq, %x, %c0 : index", block(5), 4, "refuted"),
    "the last subgroup of the largest block runs": (
        f"{SUBGROUP} cmpi ne, %x, %c2147483647 : index",
        LARGEST_BLOCK,
        2,
        "refuted",
    ),
}


@pytest.mark.parametrize(("claim", "stated", "lanes", "expected"), CLAIMS.values(), ids=CLAIMS)
def test_what_follows_from_stated_sizes(claim, stated, lanes, expected):
    assert holds(claim, stated, subgroup_sizes=(lanes,)) == expected


@pytest.mark.parametrize(
    "sizes",
    ["array<i32>", "array<i32: 1, 1, 1, 1>", "array<i32: 4, 0>", "array<i32: -4>", '"many"', "4"],
)
def test_stated_sizes_must_be_one_to_three_positive_numbers(sizes):
    stated = f"known_block_size = {sizes}"
    assert holds("%x = gpu.block_dim x; return %true", stated) == "unsupported"


def test_a_block_may_lie_strictly_inside_a_range_of_sizes():
    in_range = 'rocdl.flat_work_group_size = "1,32"'
    assert with_attributes("return %c8", "gpu.block_dim x", block(8), in_range) == "proved"


def test_an_entry_point_may_keep_its_subgroup_size():
    stated = "spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size = 32>"
    assert holds(TRUE, stated) == "proved"


test_an_upper_bound_is_unsigned = table(
    "() -> i1",
    (f"%x = gpu.global_id x upper_bound {-(2**63)}; cmpi sge, %x, %c0 : index", "proved", TRUE),
    (TRUE, "refuted", f"%x = gpu.global_id x upper_bound {-(2**63)}; return %true"),
)

# With unknown sizes these are facts about products of three numbers, too hard for a solver alone.
test_subgroup_ids_in_a_block_of_any_size = table(
    "() -> i1",
    (TRUE, "proved", f"{SUBGROUP} {COUNT} cmpi ult, %x, %n : index"),
    (
        TRUE,
        "proved",
        f"{SUBGROUP} %y = gpu.subgroup_broadcast %x, first_active_lane : index;"
        "cmpi eq, %x, %y : index",
    ),
    **full(2),
)
test_no_subgroup_id_is_the_largest_word = table(
    "() -> i1", (TRUE, "proved", f"{SUBGROUP} cmpi ule, %x, %c4294967294 : index"), **full(1)
)


def counting(threads, rows, layers=1, op=SHOWS_COUNT):
    return launch(op, "%c1", *(f"%c{size}" for size in (threads, rows, layers)))


HUGE = 2**31, 2**31, 4  # its threads number 0 in 64 bits
test_only_a_block_of_under_2_to_the_32_threads_has_subgroups = table(
    "(%a: index)",
    (counting(65535, 65537), SAME, counting(65535, 65537, op=use("%c4294967295"))),
    (counting(65536, 65536, op=use("%c4294967296")), "refuted", counting(65536, 65536)),
    (counting(*HUGE, op=use("%c0")), "refuted", counting(*HUGE, op=SUBGROUP + use("%c0"))),
    **full(1),
)

SUM = "%n = gpu.subgroup_reduce add %c1_i32 : (i32) -> i32;"
test_a_launch_has_just_its_own_threads = table(
    "(%a: index)",
    (
        launch(SUM + use("%n", "i32"), threads="%c3"),
        SAME,
        launch(use("%c3_i32", "i32"), threads="%c3"),
    ),
    (
        launch(use("%c4_i32", "i32"), threads="%c3"),
        "refuted",
        launch(f"%x = gpu.thread_id x; {SUM} {use('%n', 'i32')}", threads="%c3"),
    ),
    (
        launch(f"{SUM} %p = cmpi ult, %bx, %c2 : index; {use('%p', 'i1')}"),
        "proved",
        launch(use("%true", "i1")),
    ),
    **full(4),
)


def test_reading_an_id_again_adds_no_axiom():
    def axioms(body):
        (pair,) = read_claim(text_of("() -> index", body, body)).pairs
        return execute(pair.source, pair.target, execution_settings(subgroup_size=4)).inputs.axioms

    assert len(axioms("%x = gpu.thread_id x; gpu.thread_id y")) == len(axioms("gpu.thread_id y"))


def test_no_subgroup_is_numbered_as_high_as_their_count():
    claim = f"{SUBGROUP} {COUNT} cmpi ult, %x, %n : index"
    assert holds(claim, "", subgroup_sizes=(2,)) == "proved"
