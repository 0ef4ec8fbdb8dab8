"""The `index` dialect, at 64 and 32 bits."""

from tests.semantics.tables import DIFFERS, POISON, SAME, UB, results, table

TWINS = {
    **{"add": "addi", "sub": "subi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"},
    **{"divs": "divsi", "divu": "divui", "rems": "remsi", "remu": "remui", "shl": "shli"},
    **{"ceildivs": "ceildivsi", "ceildivu": "ceildivui", "floordivs": "floordivsi"},
    **{"shrs": "shrsi", "shru": "shrui", "mins": "minsi", "minu": "minui"},
    **{"maxs": "maxsi", "maxu": "maxui"},
}
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")

test_twins_in_arith = table(
    "(%a: index, %b: index) -> index",
    *((f"index.{op} %a, %b", SAME, f"{twin} %a, %b") for op, twin in TWINS.items()),
    ("index.divs %a, %b", DIFFERS, "index.floordivs %a, %b"),
)

test_comparisons = table(
    "(%a: index, %b: index) -> i1",
    *((f"index.cmp {p}(%a, %b)", SAME, f"cmpi {p}, %a, %b") for p in PREDICATES),
    ("index.cmp ult(%a, %b)", DIFFERS, "cmpi slt, %a, %b"),
    ("index.bool.constant true", SAME, "return %true"),
)

test_64_bits = results(
    "index",
    ("index.sizeof", 64),
    ("index.constant -7", -7),
    ("index.shl %c1, %c63", -(2**63)),
    ("index.shl %c1, %c64", POISON),
    ("index.divs %c-2147483648, %c-1", 2**31),
    (f"index.divs %c{-(2**63)}, %c-1", UB),
    ("index.casts %c-1_i32 : i32 to index", -1),
    ("index.castu %c-1_i32 : i32 to index", 2**32 - 1),
    ("index_cast -1 : i8 to index", -1),
    ("index_castui -1 : i8 to index", 255),
    ("index_castui 127 nneg : i8 to index", 127),
    ("index_castui 128 nneg : i8 to index", POISON),
)

test_32_bits = results(
    "index",
    ("index.sizeof", 32),
    ("index.shl %c1, %c31", -(2**31)),
    ("index.shl %c1, %c32", POISON),
    ("index.divs %c-2147483648, %c-1", UB),
    ("index.casts %c4294967297_i64 : i64 to index", 1),
    switches=["index-32"],
)

THROUGH_I32 = "%n = index_cast %a : index to i32; index_cast %n : i32 to index"
test_narrowing_at_64_bits = table("(%a: index) -> index", (THROUGH_I32, DIFFERS, "return %a"))
test_narrowing_at_32_bits = table(
    "(%a: index) -> index", (THROUGH_I32, SAME, "return %a"), switches=["index-32"]
)
