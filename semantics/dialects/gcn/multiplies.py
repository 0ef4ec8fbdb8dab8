"""The instructions to which a bf16 multiply is lowered.

An operand's type stands for its op_sel_hi bit: an f32 is a whole register, and a bf16 is one half.
"""

from collections.abc import Callable, Sequence
from typing import Any

from semantics.dialects.gcn import stages
from semantics.dialects.gcn.environment import (
    CVT_DENORMALS,
    MIX_DENORMALS,
    denormal_mode,
    flushing_of,
)
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.floats.arithmetic import any_nan
from semantics.floats.fastmath import apply_flags
from semantics.floats.formats import BF16, F32, Rounding
from semantics.floats.packing import rounded_to_odd
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption
from semantics.terms import Symbol, Term, any_of, fp, ite
from semantics.values import Float, Shaped

HIGH_HALF_KEPT = Assumption(
    "mixlo-keeps-high", "v_fma_mixlo_bf16 leaves the high half of its destination as it was."
)
CVT_ROUNDING = Assumption(
    "cvt-any-rounding", "v_cvt_pk_bf16_f32 may round an inexact value to either neighbour."
)
CVT_OMOD = Assumption(
    "cvt-omod-low", "omod on v_cvt_pk_bf16_f32 scales the low half, and may scale the high one."
)

PACKED = ShapedType("vector", (2,), BF16)
_MIX_OPERANDS: list[tuple[Type, ...]] = [(BF16, F32)] * 3
Flags = frozenset[str]


def _flagged(
    run: Run, compute: Callable[..., Term], operands: Sequence[Float], flags: Flags
) -> Float:
    def plain(*values: Float) -> Float:
        number = compute(*values)
        return any_nan(run, number.format, number)

    if not isinstance(flags, frozenset) or not flags <= {"nsz", "nnan", "ninf"}:
        raise Unsupported("attribute", f"fastmath of {run.op.name}, other than nsz, nnan or ninf")
    result: Float = apply_flags(run, plain, operands, flags, Symbol(run.op.name))
    return result.poisoned(any_of(operand.poison for operand in operands))


def _mixed_fma(run: Run, operands: Sequence[Float]) -> Callable[[Rounding], Term]:
    a, b, c = (
        stages.read(x, denormal_mode(run, "f32"))
        if x.format == F32
        else fp.convert(stages.read(x, flushing_of(run, MIX_DENORMALS)), F32)
        for x in operands
    )
    return lambda rounding: fp.fma(a, b, c, rounding)


@per_lane("gcn.v_fma_mix_f32_bf16")
def mix(run: Run, *operands: Float, clamp: object = False, fastmath: Flags = frozenset()) -> Float:
    stages.require_signature(run, _MIX_OPERANDS, F32)

    def compute(*values: Float) -> Term:
        fma = _mixed_fma(run, values)
        roundings = fma(Rounding.TOWARD_ZERO), fma(Rounding.NEAREST_EVEN)
        return stages.clamped(
            run, stages.written(run, *roundings, denormal_mode(run, "f32")), clamp
        )

    return _flagged(run, compute, operands, fastmath)


@per_lane("gcn.v_fma_mixlo_bf16")
def mix_low(
    run: Run, *operands: Any, clamp: object = False, fastmath: Flags = frozenset()
) -> Float | Shaped:
    """With a fourth operand, the destination as it was, the result is the whole register."""

    def compute(*values: Float) -> Term:
        odd = rounded_to_odd(_mixed_fma(run, values), Rounding.NEAREST_EVEN)
        result = stages.written(run, odd, stages.to_bf16(odd), flushing_of(run, MIX_DENORMALS))
        return stages.clamped(run, result, clamp)

    if len(operands) < 4:
        stages.require_signature(run, _MIX_OPERANDS, BF16)
        return _flagged(run, compute, operands, fastmath)
    stages.require_signature(run, [*_MIX_OPERANDS, (PACKED,)], PACKED)
    run.layout.shape_of(PACKED)
    run.assume(HIGH_HALF_KEPT)
    return Shaped((_flagged(run, compute, operands[:3], fastmath), operands[3].elements[1]))


def _narrowed(run: Run, number: Term) -> Term:
    run.assume(CVT_ROUNDING)
    why = "no source gives the rounding of v_cvt_pk_bf16_f32"
    goes_up = run.unspecified_whether("gcn cvt rounding", number, why=why)
    up, down = (fp.convert(number, BF16, way) for way in (Rounding.UPWARD, Rounding.DOWNWARD))
    return ite(goes_up, up, down)


@per_lane("gcn.v_cvt_pk_bf16_f32")
def convert_packed(
    run: Run, *operands: Float, omod: object = None, fastmath: Flags = frozenset()
) -> Shaped:
    stages.require_signature(run, [(F32,), (F32,)], PACKED)
    run.layout.shape_of(PACKED)
    flushing, exponent = flushing_of(run, CVT_DENORMALS), stages.omod_exponent(run, omod)

    def plain(x: Float) -> Term:
        number = stages.read(x, flushing)
        return stages.written(run, number, _narrowed(run, number), flushing)

    def low(x: Float) -> Term:
        if not exponent:
            return plain(x)
        if stages.scales_first(run):
            return _narrowed(run, stages.scaled(run, stages.read(x, flushing), exponent))
        return stages.scaled(run, plain(x), exponent)

    def high(x: Float) -> Term:
        if not exponent:
            return plain(x)
        run.assume(CVT_OMOD)
        why = "no source says whether omod scales the high half of v_cvt_pk_bf16_f32"
        return ite(run.unspecified_whether("gcn cvt omod", x.number, why=why), low(x), plain(x))

    halves = zip((low, high), operands, strict=True)
    return Shaped(tuple(_flagged(run, half, [x], fastmath) for half, x in halves))
