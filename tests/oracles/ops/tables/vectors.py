"""Ops that make vectors, tensors and structs, move their elements, or reduce them."""

import operator
from functools import reduce

from tests.oracles.ops.cases import each, named, ops, program
from tests.oracles.ops.tables import functions
from tests.oracles.ops.tables.common import ARITH_FASTMATH, LLVM_FASTMATH, LLVM_FLOATS, ternary

ELEMENTS = ("i8", "f32", "i1", "i64", "f16")
ROW, GRID, CUBE = "vector<4xT>", "vector<2x3xT>", "vector<2x3x2xT>"
DYNAMIC = -(2**63)
INTEGER_KINDS = "add mul and or xor minsi maxsi minui maxui"
FLOAT_KINDS = "add mul minnumf maxnumf minimumf maximumf"


def moves(name, signature, *variants, types=ELEMENTS, **options):
    return ops(name, each(signature, types), variants=variants or [""], **options)


def kinds(names, rest=""):
    return [f"kind = #vector.kind<{name}>{rest}" for name in names.split()]


def array(name, *numbers, width=64):
    return f"{name} = array<i{width}: {', '.join(map(str, numbers))}>"


VECTOR = [
    *moves("vector.broadcast", f"T -> {GRID}"),
    *moves("vector.broadcast", f"vector<3x1xT> -> {CUBE}"),
    *moves("vector.from_elements", "T, T, T, T -> vector<2x2xT>"),
    *moves("vector.to_elements", "vector<2x2xT> -> T, T, T, T"),
    *ops("vector.step", "-> vector<5xindex>"),
    *ops("vector.constant_mask", "-> vector<2x3xi1>", variants=[array("mask_dim_sizes", 1, 2)]),
    *ops(
        "vector.create_mask",
        ["index, index -> vector<2x3xi1>", "index -> vector<4xi1>"],
        domains=dict.fromkeys((0, 1), range(-2, 6)),
    ),
    *moves("vector.shuffle", f"{ROW}, vector<2xT> -> vector<3xT>", array("mask", 5, 0, 3)),
    *moves(
        "vector.shuffle", f"{GRID}, {GRID} -> {GRID}", array("mask", 3, 0), array("mask", 1, -1)
    ),
    *moves("vector.shape_cast", f"{CUBE} -> vector<4x3xT>"),
    *moves("vector.transpose", f"{CUBE} -> vector<2x2x3xT>", array("permutation", 2, 0, 1)),
    *moves("vector.interleave", f"{GRID}, {GRID} -> vector<2x6xT>"),
    *moves("vector.deinterleave", "vector<2x4xT> -> vector<2x2xT>, vector<2x2xT>"),
    *ops(
        "vector.bitcast",
        [
            "vector<4xi8> -> vector<2xi16>",
            "vector<2xf32> -> vector<4xf16>",
            "vector<2x1xi32> -> vector<2x4xi8>",
            "vector<8xi1> -> vector<1xi8>",
            "vector<3xi8> -> vector<6xi4>",
        ],
    ),
    *moves("vector.extract", f"{CUBE} -> vector<2xT>", array("static_position", 1, 2)),
    *moves(
        "vector.extract",
        f"{GRID}, index -> T",
        array("static_position", 1, DYNAMIC),
        domains={1: range(-1, 4)},
    ),
    *moves("vector.insert", f"vector<2xT>, {CUBE} -> {CUBE}", array("static_position", 0, 1)),
    *moves(
        "vector.insert",
        f"T, {GRID}, index -> {GRID}",
        array("static_position", 1, DYNAMIC),
        domains={2: range(-1, 4)},
    ),
    *moves(
        "vector.extract_strided_slice",
        f"{CUBE} -> vector<1x2x2xT>",
        "offsets = [1, 1], sizes = [1, 2], strides = [1, 1]",
    ),
    *moves(
        "vector.insert_strided_slice",
        f"vector<2x1xT>, {CUBE} -> {CUBE}",
        "offsets = [1, 1, 1], strides = [1, 1]",
    ),
    *ops("vector.fma", ternary([f"vector<2x{type}>" for type in LLVM_FLOATS])),
]

