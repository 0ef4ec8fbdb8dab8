"""Atomics and copies where several lanes or iterations meet."""

import pytest

from semantics.errors import Unsupported
from tests.semantics.dialects.runs import assumed, gives, outcome_of, refuses
from tests.semantics.dialects.subgroups import in_lanes, unverified

M, F = "memref<1xi8>", "memref<1xf32>"
SIGNATURE = f"(%x: i8, %m: {M}, %y: f32, %f: {F}, %c: i1)"
GENERIC = (
    f"%old = memref.generic_atomic_rmw %m[%c0] : {M} {{; ^b(%v: i8): ;"
    "%w = addi %v, %c1_i8 : i8; memref.atomic_yield %w : i8; };"
)


def update(kind):
    return f"%old = memref.atomic_rmw {kind} %x, %m[%c0] : (i8, {M}) -> i8;"


test_the_order_of_two_lanes_may_not_matter = refuses(
    SIGNATURE,
    {
        "the old value is read": (update("addi") + "%s = addi %old, %x;", "order of the lanes"),
        "assign": (update("assign"), "order of the lanes"),
        "floats": (f"%s = memref.atomic_rmw addf %y, %f[%c0] : (f32, {F}) -> f32;", "order of"),
        "a region": (GENERIC, "order of the lanes"),
        "a copy to what may be shared": (
            f"%own = memref.alloc() : {M}; %to = select %c, %own, %m : {M};"
            f"memref.copy %m, %to : {M} to {M};",
            "may share",
        ),
    },
    subgroup_size=2,
)


def test_each_lane_adds_to_a_counter():
    accesses = outcome_of(SIGNATURE, update("addi"), subgroup_size=2).accesses
    assert [access.writes for access in accesses] == [False, True] * 2


@pytest.mark.parametrize("body", [update("addi"), GENERIC], ids=["plain", "generic"])
def test_an_atomic_assumes_that_no_other_thread_runs(body):
    assert "one-thread" in assumed(SIGNATURE, body)


test_atomics_do_not_race = gives(
    f"(%m: {M}) -> i8",
    {
        "generic": (
            f"memref.store %c5_i8, %m[%c0] : {M}; scf.forall (%i) in (2) {{; {GENERIC} }};"
            f"memref.load %m[%c0] : {M}",
            7,
        )
    },
)


def test_an_unknown_kind_of_update_is_unsupported():
    op = unverified("memref.atomic_rmw", "%a, %m", "kind = 16", "(i32, memref<i32>) -> i32")
    with pytest.raises(Unsupported, match="kind 16"):
        in_lanes(f"%m = memref.alloc() : memref<i32>; {op}", 1)
