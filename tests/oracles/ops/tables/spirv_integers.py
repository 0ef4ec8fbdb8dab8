"""The integer ops of `spirv`. MLIR folds or lowers only some, so the rest have a reference."""

import operator

from tests.oracles.ops.cases import each, named, ops
from tests.oracles.ops.mlir_types import signed
from tests.oracles.ops.tables.common import (
    MACHINE_INTEGERS,
    binary,
    comparisons,
    conversions,
    narrowings,
    ternary,
    unary,
    widenings,
)

INTEGERS = (*MACHINE_INTEGERS, "vector<2xi16>")
WRAPS = ("", "no_signed_wrap", "no_unsigned_wrap")
RESIZINGS = widenings(MACHINE_INTEGERS) + narrowings(MACHINE_INTEGERS)
FIELDS = {"domains": dict.fromkeys((1, 2), range(20))}
RELATIONS = "LessThan LessThanEqual GreaterThan GreaterThanEqual"


def table(signatures, references, **options):
    return [
        case
        for names, reference in references.items()
        for case in ops(named("spirv.", names), signatures, reference, **options)
    ]


def clamped(number, low, high):
    return min(max(number, low), high)


def saturated(number, width, *, is_signed):
    lowest = -(1 << width - 1) if is_signed else 0
    return clamped(number, lowest, lowest + (1 << width) - 1)


def field_of(base, offset, count):
    return base >> offset & (1 << count) - 1


def lowest_one(a):
    return (a & -a).bit_length() - 1


def integer_dots(name, a_is_signed, b_is_signed):
    def parts(operand, is_signed):
        each_byte = operand.to_bytes(4, "little") if isinstance(operand, int) else operand
        return [signed(part, 8) if is_signed else part for part in each_byte]

    def dot(a, b):
        return sum(map(operator.mul, parts(a, a_is_signed), parts(b, b_is_signed)))

    def accumulated(a, b, start):
        total = dot(a, b) + (start.signed if a_is_signed else start)
        return saturated(total, start.width, is_signed=a_is_signed)

    packed = "format = #spirv.packed_vector_format<PackedVectorFormat4x8Bit>"
    return [
        case
        for type, variant in (("i32", packed), ("vector<4xi8>", ""))
        for suffix, start, reference in (("", "", dot), ("AccSat", ", T", accumulated))
        for case in ops(
            f"spirv.{name}{suffix}",
            each(f"{type}, {type}{start} -> T", ("i32", "i64")),
            reference,
            variants=[variant],
        )
    ]


INTEGER = [
    *ops(named("spirv.", "IAdd ISub IMul ShiftLeftLogical"), binary(INTEGERS), variants=WRAPS),
    *table(unary(MACHINE_INTEGERS), {"SNegate": operator.neg}, variants=WRAPS[:2]),
    *ops(named("spirv.", "SDiv UDiv SRem SMod UMod"), binary(INTEGERS)),
    *table(binary(MACHINE_INTEGERS), {"SMod": lambda a, b: a.signed % b.signed}),
    *ops(named("spirv.", "BitwiseAnd BitwiseOr BitwiseXor"), binary(INTEGERS)),
    *ops(
        named("spirv.Shift", "LeftLogical RightLogical RightArithmetic"),
        each("T, U -> T", [("i32", "i32"), ("i64", "i8"), ("i8", "i8"), ("i16", "i8")]),
    ),
    *ops(named("spirv.", "Not BitCount BitReverse"), unary(INTEGERS)),
    *ops(named("spirv.Logical", "And Or Equal NotEqual"), binary(["i1", "vector<2xi1>"])),
    *ops("spirv.LogicalNot", unary(["i1", "vector<2xi1>"])),
    *ops(named("spirv.I", "Equal NotEqual"), comparisons(MACHINE_INTEGERS)),
    *ops(named("spirv.S", RELATIONS), comparisons(MACHINE_INTEGERS)),
    *ops(named("spirv.U", RELATIONS), comparisons(MACHINE_INTEGERS)),
    *ops("spirv.SConvert spirv.UConvert", RESIZINGS),
    *ops("spirv.Select", each("i1, T, T -> T", ("i32", "f32", "vector<2xi16>"))),
    *table(
        each("T, T -> T, T", MACHINE_INTEGERS),
        {
            "IAddCarry": lambda a, b: (a + b, a + b >> a.width),
            "ISubBorrow": lambda a, b: (a - b, a < b),
            "UMulExtended": lambda a, b: (a * b, a * b >> a.width),
            "SMulExtended": lambda a, b: (a * b, a.signed * b.signed >> a.width),
        },
    ),
    *table(
        each("T, i8, i8 -> T", MACHINE_INTEGERS),
        {
            "BitFieldUExtract": field_of,
            "BitFieldSExtract": lambda a, at, count: (
                count and signed(field_of(a, at, count), count)
            ),
        },
        **FIELDS,
    ),
    *table(
        each("T, T, i8, i8 -> T", MACHINE_INTEGERS),
        {"BitFieldInsert": lambda a, b, at, count: a ^ field_of(a >> at ^ b, 0, count) << at},
        domains=dict.fromkeys((2, 3), range(20)),
    ),
    *table(
        unary(MACHINE_INTEGERS),
        {
            "GL.SAbs CL.s_abs": lambda a: abs(a.signed),
            "GL.SSign": lambda a: clamped(a.signed, -1, 1),
            "CL.clz": lambda a: a.width - a.bit_length(),
            "CL.ctz": lambda a: lowest_one(a) if a else a.width,
        },
    ),
    *table(
        unary(["i32"]),
        {
            "GL.FindILsb": lowest_one,
            "GL.FindUMsb": lambda a: a.bit_length() - 1,
            "GL.FindSMsb": lambda a: max(a.signed, ~a.signed).bit_length() - 1,
        },
    ),
    *table(
        binary(MACHINE_INTEGERS),
        {
            "GL.SMin CL.s_min": lambda a, b: min(a.signed, b.signed),
            "GL.SMax CL.s_max": lambda a, b: max(a.signed, b.signed),
            "GL.UMin CL.u_min": min,
            "GL.UMax CL.u_max": max,
        },
    ),
    *table(
        ternary(MACHINE_INTEGERS),
        {
            "GL.SClamp CL.s_clamp": lambda *operands: clamped(*(a.signed for a in operands)),
            "GL.UClamp CL.u_clamp": clamped,
        },
    ),
    *table(
        conversions(MACHINE_INTEGERS, ["i16"]),
        {
            "SatConvertSToU": lambda a: saturated(a.signed, 16, is_signed=False),
            "SatConvertUToS": lambda a: saturated(a, 16, is_signed=True),
        },
    ),
    *table(["vector<3xi1> -> i1"], {"All": all, "Any": any}),
    *table(binary(["i32"]), {"KHR.Expect": lambda a, expected: a}),
    *integer_dots("SDot", True, True),
    *integer_dots("SUDot", True, False),
    *integer_dots("UDot", False, False),
]
