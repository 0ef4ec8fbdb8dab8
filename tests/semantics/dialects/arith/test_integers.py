from tests.semantics.dialects.runs import assumed, gives
from tests.semantics.tables import POISON

test_a_signed_sum = gives(
    "() -> i8",
    {
        "that changes sign": ("addi -1, 2 overflow<nsw>", 1),
        "that overflows": ("addi 127, 1 overflow<nsw>", POISON),
    },
)


def test_when_a_division_is_undefined_is_a_reading():
    assert "integer-division" in assumed("(%a: i8) -> i8", "divui %a, %a")
