"""What the prover says beside the verdict: counterexamples, notes, strategies and queries."""

import pytest
import z3

from proofs.counterexample import Failure
from proofs.decision import Cause
from proofs.solvers import backends, is_installed
from semantics.concrete import KnownFloat, KnownInt, Poison
from semantics.floats.formats import F32
from tests.pairs import decision, pair

needs_bitwuzla = pytest.mark.skipif(not is_installed("bitwuzla"), reason="needs two solvers")
INTEGERS = "(%x: i32, %y: i32) -> i32"
FLOATS = "(%x: f32, %y: f32) -> f32"
DE_MORGAN = pair(
    INTEGERS,
    "%o = arith.ori %x, %y : i32; %a = arith.andi %x, %y : i32; %r = arith.subi %o, %a : i32",
    "%r = arith.xori %x, %y : i32",
)


def inputs(counterexample):
    return {shown.name: shown.lanes[0][0] for shown in counterexample.inputs}


def test_inputs_are_small_and_every_value_is_shown_by_name():
    target = "%d = arith.subi %x, %y : i32; %r = arith.muli %d, %y : i32"
    found = decision(pair(INTEGERS, "%r = arith.muli %x, %y : i32", target)).counterexample
    assert inputs(found) == {"%x": KnownInt(32, 0), "%y": KnownInt(32, 1)}
    assert [(shown.name, shown.lanes[0][0].signed) for shown in found.target] == [
        ("%d", -1),
        ("%r", -1),
    ]
    assert (found.failure, found.op) == (Failure.DIFFERENT_VALUE, "arith.muli")


def test_a_counterexample_without_poison_is_preferred_even_if_only_a_solver_finds_it():
    source = "%r = arith.constant false"
    target = """%k = arith.constant 1234567891 : i32; %h = arith.muli %x, %k : i32
        %one = arith.constant 77 : i32; %r = arith.cmpi eq, %h, %one : i32"""
    found = decision(pair("(%x: i32) -> i1", source, target)).counterexample
    assert inputs(found)["%x"].bits * 1234567891 % 2**32 == 77


def test_new_poison_is_blamed_on_the_op_that_made_it_in_the_arm_taken():
    target = """%big = arith.constant 40 : i32; %yes = arith.constant true
        %taken = arith.shli %x, %big : i32; %other = arith.shrui %x, %big : i32
        %s = arith.select %yes, %taken, %other : i32; %r = arith.addi %s, %y : i32"""
    found = decision(pair(INTEGERS, "%r = arith.addi %x, %y : i32", target)).counterexample
    assert (found.failure, found.op) == (Failure.NEW_POISON, "arith.shli")
    assert found.difference.target == Poison()


def test_new_ub_says_why_and_ends_the_trace():
    target = "%a = arith.addi %x, %x : i32; %q = arith.divui %a, %y : i32; return %x"
    found = decision(pair(INTEGERS, "return %x", target)).counterexample
    assert (found.failure, found.detail) == (Failure.NEW_UB, "the divisor is zero")
    assert [shown.name for shown in found.target] == ["%a"]


def test_differing_floats_have_a_ulp_distance():
    texts = [f"%r = arith.constant {bits} : f32" for bits in ("0x3F800000", "0x3F800003")]
    difference = decision(pair("() -> f32", *texts)).counterexample.difference
    assert (difference.source, difference.ulps) == (KnownFloat(F32, 0x3F800000), 3)


def test_a_lane_counterexample_uses_few_lanes_at_the_requested_size():
    target = "%r = gpu.subgroup_broadcast %x, first_active_lane : i32"
    found = decision(pair(INTEGERS, "return %x", target), subgroup_sizes=(64,)).counterexample
    lanes = found.inputs[0].lanes
    assert (len(lanes), sum(lane is not None for lane in lanes)) == (64, 2)


def test_a_switch_that_removes_the_refutation_is_named_either_way():
    times_one = "%one = arith.constant 1.0 : f32; %r = arith.mulf %x, %one : f32"
    assert (
        "the refutation goes away under --reading nans-equal"
        in decision(pair(FLOATS, "return %x", times_one)).notes
    )
    lowered = pair(INTEGERS, "%r = spirv.UDiv %x, %y : i32", "%r = llvm.udiv %x, %y : i32")
    notes = decision(lowered, switches=["spirv-poison"]).notes
    assert notes == ("the refutation goes away under --reading no-spirv-poison",)
    assert decision(pair(FLOATS, "return %x", "return %y")).notes == ()


