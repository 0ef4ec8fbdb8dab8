"""The matrix intrinsics. A matrix is a vector that holds one column after another."""

from semantics.dialects.llvm.signatures import require_types
from semantics.dialects.vector.grid import Grid, Index, tabulate
from semantics.dialects.vector.reduction import combined, combiner
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType
from semantics.values import Scalar, Value


def _matrix(run: Run, operand: int, value: Value, rows: int, columns: int) -> Grid:
    """It is indexed by column, then row."""
    type, flat = run.op.operands[operand].type, Grid.of(run, operand, value)
    has_like_elements = isinstance(type, ShapedType) and type.element == run.element_type
    require_types(run, has_like_elements and flat.shape == (rows * columns,))
    return Grid((columns, rows), flat.elements)


@per_lane("llvm.intr.matrix.transpose")
def transpose(run: Run, value: Value, *, rows: int, columns: int) -> Value:
    matrix = _matrix(run, 0, value, rows, columns)
    require_types(run, run.layout.shape_of(run.result_type) == (rows * columns,))
    return tabulate(run, lambda index: matrix[reversed(divmod(index[0], columns))])


@per_lane("llvm.intr.matrix.multiply")
def multiply(
    run: Run, left: Value, right: Value, *, lhs_rows: int, lhs_columns: int, rhs_columns: int
) -> Value:
    """Without fast-math flags, LLVM rounds each product and adds them in order."""
    a = _matrix(run, 0, left, lhs_rows, lhs_columns)
    b = _matrix(run, 1, right, lhs_columns, rhs_columns)
    require_types(run, run.layout.shape_of(run.result_type) == (lhs_rows * rhs_columns,))

    def element(index: Index) -> Scalar:
        column, row = divmod(index[0], lhs_rows)
        pairs = ([a[k, row], b[column, k]] for k in range(lhs_columns))
        products = [combined(run, combiner(run, "mul"), pair) for pair in pairs]
        return combined(run, combiner(run, "add"), products)

    return tabulate(run, element)
