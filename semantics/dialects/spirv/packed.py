"""Integer dot products, and vectors packed into one integer."""

from collections.abc import Sequence
from functools import reduce
from typing import cast

from semantics.dialects.arith import integer
from semantics.dialects.llvm.integer import saturated
from semantics.dialects.spirv.functions import clamp, round_either_way
from semantics.dialects.spirv.rules import undefined_where
from semantics.dialects.vector.grid import Grid, Index, tabulate
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import NEAREST, any_nan
from semantics.floats.formats import F32, FORMATS
from semantics.ir import Attribute
from semantics.terms import Term, any_of, concat, fp
from semantics.values import Float, Int, Value, where

_F16 = FORMATS["f16"]


def _parts(packed: Int, width: int) -> list[Term]:
    return [packed.bits.extract(low, width) for low in range(0, packed.width, width)]


def _extended(run: Run, number: int, operand: Value, *, signed: bool) -> list[Int]:
    """The components of a vector, or the bytes of a scalar, at the result's width."""
    if isinstance(operand, Int):
        parts = _parts(operand, 8)
    else:
        parts = [element.bits for element in Grid.of(run, number, operand).elements]
    return [Int(part.resized(run.result_width, signed=signed)) for part in parts]


def _integer_dots(name: str, a_is_signed: bool, b_is_signed: bool) -> None:
    def dot(run: Run, a: Value, b: Value, **flags: bool) -> Int:
        """Poison where a product or a partial sum breaks one of `arith`'s overflow flags."""
        pairs = zip(
            _extended(run, 0, a, signed=a_is_signed),
            _extended(run, 1, b, signed=b_is_signed),
            strict=True,
        )
        return reduce(
            lambda x, y: integer.add(run, x, y, **flags).poisoned(x.poison | y.poison),
            [integer.multiply(run, x, y, **flags) for x, y in pairs],
        )

    @per_lane(f"spirv.{name}")
    def wrapping(run: Run, a: Value, b: Value, *, format: Attribute = ()) -> Int:
        return dot(run, a, b).poisoned(a.has_poison() | b.has_poison())

    @per_lane(f"spirv.{name}AccSat")
    def accumulating(run: Run, a: Value, b: Value, start: Int, *, format: Attribute = ()) -> Int:
        total = dot(run, a, b, nsw=a_is_signed, nuw=not a_is_signed)
        x, y = (term.bits.resized(start.width + 2, signed=a_is_signed) for term in (total, start))
        result = saturated(x + y, start.width, signed=a_is_signed)
        poison = a.has_poison() | b.has_poison() | start.poison
        return undefined_where(run, total.poison, result).poisoned(poison)


_integer_dots("SDot", True, True)
_integer_dots("SUDot", True, False)
_integer_dots("UDot", False, False)


def _floats_of(run: Run, vector: Value) -> Sequence[Float]:
    return cast(Sequence[Float], Grid.of(run, 0, vector).elements)


@per_lane("spirv.GL.PackHalf2x16")
def pack_halves(run: Run, vector: Value) -> Int:
    low, high = (arithmetic.convert(run, x, _F16).bits for x in _floats_of(run, vector))
    return Int(concat(high, low), vector.has_poison())


@per_lane("spirv.GL.UnpackHalf2x16")
def unpack_halves(run: Run, packed: Int) -> Value:
    """A subnormal half may be flushed."""
    flushes = run.either("flush", packed.bits)

    def element(index: Index) -> Float:
        half = Float.from_bits(_parts(packed, 16)[index[0]], _F16)
        flushed = Float.of(_F16, 0).with_sign(half.sign_bit)
        return arithmetic.convert(run, where(flushes & half.is_subnormal, flushed, half), F32)

    return tabulate(run, element).poisoned(packed.poison)


def _within_one(run: Run, a: Float) -> Float:
    return clamp(run, a, Float.of(F32, -1), Float.of(F32, 1))


@per_lane("spirv.GL.PackSnorm4x8")
def pack_normalized(run: Run, vector: Value) -> Int:
    elements = _floats_of(run, vector)
    scaled = (arithmetic.multiply(run, _within_one(run, x), Float.of(F32, 127)) for x in elements)
    parts = [fp.to_integer(round_either_way(run, x).number, 8, signed=True) for x in scaled]
    packed = Int(concat(*reversed(parts)), vector.has_poison())
    return undefined_where(run, any_of(x.is_nan for x in elements), packed)


@per_lane("spirv.GL.UnpackSnorm4x8")
def unpack_normalized(run: Run, packed: Int) -> Value:
    def element(index: Index) -> Float:
        number = fp.from_integer(_parts(packed, 8)[index[0]], F32, NEAREST, signed=True)
        return _within_one(
            run, arithmetic.divide(run, any_nan(run, F32, number), Float.of(F32, 127))
        )

    return tabulate(run, element).poisoned(packed.poison)
