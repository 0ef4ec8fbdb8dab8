"""Where `getelementptr` leads, and which uses of a variable are not covered."""

import pytest

from semantics.errors import Unsupported
from tests.semantics.dialects.runs import assumed, gives, refuses
from tests.semantics.dialects.subgroups import A, in_lanes, unverified
from tests.semantics.tables import UB

PTR = "!llvm.ptr"
NEW = f"%p = llvm.alloca %c1_i32 x i32 : (i32) -> {PTR};"
FILLED = NEW + f"llvm.store %c{0x04030201}_i32, %p : i32, {PTR};"
LOAD = f"llvm.load %p : {PTR} -> i8"


def step(indices, flags="", type="i8", index=None):
    """From %p to %q."""
    types = f"{PTR}, {index}" if index else PTR
    return f"%q = llvm.getelementptr {flags} %p[{indices}] : ({types}) -> {PTR}, {type};"


def walk(*steps):
    """The byte at the end of the steps."""
    text = FILLED.replace("%p", "%p0")
    for n, each in enumerate(steps):
        text += each.replace("%p", f"%p{n}").replace("%q", f"%p{n + 1}")
    return text + LOAD.replace("%p", f"%p{len(steps)}")


NUW = "inbounds|nuw"
test_steps = gives(
    "() -> i8",
    {
        "back in bounds": (walk(step(3), step(-1, "inbounds")), 3),
        "back under nuw": (walk(step(3), step(-1, NUW)), UB),
        "forward under nuw": (walk(step(1, NUW)), 2),
        "nowhere and forward under nuw": (walk(step("0, 1", NUW, "!llvm.array<4 x i8>")), 2),
        "nowhere from outside": (walk(step(9), step(0, "inbounds"), step(-9)), 1),
        "one past the bounds": (walk(step(4), step(1, "inbounds"), step(-5)), UB),
        "by a narrow negative index": (walk(step(3), step("%c-2_i8", index="i8")), 2),
        "to a member": (walk(step("0, 1", type="!llvm.struct<(i8, i16)>")), 3),
        "into an array of one": (walk(step("1, 0", type="!llvm.array<1 x i16>")), 3),
        "to a misaligned load": (FILLED + step(1) + f"%v = llvm.load %q : {PTR} -> i16; 0", UB),
        "to a misaligned store": (FILLED + step(1) + f"llvm.store %c1_i16, %q : i16, {PTR}; 0", UB),
    },
)

ATOMIC = "atomic monotonic {alignment = 1}"
test_what_is_unsupported = refuses(
    "(%n: i32 {llvm.noundef})",
    {
        "a dynamic count": (NEW.replace("%c1_i32", "%n"), "small constant"),
        "a negative count": (NEW.replace("%c1_i32", "%c-1_i32"), "small constant"),
        "an atomic load": (NEW + f"%v = llvm.load %p {ATOMIC} : {PTR} -> i8;", "ordering"),
        "an atomic store": (NEW + f"llvm.store %n, %p {ATOMIC} : i32, {PTR};", "ordering"),
        "an index wider than a pointer": (NEW + step("%c1_i128", index="i128"), "these indices"),
        "nusw alone": (NEW + step(1, "nusw"), "or flags"),
    },
)

INTO_A_BYTE = "elem_type = i8, rawConstantIndices = array<i32: 0, 0>"


@pytest.mark.parametrize(
    ("op", "cause"),
    [
        (unverified("llvm.getelementptr", "%p", INTO_A_BYTE, f"({PTR}) -> {PTR}", "%q"), "into i8"),
        (unverified("llvm.load", "%a", "", "(i32) -> i32", "%q"), "anything but a variable"),
    ],
    ids=["a step into a scalar", "a load from an integer"],
)
def test_an_ill_typed_op_is_unsupported(op, cause):
    with pytest.raises(Unsupported, match=cause):
        in_lanes(f"{NEW} {op}; return %a", 1)


def test_the_layout_of_a_variable_is_a_reading():
    assert "data-layout" in assumed("(%x: i8)", NEW)


def test_an_access_that_states_no_ordering_is_plain():
    store = unverified("llvm.store", "%a, %p", "", f"(i32, {PTR}) -> ()").removeprefix("%r = ")
    load = unverified("llvm.load", "%p", "", f"({PTR}) -> i32")
    assert in_lanes(f"{NEW} {store}; {load}", 1) == [A]
