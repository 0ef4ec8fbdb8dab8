"""Structs as arguments and results: each member is compared, and may be poison, on its own."""

import pytest

from tests.pairs import verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table, text_of

PAIR = "!llvm.struct<(i8, f16)>"


def replaced(position, member):
    return f"{member}; llvm.insertvalue %m, %a[{position}] : {PAIR}"


def taken(position, whole):
    return f"%m = llvm.extractvalue {whole}[{position}] : {PAIR}"


def select(condition, then, otherwise):
    return f"llvm.select {condition}, {then}, {otherwise} : i1, {PAIR}"


ARGUMENTS = f"(%c: i1, %a: {PAIR}, %b: {PAIR}, %d: {PAIR} {{llvm.noundef}})"
STRICT = f"func.call @strict(%s) : ({PAIR}) -> {PAIR}"

test_structs = table(
    f"{ARGUMENTS} -> {PAIR}",
    (replaced(0, taken(0, "%a")), SAME, "return %a"),
    (replaced(1, taken(1, "%b")), DIFFERS, "return %a"),
    (replaced(0, "%m = ub.poison : i8"), NARROWS_TO, replaced(0, taken(0, "%b"))),
    (replaced(0, "%m = ub.poison : i8"), DIFFERS, "return %b"),
    (f"{POISON} : {PAIR}", NARROWS_TO, "return %a"),
    (select("%c", "%a", "%b"), SAME, "%n = xori %c, %true;" + select("%n", "%b", "%a")),
    (select("%c", "%a", "%b"), DIFFERS, select("%c", "%b", "%a")),
    (select("%c", "%a", "%a"), NARROWS_TO, "return %a"),
    ("return %a", NARROWS_TO, f"llvm.freeze %a : {PAIR}"),
    ("return %d", SAME, STRICT.replace("%s", "%d")),
    (
        f"%m = ub.poison : f16; %s = llvm.insertvalue %m, %d[1] : {PAIR}; {STRICT}",
        "vacuous",
        "return %d",
    ),
    preamble=f"func.func @strict(%a: {PAIR} {{llvm.noundef}}) -> {PAIR} {{ return %a : {PAIR} }}\n",
)


ARRAY = "!llvm.array<2 x i8>"

test_an_array_from_dense_elements = table(
    "() -> i8",
    *(
        (
            f"%k = llvm.mlir.constant(dense<[3, 4]> : tensor<2xi8>) : {ARRAY};"
            f"llvm.extractvalue %k[{position}] : {ARRAY}",
            relation,
            "4",
        )
        for position, relation in enumerate((DIFFERS, SAME))
    ),
)


test_nans_are_equal_beside_integers = table(
    f"(%a: {PAIR}) -> {PAIR}",
    (replaced(1, "%m = constant 0x7E00 : f16"), SAME, replaced(1, "%m = constant 0x7E01 : f16")),
    switches=["nans-equal"],
)


@pytest.mark.parametrize(("length", "expected"), [(2, "proved"), (257, "unsupported")])
def test_the_limit_on_members_counts_nested_ones(length, expected):
    signature = f"(%a: i8, %b: !llvm.array<{length} x array<256 x i8>>) -> i8"
    assert verdict(text_of(signature, "return %a", "return %a")) == expected
