"""What vectors are read from and written to: a memref or a tensor, one element at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from semantics.dialects.tensor.operands import operand, updated
from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.ir.types import MemRefType, ShapedType, Type
from semantics.memory import access
from semantics.memory.memref import MemRef
from semantics.terms import FALSE, Term, all_of
from semantics.values import Int, Scalar, Tensor, Value, as_scalar, where
from semantics.values.tensor import SIZE_BITS, Point, is_inside


@dataclass(frozen=True)
class Write:
    when: Term
    index: Point
    value: Value


class Base(ABC):
    """Its element is a number or, in a memref, a vector."""

    def __init__(self, run: Run, sizes: Point, element_type: Type) -> None:
        self.run = run
        self.sizes = sizes
        self.element_type = element_type
        self.poison = FALSE  # when the op's result is poison as a whole

    @staticmethod
    def of(run: Run, position: int, value: Value) -> "Base":
        """The op's operand at this position."""
        type = run.op.operands[position].type
        if isinstance(value, MemRef) and isinstance(type, MemRefType) and type.shape is not None:
            return _InMemory(run, value, len(type.shape), type.element)
        if not isinstance(type, ShapedType):
            raise Unsupported("type", f"{type} in {run.op.name}")
        return _InTensor(run, operand(run, position, value), type.element)

    def holds(self, index: Point) -> Term:
        return is_inside(index, self.sizes)

    def moved(self, start: Point, offsets: Sequence[Term | int]) -> Point:
        """The index with offsets added along its last axes. It wraps as an `index` does."""
        if len(offsets) > len(start):
            raise Unsupported("op", f"{self.run.op.name} of a vector with too many axes")
        width, fixed = self.run.layout.index_width, len(start) - len(offsets)
        sums = (
            at if by == 0 else (at + by).resized(width).resized(SIZE_BITS, signed=True)
            for at, by in zip(start[fixed:], offsets, strict=True)
        )
        return (*start[:fixed], *sums)

    @abstractmethod
    def invalid_if(self, condition: Term, why: str) -> None:
        """A broken promise: UB in memory, but poison in a tensor, whose ops have no effects."""

    @abstractmethod
    def read(self, when: Term, index: Point) -> Value:
        """The element. It means nothing unless the condition holds."""

    @abstractmethod
    def written(self, writes: Sequence[Write]) -> Value | None:
        """Performs the writes in order, and gives the op's result."""


class _InMemory(Base):
    def __init__(self, run: Run, memref: MemRef, rank: int, element_type: Type) -> None:
        width = run.layout.index_width
        sizes = tuple(memref.size(axis, width).bits.resized(SIZE_BITS) for axis in range(rank))
        super().__init__(run, sizes, element_type)
        self._memref = memref
        access.require_usable(run, memref)

    def _indices(self, index: Point) -> list[Int]:
        return [Int(at.resized(self.run.layout.index_width)) for at in index]

    def invalid_if(self, condition: Term, why: str) -> None:
        self.run.undefined_if(condition, why)

    def read(self, when: Term, index: Point) -> Value:
        with self.run.only_if(when):
            return access.load(self.run, self._memref, self._indices(index))

    def written(self, writes: Sequence[Write]) -> None:
        for write in writes:
            with self.run.only_if(write.when):
                access.store(self.run, self._memref, self._indices(write.index), write.value)


class _InTensor(Base):
    def __init__(self, run: Run, tensor: Tensor, element_type: Type) -> None:
        super().__init__(run, tensor.sizes, element_type)
        self._tensor = tensor
        self.poison = tensor.shapeless

    def invalid_if(self, condition: Term, why: str) -> None:
        self.poison |= condition

    def read(self, when: Term, index: Point) -> Value:
        return self._tensor[index]

    def written(self, writes: Sequence[Write]) -> Value:
        def element(index: Point) -> Scalar:
            found = self._tensor[index]
            for write in writes:
                is_hit = write.when & all_of(map(Term.eq, index, write.index))
                found = where(is_hit, as_scalar(write.value), found)
            return found

        return updated(self.run, self._tensor, element, self.poison)
