"""What is still known of a costly op once it is opaque."""

import pytest

from proofs.kernel.answers import Deadline, model_of
from proofs.settings import Settings
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.abstraction import abstracted, is_costly
from semantics.floats.formats import F16
from semantics.terms import fp
from tests.proofs.strategies.small import fresh


def follows(claim):
    loose = abstracted(~claim)
    assert not is_costly(loose)
    return model_of(SmtSolvers(Settings()).solve(loose, Deadline.after(60))) is None


def test_bytes_and_powers_of_two_are_cheap():
    (a, b), (x, y) = fresh(2, 8), fresh(2, 9)
    assert not any(map(is_costly, [a * b, a.udiv(b), x * 4, x.urem(16), x + y]))
    assert all(map(is_costly, [x * y, x * 3, x.urem(10)]))


OF_INTEGERS = {
    "a product commutes": lambda x, y: (x * y).eq(y * x),
    "one zero factor is enough": lambda x, y: x.ne(0) | (x * y).eq(0),
    "a quotient is no larger": lambda x, y: y.eq(0) | x.udiv(y).ule(x),
    "a quotient of less is zero": lambda x, y: x.uge(y) | x.udiv(y).eq(0),
    "a remainder is below the divisor": lambda x, y: y.eq(0) | x.urem(y).ult(y),
    "a remainder keeps the sign": lambda x, y: x.slt(0) | x.srem(y).sge(0),
}


@pytest.mark.parametrize("name", OF_INTEGERS)
def test_a_fact_about_integers_is_kept(name):
    assert follows(OF_INTEGERS[name](*fresh(2, 12)))


def is_number(x):
    return ~fp.is_nan(x) & ~fp.is_infinite(x) & ~fp.is_zero(x)


def same_size(a, b):
    return fp.absolute(a).eq(fp.absolute(b))


OF_FLOATS = {
    "the size of a product": lambda x, y: same_size(
        fp.multiply(x, y), fp.multiply(fp.negate(y), x)
    ),
    "the size of a sum": lambda x, y: same_size(fp.add(x, y), fp.add(fp.negate(x), fp.negate(y))),
    "adding zero": lambda x, y: ~(is_number(x) & fp.is_zero(y)) | fp.add(x, y).eq(x),
    "adding to infinity": lambda x, y: ~(fp.is_infinite(x) & is_number(y)) | fp.add(x, y).eq(x),
    "fma by zero": lambda x, y: ~(is_number(x) & fp.is_zero(y)) | fp.fma(x, y, x).eq(x),
}


@pytest.mark.parametrize("name", OF_FLOATS)
def test_a_fact_about_floats_is_kept(name):
    assert follows(OF_FLOATS[name](*(fp.from_bits(bits, F16) for bits in fresh(2, 16))))


def test_what_is_false_does_not_follow():
    x, y = fresh(2, 12)
    assert not follows(x.udiv(y).eq(y.udiv(x)))
    assert not follows((x * y).uge(x))
