"""The strides of a memref whose layout is written as an affine map."""

from rewrites.mlir.affine import read_affine
from semantics.ir.affine import AffineBinary, AffineExpr, AffineMap, AffineOperand


def strides_of(text: str) -> tuple[tuple[int | None, ...], int | None] | None:
    """The strides and the offset, if the map is a sum with one term for each, and else None."""
    layout = read_affine(text)
    if not isinstance(layout, AffineMap) or len(layout.results) != 1:
        return None
    symbols: list[int] = []
    numbers: dict[int | None, int | None] = {}  # by dimension; the offset is under None
    for term in _parts(layout.results[0], "+"):
        factors = _parts(term, "*")
        operands = [factor.position for factor in factors if isinstance(factor, AffineOperand)]
        constants = [factor for factor in factors if isinstance(factor, int)]
        axes = [position for position in operands if position < layout.dimensions]
        own = [position for position in operands if position >= layout.dimensions]
        axis = axes[0] if axes else None
        if len(factors) != len(operands) + len(constants) or len(own + constants) > 1:
            return None
        if axis in numbers or len(axes) > 1:
            return None
        numbers[axis] = None if own else constants[0] if constants else 1
        symbols += own
    if len(set(symbols)) < len(symbols) or len(numbers.keys() - {None}) < layout.dimensions:
        return None
    return tuple(numbers[axis] for axis in range(layout.dimensions)), numbers.get(None, 0)


def _parts(expression: AffineExpr, operator: str) -> list[AffineExpr]:
    if isinstance(expression, AffineBinary) and expression.operator == operator:
        return _parts(expression.left, operator) + _parts(expression.right, operator)
    return [expression]
