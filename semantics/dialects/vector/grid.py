"""Vectors and tensors of static shape, addressed by index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from semantics.execution.run import Run
from semantics.ir.types import ShapedType
from semantics.terms import TRUE
from semantics.values import Scalar, Shaped, Value, as_scalar, scalars_of

Index: TypeAlias = tuple[int, ...]


def indices(shape: Sequence[int]) -> Iterator[Index]:
    """Every index of the shape, in row-major order."""
    return product(*map(range, shape))


@dataclass(frozen=True)
class Grid:
    """The elements of a value. A scalar has the shape (), like a 0-D vector."""

    shape: Index
    elements: Sequence[Scalar]

    @staticmethod
    def of(run: Run, operand: int, value: Value) -> Grid:
        """The value of the op's operand at this position."""
        return Grid(run.layout.shape_of(run.op.operands[operand].type), scalars_of(value))

    def __getitem__(self, index: Iterable[int]) -> Scalar:
        offset = 0
        for position, size in zip(index, self.shape, strict=True):
            offset = offset * size + position
        return self.elements[offset]


def tabulate(run: Run, element: Callable[[Index], Scalar]) -> Value:
    """A value of the op's result type, from its element at each index."""
    elements = tuple(map(element, indices(run.layout.shape_of(run.result_type))))
    return Shaped(elements) if isinstance(run.result_type, ShapedType) else elements[0]


def poison_element(run: Run) -> Scalar:
    return as_scalar(run.inputs.zero(run.element_type)).poisoned(TRUE)
