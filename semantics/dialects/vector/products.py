"""Contractions and outer products."""

from collections.abc import Sequence
from itertools import repeat
from math import prod

from semantics.dialects.arith.values import select_scalar
from semantics.dialects.vector.float_sums import Factors, sum_of_products
from semantics.dialects.vector.grid import Grid, Index, indices, poison_element, tabulate
from semantics.dialects.vector.reduction import Flags, combined, combiner
from semantics.dialects.vector.region_mask import MASKED_RESULT, region_mask
from semantics.dialects.vector.signatures import axes_of, operand_axes, require_fit
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.formats import FloatFormat
from semantics.ir import Attribute
from semantics.ir.affine import AffineMap, AffineOperand
from semantics.ir.flags import case_of
from semantics.ir.types import element_of
from semantics.readings import Assumption
from semantics.terms import any_of
from semantics.values import Float, Int, Scalar, Value

CONTRACTION_KIND = Assumption(
    "contraction-kind",
    "A vector.contract of a kind other than add combines each product with the accumulator in "
    "turn, as MLIR's lowering does. It does not add the products first.",
)

MAX_PRODUCTS = 16_384

_ADD = frozenset({"add"})
_SET = Int.of(1, 1)


def _product(run: Run, a: Scalar, b: Scalar) -> Scalar:
    return combined(run, combiner(run, "mul"), [a, b])


def _promoted(run: Run, operand: int, value: Value) -> Grid:
    """The operand, extended to the result's element type."""

    def extended(x: Scalar) -> Scalar:
        if isinstance(x, Int):
            return Int(x.bits.resized(run.result_width, signed=True), x.poison)
        if x.format == run.result_format:
            return x
        with run.computing_on([x]):
            return arithmetic.convert(run, x, run.result_format).poisoned(x.poison)

    grid = Grid.of(run, operand, value)
    type, wanted = run.op.operands[operand].type, run.element_type
    own = element_of(type)
    is_alike = isinstance(own, FloatFormat) == isinstance(wanted, FloatFormat)
    is_narrower = run.layout.width_of(own) < run.result_width
    if own != wanted and not (is_alike and is_narrower):
        raise Unsupported("type", f"{type} in {run.op.name}")
    return Grid(grid.shape, [extended(x) for x in grid.elements])


def accumulated(run: Run, kind: str, start: Scalar, factors: Sequence[Factors]) -> Scalar:
    """The accumulator combined with each product that is not masked off."""
    if kind == "add" and isinstance(start, Float):
        return sum_of_products(run, start, factors)
    total, op = start, combiner(run, kind)
    for is_set, a, b in factors:
        total = select_scalar(run, is_set, combined(run, op, [total, _product(run, a, b)]), total)
    return total


def _axes(run: Run, map: Attribute) -> Index:
    """The iterator that each axis of an operand follows."""
    results = map.results if isinstance(map, AffineMap) else (None,)
    if not all(isinstance(result, AffineOperand) for result in results):
        raise Unsupported("attribute", f"indexing_maps of {run.op.name}, in this form")
    return tuple(result.position for result in results if isinstance(result, AffineOperand))


@per_lane("vector.contract")
def contract(
    run: Run,
    left: Value,
    right: Value,
    accumulator: Value,
    *,
    indexing_maps: tuple[Attribute, ...],
    iterator_types: tuple[Attribute, ...] = (),
    kind: Flags = _ADD,
) -> Value:
    """The maps already say which iterators are reduced: those that the result lacks."""
    of_a, of_b, of_result = (_axes(run, map) for map in indexing_maps)
    axes = (axis for operand in run.op.operands for axis in axes_of(run, operand.type))
    followed = set(zip(of_a + of_b + of_result, axes, strict=True))
    require_fit(run, len(dict(followed)) == len(followed))  # each iterator has one size
    rows, columns = (run.layout.shape_of(operand.type) for operand in run.op.operands[:2])
    sizes = dict(zip(of_a + of_b, rows + columns, strict=True))
    space = [sizes.get(iterator, 1) for iterator in range(len(iterator_types))]
    if prod(space) > MAX_PRODUCTS:
        raise Unsupported("op", f"{run.op.name} of over {MAX_PRODUCTS} products")
    a, b, start = _promoted(run, 0, left), _promoted(run, 1, right), Grid.of(run, 2, accumulator)
    factors: dict[Index, list[Factors]] = {index: [] for index in indices(start.shape)}
    for at, is_set in zip(indices(space), region_mask(run) or repeat(_SET), strict=False):
        pair = a[(at[axis] for axis in of_a)], b[(at[axis] for axis in of_b)]
        factors[tuple(at[axis] for axis in of_result)].append((is_set, *pair))
    if kind != _ADD:
        run.assume(CONTRACTION_KIND)
    return tabulate(run, lambda at: accumulated(run, case_of(kind), start[at], factors[at]))


@per_lane("vector.outerproduct")
def outer_product(
    run: Run, left: Value, right: Value, *accumulator: Value, kind: Flags = _ADD
) -> Value:
    """A masked-off element keeps the accumulator's value, and is poison if there is none."""
    require_fit(run, axes_of(run, run.result_type) == operand_axes(run, 0) + operand_axes(run, 1))
    rows, columns = Grid.of(run, 0, left), Grid.of(run, 1, right)
    start = Grid.of(run, 2, *accumulator) if accumulator else None
    mask = iter(region_mask(run) or repeat(_SET))

    def element(index: Index) -> Scalar:
        a, b = rows[index[:1]], columns[index[1:]]
        if start is None:
            is_set = next(mask)
            run.assume(MASKED_RESULT, ~is_set.is_true)
            return select_scalar(run, is_set, _product(run, a, b), poison_element(run))
        c = start[index]
        if kind == _ADD and isinstance(a, Float) and isinstance(b, Float) and isinstance(c, Float):
            with run.computing_on((a, b, c)):
                fused = arithmetic.fma(run, a, b, c).poisoned(any_of(x.poison for x in (a, b, c)))
            return select_scalar(run, next(mask), fused, c)
        return accumulated(run, case_of(kind), c, [(next(mask), a, b)])

    return tabulate(run, element)
