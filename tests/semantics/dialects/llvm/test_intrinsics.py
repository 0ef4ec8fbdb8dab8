from semantics.readings import Switch
from tests.semantics.dialects.runs import assumed, gives, possible, refuses
from tests.semantics.examples import applied, f16, i8, i16, i32

UPWARD = "roundingmode = 2, fpExceptionBehavior = 0"


def lines(op, operands, *types):
    return applied(f"llvm.{op}", operands, types).replace("\n", ";").replace("arith.", "")


def constrained(name, *operands):
    return lines(f"intr.experimental.constrained.{name} {UPWARD}", operands, "f16") + "return %r0"


test_rounding_upward = gives(
    "() -> f16",
    {
        "fdiv": (constrained("fdiv", f16(1), f16(3)), 0x3556),
        "sqrt": (constrained("sqrt", f16(2)), 0x3DA9),
        "fmuladd": (constrained("fmuladd", f16(32), f16(64), f16(1)), 0x6801),
        "uitofp": (constrained("uitofp", i16(0x8001)), 0x7801),
    },
    switches=frozenset([Switch.CONSTRAINED_ROUNDING]),
)


def test_that_a_rounding_mode_is_a_promise_is_a_reading():
    assert "rounding-promise" in assumed("() -> f16", constrained("fadd", f16(1), f16(1)))


def overflows(name, a, b):
    return lines(f"intr.{name}.with.overflow", [i8(a), i8(b)], "i8", "i1") + "return %r1"


test_whether_it_overflows = gives(
    "() -> i1",
    {
        f"{name} {a} {b}": (overflows(name, a, b), expected)
        for name, a, b, expected in [
            *(("sadd", 127, 1, 1), ("sadd", -1, 1, 0), ("uadd", 127, 1, 0), ("uadd", -1, 1, 1)),
            *(("ssub", -128, 1, 1), ("ssub", 0, 1, 0), ("smul", 64, 2, 1), ("smul", -1, 2, 0)),
        ]
    },
)


def element(op, operands, length, position):
    type = f"vector<{length}xi8>"
    return lines(op, operands, type) + f"vector.extract %r0[{position}] : i8 from {type}"


FOUR = i8(1, 2, 3, 4)
test_results = gives(
    "() -> i8",
    {
        "uadd.sat": (lines("intr.uadd.sat", [i8(200), i8(100)], "i8") + "return %r0", -1),
        "extractelement": (lines("extractelement", [FOUR, i32(2)], "i8") + "return %r0", 3),
        "shuffle": (element("shufflevector mask = array<i32: 0, 6>", [FOUR, FOUR], 2, 1), 3),
        "stepvector": (element("intr.stepvector", [], 4, 3), 3),
        "interleave2": (element("intr.vector.interleave2", [i8(1, 2), i8(3, 4)], 4, 1), 3),
        "insert": (element("intr.vector.insert pos = 2", [FOUR, i8(8, 9)], 4, 3), 9),
    },
)

TRANSPOSE = "intr.matrix.transpose rows = 2 : i32, columns = 2 : i32"
MULTIPLY = "intr.matrix.multiply lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32"
test_what_only_llvm_verifies = refuses(
    "(%x: i8)",
    {
        "a short matrix": (lines(TRANSPOSE, [i8(1, 2)], "vector<4xi8>"), "of type"),
        "other elements": (lines(TRANSPOSE, [FOUR], "vector<4xi16>"), "of type"),
        "a short transpose": (lines(TRANSPOSE, [FOUR], "vector<2xi8>"), "of type"),
        "a short product": (lines(MULTIPLY, [FOUR, FOUR], "vector<2xi8>"), "of type"),
        "a misaligned part": (
            lines("intr.vector.insert pos = 1", [FOUR, i8(8, 9)], "vector<4xi8>"),
            "pos 1",
        ),
    },
)


def test_a_signalling_nan_swallows_only_its_neighbour():
    body = (
        "%v = constant [2.0, 3.0, 0x7D00] : vector<3xf16>;"
        "%m = llvm.intr.vector.reduce.fmin(%v) : (vector<3xf16>) -> f16; cmpf oeq, %m, 3.0 : f16"
    )
    assert possible("() -> i1", body) == {0}


test_an_exponent = gives(
    "(%x: f32) -> i32",
    {"of a quarter": ('%r = "spirv.CL.ilogb"(%x) : (f32) -> i32', -2, {"arg0": 0x3E800000})},
)
