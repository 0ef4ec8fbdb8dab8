"""Whole strategies against evaluation on every input, on seeded random terms of a few bits."""

from itertools import product
from random import Random

import pytest

from proofs.kernel.answers import Deadline
from proofs.settings import Settings
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.elements import distinct_cases
from proofs.strategies.integers import IntegerScript
from proofs.strategies.linear import LinearScript
from proofs.strategies.merging import with_merged_selects
from proofs.strategies.normalising import Normaliser
from proofs.strategies.polynomials import by_polynomials
from proofs.strategies.ranges import by_ranges
from proofs.strategies.splitting import split_on_selects
from semantics.floats.formats import FloatFormat, Rounding
from semantics.terms import BOOL, FALSE, all_of, any_of, concat, constant, fp, ite, make, variable
from semantics.terms.traversal import Evaluator

BINARY = "bvadd bvsub bvmul bvand bvor bvxor bvshl bvlshr bvashr bvudiv bvurem bvsdiv bvsrem"
INPUTS = [{"x": x, "y": y, "c": c} for x, y, c in product(range(8), range(8), range(2))]
TINY = FloatFormat("tiny", 3, 2, 3)


def integer(random, width, depth):
    if depth == 0:
        leaf = random.choice([variable("x", 3), variable("y", 3), None])
        return constant(random.randrange(8), width) if leaf is None else leaf.resized(width)
    kind, other = random.randrange(9), random.randint(1, 6)
    if kind == 0:
        return integer(random, other, depth - 1).resized(width, signed=random.random() < 0.5)
    if kind == 1:
        return integer(random, width + other, depth - 1).extract(random.randint(0, other), width)
    if kind == 2 and other < width:
        return concat(integer(random, other, depth - 1), integer(random, width - other, depth - 1))
    a, b = (integer(random, width, random.randrange(depth)) for _ in range(2))
    if kind == 3:
        return ite(condition(random, depth - 1), a, b)
    return make(random.choice(BINARY.split()), width, (a, b))


def condition(random, depth):
    kind = random.randrange(6)
    if depth == 0 or kind == 0:
        return variable("c", BOOL)
    if kind < 3:
        parts = [condition(random, depth - 1) for _ in range(random.randint(2, 3))]
        return (all_of if kind == 1 else any_of)(random.choice([p, ~p]) for p in parts)
    width = random.randint(1, 5)
    a, b = (integer(random, width, random.randrange(depth + 1)) for _ in range(2))
    return make(random.choice(["=", "=", "bvult", "bvslt"]), BOOL, (a, b))


def table(term, inputs=INPUTS):
    evaluate = Evaluator(term)
    return [int(evaluate(model)) for model in inputs]


@pytest.mark.parametrize("seed", range(12))
def test_rewriting_keeps_every_value(seed):
    random, normaliser = Random(seed), Normaliser()
    for _ in range(40):
        terms = [integer(random, 4, random.randint(1, 4)) for _ in range(3)]
        whole = concat(*terms)
        chosen = ite(condition(random, 1), terms[0] * terms[1], terms[2] * terms[0])
        assert table(with_merged_selects(chosen)) == table(chosen)
        assert table(normaliser(whole)) == table(by_polynomials(whole)) == table(whole)
        formula = condition(random, 3) & condition(random, 3)
        expected = table(formula)
        assert table(normaliser.formula(formula)) == expected
        assert table(by_polynomials(formula)) == table(by_ranges(formula)) == expected
        assert table(split_on_selects(formula, normaliser)) == expected
        assert any(any(table(case)) for case in distinct_cases(formula)) >= any(expected)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", [IntegerScript, LinearScript])
def test_the_integer_form_loses_no_model(form, seed):
    random, solvers = Random(seed), SmtSolvers(Settings())
    ruled_out = 0
    for _ in range(25):
        term, model = integer(random, 4, 3), random.choice(INPUTS)
        at_input = all_of(variable(n, BOOL if n == "c" else 3).eq(v) for n, v in model.items())
        is_right = term.eq(Evaluator(term)(model))
        scripts = [form(at_input & claim).text for claim in (is_right, ~is_right)]
        assert not solvers.has_no_integer_model(scripts[0], Deadline.after(60))
        ruled_out += solvers.has_no_integer_model(scripts[1], Deadline.after(60))
    assert ruled_out >= 5  # the rest use ops that the form leaves open


def number(random, depth):
    if depth == 0:
        bits = random.choice([variable("x", 6), variable("y", 6), None])
        special = random.choice([0, 32, *map(TINY.encode, (1, -1, 2, -2, 3)), TINY.infinity])
        return constant(special, TINY) if bits is None else fp.from_bits(bits, TINY)
    a, b, c = (number(random, random.randrange(depth)) for _ in range(3))
    mode, wide = random.choice(list(Rounding)), FloatFormat("wide", 4, 8, 7)
    op = random.choice([fp.add, fp.multiply, fp.divide])
    return random.choice(
        [
            op(a, b, mode),
            op(a, b),
            fp.fma(a, b, c, mode),
            fp.negate(a),
            fp.ieee_remainder(a, b),
            ite(fp.less(fp.convert(a, wide), fp.convert(b, wide)) | fp.is_nan(c), a, b),
            fp.convert(op(fp.convert(a, wide), fp.convert(b, wide), mode), TINY, mode),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_normalising_keeps_every_float(seed):
    random = Random(seed)
    for _ in range(80):
        term = number(random, 3)
        inputs = [{"x": random.randrange(64), "y": random.randrange(64)} for _ in range(60)]
        assert table(Normaliser()(term), inputs) == table(term, inputs)


def test_like_elements_make_one_query():
    def failure(name, factor):
        x = variable(name, 16)
        return (x * factor).ult(x)

    assert len(distinct_cases(any_of(failure(f"x{n}", 3) for n in range(50)))) == 1
    assert len(distinct_cases(any_of(failure(f"x{n}", 3 + n % 2) for n in range(50)))) == 2
    assert distinct_cases(FALSE) == [FALSE]


def test_quotients_by_zero_differ_with_the_width():
    a, b = variable("a", 16), variable("b", 16)
    differs = a.udiv(b).resized(32).ne(a.resized(32).udiv(b.resized(32)))
    assert Evaluator(differs)({"a": 1, "b": 0})
    script = IntegerScript(differs).text
    assert not SmtSolvers(Settings()).has_no_integer_model(script, Deadline.after(60))