MASKED = "%r0 = vector.mask %a0 {{ vector.reduction <{}>, %a1, %a2 : vector<3xT> into T }}"
REDUCTIONS = [
    *moves("vector.reduction", f"{ROW} -> T", *kinds(INTEGER_KINDS), types=("i8", "i1", "i64")),
    *moves("vector.reduction", f"{ROW}, T -> T", *kinds(INTEGER_KINDS), types=["i8"]),
    *(
        case
        for start in ("", ", T")
        for case in moves(
            "vector.reduction",
            f"vector<3xT>{start} -> T",
            *kinds(FLOAT_KINDS),
            types=("f32", "f64"),
            fastmath=ARITH_FASTMATH,
        )
    ),
    *(
        case
        for type, names in (("i8", INTEGER_KINDS), ("f32", FLOAT_KINDS))
        for case in (
            *moves(
                "vector.multi_reduction",
                "vector<2x3xT>, vector<3xT> -> vector<3xT>",
                *kinds(names, f", {array('reduction_dims', 0)}"),
                types=[type],
            ),
            *(
                case
                for name in names.split()
                for op in ("vector.mask", "vector.yield")[: 1 + (name == "add")]
                for case in program(
                    op,
                    "vector<3xi1>, vector<3xT>, T -> T",
                    MASKED.format(name) + " : vector<3xi1> -> T",
                    types=[type],
                )
            ),
        )
    ),
    *moves(
        "vector.multi_reduction",
        f"{CUBE}, vector<3xT> -> vector<3xT>",
        *kinds("add xor", f", {array('reduction_dims', 0, 2)}"),
        types=["i8"],
    ),
    *ops(
        "vector.multi_reduction",
        "vector<3xf32>, f32 -> f32",
        lambda vector, start: functions.minimum(*vector, start),
        variants=kinds("minimumf", f", {array('reduction_dims', 0)}"),
        fastmath=ARITH_FASTMATH,
        needs_24=True,
    ),
]

_INTEGER_REDUCTIONS = "add mul and or xor smin smax umin umax"
_LENGTH = {"domains": {3: range(5)}}
_PREDICATED = "T, vector<3xT>, vector<3xi1>, i32 -> T"
_STRUCT = "!llvm.struct<(T, array<2 x T>)>"


def predicated(reference):
    def reduction(start, vector, mask, length):
        return reduce(
            reference, (x for x, on in zip(vector[:length], mask, strict=False) if on), start
        )

    return reduction


