import pytest

from tests.pairs import verdict
from tests.semantics.dialects.runs import gives
from tests.semantics.tables import text_of

CONTRACT = "fastmath<contract>"
MINUS_ONE = 0xBC00


def residue(of_product, op, of_sum):
    """33 * 63 is 2079, which rounds to 2080."""
    term = 2080.0 if op == "subf" else -2080.0
    return f"%p = mulf 33.0, 63.0 {of_product}; {op} %p, {term} {of_sum}"


test_a_fusion_needs_contract_on_both_ops = gives(
    "() -> f16",
    {
        "both": (residue(CONTRACT, "addf", CONTRACT), {0, MINUS_ONE}),
        "not on the product": (residue("", "addf", CONTRACT), 0),
        "not on the sum": (residue(CONTRACT, "addf", ""), 0),
        "not on the difference": (residue(CONTRACT, "subf", ""), 0),
    },
)


def round_trip(down, up):
    return f"%h = truncf 2049.0 {down} : f32 to f16; extf %h {up} : f16 to f32"


ROUNDED, EXACT = 0x45000000, 0x45001000
test_so_does_skipping_a_round_trip = gives(
    "() -> f32",
    {
        "both": (round_trip(CONTRACT, CONTRACT), {ROUNDED, EXACT}),
        "not on the way down": (round_trip("", CONTRACT), ROUNDED),
        "not on the way up": (round_trip(CONTRACT, ""), ROUNDED),
    },
)

ZEROS = "%a = constant 0.0; %b = constant -0.0;"
test_the_greater_zero = gives(
    "() -> f16",
    {
        "is either in arith": (ZEROS + "maxnumf %a, %b", {0, 0x8000}),
        "is positive in llvm": (ZEROS + "llvm.intr.maxnum(%a, %b) : (f16, f16) -> f16", 0),
    },
)


@pytest.mark.parametrize("op", ["addf", "mulf"])
def test_operands_commute_under_a_rounding_mode_and_a_relaxing_flag(op):
    sides = (f"{op} {operands} upward fastmath<afn>" for operands in ("%a, %b", "%b, %a"))
    assert verdict(text_of("(%a: f16, %b: f16) -> f16", *sides)) == "proved"
