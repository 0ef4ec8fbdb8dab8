"""The IR's types. Each prints as MLIR spells it; a float type is its `FloatFormat`."""

from __future__ import annotations

from typing import Literal, TypeAlias

from semantics.floats.formats import FloatFormat
from semantics.records import record


@record
class IntType:
    width: int
    signedness: Literal["", "s", "u"] = ""

    def __str__(self) -> str:
        return f"{self.signedness}i{self.width}"


@record
class IndexType:
    def __str__(self) -> str:
        return "index"


@record
class ShapedType:
    """A vector or tensor. A dynamic size is None, and so is the shape of an unranked tensor."""

    kind: Literal["vector", "tensor"]
    shape: tuple[int | None, ...] | None
    element: Type
    scalable: frozenset[int] = frozenset()  # the axes whose size is a multiple of vscale

    def __str__(self) -> str:
        if self.shape is None:
            return f"{self.kind}<*x{self.element}>"
        sizes = (
            "?" if size is None else f"[{size}]" if axis in self.scalable else str(size)
            for axis, size in enumerate(self.shape)
        )
        return f"{self.kind}<{''.join(f'{size}x' for size in sizes)}{self.element}>"


@record
class MemRefType:
    """A memref with a strided layout. What is dynamic is None, and so is an unranked shape."""

    spelling: str
    shape: tuple[int | None, ...] | None
    element: Type
    strides: tuple[int | None, ...] | None = None  # None for the row-major layout
    offset: int | None = 0

    def __str__(self) -> str:
        return self.spelling


@record
class PointerType:
    """A `spirv` pointer of the storage class Function."""

    spelling: str
    pointee: Type

    def __str__(self) -> str:
        return self.spelling


@record
class AggregateType:
    """An `llvm` or `spirv` struct or array, with one entry in `fields` per member."""

    spelling: str
    fields: tuple[Type, ...]

    def __str__(self) -> str:
        return self.spelling


@record
class NamedType:
    """Any other type, by its spelling: `!shape.shape`, `complex<f32>`, `f80`."""

    spelling: str

    def __str__(self) -> str:
        return self.spelling


Type: TypeAlias = (
    IntType
    | IndexType
    | FloatFormat
    | ShapedType
    | MemRefType
    | PointerType
    | AggregateType
    | NamedType
)


def element_of(type: Type) -> Type:
    """That of a vector or tensor. Any other type is its own."""
    return type.element if isinstance(type, ShapedType) else type
