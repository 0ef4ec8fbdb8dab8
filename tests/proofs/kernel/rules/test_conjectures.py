"""The rule of induction, given the conjectures and guesses that a faulty search could make."""

from dataclasses import replace

import pytest

from proofs.kernel.answers import Unsat
from proofs.kernel.rules.induction import Induction
from semantics.execution.conjecture import Cuts, NoInduction
from tests.pairs import execution_settings, read_claim
from tests.proofs.kernel.rules.test_induction import ALIKE, TRIPLE, loop, new, old
from tests.proofs.kernel.test_trust import FREEZE, pair_of, solver
from tests.semantics.tables import text_of

M = "memref<?xi8>"
SIGNATURE = f"(%x: i8, %n: index, %m: {M} {{llvm.noundef}}) -> i8"
PLAIN = "(%x: i8, %n: index) -> i8"
TARGET_LEADS = {old(0): new(0), old(1): new(1)}


def conjecture(source, target, in_step=((0, 0),), signature=PLAIN, **cuts):
    settings = execution_settings(cuts=Cuts(**cuts))
    return Induction(pair_of(signature, source, target), settings, in_step)


def holds(induction):
    """With the one further fact that no counter is poison."""
    counters = (next(iter(group.head.values())) for group in induction.groups)
    facts = {number: [~counter.poison] for number, counter in enumerate(counters)}
    return isinstance(induction.attempt(facts, {}, solver()), Unsat)


WRAPS, MAY_BE_POISON = loop("%t = addi %s, 1"), loop("%t = addi %s, 1 overflow<nsw>")
SEES_POISON = '; %f = "refine.function"(%r) {name = "f"} : (i8) -> i8; return %f'


@pytest.mark.parametrize("leaders", [ALIKE, TARGET_LEADS], ids=["source leads", "target leads"])
@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        pytest.param(MAY_BE_POISON, WRAPS, True, id="less poison"),
        pytest.param(WRAPS, MAY_BE_POISON, False, id="more poison"),
        pytest.param(MAY_BE_POISON + SEES_POISON, WRAPS + SEES_POISON, False, id="an op can tell"),
    ],
)
def test_a_slot_of_the_target_may_be_more_defined(source, target, expected, leaders):
    assert holds(conjecture(source, target, leaders=leaders)) is expected


def carrying(start, type):
    return f"%k = constant {start} : {type};" + loop("%t = select %true, %s, %s : i8", "%k")


@pytest.mark.parametrize(("nan", "expected"), [("0x7E00", True), ("0x7E01", False)])
def test_equal_slots_hold_the_same_nan(nan, expected):
    sides = (carrying(start, "f16").replace("i8", "f16") for start in ("0x7E00", nan))
    assert holds(conjecture(*sides, signature="(%n: index) -> f16", leaders=ALIKE)) is expected


def with_two_back_edges(factor):
    return (
        "cf.br ^head(%c0, %x : index, i8); ^head(%i: index, %s: i8): ;"
        "%g = cmpi slt, %i, %n : index; cf.cond_br %g, ^body, ^end;"
        "^body: ; %j = addi %i, 1 : index; %late = cmpi eq, %i, %c20 : index;"
        f"cf.cond_br %late, ^rare, ^usual; ^usual: ; {TRIPLE}; cf.br ^head(%j, %t : index, i8);"
        f"^rare: ; %u = muli %s, {factor}; cf.br ^head(%j, %u : index, i8); ^end: ; return %s"
    )


@pytest.mark.parametrize(("factor", "expected"), [(3, True), (5, False)])
def test_the_invariant_must_hold_on_every_back_edge(factor, expected):
    assert holds(conjecture(loop(TRIPLE), with_two_back_edges(factor), leaders=ALIKE)) is expected


def unused(body=TRIPLE):
    return loop(body, result="%u") + ";"


SEE_X = '"test.see"(%x) : (i8) -> (); return %x'
KEEPS = "%t = addi %s, 0"
UB_LATE = f"%k = subi %i, 20 : index; %q = divui %i, %k : index; {TRIPLE}"
FROZEN_N = "(%x: i8, %n: index {llvm.noundef}) -> i8"


@pytest.mark.parametrize(
    ("source", "target", "unchanged", "expected"),
    [
        pytest.param(unused() + SEE_X, SEE_X, (), True, id="the target waits for the source"),
        pytest.param(SEE_X, unused() + SEE_X, (), True, id="the source waits for the target"),
        pytest.param(SEE_X, unused(UB_LATE) + SEE_X, (), False, id="UB in the target's"),
        pytest.param(loop(KEEPS), "return %x", [old(1)], True, id="the source's keeps a value"),
        pytest.param(loop(TRIPLE), "return %x", [old(1)], False, id="the source's changes it"),
        pytest.param("return %x", loop(KEEPS), [new(1)], True, id="the target's keeps a value"),
        pytest.param("return %x", loop(TRIPLE), [new(1)], False, id="the target's changes it"),
    ],
)
def test_a_loop_that_runs_alone(source, target, unchanged, expected):
    induction = conjecture(source, target, (), FROZEN_N, unchanged=frozenset(unchanged))
    assert holds(induction) is expected


def test_loops_in_step_wait_for_a_lone_loop_before_them():
    leaders = {new(n): old(n)._replace(loop=1) for n in (0, 1)}
    assert holds(conjecture(unused() + loop(TRIPLE), loop(TRIPLE), [(1, 0)], leaders=leaders))


