"""Induction proves nothing from a head that differs from the real state in a way that shows."""

import pytest

from proofs.kernel.rules.induction import Induction
from proofs.prover import effort_for
from proofs.search.invariants import prove_by_induction
from proofs.settings import Settings
from semantics.execution.conjecture import Cuts, NoInduction, Slot
from semantics.readings import Switch
from tests.pairs import TIMEOUT, execution_settings
from tests.proofs.kernel.test_trust import pair_of
from tests.semantics.tables import table

OVER_N = "scf.for %i = %c0 to %n step %c1"


def is_inductive(signature, source, target, *switches):
    settings = execution_settings(switches=frozenset(map(Switch, switches)), summarises=False)
    effort = effort_for(Settings(timeout=TIMEOUT))
    return bool(prove_by_induction(pair_of(signature, source, target), settings, effort))


def counted(flag, use):
    """With `nsw`, %v is poison after one trip, and without it -128. No fact can relate vectors."""
    pair = "vector<2xi8>"
    return (
        f"%start = constant 127 : {pair}; %b = {OVER_N} iter_args(%a = %start) -> {pair} {{;"
        f"%s = addi %a, 1 {flag} : {pair}; scf.yield %s : {pair}; }};"
        f"%v = vector.extract %b[0] : i8 from {pair}; %k = index_cast %v : i8 to index;"
        f"{use}; return %v"
    )


DIVIDES, IN_SPIRV = "%q = divui %v, %y", "%q = spirv.IAdd %v, %y {no_signed_wrap} : i8"
BOUNDS = "{smin = 0 : si8, smax = 127 : si8, umin = 0 : ui8, umax = 127 : ui8}"
UNRANKED = "%w = tensor.cast %t : tensor<?xi8> to tensor<*xi8>;"
SIZED = "%z = andi %k, 3 : index; %e = tensor.empty(%z) : tensor<?xi8>;"
RESHAPED = (
    "%z = andi %k, 3 : index; %extents = tensor.from_elements %z : tensor<1xindex>;"
    "%q = tensor.reshape %t(%extents) : (tensor<?xi8>, tensor<1xindex>) -> tensor<?xi8>"
)
GENERATED = (
    "%q = tensor.generate {2} {{; ^bb0(%j: index):; %e = {0} %y, %y; tensor.yield %e : i8;"
    "}} : tensor<{1}xi8>"
)


@pytest.mark.parametrize(
    ("use", "switches", "is_proved"),
    [
        (DIVIDES, (), True),
        (DIVIDES, ("poison-division",), False),
        ("%q = addi %v, %y", ("poison-division",), True),
        (IN_SPIRV, ("spirv-poison",), True),
        (IN_SPIRV, (), False),
        (f'%q = "test.reflect_bounds"(%v) {BOUNDS} : (i8) -> i8', (), False),
        ("%q = tensor.dim %t, %c0 : tensor<?xi8>", (), True),
        ("%q = tensor.dim %t, %k : tensor<?xi8>", (), False),
        (SIZED + "%q = tensor.cast %e : tensor<?xi8> to tensor<3xi8>", (), False),
        ("%q = tensor.cast %u : tensor<2x?xi8> to tensor<?x?xi8>", (), True),
        ("%q = tensor.cast %u : tensor<2x?xi8> to tensor<2x?xi8>", (), True),
        ("%q = tensor.cast %u : tensor<2x?xi8> to tensor<2x3xi8>", (), False),
        (SIZED + "%q = addi %e, %t : tensor<?xi8>", (), False),
        (SIZED + "%q = addi %e, %e : tensor<?xi8>", (), True),
        (RESHAPED, (), False),
        (GENERATED.format("divui", "?", "%k"), (), False),
        (GENERATED.format("divui", "2x?", "%k").replace("index)", "index, %h: index)"), (), False),
        (GENERATED.format("addi", "?", "%k"), (), True),
        (GENERATED.format("divui", "99", ""), (), True),
        (UNRANKED + "%q = tensor.dim %w, %c0 : tensor<*xi8>", (), True),
        (UNRANKED + "%q = tensor.dim %w, %k : tensor<*xi8>", (), False),
    ],
)
def test_a_value_stands_for_poison_only_if_no_op_does_worse_on_it(use, switches, is_proved):
    signature = "(%y: i8, %n: index, %t: tensor<?xi8>, %u: tensor<2x?xi8>) -> i8"
    sides = counted("overflow<nsw>", use), counted("", use)
    assert is_inductive(signature, *sides, *switches) is is_proved