@pytest.mark.parametrize(
    ("strategy", "source", "target"),
    [
        ("identical terms", "%r = arith.muli %x, %y : i32", "%r = arith.muli %y, %x : i32"),
        (
            "polynomials",
            "%s = arith.addi %x, %y : i32; %r = arith.muli %s, %y : i32",
            """%a = arith.muli %x, %y : i32; %b = arith.muli %y, %y : i32
               %r = arith.addi %a, %b : i32""",
        ),
        (
            "integers",
            "%p = arith.muli %x, %y overflow<nsw> : i32; %r = arith.divsi %p, %y : i32",
            "return %x",
        ),
    ],
)
def test_the_deciding_strategy_is_recorded(strategy, source, target):
    found = decision(pair(INTEGERS, source, target))
    assert (found.verdict, found.strategy) == ("proved", strategy)


def test_a_product_that_wraps_does_not_divide_back():
    source = "%p = arith.muli %x, %y : i32; %r = arith.divsi %p, %y : i32"
    assert decision(pair(INTEGERS, source, "return %x")).verdict == "refuted"


def test_dumped_queries_are_smt_lib_with_the_same_answer(tmp_path):
    assert decision(DE_MORGAN, dump_smt=tmp_path / "q").verdict == "proved"
    solver = z3.Solver()
    solver.from_file(str(tmp_path / "q-1.smt2"))
    assert solver.check() == z3.unsat
    assert (tmp_path / "q-1.smt2").read_text().startswith("; Is there a counterexample")


@needs_bitwuzla
def test_a_cross_check_asks_both_solvers():
    found = decision(DE_MORGAN, cross_check=True)
    assert (found.verdict, found.strategy) == ("proved", "bitwuzla and z3")


@needs_bitwuzla
def test_solvers_that_disagree_prove_nothing(monkeypatch):
    monkeypatch.setitem(backends.BACKENDS, "z3", lambda script, wanted, seconds: [0] * len(wanted))
    found = decision(DE_MORGAN, cross_check=True)
    assert (found.verdict, found.cause) == ("unknown", Cause.DISAGREEMENT)


def test_a_model_that_does_not_replay_refutes_nothing(monkeypatch):
    monkeypatch.setitem(backends.BACKENDS, "z3", lambda script, wanted, seconds: [0] * len(wanted))
    found = decision(DE_MORGAN, solvers=("z3",), strategies=False)
    assert (found.verdict, found.reason) == ("unknown", "a counterexample did not replay")


def test_a_chain_of_5000_ops_needs_no_recursion():
    def chain(line):
        steps = (line.format(new=f"%v{n + 1}", old=f"%v{n}") for n in range(5_000))
        return ";".join(["%v0 = arith.xori %x, %y : i32", *steps, "return %v5000"])

    lines = "{new} = arith.muli {old}, %y : i32", "{new} = arith.muli %y, {old} : i32"
    assert decision(pair(INTEGERS, *map(chain, lines))).verdict == "proved"


FIRST = "gpu.subgroup_broadcast {}, first_active_lane : {}"
HARD_FOR_SOLVERS = {
    "a product moves through a broadcast": pair(
        "(%x: i32, %y: i32) -> i32",
        f"%p = arith.muli %x, %y : i32; %r = {FIRST.format('%p', 'i32')}",
        f"""%a = {FIRST.format("%x", "i32")}; %b = {FIRST.format("%y", "i32")}
            %r = arith.muli %a, %b : i32""",
    ),
    "a select sinks through a fast add": pair(
        "(%m: i1, %a: f64, %b: f64, %c: f64) -> f64",
        "%s = arith.select %m, %a, %b : f64; %r = arith.addf %s, %c fastmath<fast> : f64",
        """%p = arith.addf %a, %c fastmath<fast> : f64; %q = arith.addf %b, %c fastmath<fast> : f64
           %r = arith.select %m, %p, %q : f64""",
    ),
    "a product is hoisted out of a contraction": pair(
        "(%m: i1, %a: f32, %b: f32, %c: f32) -> f32",
        """%p = arith.mulf %a, %c fastmath<contract> : f32
           %q = arith.mulf %b, %c fastmath<contract> : f32
           %s = arith.select %m, %p, %q : f32; %r = arith.addf %s, %c fastmath<contract> : f32""",
        """%s = arith.select %m, %a, %b : f32; %p = arith.mulf %s, %c fastmath<contract> : f32
           %r = arith.addf %p, %c fastmath<contract> : f32""",
    ),
    "a ceiling division is expanded": pair(
        "(%x: i64, %y: i64) -> i64",
        "%r = arith.ceildivui %x, %y : i64",
        """%0 = arith.constant 0 : i64; %1 = arith.constant 1 : i64
           %none = arith.cmpi eq, %x, %0 : i64; %less = arith.subi %x, %1 : i64
           %q = arith.divui %less, %y : i64; %up = arith.addi %q, %1 : i64
           %r = arith.select %none, %0, %up : i64""",
    ),
}


@pytest.mark.parametrize("name", HARD_FOR_SOLVERS)
def test_strategies_prove_what_is_hard_for_solvers(name):
    assert decision(HARD_FOR_SOLVERS[name]).verdict == "proved"
