"""Scalable vectors outside elementwise ops, which are tried at small values of vscale."""

from tests.pairs import decision
from tests.semantics.tables import table, text_of

S, BITS = "vector<[2]xi8>", "vector<[2]xi1>"
LENGTH = "%s = vector.vscale; %n = arith.muli %s, %c2 : index;"
ALL = f"constant true : {BITS}"

test_masks = table(
    f"() -> {BITS}",
    (f"{LENGTH}vector.create_mask %n : {BITS}", "bounded", ALL),
    (f"vector.create_mask %c2 : {BITS}", "refuted", ALL),
    (f"vector.constant_mask [2] : {BITS}", "proved", ALL),
    (
        f"%m = vector.constant_mask [1, 2] : vector<2x[2]xi1>;"
        f"vector.extract %m[0] : {BITS} from vector<2x[2]xi1>",
        "bounded",
        ALL,
    ),
)


def element(position):
    return f"vector.extract %v[{position}] : i8 from vector<[4]xi8>"


UPPER_HALF = f"%h = vector.scalable.extract %v[2] : {S} from vector<[4]xi8>;"
FIRST = f"vector.extract %h[0] : i8 from {S}"
FIXED = (
    "%h = vector.scalable.extract %v[4] : vector<2xi8> from vector<[4]xi8>;"
    "vector.extract %h[1] : i8 from vector<2xi8>"
)
PUT_BACK = (
    f"%w = vector.scalable.insert %h, %v[0] : {S} into vector<[4]xi8>;"
    "vector.extract %w[0] : i8 from vector<[4]xi8>"
)

test_subvectors = table(
    "(%v: vector<[4]xi8>) -> i8",
    (UPPER_HALF + FIRST, "bounded", LENGTH + element("%n")),
    (UPPER_HALF + FIRST, "refuted", element("%c2")),
    (element("%c5"), "bounded", FIXED),
    (FIXED, "refuted", element("%c4")),
    (UPPER_HALF + FIRST, "bounded", UPPER_HALF + PUT_BACK),
)


def test_a_counterexample_names_its_vscale():
    found = decision(text_of(f"() -> {BITS}", f"vector.create_mask %c2 : {BITS}", ALL))
    assert "vscale is 2" in found.notes
    assert found.counterexample.source[-1].shape == (4,)
