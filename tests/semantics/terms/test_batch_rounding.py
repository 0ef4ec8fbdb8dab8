import numpy as np
import pytest

from semantics.terms.batch_rounding import fma, sum_rounded_up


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
