"""Float arithmetic, and the blends and fused ops of the GL and CL sets."""

from collections.abc import Callable

from semantics.dialects.arith import floating
from semantics.dialects.math import exact
from semantics.dialects.spirv.rules import PRECISION, undefined_where
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import any_nan, computed, truncated_remainder
from semantics.ir import Attribute
from semantics.readings import Assumption, Switch
from semantics.terms import Term, fp, ite
from semantics.values import Float

GL_MIX = Assumption(
    "gl-fmix",
    "GL.FMix is x*(1-a) + y*a, fused or not. Vulkan also tolerates rearranging that formula, so a "
    "refutation means that the result is not bit-exact.",
)
CL_MIX = Assumption(
    "cl-mix", "CL.mix is x + (y-x)*a, fused or not, and undefined for a outside [0, 1]."
)
ZERO_REMAINDER = Assumption("spirv-remainder", "A zero from FRem or FMod may have either sign.")
GL_FMA = Assumption("gl-fma", "GL.Fma is fused under NoContraction, and otherwise may be or not.")


def _arithmetic(name: str, compute: Callable[[Run, Float, Float], Float]) -> None:
    @elementwise(name)
    def apply(run: Run, a: Float, b: Float, *, no_contraction: Attribute = ()) -> Float:
        run.assume(PRECISION)  # under which nothing contracts, decorated or not
        return compute(run, a, b)


def _zero_of_either_sign(run: Run, rest: Term) -> Term:
    run.assume(ZERO_REMAINDER, fp.is_zero(rest))
    return run.pick("zero remainder", [rest, ite(fp.is_zero(rest), fp.negate(rest), rest)])


def remainder(run: Run, a: Float, b: Float) -> Float:
    rest = _zero_of_either_sign(run, truncated_remainder(a.number, b.number))
    return undefined_where(run, b.is_zero, any_nan(run, a.format, rest))


def modulo(run: Run, a: Float, b: Float) -> Float:
    rest = truncated_remainder(a.number, b.number)
    has_other_sign = ~fp.is_zero(rest) & fp.is_negative(rest).ne(fp.is_negative(b.number))
    kept = _zero_of_either_sign(run, rest)
    result = computed(
        run, a.format, lambda mode: ite(has_other_sign, fp.add(rest, b.number, mode), kept)
    )
    return undefined_where(run, b.is_zero, result)


_arithmetic("spirv.FAdd", arithmetic.add)
_arithmetic("spirv.FSub", arithmetic.subtract)
_arithmetic("spirv.FMul", arithmetic.multiply)
_arithmetic("spirv.VectorTimesScalar", arithmetic.multiply)
_arithmetic("spirv.FDiv", arithmetic.divide)  # Vulkan gives it a precision for a zero divisor too
_arithmetic("spirv.FRem", remainder)
_arithmetic("spirv.FMod", modulo)

elementwise("spirv.FNegate")(floating.negate)
elementwise("spirv.CL.fmod")(floating.remainder)


def fusible_product(run: Run, a: Float, b: Float) -> Float:
    return arithmetic.multiply(run, a, b, contract=True)


@elementwise("spirv.GL.FMix")
def gl_mix(run: Run, x: Float, y: Float, a: Float) -> Float:
    if run.reading(Switch.VULKAN_PRECISION):
        return _mix_with_inherited_precision(run, x, y, a)
    run.assume(GL_MIX)
    rest = arithmetic.subtract(run, Float.of(a.format, 1), a)
    return arithmetic.add(
        run, fusible_product(run, x, rest), fusible_product(run, y, a), contract=True
    )


def _mix_with_inherited_precision(run: Run, x: Float, y: Float, a: Float) -> Float:
    """Vulkan lets the formula be regrouped, distributed and fused, and a zero lose its sign."""

    def step(op: str, left: Float, right: Float) -> Float:
        flags = frozenset({"reassoc", "contract", "nsz"})
        result: Float = run.settings.registry.ops[op].apply(run, left, right, fastmath=flags)
        return result

    rest = step("arith.subf", Float.of(a.format, 1), a)
    return step("arith.addf", step("arith.mulf", x, rest), step("arith.mulf", y, a))


@elementwise("spirv.CL.mix")
def cl_mix(run: Run, x: Float, y: Float, a: Float) -> Float:
    run.assume(CL_MIX)
    zero, one = Float.of(a.format, 0).number, Float.of(a.format, 1).number
    is_outside = a.is_nan | fp.less(a.number, zero) | fp.less(one, a.number)
    step = fusible_product(run, arithmetic.subtract(run, y, x), a)
    return undefined_where(run, is_outside, arithmetic.add(run, x.unfusible(), step, contract=True))


@elementwise("spirv.GL.Fma")
def gl_fma(run: Run, a: Float, b: Float, c: Float, *, no_contraction: bool = False) -> Float:
    run.assume(GL_FMA)
    if no_contraction:
        return exact.fma(run, a, b, c)
    return arithmetic.add(run, fusible_product(run, a, b), c.unfusible(), contract=True)


@elementwise("spirv.CL.fma")
def cl_fma(run: Run, a: Float, b: Float, c: Float) -> Float:
    return exact.fma(run, a, b, c)