LLVM = [
    *moves(
        named("llvm.intr.vector.reduce.", _INTEGER_REDUCTIONS), f"{ROW} -> T", types=("i8", "i64")
    ),
    *moves(
        named("llvm.intr.vp.reduce.", _INTEGER_REDUCTIONS), _PREDICATED, types=["i8"], **_LENGTH
    ),
    *moves(
        named("llvm.intr.vp.reduce.", "fadd fmul fmin fmax"), _PREDICATED, types=["f32"], **_LENGTH
    ),
    *moves(
        named("llvm.intr.vector.reduce.", "fadd fmul"),
        f"T, {ROW} -> T",
        types=("f32", "f64"),
        fastmath=LLVM_FASTMATH,
    ),
    *moves(
        named("llvm.intr.vector.reduce.", "fmin fmax fminimum fmaximum"),
        "vector<3xT> -> T",
        types=("f32", "f64"),
        fastmath=LLVM_FASTMATH,
    ),
    *(
        case
        for name, pick in (("min", functions.minimum_number), ("max", functions.maximum_number))
        for case in ops(
            f"llvm.intr.vector.reduce.f{name}imumnum",
            "vector<3xf32> -> f32",
            lambda vector, pick=pick: pick(*vector),
            fastmath=LLVM_FASTMATH,
            needs_24=True,
        )
    ),
    *(
        case
        for name, pick in (("fminimum", functions.minimum), ("fmaximum", functions.maximum))
        for case in moves(
            f"llvm.intr.vp.reduce.{name}",
            _PREDICATED,
            types=["f32"],
            reference=predicated(pick),
            needs_24=True,
            **_LENGTH,
        )
    ),
    *ops("llvm.bitcast", ["f32 -> i32", "i64 -> vector<2xf32>", "vector<4xi4> -> vector<2xi8>"]),
    *moves("llvm.extractelement", f"{ROW}, i32 -> T", domains={1: range(5)}),
    *moves("llvm.insertelement", f"{ROW}, T, i32 -> {ROW}", domains={2: range(5)}),
    *moves("llvm.shufflevector", f"{ROW}, {ROW} -> vector<3xT>", array("mask", 7, -1, 2, width=32)),
    *ops("llvm.intr.stepvector", "-> vector<4xi8>"),
    *ops("llvm.intr.get.active.lane.mask", "i8, i8 -> vector<4xi1>"),
    *moves("llvm.intr.vector.interleave2", f"vector<2xT>, vector<2xT> -> {ROW}"),
    *moves("llvm.intr.vector.deinterleave2", f"{ROW} -> vector<2xT>, vector<2xT>"),
    *moves("llvm.intr.vector.extract", f"{ROW} -> vector<2xT>", "pos = 0", "pos = 2"),
    *moves("llvm.intr.vector.insert", f"{ROW}, vector<2xT> -> {ROW}", "pos = 0", "pos = 2"),
    *(
        case
        for name in ("llvm.insertvalue", "llvm.extractvalue", "llvm.mlir.zero")
        for case in program(
            name,
            "T, T -> T, T, T",
            f"%z = llvm.mlir.zero : {_STRUCT}; %s = llvm.insertvalue %a0, %z[1, 1] : {_STRUCT}; "
            f"%t = llvm.insertvalue %a1, %s[0] : {_STRUCT}; "
            + "; ".join(
                f"%r{n} = llvm.extractvalue %t[{position}] : {_STRUCT}"
                for n, position in enumerate(("0", "1, 0", "1, 1"))
            ),
            types=ELEMENTS,
        )
    ),
]

_SPIRV = {"types": ("i32", "f32")}
SPIRV = [
    *moves(
        "spirv.CompositeConstruct",
        f"T, vector<2xT>, T -> {ROW}",
        reference=lambda *parts: parts,
        on_bits=True,
        **_SPIRV,
    ),
    *moves("spirv.CompositeExtract", f"{ROW} -> T", "indices = [2 : i32]", **_SPIRV),
    *moves("spirv.CompositeInsert", f"T, {ROW} -> {ROW}", "indices = [2 : i32]", **_SPIRV),
    *moves(
        "spirv.VectorShuffle",
        f"{ROW}, vector<2xT> -> vector<3xT>",
        "components = [5 : i32, 0 : i32, 3 : i32]",
        **_SPIRV,
    ),
    *moves(
        "spirv.VectorExtractDynamic",
        f"{ROW}, i32 -> T",
        reference=operator.getitem,
        on_bits=True,
        domains={1: range(5)},
        **_SPIRV,
    ),
    *moves(
        "spirv.VectorInsertDynamic",
        f"{ROW}, T, i32 -> {ROW}",
        reference=lambda vector, x, at: [*vector[:at], x, *vector[at + 1 :]],
        on_bits=True,
        domains={2: range(5)},
        **_SPIRV,
    ),
    *ops(
        "spirv.EXT.ConstantCompositeReplicate",
        "-> vector<3xi32>",
        lambda: [-7] * 3,
        variants=["value = -7 : i32"],
    ),
]

_TENSOR = "tensor<2x3xT>"
TENSOR = [
    *moves("tensor.from_elements", "T, T, T, T -> tensor<2x2xT>"),
    *moves("tensor.splat", f"T -> {_TENSOR}"),
    *moves("tensor.extract", f"{_TENSOR}, index, index -> T", domains={1: range(2), 2: range(4)}),
    *moves(
        "tensor.insert",
        f"T, {_TENSOR}, index, index -> {_TENSOR}",
        reference=lambda x, old, i, j: [*old[: 3 * i + j], x, *old[3 * i + j + 1 :]],
        on_bits=True,
        domains={2: range(2), 3: range(3)},
    ),
    *moves("tensor.dim", f"{_TENSOR}, index -> index", domains={1: range(3)}),
    *moves("tensor.cast", f"{_TENSOR} -> {_TENSOR}"),
]
