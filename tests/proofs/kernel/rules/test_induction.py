"""Loops are proved for every trip count, and no conjecture proves a wrong one."""

from dataclasses import replace

import pytest

from proofs.kernel.answers import Sat
from proofs.kernel.rules.induction import Induction
from semantics.execution.conjecture import Cuts, NoInduction, Slot
from semantics.terms import FALSE, variable
from tests.pairs import decision, execution_settings
from tests.proofs.kernel.test_trust import pair_of, solver
from tests.semantics.execution.test_heads import is_inductive
from tests.semantics.tables import SAME, table, text_of

M = "memref<?xi8>"
SIGNATURE = f"(%x: i8, %n: index, %m: {M}) -> i8"


def loop(body, start="%x", result="%r", upper="%n", counter="%i", carried="%s"):
    return (
        f"{result} = scf.for {counter} = %c0 to {upper} step %c1 iter_args({carried} = {start})"
        f" -> i8 {{; {body}; scf.yield %t : i8; }}"
    )


TRIPLE, ALSO_TRIPLE = "%t = muli %s, 3", "%d = addi %s, %s; %t = addi %d, %s"
SEE = '%e = "test.next"(%s) : (i8) -> i8;'
WRITE = f"memref.store %s, %m[%i] : {M};"
LOCAL = f"%l = memref.alloc(%n) : {M};"
LATE = "%late = cmpi eq, %i, %c20 : index;"
GRAPH = (
    "cf.br ^head(%c0, %x : index, i8); ^head(%i: index, %s: i8): ; %g = cmpi slt, %i, %n : index;"
    f"cf.cond_br %g, ^body, ^end; ^body: ; {ALSO_TRIPLE}; %j = addi %i, 1 : index;"
    "cf.br ^head(%j, %t : index, i8); ^end: ; return %s"
)


def nest(body):
    inner = loop(body, "%o", "%u", "%k")
    return loop(f"{inner}; %t = xori %u, %o", counter="%k", carried="%o")


def through_local(body):
    filled = loop(WRITE.replace("%m", "%l") + body, result="%u")
    return f"{LOCAL} {filled}; memref.load %l[%c30] : {M}"


test_loops_in_step = table(
    SIGNATURE,
    (loop(TRIPLE), SAME, loop(ALSO_TRIPLE)),
    (loop(TRIPLE), SAME, GRAPH),
    (nest(TRIPLE), "proved", nest(ALSO_TRIPLE)),
    (
        loop(TRIPLE, result="%u") + ";" + loop(TRIPLE, "%u"),
        "proved",
        loop(ALSO_TRIPLE, result="%u") + ";" + loop(TRIPLE, "%u"),
    ),
    (loop(SEE + "%t = addi %e, %s"), "proved", loop(SEE + "%t = addi %s, %e")),
    (loop(WRITE + TRIPLE), "proved", loop(WRITE + ALSO_TRIPLE)),
    (through_local(TRIPLE), "proved", through_local(ALSO_TRIPLE)),
    (loop("%t = addi %s, 1 overflow<nsw>"), "proved", loop("%t = addi %s, 1")),
    (loop(TRIPLE, result="%u") + "; return %x", "proved", "return %x"),
    (
        loop(f"%v = memref.load %m[%c0] : {M}; %t = addi %s, %v", upper="%c5000"),
        "proved",
        loop(f"%v = memref.load %m[%c0] : {M}; %t = addi %v, %s", upper="%c5000"),
    ),
)

test_a_bug_in_a_late_trip_is_found = table(
    SIGNATURE,
    (loop(TRIPLE), "refuted", loop(f"{LATE} %k = muli %s, 3; %t = select %late, %s, %k")),
    (loop(SEE + TRIPLE), "refuted", loop(f"{LATE} scf.if %late {{; {SEE} }}; {SEE} {TRIPLE}")),
    (
        loop(WRITE + TRIPLE),
        "refuted",
        loop(f"{WRITE} {LATE} scf.if %late {{; memref.store %x, %m[%c1] : {M}; }}; {TRIPLE}"),
    ),
    (
        loop(TRIPLE),
        "refuted",
        loop(f"%k = subi %i, 20 : index; %q = divui %i, %k : index; {TRIPLE}"),
    ),
)


V = "memref<?xi8, strided<[1], offset: ?>>"