def test_one_fusible_element_is_enough():
    side = (
        "%p = mulf %x, %x fastmath<contract>; %w = vector.from_elements %p, %x : vector<2xf32>;"
        f"%r = {OVER_N} iter_args(%a = %w) -> vector<2xf32> {{; scf.yield %a : vector<2xf32>; }}"
    )
    assert not is_inductive("(%x: f32, %n: index) -> vector<2xf32>", side, side)


def test_slots_that_agree_on_poison_are_still_paired():
    side = counted("overflow<nsw>", DIVIDES)
    assert is_inductive("(%y: i8, %n: index) -> i8", side, side, "poison-division")


def fails_to_allocate_if_equal(a, b, name):
    return (
        f"%{name} = cmpi eq, {a}, {b} : index;"
        f"scf.if %{name} {{; %m = memref.alloc(%huge) : memref<?xf32>; }};"
    )


NEVER_EQUAL = (
    f"%odd = andi %n, 1 : index; %huge = addi %odd, {1 << 62} : index;"
    f"%v:2 = {OVER_N} iter_args(%a = %c0, %b = %c1) -> (index, index) {{;"
    + fails_to_allocate_if_equal("%a", "%b", "inside")
    + "%s = addi %a, 1 : index; %t = addi %b, 1 : index; scf.yield %s, %t : index, index; };"
    + fails_to_allocate_if_equal("%v#0", "%v#1", "after")
)
ANOTHER_LOOP = f"{OVER_N} {{; vector.print %i : index; }};"

test_an_axiom_under_a_false_conjecture_does_not_hide_it = table(
    "(%x: i8, %n: index {llvm.noundef}) -> i8",
    (NEVER_EQUAL + "1", "refuted", NEVER_EQUAL + "2"),
    (NEVER_EQUAL + ANOTHER_LOOP + "1", "refuted", NEVER_EQUAL + ANOTHER_LOOP + "2"),
    (NEVER_EQUAL + "addi %x, %x", "proved", NEVER_EQUAL + "muli %x, 2"),
)


def test_an_axiom_about_inputs_holds_on_entry():
    bounds = "{smin = 0 : index, smax = 3 : index, umin = 0 : index, umax = 3 : index}"
    given = f'%k = "test.with_bounds"() {bounds} : () -> index; %small = cmpi ult, %k, 4 : index;'
    loop = f"{OVER_N} {{; vector.print %i : index; }};"
    assert is_inductive("(%n: index)", f"{given} scf.if %small {{; {loop} }}", loop)


F, CONTRACT = "memref<f32>", "fastmath<contract>"
RESET = f"memref.store %z, %m[] : {F}; %s = addf %l, %z"
SCALED = "%t = mulf %l, %z; %s = addf %t, %z"
SELECTED = "%t = negf %l; %b = cmpf olt, %x, %y; %u = select %b, %t, %x; %s = addf %u, %z"


def relayed(sum_flag, product_flag=CONTRACT, to="%m", use="%s = addf %l, %z"):
    return (
        f"%m = memref.alloca() : {F}; %o = memref.alloca() : {F}; {OVER_N} {{;"
        f"%l = memref.load %m[] : {F}; {use} {sum_flag};"
        f"%other = memref.load %g[] : {F};"
        '"test.see"(%s) : (f32) -> ();'
        f"%p = mulf %x, %y {product_flag}; memref.store %p, {to}[] : {F}; }}"
    )


@pytest.mark.parametrize(
    ("source", "target", "is_sound"),
    [
        (relayed(""), relayed(CONTRACT), False),
        (relayed(CONTRACT), relayed(""), True),
        (relayed("fastmath<nnan>"), relayed("fastmath<nnan>"), True),
        (relayed("", ""), relayed(CONTRACT, ""), True),
        (relayed("", to="%o", use=RESET), relayed(CONTRACT, to="%o", use=RESET), True),
        (
            relayed(CONTRACT, use="%s = divf %l, %z"),
            relayed(CONTRACT, use="%s = divf %l, %z"),
            True,
        ),
        (relayed("", use=SCALED), relayed(CONTRACT, use=SCALED), True),
        (relayed("", use=SELECTED), relayed(CONTRACT, use=SELECTED), False),
    ],
    ids=[
        "fuses",
        "fused before",
        "other flags",
        "plain product",
        "not read",
        "no sum",
        "sum of a result",
        "through a select",
    ],
)
def test_a_stored_product_may_be_fused_in_the_next_trip(source, target, is_sound):
    assert (
        is_inductive("(%x: f32, %y: f32, %z: f32, %n: index, %g: memref<f32>)", source, target)
        is is_sound
    )


