from itertools import product

import numpy as np
import pytest

from semantics.floats.formats import BF16, F32
from semantics.terms import fp, variable
from semantics.terms.batch_rounding import fma, sum_rounded_up
from semantics.terms.batches import SLOW_STEP, BatchEvaluator
from semantics.terms.traversal import Evaluator


@pytest.mark.parametrize(
    ("a", "b", "c", "expected"),
    [
        (4097, 4097, 2.0**-40, 4097**2 + 1),
        (4097, 4097, -(2.0**-40), 4097**2 - 1),
        (4097, 4097, 0, 4097**2 - 1),
        (2.0**-75 + 2.0**-98, 2.0**-75 - 2.0**-98, 2.0**-127 + 2.0**-149, 2.0**-127 + 2.0**-149),
        (2.0**-75 + 2.0**-98, 2.0**-75 - 2.0**-98, 2.0**-126 - 2.0**-149, 2.0**-126 - 2.0**-149),
    ],
    ids=["above a tie", "below a tie", "a tie", "a subnormal tie", "a tie below the normals"],
)
def test_an_fma_rounds_once(a, b, c, expected):
    columns = (np.array(x, np.float32) for x in ([1, a], [b], [1, c]))
    assert float(fma(*columns)[1]) == expected


def test_a_sum_is_rounded_up():
    a, b = np.array([1, 1e-30, 1, 1, -1]), np.array([1e-30, 1, -1e-30, 1, 1e-30])
    assert sum_rounded_up(a, b).tolist() == [1 + 2**-52, 1 + 2**-52, 1, 2, -1 + 2**-53]


def test_bf16_through_f32_agrees_with_its_own_arithmetic():
    x, y, w = variable("x", 16), variable("y", 16), variable("w", 32)
    a, b, wide = fp.from_bits(x, BF16), fp.from_bits(y, BF16), fp.from_bits(w, F32)
    floats = [f(a, b) for f in (fp.add, fp.multiply, fp.divide)]
    floats += [fp.sqrt(a), fp.negate(a), fp.absolute(a), fp.convert(wide, BF16), fp.convert(a, F32)]
    roots = [*map(fp.to_bits, floats), fp.less(a, b), fp.equal(a, b), a.eq(b)]
    roots += [f(a) for f in (fp.is_nan, fp.is_infinite, fp.is_zero, fp.is_negative)]
    edges = [0, 1, 0x7F, 0x80, 0x3F00, 0x3F81, 0x7F7F, 0x7F80, 0x7F81, 0x8000, 0xFF80, 0xFFFF]
    rows = [*product(edges, edges), *np.random.default_rng(0).integers(1 << 16, size=(400, 2))]
    first, second = np.array(rows, np.uint16).T.copy()
    low = np.resize(np.array([0x7FFF, 0x8000, 0x8001, 0, 0xFFFF], np.uint32), len(rows))
    columns = {x: first, y: second, w: first.astype(np.uint32) << 16 | low}
    evaluate, one_by_one = BatchEvaluator(*roots), Evaluator(*roots)
    assert evaluate.steps_per_row < SLOW_STEP
    for row, got in enumerate(zip(*evaluate(columns), strict=True)):
        model = {v.payload: int(column[row]) for v, column in columns.items()}
        assert list(map(int, got)) == one_by_one.of_roots(model), model