def offset_after_moving(by):
    return (
        f"%e = memref.subview %m[0][%c0][1] : {V} to {V};"
        f"%l = scf.for %i = %c0 to %n step %c1 iter_args(%s = %e) -> {V} {{;"
        f"%t = memref.subview %s[{by}][%c0][1] : {V} to {V}; scf.yield %t : {V}; }};"
        f"%p:4 = memref.extract_strided_metadata %l : {V} -> memref<i8>, index, index, index;"
        "return %p#1"
    )


test_an_empty_memref_that_moves_is_not_unchanged = table(
    f"(%n: index, %m: {V}) -> index",
    (offset_after_moving(1), "refuted", offset_after_moving(0)),
    (offset_after_moving(0), "proved", offset_after_moving(0)),
)


def test_what_is_neither_proved_nor_refuted_is_bounded():
    far = "%late = cmpi eq, %i, %c9999999 : index; %k = muli %s, 3; %t = select %late, %s, %k"
    found = decision(text_of("(%x: i8, %n: index) -> i8", loop(TRIPLE), loop(far)), timeout=2)
    assert found.verdict == "bounded"


def conjecture(source, target, in_step=((0, 0),), **cuts):
    settings = replace(execution_settings(), cuts=Cuts(**cuts))
    return Induction(pair_of("(%x: i8, %n: index) -> i8", source, target), settings, in_step)


def old(number):
    return Slot(True, 0, number)


def new(number):
    return Slot(False, 0, number)


ALIKE = {new(0): old(0), new(1): old(1)}


def fails(induction, *facts, guess=None):
    answer = induction.attempt({0: facts}, guess or {}, solver())
    return isinstance(answer, Sat) and induction.proof is None


def test_a_true_conjecture_is_accepted():
    assert not fails(conjecture(loop(TRIPLE), loop(ALSO_TRIPLE), leaders=ALIKE))


def test_a_false_invariant_does_not_excuse_itself():
    assert fails(conjecture(loop(TRIPLE), loop("%t = muli %s, 5"), leaders=ALIKE), FALSE)


def test_slots_must_be_equal_on_entry():
    assert fails(conjecture(loop(TRIPLE), loop(TRIPLE, "%c1_i8"), leaders=ALIKE))


def test_a_slot_that_changes_is_not_taken_for_unchanged():
    cuts = {"leaders": {new(0): old(0)}, "unchanged": frozenset({old(1), new(1)})}
    assert fails(conjecture(loop(TRIPLE), loop("%t = muli %s, 5"), **cuts))


def test_loops_in_step_make_the_same_trips():
    assert fails(conjecture(loop(TRIPLE), loop(TRIPLE, upper="%c7"), leaders=ALIKE))


def test_ub_under_a_false_conjecture_does_not_hide_it():
    source = (
        "%u:2 = scf.for %i = %c0 to %c9 step %c1 iter_args(%s = %c0_i8, %o = %c1_i8) -> (i8, i8) {;"
        "%d = subi %s, %o; %q = divui %d, %d; scf.yield %s, %o : i8, i8; };"
        "%e = subi %u#0, %u#1; divui %e, %e"
    )
    assert fails(conjecture(source, "7", in_step=(), leaders={old(2): old(1)}))


def test_a_choice_before_a_loop_cannot_copy_one_in_it():
    freeze = "%p = ub.poison; %f = llvm.freeze %p : i8;"
    body = '"test.see"(%f) : (i8) -> (); %t = addi %s, 1'
    induction = conjecture(freeze + loop(body), loop(freeze + body), leaders=ALIKE)
    execution = induction.query.execution
    mine, theirs = execution.source.universal_choices, execution.target.existential_choices
    assert fails(induction, guess={mine[0].variable: theirs[0].variable})


def test_a_fact_may_not_mention_what_varies_by_trip():
    induction = conjecture(loop(SEE + TRIPLE), loop(SEE + TRIPLE), leaders=ALIKE)
    with pytest.raises(NoInduction):
        fails(induction, variable("event0.0.i8", 8).eq(0))


HANGS = "scf.while : () -> () {; scf.condition(%true); } do {; scf.yield; };"
FOREVER = f"{HANGS} return %x"
PARALLEL_FOREVER = f"scf.forall (%i) in (%n) {{; {HANGS} }}; return %x"


