"""MLIR's verifiers let through vector ops whose types do not fit together, so we check them."""

from typing import TypeAlias

from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.ir.types import ShapedType, Type

Axis: TypeAlias = tuple[int | None, bool]  # its size, and whether it is scalable


def require_fit(run: Run, fits: bool) -> None:
    if not fits:
        raise Unsupported("op", f"{run.op.name} whose types or positions do not fit together")


def axes_of(run: Run, type: Type) -> list[Axis]:
    """The axes of a vector. A scalar has none."""
    if isinstance(type, ShapedType) and type.kind == "vector":
        return [(size, axis in type.scalable) for axis, size in enumerate(type.shape or ())]
    run.layout.width_of(type)  # refuses any other type
    return []


def operand_axes(run: Run, position: int) -> list[Axis]:
    return axes_of(run, run.op.operands[position].type)
