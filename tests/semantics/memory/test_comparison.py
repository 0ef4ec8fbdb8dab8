"""Which places are compared when memory is seen from outside."""

import pytest

from proofs.kernel.rules.induction import Induction
from semantics.execution.conjecture import Cuts, NoInduction
from tests.pairs import execution_settings, verdict
from tests.proofs.kernel.test_trust import pair_of
from tests.semantics.tables import DIFFERS, NARROWS_TO, SAME, table, text_of

D = " {llvm.noundef}"
M = "memref<i8>"
TICK = '"test.tick"() : () -> ();'


def put(value, name="%a"):
    return f"memref.store {value}, {name}[] : {M};"


def new(name):
    return f"{name} = memref.alloc() : {M};"


def use(name):
    return f'"test.use"({name}) : ({M}) -> ();'


def only_if(lines, otherwise=""):
    return f"scf.if %p {{; {lines} }} else {{; {otherwise} }};"


ONE, TWO = "%c1_i8", "%c2_i8"
FREE = f"memref.dealloc %a : {M};"
BOTH = new("%m") + new("%k")
SHOWN_APART = only_if(use("%m"), use("%k"))
FROZEN = "%u = ub.poison; %f = llvm.freeze %u : i8;"
FROM_A_CELL = f"{FROZEN} {new('%m')} {put('%f', '%m')} memref.copy %m, %a : {M} to {M};"

test_places = table(
    f"(%x: i8{D}, %a: {M}{D}, %p: i1{D})",
    (put(ONE) + FREE, SAME, put(TWO) + FREE),
    (put(ONE) + FREE, NARROWS_TO, put(TWO)),
    (only_if(FREE), SAME, only_if(FREE + "%z = constant 0;")),
    (only_if(FREE), NARROWS_TO[::-1], FREE),
    (only_if(put(ONE)) + TICK, DIFFERS, TICK),
    (put(ONE) + only_if(TICK), DIFFERS, only_if(put(ONE) + TICK, put(TWO))),
    (put(ONE) + only_if(TICK), DIFFERS, only_if(put(ONE) + TICK)),
    (only_if(put(ONE) + TICK, put(ONE)), SAME, put(ONE) + only_if(TICK)),
    (FROZEN + put("%f"), NARROWS_TO, put("%x")),
    (FROM_A_CELL, NARROWS_TO, put("%x")),
    (
        BOTH + put(ONE, "%m") + put(TWO, "%k") + SHOWN_APART,
        SAME,
        f"{new('%m')} %v = select %p, 1, 2; {put('%v', '%m')} {use('%m')}",
    ),
    (
        BOTH + put(ONE, "%m") + put(TWO, "%k") + use("%m") + put(ONE, "%m") + use("%k"),
        SAME,
        BOTH + put(TWO, "%m") + put(ONE, "%k") + use("%k") + put(ONE, "%k") + use("%m"),
    ),
    (
        new("%m") + put(ONE, "%m") + only_if(use("%m")) + TICK + use("%m"),
        DIFFERS,
        f"{new('%m')} %v = select %p, 1, 2; {put('%v', '%m')}"
        + only_if(use("%m"))
        + TICK
        + use("%m"),
    ),
    (new("%m") + put(ONE, "%m") + put(ONE), SAME, new("%m") + put(TWO, "%m") + put(ONE)),
)

test_only_a_buffer_that_has_escaped_is_changed_by_an_unknown_op = table(
    f"(%x: i8, %p: i1{D}) -> i8",
    (
        f"{new('%m')} {put(ONE, '%m')} {only_if(use('%m'))} {TICK}"
        f"%v = memref.load %m[] : {M}; select %p, 1, %v",
        SAME,
        f"{new('%m')} {put(ONE, '%m')} {only_if(use('%m'))} {TICK} 1",
    ),
)

LIST = "memref<?xi8>"
CELL = "memref<1xi8, strided<[1]>>"


def stored_after_escaping(size, at):
    type = f"memref<{size}xi8>"
    return (
        f"%m = memref.alloc() : {type}; %v = memref.subview %m[0][1][1] : {type} to {CELL};"
        f'"test.use"(%v) : ({CELL}) -> ();'
        + "".join(f"memref.store %x, %m[%c{index}] : {type};" for index in at)
    )


test_only_what_the_source_allocates_is_compared = table(
    f"(%x: i8{D})",
    (stored_after_escaping(2, []), "proved", stored_after_escaping(3, [2])),
    (stored_after_escaping(2, []), "refuted", stored_after_escaping(3, [1])),
)