STORE = f"memref.store %x, %m[%i] : {M};"
LOAD_FIRST = f"%v = memref.load %m[%c0] : {M};"
IN_ORDER, IN_PARALLEL = "scf.for %i = %c0 to %n step %c1", "scf.forall (%i) in (%n)"


@pytest.mark.parametrize(
    ("form", "extra", "expected"),
    [(IN_ORDER, LOAD_FIRST, True), (IN_PARALLEL, "", True), (IN_PARALLEL, LOAD_FIRST, False)],
    ids=["a new load in order", "the same accesses in parallel", "a new load in parallel"],
)
def test_only_parallel_trips_can_race(form, extra, expected):
    source, target = (
        f"{LOAD_FIRST.replace('%v', '%w')} {form} {{; {body} }}; return %x"
        for body in (STORE, extra + STORE)
    )
    assert holds(conjecture(source, target, signature=SIGNATURE, leaders=ALIKE)) is expected


def test_trips_may_be_put_in_order_but_not_made_parallel():
    in_order, in_parallel = (
        f"{form} {{; {STORE} }}; return %x" for form in (IN_ORDER, IN_PARALLEL)
    )
    assert holds(conjecture(in_parallel, in_order, signature=SIGNATURE, leaders=ALIKE))
    with pytest.raises(NoInduction):
        holds(conjecture(in_order, in_parallel, signature=SIGNATURE, leaders=ALIKE))


TWO_LOOPS = unused() + loop(TRIPLE)
RECURSION = (
    "func.func private @again(%x: i8) -> i8 {\n%r = func.call @again(%x) : (i8) -> i8\n"
    "return %r : i8\n}\n"
)
RECURSES = "%a = func.call @again(%x) : (i8) -> i8;"
SHAPES = "%e = shape.const_shape [1] : tensor<1xindex>;"


@pytest.mark.parametrize(
    ("source", "target", "in_step", "settings"),
    [
        pytest.param(WRAPS, WRAPS, [], {"cuts": None}, id="the loops are unrolled"),
        pytest.param(WRAPS, WRAPS, [(0, 0)], {"subgroup_size": 2}, id="there are lanes"),
        pytest.param(unused() + RECURSES + "1", WRAPS, [(0, 0)], {}, id="the source recurses"),
        pytest.param(WRAPS, unused() + RECURSES + "1", [(0, 0)], {}, id="the target recurses"),
        pytest.param(SHAPES + WRAPS, WRAPS, [(0, 0)], {}, id="there are shapes"),
        pytest.param(WRAPS, WRAPS, [(-1, 0)], {}, id="no such loop in the source"),
        pytest.param(WRAPS, WRAPS, [(0, -1)], {}, id="no such loop in the target"),
        pytest.param(WRAPS, TWO_LOOPS, [(0, 0), (0, 1)], {}, id="a source loop is used twice"),
        pytest.param(TWO_LOOPS, WRAPS, [(0, 0), (1, 0)], {}, id="a target loop is used twice"),
    ],
)
def test_the_rule_does_not_apply(source, target, in_step, settings):
    (pair,) = read_claim(RECURSION + text_of(PLAIN, source, target)).pairs
    with pytest.raises(NoInduction):
        Induction(pair, execution_settings(**{"cuts": Cuts(), "unroll": 1} | settings), in_step)


def test_a_proof_is_about_one_pair_under_its_settings():
    induction, settings = conjecture(WRAPS, WRAPS), execution_settings()
    assert induction.is_about(induction.pair, settings)
    assert not induction.is_about(pair_of(PLAIN, WRAPS, MAY_BE_POISON), settings)
    assert not induction.is_about(induction.pair, replace(settings, vscale=1))


V = "vector<4xi8>"
FREEZE_EACH = f"%p = ub.poison : {V}; %f = llvm.freeze %p : {V};"
CHOOSES = unused(FREEZE + TRIPLE)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        pytest.param(CHOOSES, CHOOSES, True, id="in the same trip"),
        pytest.param(CHOOSES, FREEZE + unused(), True, id="from before the loop"),
        pytest.param(FREEZE + unused(), CHOOSES, False, id="from a loop to come"),
        pytest.param(
            FREEZE + unused() + unused().replace("%u", "%w"),
            CHOOSES + unused().replace("%u", "%w"),
            False,
            id="from the first of two loops to come",
        ),
        pytest.param(FREEZE_EACH + unused(), FREEZE_EACH + unused(), True, id="element by element"),
        pytest.param(FREEZE_EACH + unused(), FREEZE + unused(), True, id="one for all elements"),
        pytest.param(FREEZE + unused(), FREEZE_EACH + unused(), False, id="all elements for one"),
    ],
)
def test_which_choice_of_the_target_the_source_may_copy(source, target, expected):
    in_step = [(n, n) for n in range(source.count("scf.for"))]
    induction = conjecture(source + "return %x", target + "return %x", in_step)
    execution = induction.query.execution
    (mine,), (theirs,) = execution.source.universal_choices, execution.target.existential_choices
    assert bool(induction.causal({mine.variable: theirs.variable})) is expected


def test_a_rearranged_value_may_be_built_from_its_own_operands():
    body = "%a = addf %s, %x fastmath<reassoc>; %t = addf %a, %x fastmath<reassoc>"
    side = loop(body).replace("i8", "f16")
    induction = conjecture(side, side, signature=PLAIN.replace("i8", "f16"), leaders=ALIKE)
    *_, choice = (c for c in induction.query.execution.source.universal_choices if c.witnesses)
    guess = {choice.variable: choice.subject[0]}
    assert induction.causal(guess) == guess
