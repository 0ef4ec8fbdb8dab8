"""The integer ops of `arith`, `index`, `math` and `llvm`."""

from tests.oracles.ops.cases import each, named, ops
from tests.oracles.ops.tables.common import (
    INTEGERS,
    binary,
    comparisons,
    conversions,
    narrowings,
    ternary,
    unary,
    widenings,
)

WITH_INDEX = (*INTEGERS, "index", "vector<3xi8>")
ARITH_OVERFLOW = (
    "",
    *(f"overflowFlags = #arith.overflow<{f}>" for f in ("nsw", "nuw", "nsw, nuw")),
)
LLVM_OVERFLOW = ("", *(f"overflowFlags = {bits} : i32" for bits in (1, 2, 3)))
EXACT, NON_NEGATIVE = ("", "isExact"), ("", "nonNeg")
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
NUMBERED = [f"predicate = {number}" for number in range(len(PREDICATES))]
CAST_WIDTHS = ("i4", "i2", "i1", "i3", "i8", "i33", "i64", "i128")
INDEX_CASTS = conversions(["index"], INTEGERS) + conversions(INTEGERS, ["index"])

ARITH = [
    *ops(named("arith.", "addi subi muli shli"), binary(WITH_INDEX), variants=ARITH_OVERFLOW),
    *ops(named("arith.", "divsi divui shrsi shrui"), binary(WITH_INDEX), variants=EXACT),
    *ops(named("arith.", "remsi remui ceildivsi ceildivui floordivsi"), binary(WITH_INDEX)),
    *ops(named("arith.", "andi ori xori minsi maxsi minui maxui"), binary(WITH_INDEX)),
    *ops("arith.cmpi", comparisons((*INTEGERS, "index")), variants=NUMBERED),
    *ops("arith.addui_extended", each("T, T -> T, i1", INTEGERS)),
    *ops("arith.subui_extended", each("T, T -> T, i1", INTEGERS), lambda a, b: (a - b, a < b)),
    *ops("arith.mulsi_extended arith.mului_extended", each("T, T -> T, T", INTEGERS)),
    *ops("arith.extsi", widenings(CAST_WIDTHS)),
    *ops("arith.extui", widenings(CAST_WIDTHS), variants=NON_NEGATIVE),
    *ops("arith.trunci", narrowings(CAST_WIDTHS), variants=ARITH_OVERFLOW),
    *ops("arith.index_cast", INDEX_CASTS),
    *ops("arith.index_castui", INDEX_CASTS, variants=NON_NEGATIVE),
    *ops(
        "arith.select", each("i1, T, T -> T", ("i32", "i1", "i4", "index", "f32", "vector<2xf16>"))
    ),
    *ops("arith.select", each("vector<3xi1>, T, T -> T", ("vector<3xi8>", "vector<3xf32>"))),
    *ops(named("math.", "absi ctlz cttz ctpop"), unary((*INTEGERS, "vector<3xi8>"))),
    *ops("math.ipowi", binary(INTEGERS)),
]

INDEX = [
    *ops(named("index.", "add sub mul and or xor mins maxs minu maxu"), binary(["index"])),
    *ops(named("index.", "divs divu rems remu ceildivs ceildivu floordivs"), binary(["index"])),
    *ops(named("index.", "shl shrs shru"), binary(["index"])),
    *ops("index.casts index.castu", INDEX_CASTS),
    *ops(
        "index.cmp",
        comparisons(["index"]),
        variants=[f"pred = #index<cmp_predicate {name}>" for name in PREDICATES],
    ),
    *ops("index.sizeof", "-> index"),
    *ops("index.constant", "-> index", variants=["value = -7 : index"]),
    *ops("index.bool.constant", "-> i1", variants=["value = true", "value = false"]),
]

LLVM = [
    *ops(named("llvm.", "add sub mul shl"), binary(INTEGERS), variants=LLVM_OVERFLOW),
    *ops(named("llvm.", "sdiv udiv ashr lshr"), binary(INTEGERS), variants=EXACT),
    *ops(named("llvm.", "srem urem and xor"), binary(INTEGERS)),
    *ops("llvm.or", binary(INTEGERS), variants=("", "isDisjoint")),
    *ops("llvm.icmp", comparisons(INTEGERS), variants=NUMBERED),
    *ops("llvm.sext", widenings(CAST_WIDTHS)),
    *ops("llvm.zext", widenings(CAST_WIDTHS), variants=NON_NEGATIVE),
    *ops("llvm.trunc", narrowings(CAST_WIDTHS), variants=LLVM_OVERFLOW),
    *ops("llvm.freeze", unary(("i32", "f32", "vector<2xi8>"))),
    *ops(named("llvm.intr.", "smin smax umin umax"), binary(INTEGERS)),
    *ops(named("llvm.intr.", "sadd.sat uadd.sat ssub.sat usub.sat"), binary(INTEGERS)),
    *ops(named("llvm.intr.", "sshl.sat ushl.sat"), binary(INTEGERS)),
    *ops(named("llvm.intr.", "fshl fshr"), ternary(("i8", *INTEGERS[:4], *INTEGERS[5:]))),
    *ops(named("llvm.intr.", "ctpop bitreverse"), unary(INTEGERS)),
    *ops("llvm.intr.bswap", unary(("i32", "i16", "i48", "i64"))),
    *ops(named("llvm.intr.", "scmp ucmp"), each("T, T -> i8", INTEGERS)),
    *ops(
        "llvm.intr.smulh",
        binary(INTEGERS),
        lambda a, b: a.signed * b.signed >> a.width,
        needs_24=True,
    ),
    *ops("llvm.intr.umulh", binary(INTEGERS), lambda a, b: a * b >> a.width, needs_24=True),
    *ops("llvm.intr.expect", binary(["i32"]), lambda a, expected: a),
    *(
        case
        for name in ("sadd", "uadd", "ssub", "usub", "smul", "umul")
        for case in ops(f"llvm.intr.{name}.with.overflow", each("T, T -> T, i1", INTEGERS[:-1]))
    ),
    *(
        case
        for name, flag in (("abs", "int_min"), ("ctlz", "zero"), ("cttz", "zero"))
        for case in ops(
            f"llvm.intr.{name}",
            unary(INTEGERS),
            variants=[f"is_{flag}_poison = {truth}" for truth in ("false", "true")],
        )
    ),
]
