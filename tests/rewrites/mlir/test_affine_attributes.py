import pytest

from rewrites.limits import MAX_AFFINE_OPERATORS
from rewrites.mlir.attributes import read_attribute
from rewrites.text import OverLimit
from semantics.ir.affine import AffineBinary, AffineMap, AffineOperand, IntegerSet

D0, D1, S0 = map(AffineOperand, range(3))


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("s0", S0),
        ("-4", -4),
        ("-d1", AffineBinary("*", D1, -1)),
        ("d0 - d1 - 2", AffineBinary("-", AffineBinary("-", D0, D1), 2)),
        ("d0 - (d1 + 2)", AffineBinary("-", D0, AffineBinary("+", D1, 2))),
        ("d0 + d1 * -3", AffineBinary("+", D0, AffineBinary("*", D1, -3))),
        ("d0 - d1 mod s0", AffineBinary("-", D0, AffineBinary("mod", D1, S0))),
        ("(-d0) ceildiv 4", AffineBinary("ceildiv", AffineBinary("*", D0, -1), 4)),
        ("-(d0 floordiv 4)", AffineBinary("*", AffineBinary("floordiv", D0, 4), -1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_expression_keeps_its_structure(text, expression):
    read = read_attribute(f"affine_map<(d0, d1)[s0] -> ({text}, d0)>")
    assert read == AffineMap(2, 1, (expression, D0))


def test_a_map_may_be_empty():
    assert read_attribute("affine_map<() -> ()>") == AffineMap(0, 0, ())


def test_a_set_tells_equalities_from_inequalities():
    read = read_attribute("affine_set<(d0) : (d0 - 3 >= 0, d0 == 0)>")
    assert read == IntegerSet(AffineMap(1, 0, (AffineBinary("-", D0, 3), D0)), (False, True))


def test_an_expression_past_the_limit_is_refused():
    read_attribute(f"affine_map<(d0) -> (d0{' + d0' * MAX_AFFINE_OPERATORS})>")
    with pytest.raises(OverLimit, match="affine expression"):
        read_attribute(f"affine_map<(d0) -> (d0{' + d0' * (MAX_AFFINE_OPERATORS + 1)})>")
