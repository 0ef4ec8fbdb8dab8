"""Ops that SPIR-V defines by a formula over the reals, with no order of evaluation."""

from collections.abc import Callable, Sequence
from functools import reduce
from math import pi
from typing import cast

from semantics.dialects.math.exact import square_root
from semantics.dialects.spirv.floating import fusible_product
from semantics.dialects.spirv.functions import clamp
from semantics.dialects.spirv.rules import undefined_where
from semantics.dialects.vector.grid import Grid
from semantics.errors import Unsupported
from semantics.execution.registry import elementwise, per_lane
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.fastmath import apply_flags
from semantics.floats.relaxing import Leeway
from semantics.ir.types import ShapedType
from semantics.readings import Assumption
from semantics.terms import Symbol, all_of, any_of, constant, fp
from semantics.values import Float, Shaped, Value

FORMULA = Assumption(
    "spirv-formula",
    "Dot and GL's geometric, angle and SmoothStep ops may rearrange their formula, as if under "
    "reassoc.",
)

Floats = Sequence[Float]


def _rearrangeable(run: Run, formula: Callable[..., Floats], *operands: Floats) -> Floats:
    """The formula's results. Each is poison if any element of an operand is."""
    run.assume(FORMULA)
    size, scalars = len(operands[0]), [scalar for operand in operands for scalar in operand]

    def compute(*scalars: Float) -> tuple[Float, ...]:
        return tuple(
            formula(run, *(scalars[at : at + size] for at in range(0, len(scalars), size)))
        )

    results = apply_flags(
        run, compute, scalars, frozenset({"reassoc"}), Symbol(run.op.name), Leeway.FORMULA
    )
    return [result.poisoned(any_of(scalar.poison for scalar in scalars)) for result in results]


def _on_vectors(name: str) -> Callable[[Callable[..., Floats]], Callable[..., Floats]]:
    def decorate(formula: Callable[..., Floats]) -> Callable[..., Floats]:
        @per_lane(name)
        def apply(run: Run, *operands: Value) -> Value:
            grids = (Grid.of(run, number, operand) for number, operand in enumerate(operands))
            results = _rearrangeable(run, formula, *(cast(Floats, grid.elements) for grid in grids))
            return Shaped(tuple(results)) if isinstance(run.result_type, ShapedType) else results[0]

        return formula

    return decorate


@_on_vectors("spirv.Dot")
def dot(run: Run, a: Floats, b: Floats) -> Floats:
    products = [fusible_product(run, x, y) for x, y in zip(a, b, strict=True)]
    return [reduce(lambda total, term: arithmetic.add(run, total, term, contract=True), products)]


def length(run: Run, a: Floats) -> Floats:
    return [a[0].absolute() if len(a) == 1 else square_root(run, dot(run, a, a)[0])]


@per_lane("spirv.GL.Length")
def length_of(run: Run, a: Value) -> Value:
    elements = cast(Floats, Grid.of(run, 0, a).elements)
    if len(elements) == 1:  # there is nothing to round
        return elements[0].absolute()
    return _rearrangeable(run, length, elements)[0]


@_on_vectors("spirv.GL.Distance")
def distance(run: Run, a: Floats, b: Floats) -> Floats:
    return length(run, [arithmetic.subtract(run, x, y) for x, y in zip(a, b, strict=True)])


@_on_vectors("spirv.GL.Normalize")
def normalize(run: Run, a: Floats) -> Floats:
    (size,) = length(run, a)
    is_null = all_of(x.is_zero for x in a)
    return [undefined_where(run, is_null, arithmetic.divide(run, x, size)) for x in a]


@_on_vectors("spirv.GL.Cross")
def cross(run: Run, a: Floats, b: Floats) -> Floats:
    if len(a) != 3:
        raise Unsupported("type", f"{run.result_type} in {run.op.name}")

    def minor(i: int, j: int) -> Float:
        left, right = fusible_product(run, a[i], b[j]), fusible_product(run, b[i], a[j])
        return arithmetic.subtract(run, left, right, contract=True)

    return [minor(1, 2), minor(2, 0), minor(0, 1)]


@_on_vectors("spirv.GL.Reflect")
def reflect(run: Run, incident: Floats, normal: Floats) -> Floats:
    (along,) = dot(run, normal, incident)
    twice = arithmetic.multiply(run, Float.of(along.format, 2), along)
    pairs = zip(incident, normal, strict=True)
    return [
        arithmetic.subtract(run, i.unfusible(), fusible_product(run, twice, n), contract=True)
        for i, n in pairs
    ]


def _scaled(name: str, factor: float) -> None:
    def formula(run: Run, a: Floats) -> Floats:
        format = a[0].format
        bits = constant(format.encode_ratio(*factor.as_integer_ratio()), format.width)
        return [arithmetic.multiply(run, a[0], Float.from_bits(bits, format))]

    @elementwise(name)
    def apply(run: Run, a: Float) -> Float:
        return _rearrangeable(run, formula, [a])[0]


_scaled("spirv.GL.Degrees", 180 / pi)
_scaled("spirv.GL.Radians", pi / 180)


def _hermite(run: Run, operands: Floats) -> Floats:
    low, high, a = operands
    zero, one, two, three = (Float.of(a.format, number) for number in range(4))
    ratio = arithmetic.divide(
        run, arithmetic.subtract(run, a, low), arithmetic.subtract(run, high, low)
    )
    t = clamp(run, ratio, zero, one)
    rest = arithmetic.subtract(run, three, arithmetic.multiply(run, two, t))
    return [arithmetic.multiply(run, arithmetic.multiply(run, t, t), rest)]


@elementwise("spirv.GL.SmoothStep")
def smooth_step(run: Run, low: Float, high: Float, a: Float) -> Float:
    (result,) = _rearrangeable(run, _hermite, [low, high, a])
    return undefined_where(run, ~fp.less(low.number, high.number), result)
