"""What a loop that is cut open tells the rule of induction, and when it cannot be cut."""

import pytest

from semantics.execution.conjecture import Cuts, NoInduction
from semantics.execution.cuts import Visit
from semantics.terms import BOOL, FALSE, variable
from semantics.terms.traversal import variables
from tests.semantics.execution.running import ran, result_of, value_of

M = "memref<i8>"
SIGNATURE = "(%a: i8, %n: index, %p: i1, %q: i1)"
EVENT = '"test.use"() : () -> ();'
SAMPLE = '"refine.observe"(%a) {any_order, id = 0} : (i8) -> ();'


def loop(body="", trips="%n", counter="%i"):
    return f"scf.for {counter} = %c0 to {trips} step %c1 {{; {body} }};"


def carrying(type, yielded, body=""):
    return (
        f"%l = scf.for %i = %c0 to %n step %c1 iter_args(%s = %v) -> {type} {{;"
        f"{body} scf.yield {yielded} : {type}; }}; return"
    )


def cut(body, signature=SIGNATURE, **cuts):
    return ran(signature, f"{body} return", cuts=Cuts(**cuts)).source


@pytest.mark.parametrize(
    ("trips", "cuts", "count"),
    [("%c0", {}, 1), ("%c3", {"from_trips": 3}, 1), ("%c2", {"from_trips": 3}, 0)],
)
def test_only_a_loop_of_fewer_trips_than_asked_is_run(trips, cuts, count):
    assert len(cut(loop(trips=trips), **cuts).cut_loops) == count


def test_two_sides_arrive_only_if_both_do():
    visits = [Visit(guard, {}, ()) for guard in (variable("arrives", BOOL), FALSE)]
    assert Visit.of_all(visits).guard is FALSE


TWO_BACK_EDGES = (
    "cf.br ^head; ^head: cf.cond_br %p, ^head, ^latch; ^latch: cf.cond_br %q, ^head, ^end; ^end: ;"
)


@pytest.mark.parametrize(("p", "q"), [(0, 0), (0, 1), (1, 0)])
def test_the_run_stops_at_any_back_edge(p, q):
    found, model = cut(TWO_BACK_EDGES), {"arg2": p, "arg3": q}
    assert value_of(found.cut_loops[0].goes_back, model) == value_of(found.stopped, model) == p | q


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param(EVENT + loop(), False, id="an event before it"),
        pytest.param(loop(EVENT + SAMPLE), True, id="an event and a sample"),
        pytest.param(f"scf.if %true {{; {loop(SAMPLE)} }};", True, id="a sample"),
        pytest.param(
            "scf.while : () -> () {; scf.condition(%false); } do {; scf.yield; };",
            False,
            id="it never goes back",
        ),
    ],
)
def test_whether_a_trip_is_observed(body, expected):
    assert cut(body).cut_loops[0].is_observed is expected


def test_a_visit_counts_the_events_before_it():
    (only,) = cut(EVENT + EVENT + loop()).cut_loops
    assert [value_of(count) for count in only.entry.events] == [2]


def test_a_loop_knows_the_loops_inside_it():
    first, outer, inner = cut(loop() + loop(loop(counter="%j"))).cut_loops
    assert (first.inner, outer.inner, inner.inner) == ([], [inner], [])


def test_a_fact_may_mention_what_a_cycle_reads_from_outside():
    body = "%x = addi %a, %a; cf.br ^head; ^head: cf.cond_br %p, ^head, ^end; ^end: ; return"
    found = ran(SIGNATURE, body, cuts=Cuts())
    assert found.source.cut_loops[0].context == [found.arguments[2][0]]


NEW = f"%m = memref.alloc() : {M};"
STORE, FREE = f"memref.store %c7_i8, %m[] : {M};", f"memref.dealloc %m : {M};"


def test_memory_is_arbitrary_at_the_head():
    body = f"{NEW} {STORE} {loop(STORE)} memref.load %m[] : {M}"
    loaded = result_of(ran(f"{SIGNATURE} -> i8", body, cuts=Cuts()).source)
    assert not loaded.bits.is_constant


@pytest.mark.parametrize(
    ("body", "count"),
    [(NEW + loop(STORE), 1), (loop(NEW + STORE + FREE), 0)],
    ids=["made before the loop", "made in the trip"],
)
def test_only_a_buffer_that_outlives_a_trip_is_shared(body, count):
    assert len(cut(body).cut_loops[0].shared_accesses) == count


@pytest.mark.parametrize(
    "body", [NEW + loop(FREE), loop("%u = llvm.mlir.undef : i8;")], ids=["a free", "an undef"]
)
def test_a_trip_may_leave_nothing_behind_that_no_slot_carries(body):
    with pytest.raises(NoInduction):
        cut(body)


def test_a_loop_may_carry_a_memref_but_not_move_it():
    view = "memref<?xi8, strided<[1], offset: ?>>"
    moved = f"%t = memref.subview %s[1][%n][1] : {view} to {view};"
    signature = f"(%v: {view}, %n: index)"
    assert ran(signature, carrying(view, "%s"), cuts=Cuts()).source.cut_loops
    with pytest.raises(NoInduction):
        ran(signature, carrying(view, "%t", moved), cuts=Cuts())


PRODUCT = "%t = mulf %x, %x fastmath<contract> : f16;"
PAIR = "vector<2xf16>"


@pytest.mark.parametrize(
    ("type", "made"),
    [
        ("f16", PRODUCT),
        ("f16", "%t = truncf %wide fastmath<contract> : f32 to f16;"),
        (PAIR, PRODUCT.replace("%t", "%e") + f"%t = vector.from_elements %x, %e : {PAIR};"),
    ],
    ids=["a product", "a truncation", "one element"],
)
def test_only_the_source_may_carry_a_float_that_can_fuse(type, made):
    signature = f"(%v: {type}, %n: index, %x: f16, %wide: f32)"
    fusing, plain = carrying(type, "%t", made), carrying(type, "%s")
    assert ran(signature, fusing, plain, cuts=Cuts(), summarises=False).source.cut_loops
    with pytest.raises(NoInduction):
        ran(signature, plain, fusing, cuts=Cuts(), summarises=False)


@pytest.mark.parametrize("type", ["tensor<?xi8>", "tensor<*xi8>"])
def test_a_carried_tensor_of_open_size_may_be_poison_as_a_whole(type):
    (only,) = ran(f"(%v: {type}, %n: index)", carrying(type, "%s"), cuts=Cuts()).source.cut_loops
    _, tensor = only.head.values()
    assert variables(tensor.shapeless)