def first_of(size, last):
    """The first element of an allocation in which something is stored further on."""
    type = f"memref<{size}xi8>"
    return (
        f"%m = memref.alloc() : {type}; memref.store %x, %m[%c{last}] : {type};"
        f"%r = memref.subview %m[0][1][1] : {type} to {CELL}; return %r"
    )


test_the_target_may_allocate_more = table(
    f"(%x: i8{D}) -> memref<1xi8, strided<[1]>>",
    (first_of(2, 1), NARROWS_TO, first_of(3, 1)),
    (first_of(2, 1), "refuted", first_of(3, 2)),
)

TWO_BYTES = "memref<2xi8>"
AS_WORD = f"%w = memref.view %a[%c0][] : {TWO_BYTES} to memref<i16>; %u = ub.poison : i16;"
FREE_BYTES = f"llvm.intr.assume %p : i1; scf.if %p {{; memref.dealloc %a : {TWO_BYTES}; }};"
test_half_of_a_word_may_be_poison = table(
    f"(%x: i8, %a: {TWO_BYTES}{D}, %p: i1{D})",
    (
        f"{AS_WORD} %h = ub.poison; memref.store %h, %a[%c0] : {TWO_BYTES};",
        "refuted",
        f"{AS_WORD} memref.store %u, %w[] : memref<i16>;",
    ),
    (
        f"{AS_WORD} %h = ub.poison; memref.store %h, %a[%c0] : {TWO_BYTES}; {FREE_BYTES}",
        "proved",
        f"{AS_WORD} memref.store %u, %w[] : memref<i16>; {FREE_BYTES}",
    ),
)


def loop(body):
    return f"scf.for %i = %c0 to %n step %c1 {{; {body} }};"


def bump(name, by, index="%i", type=LIST):
    place = f"{name}[{index}] : {type}"
    return f"%v = memref.load {place}; %t = addi %v, {by}; memref.store %t, {place};"


LOOPS = f"(%x: i8, %n: index, %a: {LIST}, %b: {LIST}) -> i8"
FIRST = f"memref.load %b[%c0] : {LIST}"
HOISTED = f"%h = {FIRST};" + loop(bump("%a", "%h")) + "return %h"
IN_EACH_TRIP = f"%k = {FIRST};" + loop(f"%h = {FIRST}; {bump('%a', '%h')}") + "return %k"


@pytest.mark.parametrize(("switches", "expected"), [(["noalias"], "proved"), ([], "refuted")])
def test_a_loop_leaves_alone_an_argument_that_aliases_nothing(switches, expected):
    assert verdict(text_of(LOOPS, IN_EACH_TRIP, HOISTED), switches=switches) == expected


WORDS = "memref<?xi16>"
WRONG_LATE = "%late = cmpi eq, %i, %c9 : index; %k = select %late, 257, 1;"
test_a_loop_carries_every_word = table(
    f"(%x: i16, %n: index, %a: {WORDS})",
    (loop(bump("%a", 1, type=WORDS)), "proved", loop(bump("%a", "%c1_i16", type=WORDS))),
    (loop(bump("%a", 1, type=WORDS)), "refuted", loop(WRONG_LATE + bump("%a", "%k", type=WORDS))),
)


GLOBALS = "".join(f"%{name} = memref.get_global @{name} : {M};" for name in "ghk")
COUNTS = GLOBALS + loop(bump("%g", 1, "", M))
LOCAL = new("%m") + put("%x", "%m") + loop(bump("%m", 1, "", M)) + f"memref.load %m[] : {M}"
KEPT = new("%m") + put("%x", "%m") + COUNTS

test_what_is_known_after_a_loop = table(
    "(%x: i8, %n: index) -> i8",
    (f"{COUNTS} memref.load %g[] : {M}", "refuted", f"{COUNTS} memref.load %h[] : {M}"),
    (f"{COUNTS} memref.load %k[] : {M}", "proved", f"{COUNTS} 7"),
    (f"{KEPT} memref.load %m[] : {M}", "proved", f"{KEPT} return %x"),
    (new("%unused") + LOCAL, "proved", LOCAL),
    preamble=f"memref.global @g : {M}\nmemref.global @h : {M}\n"
    f"memref.global constant @k : {M} = dense<7>\n",
)


def test_no_induction_follows_an_allocation_that_has_escaped():
    side = new("%m") + use("%m") + loop(put("%x", "%m"))
    with pytest.raises(NoInduction):
        Induction(
            pair_of("(%x: i8, %n: index)", side, side), execution_settings(cuts=Cuts()), [(0, 0)]
        )
