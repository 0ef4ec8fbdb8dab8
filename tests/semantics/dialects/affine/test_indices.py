import pytest

from tests.semantics.dialects.runs import assumed, gives
from tests.semantics.dialects.subgroups import in_lanes, unverified
from tests.semantics.tables import POISON

test_linearizing = gives(
    "() -> index",
    {
        "one index": ("affine.linearize_index [%c3] by (4) : index", 3),
        "past its basis": ("affine.linearize_index [%c1, %c5] by (2, 4) : index", 9),
        "though disjoint": ("affine.linearize_index disjoint [%c1, %c5] by (2, 4) : index", POISON),
    },
)


@pytest.mark.parametrize(
    ("op", "is_bounded"),
    [
        ("%p:2 = affine.delinearize_index %n into (2, 4) : index, index", True),
        ("%p:2 = affine.delinearize_index %n into (4) : index, index", False),
        ("%p = affine.linearize_index disjoint [%n, %n] by (4) : index", True),
        ("%p = affine.linearize_index [%n, %n] by (4) : index", False),
    ],
    ids=["an outer bound", "no outer bound", "disjoint", "not disjoint"],
)
def test_a_bound_on_an_index_is_a_reading(op, is_bounded):
    assert ("affine-divisors" in assumed("(%n: index)", f"{op};")) == is_bounded


def test_indices_are_not_disjoint_unless_it_is_said():
    properties = "operandSegmentSizes = array<i32: 2, 0>, static_basis = array<i64: 4>"
    op = unverified(
        "affine.linearize_index", "%c1, %c5", properties, "(index, index) -> index", "%n"
    )
    assert in_lanes(f"{op}; index_cast %n : index to i32", 1) == [9]
