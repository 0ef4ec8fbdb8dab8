"""Where the order of a parallel loop's iterations could show, a target must allow for any."""

import pytest

from semantics.execution.conjecture import Cuts, NoInduction
from tests.semantics.dialects.runs import assumed, gives, outcome_of, refuses
from tests.semantics.tables import UB

M = "memref<i8>"
NEW, FREE = f"%m = memref.alloc() : {M};", f"memref.dealloc %m : {M};"
EVENT, CHECK = '"test.see"(%i) : (index) -> ();', 'cf.assert %c, "stop";'
COUNTED = "scf.for %j = %c0 to %n step %c1 {};"
ENDLESS = "scf.while : () -> () { scf.condition(%c) } do { scf.yield };"
SIGNATURE = "(%x: i8, %n: index, %c: i1)"


def each(body, trips="2"):
    return f"scf.forall (%i) in ({trips}) {{; {body} }};"


def reduced(op, body="", trips="%c3", result=""):
    """Of 1, 2, 4 and so on, from 1."""
    return (
        f"%r = scf.parallel (%i) = (%c0) to ({trips}) step (%c1) init (%c1_i8) -> i8 {{; {body}"
        "%k = index_cast %i : index to i8; %v = shli 1, %k; scf.reduce(%v : i8) {;"
        f"^b(%p: i8, %q: i8): ; %t = {op}; scf.reduce.return %t : i8; }}; }}; return {result}"
    )


SUM = "addi %p, %q"
FREED_BY_ONE = NEW + each(f"%z = cmpi eq, %i, %c0 : index; scf.if %z {{; {FREE} }};")


@pytest.mark.parametrize(
    ("body", "shows"),
    [
        pytest.param(each(NEW + FREE), False, id="each frees its own"),
        pytest.param(FREED_BY_ONE, True, id="one frees what is shared"),
        pytest.param(reduced(SUM), False, id="a sum"),
        pytest.param(reduced(f"{SUM} overflow<nsw>"), True, id="a sum that may overflow"),
        pytest.param(reduced("subi %p, %q"), True, id="a difference"),
    ],
)
def test_a_target_may_do_anything_where_the_order_shows(body, shows):
    outcome = outcome_of("(%x: i8)", body, in_target=True)
    assert (bool(outcome.ub_conditions), bool(outcome.approximations)) == (shows, shows)


test_but_not_once_it_has_stopped = gives(
    "(%x: i8, %c: i1) -> i8",
    {"by a failed assertion": (CHECK + reduced("subi %p, %q", result="%c0_i8"), 0)},
    in_target=True,
)

test_a_source = gives(
    "() -> i8",
    {
        "has UB in the reverse order alone": (reduced("divui %q, %p", result="%r"), {2, UB}),
        "reduces over two dimensions": (
            "%r = scf.parallel (%i, %j) = (%c0, %c1) to (%c2, %c6) step (%c1, %c2) init (%c1_i8)"
            " -> i8 {; %v = index_cast %j : index to i8; scf.reduce(%v : i8) {;"
            f"^b(%p: i8, %q: i8): ; %t = {SUM}; scf.reduce.return %t : i8; }}; }}; return %r",
            19,
        ),
    },
)

IN_SEQUENCE = {
    "nothing": each("", "%n"),
    "an event": each(EVENT, "%n"),
    "a counted loop": each(COUNTED, "%n"),
    "a sum": reduced(SUM, trips="%n"),
}
OUT_OF_SEQUENCE = {
    "an assertion": each(EVENT + CHECK, "%n"),
    "a loop that may not end": each(COUNTED + ENDLESS, "%n"),
    "a sum beside an event": reduced(SUM, EVENT, "%n"),
    "a difference": reduced("subi %p, %q", trips="%n"),
}


@pytest.mark.parametrize("name", IN_SEQUENCE)
def test_induction_can_follow_a_target_with(name):
    assert outcome_of(SIGNATURE, IN_SEQUENCE[name], cuts=Cuts(), in_target=True).cut_loops


@pytest.mark.parametrize("name", OUT_OF_SEQUENCE)
def test_induction_can_follow_only_a_source_with(name):
    assert outcome_of(SIGNATURE, OUT_OF_SEQUENCE[name], cuts=Cuts()).cut_loops
    with pytest.raises(NoInduction):
        outcome_of(SIGNATURE, OUT_OF_SEQUENCE[name], cuts=Cuts(), in_target=True)


def test_induction_cannot_follow_shared_outputs():
    type = "tensor<2xi8>"
    head = f"%s = scf.forall (%i) in (%n) shared_outs(%o = %t) -> {type}"
    body = head + " { scf.forall.in_parallel {} };"
    with pytest.raises(NoInduction):
        outcome_of(f"(%t: {type}, %n: index)", body, cuts=Cuts())


def test_the_freedom_of_order_is_a_reading():
    assert "parallel-loops" in assumed("(%x: i8)", each(""))


test_what_is_unsupported = refuses(
    "(%x: i8)", {"two lanes": (each(""), "subgroup ops")}, subgroup_size=2
)
