"""The sweep against formulas with a single model, which it must not miss."""

import pytest

from proofs.kernel.answers import Sat, Unsat
from proofs.prover import effort_for
from proofs.settings import Settings
from proofs.strategies.sweeping import Sweep
from semantics.terms import BOOL, TRUE, Symbol, always_zero, call, ite, variable
from semantics.terms.traversal import Evaluator


def swept(formula, inputs, precondition=TRUE, threads=1):
    """The answer, and the number of inputs that were tried."""
    rows = []
    solver = effort_for(Settings(timeout=60)).schedule

    def watch(columns, holds, watched):
        rows.append(len(holds))

    sweep = Sweep(solver, inputs, {}, precondition, [], watch, threads)
    answer = sweep.solve(precondition & formula, "")
    assert not isinstance(answer, Sat) or Evaluator(formula)(answer.model)
    return type(answer), sum(rows)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("at", [(0, 0), (0xFFF, 0xFF), (0xABC, 0x5D)], ids=str)
def test_each_input_is_tried_once(at, threads):
    x, y = variable("x", 12), variable("y", 8)
    assert swept(x.eq(at[0]) & y.eq(at[1]), [x, y], threads=threads) == (Sat, 2**20)


def test_blocks_that_the_precondition_rejects_are_skipped():
    x = variable("x", 32)
    admitted = x.uge(0x7FFF_0000) & x.ule(0x8000_FFFF)
    assert swept(x.eq(5), [x], admitted) == (Unsat, 2**17)


@pytest.mark.parametrize("lone", [1, 0x1234_5678, 0xFFFF_FFFE], ids=hex)
def test_a_lone_admitted_input_is_not_skipped(lone):
    x, y = variable("x", 20), variable("y", 12)
    is_it = x.eq(lone & 0xFFFFF) & y.eq(lone >> 20)
    assert swept(is_it, [x, y], is_it | y.eq(7))[0] is Sat


def test_inputs_scattered_over_every_block_are_not_skipped():
    x = variable("x", 22)
    assert swept(x.eq(0x2A_0007), [x], (x & 0xFF).eq(7)) == (Sat, 2**22)


WAYS_TO_MATTER = {
    "operand": lambda x, u: (x + u).eq(3) & x.eq(4),
    "condition": lambda x, u: ite(u.eq(9), x, 0).eq(4),
    "then": lambda x, u: ite(x.eq(4), u, 0).eq(9),
    "else": lambda x, u: ite(x.ult(255), x & 1, u).eq(9),
    "and": lambda x, u: x.eq(4) & u.eq(9),
    "or": lambda x, u: (x * x).eq(2) | u.eq(9),
}
UNKNOWNS = {
    "bits": lambda x: variable("u", 8),
    "flag": lambda x: (
        ite(variable("p", BOOL), x.like(9), 0) | ite(variable("q", BOOL), x.like(255), 0)
    ),
    "function": lambda x: call(Symbol("f", always_zero), 8, x),
}


@pytest.mark.parametrize("unknown", UNKNOWNS)
@pytest.mark.parametrize("way", WAYS_TO_MATTER)
def test_what_is_not_swept_is_left_to_the_solver(way, unknown):
    x = variable("x", 8)
    assert swept(WAYS_TO_MATTER[way](x, UNKNOWNS[unknown](x)), [x])[0] is Sat
