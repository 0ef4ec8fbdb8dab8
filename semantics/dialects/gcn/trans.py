"""The bf16 transcendentals, which carry the output modifier."""

import math
from collections.abc import Callable

from semantics.dialects.gcn import stages
from semantics.dialects.gcn.environment import TRANS_DENORMALS, flushing_of
from semantics.dialects.math import transcendental
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.floats.arithmetic import any_nan
from semantics.floats.formats import BF16, F32, FloatFormat
from semantics.terms import Term, fp, ite
from semantics.values import Float


def _reciprocal(name: str, format: FloatFormat, bits: int) -> tuple[int, bool]:
    sign, size = bits & format.sign_mask, bits & format.magnitude_mask
    if size in (0, format.infinity):
        return sign | (format.infinity - size), True
    if format.is_nan(bits):
        return format.nan, True
    significand, exponent = format.decode(bits)
    return format.encode_ratio(1, significand, -exponent), False


def _of_turns(name: str, format: FloatFormat, bits: int) -> tuple[int, bool]:
    """The hardware's sine and cosine take the angle in whole turns."""
    is_sine = name.startswith("sin")
    if not format.is_finite(bits):
        return format.nan, True
    if not bits & format.magnitude_mask:
        return bits if is_sine else format.encode(1), True
    turns = math.remainder(math.ldexp(*format.decode(bits)), 1)
    value = (math.sin if is_sine else math.cos)(math.tau * turns)
    is_on_an_axis = (4 * turns).is_integer()
    return format.encode_ratio(
        *(round(value) if is_on_an_axis else value).as_integer_ratio()
    ), False


_FUNCTIONS: dict[str, Callable[[Run, Float], Float]] = {
    "gcn.v_cos_bf16": transcendental.unary("cos of turns", reference=_of_turns),
    "gcn.v_exp_bf16": transcendental.exp2,
    "gcn.v_log_bf16": transcendental.log2,
    "gcn.v_rcp_bf16": transcendental.unary("rcp", reference=_reciprocal),
    "gcn.v_rsq_bf16": transcendental.rsqrt,
    "gcn.v_sin_bf16": transcendental.unary("sin of turns", reference=_of_turns),
    "gcn.v_sqrt_bf16": transcendental.unary(
        "sqrt", outside=lambda x: fp.is_negative(x) & ~fp.is_zero(x)
    ),
    "gcn.v_tanh_bf16": transcendental.tanh,
}


def _output(run: Run, number: Term, exponent: int) -> Term:
    if exponent and stages.scales_first(run):
        return stages.to_bf16(stages.scaled(run, number, exponent))
    result = stages.written(run, number, stages.to_bf16(number), flushing_of(run, TRANS_DENORMALS))
    return stages.scaled(run, result, exponent) if exponent else result


@per_lane(*_FUNCTIONS)
def instruction(run: Run, *operands: Float, omod: object = None, clamp: object = False) -> Float:
    stages.require_signature(run, [(BF16,)], BF16)
    (x,) = operands
    argument = any_nan(run, BF16, stages.read(x, flushing_of(run, TRANS_DENORMALS)))
    rounded = _FUNCTIONS[run.op.name](run, argument).number
    exponent = stages.omod_exponent(run, omod)
    result = _output(run, rounded, exponent)
    if exponent and stages.scales_first(run):
        why = "scaling first needs the unrounded result at the ends of bf16's range"
        unknown = run.unspecified(f"{run.op.name} {omod}", BF16.width, argument.number, why=why)
        is_extreme = stages.is_below(rounded, 2) | fp.is_infinite(rounded)
        result = ite(is_extreme, fp.from_bits(unknown, BF16), result)
    return any_nan(run, BF16, stages.clamped(run, result, clamp)).poisoned(x.poison)


@per_lane("gcn.trans_result")
def any_instruction(
    run: Run, *operands: Float, omod: object = None, clamp: object = False
) -> Float:
    """Any transcendental, of any accuracy: the operand is what its function unit delivers."""
    stages.require_signature(run, [(BF16, F32)], BF16)
    (delivered,) = operands
    result = _output(run, delivered.number, stages.omod_exponent(run, omod))
    return any_nan(run, BF16, stages.clamped(run, result, clamp)).poisoned(delivered.poison)
