"""Look-ups as uninterpreted functions, against evaluation on every input."""

from itertools import product
from random import Random

import pytest

from proofs.kernel.answers import Deadline, Unknown, Unsat
from proofs.settings import Settings
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.normalising import Normaliser
from proofs.strategies.tables import MAX_DEPTH, by_tables
from semantics.floats.formats import FloatFormat
from semantics.terms import BOOL, concat, constant, fp, ite, variable
from semantics.terms.traversal import Evaluator
from tests.proofs.strategies.small import fresh

X, I, FLAG = variable("x", 4), variable("i", 4), variable("flag", BOOL)  # noqa: E741
INPUTS = [{"x": x, "i": i, "flag": f} for x, i, f in product(range(16), range(16), range(2))]
TINY = FloatFormat("tiny", 2, 1, 1)
LANES = [X * (2 * lane + 3) + lane for lane in range(16)]


def look_up(index, table):
    for position in range(4):
        pairs = zip(table[::2], table[1::2], strict=True)
        table = [ite(index.bit(position), odd, even) for even, odd in pairs]
    return table[0]


def answer(formula):
    return by_tables(formula, Normaliser(), SmtSolvers(Settings()).solve, Deadline.after(60))


def each(op):
    return [op(value) for value in LANES]


READS = {
    "plain": lambda index: look_up(index, LANES),
    "in halves": lambda index: concat(
        look_up(index, each(lambda x: x.extract(2, 2))),
        look_up(index, each(lambda x: x.resized(2))),
    ),
    "widened": lambda index: look_up(index, each(lambda x: x.resized(8))).resized(4),
    "if the flag is set": lambda index: look_up(
        index, each(lambda x: x & ite(FLAG, x.like(-1), 0))
    ),
    "from other lanes": lambda index: look_up(index, LANES[1:] + LANES[:1]),
    "of other values": lambda index: look_up(index, each(lambda x: x + 1)),
    "of mixed ops": lambda index: look_up(index, [*LANES[:15], X * 33 - 15]),
    "of lane ids": lambda index: look_up(index, [constant(lane, 4) for lane in range(16)]),
}
INDICES = [I, (I + 1) - 1, I ^ 1, I + X, ite(FLAG, I, 0)]


@pytest.mark.parametrize("seed", range(60))
def test_a_formula_with_a_model_is_never_called_unsatisfiable(seed):
    random = Random(seed)
    a, b, c = (random.choice([*READS.values()])(random.choice(INDICES)) for _ in range(3))
    formula = random.choice([FLAG, ~FLAG, I.eq(3), I.ne(X)]) & (a.ne(b) | (b.ne(c) & ~FLAG))
    has_model = any(map(Evaluator(formula), INPUTS))
    assert not (has_model and isinstance(answer(formula), Unsat))


@pytest.mark.parametrize("how", [*READS][:4])
def test_reads_of_one_table_agree_if_their_indices_do(how):
    differ = READS["plain"](I).ne(READS[how]((I + 1) - 1))
    assert answer(FLAG & (differ | (I.ne(I + 0) & X.eq(1)))) == Unsat("tables")


@pytest.mark.parametrize("how", [*READS][3:])
def test_reads_of_different_tables_may_differ(how):
    assert answer(~FLAG & READS["plain"](I).ne(READS[how](I))) == Unknown()


def test_one_case_with_a_model_is_enough():
    same, other = (READS["plain"](index) for index in INDICES[1:3])
    assert answer(READS["plain"](I).ne(same) | READS["plain"](I).ne(other)) == Unknown()


@pytest.mark.parametrize(
    "entry", [lambda x: x.eq(X), lambda x: fp.from_bits(x, TINY)], ids=["bool", "float"]
)
def test_a_table_may_be_of_any_sort(entry):
    table = [variable(f"v{lane}", entry(X + 1).sort) for lane in range(16)]
    assert answer(look_up(I, table).ne(look_up(INDICES[1], table))) == Unsat("tables")
    assert answer(look_up(I, table).ne(look_up(INDICES[2], table))) == Unknown()


def test_levels_that_test_different_conditions_are_no_table():
    low, high = look_up(I, LANES), look_up(I ^ 1, LANES)
    assert answer(FLAG & ite(X.bit(0), high, low).ne(ite(X.bit(0), low, low))) == Unknown()


def test_a_table_of_two_values_is_not_its_first():
    a, b = fresh(2, 4)
    by_parity = [(a, b)[lane.bit_count() % 2] for lane in range(16)]
    assert answer(look_up(I, by_parity).ne(a)) == Unknown()


@pytest.mark.parametrize("excess", [0, 1])
def test_ops_move_out_of_a_table_up_to_the_limit(excess):
    step, *values = fresh(17, 4)

    def deep(value):
        for _ in range(MAX_DEPTH + excess):
            value -= step
        return value

    differ = look_up(I, [*map(deep, values)]).ne(deep(look_up(I, values)))
    assert answer(differ) == (Unknown() if excess else Unsat("tables"))


@pytest.mark.parametrize(("indices", "queries"), [((0, 0), 1), ((0, 1), 2)])
def test_lanes_share_a_query_only_if_they_read_the_same_entries(indices, queries):
    asked, table, wanted = [], fresh(16, 4), fresh(2, 4)

    def solve(formula, deadline):
        asked.append(formula)
        return Unsat("a stand-in")

    first, second = (look_up(wanted[n], table) for n in indices)
    by_tables(first.eq(1) | second.eq(2), Normaliser(), solve, Deadline.after(60))
    assert len(asked) == queries


def test_one_lane_with_a_model_is_enough_in_a_shared_query():
    read = look_up(I, fresh(16, 4))
    assert answer(read.eq(1) | read.eq(2)) == Unknown()
