"""NumPy's evaluation of each op against the exact one."""

from itertools import product
from random import Random

import numpy as np
import pytest

from semantics.floats.formats import F16, F32, F64, FORMATS, Rounding
from semantics.terms import BOOL, Symbol, always_zero, call, concat, fp, ite, make, variable
from semantics.terms.batches import BatchEvaluator, bits_type, every_assignment, to_bits
from semantics.terms.traversal import Evaluator

BINARY = "bvadd bvsub bvmul bvand bvor bvxor bvshl bvlshr bvashr bvudiv bvurem bvsdiv bvsrem"


def assert_agrees(terms, variables, rows):
    columns = {
        v: np.array([row[n] for row in rows], bits_type(v.sort)) for n, v in enumerate(variables)
    }
    exact = Evaluator(*terms)
    expected = [
        exact.of_roots({v.payload: x for v, x in zip(variables, row, strict=True)}) for row in rows
    ]
    for number, (term, column) in enumerate(
        zip(terms, BatchEvaluator(*terms)(columns), strict=True)
    ):
        found = to_bits(column, term.sort)
        assert found.dtype == bits_type(term.sort), term
        assert found.tolist() == [values[number] for values in expected], (term, term.payload)


@pytest.mark.parametrize("width", [1, 3, 8, 13, 32, 33, 53, 54, 64, 65, 128])
def test_bit_vectors(width):
    random, top = Random(width), 1 << (width - 1)
    a, b = variable("a", width), variable("b", width)
    edges = [0, 1, 2, -1, -2, top, top - 1, width, width - 1, (top | top >> 24 | 1)]
    values = [n % (2 * top) for n in (*edges, *(random.getrandbits(width) for _ in range(4)))]
    terms = [make(op, width, (a, b)) for op in BINARY.split()]
    terms += [a.ult(b), a.slt(b), ~a.eq(b), a.ult(b) & a.slt(b), a.ult(b) | a.slt(b)]
    terms += [concat(a, b), a.extract(width // 2, width - width // 2), ite(a.ult(b), a + 1, 5)]
    terms += [a.resized(width + more, signed=s) for more in (1, 40) for s in (False, True)]
    terms += [
        fp.from_integer(a, f, fp.NEAREST, signed=s) for f in (F16, F32) for s in (False, True)
    ]
    terms += [call(Symbol("f"), 9, a, b)]
    terms += [call(Symbol("zero", always_zero), 9, a)]
    assert_agrees(terms, [a, b], list(product(values, repeat=2)))


@pytest.mark.parametrize("format", [F16, F32, F64, FORMATS["bf16"]], ids=str)
def test_floats(format):
    random = Random(format.width)
    variables = [variable(name, format.width) for name in "abc"]
    a, b, c = (fp.from_bits(bits, format) for bits in variables)
    sizes = [0, 1, format.infinity, format.nan, format.infinity + 1, format.largest]
    sizes += [format.encode(n, -1) for n in (1, 2, 3, 5, 600)]
    sizes += [format.encode(1, -1) - 1, format.encode(1) + 1, format.encode(1, -format.precision)]
    values = [size | sign for size in sizes for sign in (0, format.sign_mask)]
    rows = [(x, y, random.choice(values)) for x, y in product(values, repeat=2)][::3]
    rows += [tuple(random.getrandbits(format.width) for _ in range(3)) for _ in range(60)]
    # Products on a tie, which only a tiny addend of either sign breaks.
    ties = [(format.encode(1) + n, format.encode(3, -1)) for n in (1, 3)]
    rows += [(x, y, z) for x, y in ties for z in (0, 1, 1 | format.sign_mask)]
    terms = [fp.negate(a), fp.absolute(a), fp.less(a, b), fp.equal(a, b), a.eq(b), fp.to_bits(a)]
    terms += [fp.is_nan(a), fp.is_infinite(a), fp.is_zero(a), fp.is_negative(a)]
    for x, y in product((False, True), repeat=2):
        terms += [
            fp.extreme(a, b, largest=x, number_wins=y),
            fp.to_integer(a, 8 << 3 * x, signed=y),
        ]
    for mode in (fp.NEAREST, Rounding.UPWARD):
        terms += [op(a, b, mode) for op in (fp.add, fp.multiply, fp.divide)]
        terms += [
            fp.fma(a, b, c, mode),
            fp.sqrt(a, mode),
            *(fp.convert(a, f, mode) for f in (F16, F32, F64)),
        ]
    terms += [fp.round_to_integral(a, mode) for mode in Rounding]
    assert_agrees(terms, variables, rows)


@pytest.mark.parametrize("widths", [(BOOL,), (3, BOOL, 4), (8,), (9, 8)], ids=str)
def test_every_assignment_comes_once(widths):
    variables = [variable(f"v{n}", width) for n, width in enumerate(widths)]
    batches = ([batch[v].tolist() for v in variables] for batch in every_assignment(variables))
    rows = [row for batch in batches for row in zip(*batch, strict=True)]
    assert sorted(rows) == list(product(*(range(1 << (width or 1)) for width in widths)))