def narrowed(flag):
    half = "memref<f16>"
    return (
        f"%m = memref.alloca() : {half}; {OVER_N} {{; %l = memref.load %m[] : {half};"
        f'%w = extf %l {flag} : f16 to f32; "test.see"(%w) : (f32) -> ();'
        f"%h = truncf %x {CONTRACT} : f32 to f16; memref.store %h, %m[] : {half}; }}"
    )


@pytest.mark.parametrize(("flag", "is_sound"), [("", True), (CONTRACT, False)])
def test_a_stored_truncation_may_be_undone_in_the_next_trip(flag, is_sound):
    assert is_inductive("(%x: f32, %n: index)", narrowed(""), narrowed(flag)) is is_sound


FLOATS = "(%x: f32, %y: f32, %z: f32, %n: index) -> f32"
SEEN = '"test.see"(%s) : (f32) -> ();'
FUSED = f"{OVER_N} {{; %s = math.fma %x, %y, %z; {SEEN} }}; return %x"
FENCE = '%b = "llvm.intr.arithmetic.fence"(%a) : (f32) -> f32;'
CAST = "%w = bitcast %a : f32 to i32; %b = bitcast %w : i32 to f32;"


def handing_on(ops, value, flag=CONTRACT):
    return (
        f"%p = mulf %x, %y {flag}; %l:2 = {OVER_N} iter_args(%a = %p, %k = %x) -> (f32, f32) {{;"
        f"%s = addf %a, %z {flag}; {SEEN} {ops} scf.yield {value}, %k : f32, f32; }}; return %x"
    )


def by_two_edges(value):
    return (
        f"%p = mulf %x, %y {CONTRACT}; cf.br ^head(%c0, %p : index, f32);"
        "^head(%i: index, %a: f32): ; %g = cmpi slt, %i, %n : index; cf.cond_br %g, ^body, ^end;"
        f"^body: ; %s = addf %a, %z {CONTRACT}; {SEEN} {FENCE} %j = addi %i, 1 : index;"
        "%late = cmpi eq, %i, %c20 : index; cf.cond_br %late, ^rare, ^head(%j, %a : index, f32);"
        f"^rare: ; cf.br ^head(%j, {value} : index, f32); ^end: ; return %x"
    )


@pytest.mark.parametrize(
    ("source", "target", "is_sound"),
    [
        (handing_on("", "%a"), FUSED, True),
        (handing_on(CAST, "%b"), FUSED, False),
        (handing_on(CAST, "%b", flag=""), handing_on("", "%a", flag=""), True),
        (by_two_edges("%a"), FUSED, True),
        (by_two_edges("%b"), FUSED, False),
    ],
    ids=["handed on", "cast", "no flags", "on both edges", "fenced on one edge"],
)
def test_a_trip_may_stop_a_product_from_fusing(source, target, is_sound):
    assert is_inductive(FLOATS, source, target) is is_sound


test_a_fenced_product_is_not_fused = table(FLOATS, (handing_on(FENCE, "%b"), "refuted", FUSED))


def test_a_trip_may_stop_a_product_from_fusing_in_memory():
    def induction(to):
        source = (
            f"%m = memref.alloca() : {F}; %o = memref.alloca() : {F};"
            f"%p = mulf %x, %y {CONTRACT}; memref.store %p, %m[] : {F}; {OVER_N} {{;"
            f"%a = memref.load %m[] : {F}; %s = addf %a, %z {CONTRACT}; {SEEN} {FENCE}"
            f"memref.store %b, %o[] : {F}; memref.store %b, {to}[] : {F}; }}; return %x"
        )
        settings = execution_settings(cuts=Cuts(unchanged=frozenset({Slot(True, 0, 2)})))
        return Induction(pair_of(FLOATS, source, FUSED), settings, [(0, 0)])

    assert induction("%o")
    with pytest.raises(NoInduction):
        induction("%m")