@pytest.mark.parametrize(
    ("source", "target", "options"),
    [
        ("return %x", FOREVER, {"in_step": ()}),
        (PARALLEL_FOREVER, PARALLEL_FOREVER, {"in_step": ((0, 0), (1, 1))}),
        (loop(SEE + TRIPLE), "return %x", {"in_step": ()}),
        (nest(TRIPLE), loop(TRIPLE), {"in_step": ((1, 0),)}),
        (nest(TRIPLE), nest(TRIPLE), {"in_step": ((0, 1), (1, 0))}),
        (loop(TRIPLE), loop(TRIPLE), {"leaders": {new(1): old(0)}}),
        (loop(TRIPLE), loop(TRIPLE), {"leaders": {new(1): old(1), old(1): new(1)}}),
    ],
    ids=[
        "a lone loop may not end",
        "a parallel iteration may not end",
        "a lone loop has events",
        "a lone loop holds one in step",
        "loops cross",
        "a leader has another type",
        "slots lead each other",
    ],
)
def test_the_rule_does_not_apply(source, target, options):
    with pytest.raises(NoInduction):
        conjecture(source, target, **options)


def updated(sum):
    return (
        "scf.for %i = %c0 to %n step %c1 {; %v = memref.load %m[%i] : memref<?xf32>;"
        f"%s = {sum}; memref.store %s, %m[%i] : memref<?xf32>; }}"
    )


test_a_stored_nan_may_be_the_targets = table(
    "(%x: f32, %n: index, %m: memref<?xf32>)",
    (updated("addf %v, %x"), "proved", updated("addf %x, %v")),
    (updated("addf %v, %x"), "refuted", updated("subf %x, %v")),
)


def sized_by(first, second, other="%f"):
    """The sum has UB if the two sizes differ, unless one is poison."""
    return (
        "%v:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %x) -> (i8, i8) {;"
        f"%s = {first}; %t = {second}; scf.yield %s, %t : i8, i8; }};"
        "%j = index_castui %v#0 : i8 to index; %k = index_castui %v#1 : i8 to index;"
        "%e = tensor.empty(%j) : tensor<?xi8>; %f = tensor.empty(%k) : tensor<?xi8>;"
        f"%q = addi %e, {other} : tensor<?xi8>; return %x"
    )


test_two_values_that_refine_one_poison_may_differ = table(
    "(%x: i8, %n: index) -> i8",
    (sized_by("shli %a, 9", "shli %b, 9", "%e"), "refuted", sized_by("shli %a, 1", "shli %b, 2")),
    (sized_by("addi %a, 1", "addi %b, 1"), "proved", sized_by("subi %a, -1", "subi %b, -1")),
)


def quadrupled(flag=""):
    return (
        "%v:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %x) -> (index, index) {;"
        f"%s = shli %a, 2; %t = shli %b, 2 {flag}; scf.yield %s, %t : index, index; }};"
    )


# No run allocates so much that this is true.
ALLOCATES = f"%m = memref.alloc(%v#1) : memref<?xf32>; cmpi sge, %v#0, {1 << 62}"


@pytest.mark.parametrize(("flag", "is_sound"), [("overflow<nsw>", False), ("", True)])
def test_an_axiom_about_a_value_says_nothing_where_it_is_poison(flag, is_sound):
    sides = quadrupled(flag) + ALLOCATES, quadrupled() + "return %false"
    assert is_inductive("(%x: index, %n: index) -> i1", *sides) is is_sound


@pytest.mark.parametrize(
    ("start", "addend", "is_proved"),
    [
        ("%x", "%x", True),
        ("%chosen", "%x", False),
        ("%x", "%chosen", False),
        ("%x", "%b", False),
        ("%x", "%element", False),
    ],
)
def test_an_axiom_may_not_rest_on_a_choice_of_the_source(start, addend, is_proved):
    """Only the target can give a large result, as the source then allocates too much."""
    shared = (
        "%p = ub.poison : i64; %f = llvm.freeze %p : i64; %chosen = index_cast %f : i64 to index;"
        "%w = vector.broadcast %chosen : index to vector<1xindex>;"
        f"%v:3 = scf.for %i = %c0 to %n step %c1 iter_args(%a = {start}, %b = %c1, %u = %w)"
        " -> (index, index, vector<1xindex>) {;"
        "%element = vector.extract %u[0] : index from vector<1xindex>;"
        f"%s = addi %a, {addend}; %t = xori %b, %chosen; %d = addi %u, %u : vector<1xindex>;"
        "scf.yield %s, %t, %d : index, index, vector<1xindex>; };"
    )
    small = f"%m = memref.alloc(%v#0) : memref<?xf32>; minsi %v#0, {1 << 62}"
    signature = "(%x: index, %n: index) -> index"
    assert is_inductive(signature, shared + small, shared + "return %v#0") is is_proved
