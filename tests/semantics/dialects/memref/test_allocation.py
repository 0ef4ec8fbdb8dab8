import pytest

from semantics.execution.settings import Goal
from tests.semantics.dialects.runs import assumed, gives, possible, refuses
from tests.semantics.tables import UB

M = "memref<?xi8>"


def put(value, memref):
    return f"memref.store %c{value}_i8, {memref}[%c0] : {M};"


def get(memref, alignment=1):
    return f"memref.load {memref}[%c0] {{alignment = {alignment}}} : {M}"


def new(name, op="alloc", attributes=""):
    return f"{name} = memref.{op}(%c2) {attributes} : {M};"


def resized(memref, size, attributes=""):
    return f"%new = memref.realloc {memref}(%c{size}) {attributes} : {M} to {M};"


@pytest.mark.parametrize("op", ["alloc", "alloca", "realloc"])
@pytest.mark.parametrize(("stated", "expected"), [("", {5, UB}), ("{alignment = 2}", {5})])
def test_bytes_are_aligned_only_if_that_is_asked_for(op, stated, expected):
    made = new("%m") + resized("%m", 2, stated) if op == "realloc" else new("%new", op, stated)
    body = made + put(5, "%new") + get("%new", alignment=2)
    assert possible("() -> i8", body, goal=Goal.REFUTATION) == expected


TWO, GIVEN, OWN = {"arg0.size0": 2}, put(5, "%a"), new("%m") + put(6, "%m")
SHOWN = OWN + f'"test.use"(%m) : ({M}) -> ();' + put(6, "%m")
EITHER = GIVEN + OWN + f"%e = select %c, %a, %m : {M};" + resized("%e", 2)
ALIGNED = GIVEN + resized("%a", 1, "{alignment = 2}") + get("%a")

test_reallocation = gives(
    f"(%a: {M}, %c: i1) -> i8",
    {
        "keeps the contents": (OWN + resized("%m", 3) + get("%new"), 6),
        "whether or not it moves": (GIVEN + resized("%a", 1) + get("%new"), 5, TWO),
        "frees a private buffer": (OWN + resized("%m", 1) + get("%m"), UB),
        "may leave an argument in place": (GIVEN + resized("%a", 2) + get("%a"), {5, UB}, TWO),
        "or a buffer that has escaped": (SHOWN + resized("%m", 1) + get("%m"), {6, UB}),
        "moves a buffer that grows": (GIVEN + resized("%a", 3) + get("%a"), UB, TWO),
        "or that is misaligned": (ALIGNED, UB, TWO | {"arg0.base": 1}),
        "copies the first choice": (EITHER + get("%new"), 5, TWO | {"arg1": 1}),
        "copies the second choice": (EITHER + get("%new"), 6, TWO),
        "spares the other choice": (EITHER + get("%a"), 5, TWO),
        "of poison": (resized("%a", 1) + "%r = constant 0 : i8", UB, TWO | {"arg0.poison": 1}),
        "to a negative size": (OWN + resized("%m", -1) + "%r = constant 0 : i8", UB),
    },
)

SHARED = "%m = memref.alloc() : memref<2xi8, 3>;"
test_a_workgroup_may_not_meet_in_an_allocation = refuses(
    "(%x: i8)",
    {
        "at a barrier": (SHARED + "gpu.barrier;", "a workgroup shares"),
        "in a call": (SHARED + "func.call @f() : () -> ();", "a workgroup shares"),
    },
    preamble="func.func private @f()\n",
)
test_nor_may_lanes = refuses("(%x: i8)", {"two": (SHARED, "a workgroup shares")}, subgroup_size=2)
test_one_thread_has_it_to_itself = gives("() -> i8", {"no barrier": (SHARED + "1", 1)})

GLOBAL = "%g = memref.get_global @g : memref<2xi8>;"
test_a_global = refuses(
    "(%x: i8)",
    {"with an unknown attribute": (GLOBAL, "@g")},
    preamble="memref.global @g : memref<2xi8> {test.volatile}\n",
)


def test_what_a_global_holds_is_a_reading():
    assert "globals" in assumed("(%x: i8)", GLOBAL, preamble="memref.global @g : memref<2xi8>\n")
