"""Products, quotients and shifts by unknown amounts, which are hard for bit-blasting."""

import operator
import re
from functools import reduce
from itertools import product

import pytest

from proofs.kernel.answers import Deadline
from proofs.settings import Settings
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.abstraction import is_costly
from proofs.strategies.exhaustive import exhaustively_in_batches
from proofs.strategies.integers import IntegerScript
from proofs.strategies.linear import LEMMAS, LinearScript
from proofs.strategies.normalising import Normaliser
from proofs.strategies.polynomials import with_disjoint_sums
from proofs.strategies.shifts import split_on_shift
from semantics.terms import all_of, any_of, make, variable
from semantics.terms.batches import BatchEvaluator, every_assignment
from semantics.terms.traversal import Evaluator
from tests.semantics.tables import table


def quotient(a, b):
    return int(a / b) if b else 77


FUNCTIONS = {
    **{"mul": operator.mul, "quo": quotient, "rest": lambda a, b: a - b * quotient(a, b)},
    **{"=": lambda *x: len(set(x)) == 1, "distinct": operator.ne, "<": operator.lt},
    **{"<=": operator.le, "and": lambda *x: all(x), "=>": lambda a, b: b or not a, "abs": abs},
    **{"+": lambda *x: sum(x), "-": operator.neg, "ite": lambda c, a, b: a if c else b},
}


def value_of(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            function, *arguments = stack.pop()
            stack[-1].append(function(*arguments))
        else:
            stack[-1].append(FUNCTIONS.get(token) or int(token))
    return stack[0][0]


@pytest.mark.parametrize("name", LEMMAS)
def test_a_lemma_holds_on_small_integers(name):
    numbers = (-7, -6, -2, -1, 0, 1, 2, 3, 6)
    for a, b, c in product(numbers, repeat=3):
        assert value_of(LEMMAS[name].format(a=a, b=b, c=c)) is True, (a, b, c)


OPS = "bvand bvor bvxor bvshl bvlshr bvashr bvmul bvudiv bvurem bvsdiv bvsrem"


@pytest.mark.parametrize("form", [IntegerScript, LinearScript])
@pytest.mark.parametrize("op", OPS.split())
def test_the_integer_form_of_an_op_admits_each_true_result(op, form):
    """Every row has variables of its own, so one query asks for them all."""
    values = list(product((0, 1, 3, 4, 7), (0, 1, 2, 3, 7)))
    for rows in (values[start::5] for start in range(5)):
        claims = []
        for n, (a, b) in enumerate(rows):
            x, y = variable(f"x{n}", 3), variable(f"y{n}", 3)
            true = make(op, 3, (x.like(a), y.like(b)))
            claims += [x.eq(a), y.eq(b), make(op, 3, (x, y)).eq(true)]
        script = form(all_of(claims)).text
        assert not SmtSolvers(Settings()).has_no_integer_model(script, Deadline.after(60))


def truth_table(formula, variables):
    holds = BatchEvaluator(formula)
    return [holds(batch)[0].tolist() for batch in every_assignment(variables)]


@pytest.mark.parametrize("shift", ["bvshl", "bvlshr", "bvashr"])
def test_a_split_on_a_shift_keeps_every_model(shift):
    x, by = variable("x", 9), variable("by", 9)
    divisor = make(shift, 9, (x.like(128 if shift != "bvshl" else 1), by))
    formula = x.urem(divisor).ult(by)
    split = split_on_shift(formula, Normaliser())
    assert not is_costly(split)
    assert truth_table(split, [x, by]) == truth_table(formula, [x, by])


def test_a_split_that_leaves_a_costly_op_is_not_made():
    x, y, by = (variable(name, 9) for name in ("x", "y", "by"))
    formula = x.urem(y << by).eq(3)
    assert split_on_shift(formula, Normaliser()) is formula


@pytest.mark.parametrize("common", [0, 1])
@pytest.mark.parametrize("join", [all_of, any_of])
def test_only_terms_that_are_asserted_disjoint_become_a_sum(common, join):
    x, y, z = (variable(name, 3) for name in "xyz")
    formula = join([(x & y).eq(common), (x | y).ult((x ^ y) * (x | z))])
    rewritten = with_disjoint_sums(formula)
    assert (rewritten is formula) == (common == 1 or join is any_of)
    assert truth_table(rewritten, [x, y, z]) == truth_table(formula, [x, y, z])


def test_exhaustive_evaluation_finds_the_last_input():
    x, y = variable("x", 9), variable("y", 9)
    last = (x * y).eq(1) & reduce(operator.and_, (x, y)).eq(-1)
    found = exhaustively_in_batches(last, Deadline.after(60))
    assert found.model == {"x": 511, "y": 511}
    assert Evaluator(last)(found.model)
    none = exhaustively_in_batches(last & x.ne(y), Deadline.after(60))
    assert type(none).__name__ == "Unsat"
    assert type(exhaustively_in_batches(last, Deadline.after(0))).__name__ == "Unknown"


def scaled(op, flag, by):
    return f"%p = {op} %x, {by} overflow<{flag}>; %q = {op} %y, {by} overflow<{flag}>;"


DIVIDES = "%m = remui %y, %z; %k = cmpi eq, %m, {}; llvm.intr.assume %k : i1;"
TWICE = "%a = remui %x, %y; remui %a, %z"
DISJOINT = "%m = muli %x, %y; %r = llvm.or {} %m, %x : i64"
NEXT_MULTIPLE = "%n = addi %y, 1; muli %x, %n"

test_at_64_bits = table(
    "(%x: i64, %y: i64, %z: i64) -> i64",
    (scaled("shli", "nuw", "%z") + "divui %p, %q", "proved", "divui %x, %y"),
    (scaled("shli", "nsw", "%z") + "divui %p, %q", "refuted", "divui %x, %y"),
    (scaled("muli", "nuw", "%z") + "divui %p, %q", "proved", "divui %x, %y"),
    (scaled("shli", "nuw", "%z") + "remui %p, %q", "proved", "%m = remui %x, %y; shli %m, %z"),
    ("%d = shli %y, %z overflow<nuw>; divui %x, %d", "proved", "%s = shrui %x, %z; divui %s, %y"),
    ("%d = shli %y, %z; divui %x, %d", "refuted", "%s = shrui %x, %z; divui %s, %y"),
    ("%d = shrui 4096, %z; divui %x, %d", "proved", "%n = subi 12, %z; shrui %x, %n"),
    (DIVIDES.format(0) + TWICE, "proved", "remui %x, %z"),
    (DIVIDES.format(1) + TWICE, "refuted", "remui %x, %z"),
    ("%a = remui %x, 600; remui %a, 12", "proved", "remui %x, 12"),
    ("%m = muli %x, %y overflow<nsw>; %d = divsi %m, %z; divsi %d, %x", "proved", "divsi %y, %z"),
    (DISJOINT.format("disjoint"), "proved", NEXT_MULTIPLE),
    (DISJOINT.format(""), "refuted", NEXT_MULTIPLE),
)
