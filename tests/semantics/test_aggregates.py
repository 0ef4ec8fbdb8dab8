"""Structs as arguments and results: each member is compared, and may be poison, on its own."""

from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table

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
