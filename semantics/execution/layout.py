"""How a value of each type is made of terms."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import cast

from semantics.errors import NeedsEveryElement, NeedsVscale, Unsupported
from semantics.execution.names import Name
from semantics.floats.formats import FloatFormat
from semantics.ir.types import AggregateType, IndexType, IntType, ShapedType, Type
from semantics.memory.footprint import Footprint
from semantics.readings import ReadingLog, Switch
from semantics.terms import FALSE, Term, constant
from semantics.values import EVERY, Aggregate, Float, Int, Scalar, Shaped, Value
from semantics.values.tensor import SIZE_BITS, Tensor

MAX_ELEMENTS = 16_384
MAX_NAMED = 16  # elements of an input tensor that get a variable each
MAX_LISTED = 64  # elements of a tensor, where a larger one can be a function of the index


def is_index_list(type: Type) -> bool:
    """Whether it is a 1-D tensor of indices, which the `shape` dialect calls an extent tensor."""
    if not isinstance(type, ShapedType):
        return False
    return (type.kind, len(type.shape or ()), type.element) == ("tensor", 1, IndexType())


@dataclass(frozen=True)
class Layout:
    """Both sides use one layout, so that their values can be compared. It restricts no value."""

    readings: ReadingLog
    summarises: bool = True  # one element stands for each vector and tensor
    has_extent_tensors: bool = False  # `shape` ops are in play, which need every extent
    indexes_tensors: bool = False  # some op addresses a tensor's elements
    vscale: int | None = None  # without it, one element stands for each scalable vector
    memory: Footprint | None = None  # None without memrefs
    reduces_loosely: bool = False  # a subgroup reduction by minnumf or maxnumf has been lowered

    @property
    def index_width(self) -> int:
        return 32 if self.readings.is_set(Switch.INDEX_32) else 64

    def width_of(self, type: Type) -> int:
        if isinstance(type, IndexType):
            return self.index_width
        if isinstance(type, IntType | FloatFormat):
            return type.width
        raise Unsupported("type", str(type))

    def scalar(self, type: Type, bits: Term, poison: Term = FALSE) -> Scalar:
        if isinstance(type, FloatFormat):
            return Float.from_bits(bits, type, poison)
        if not isinstance(type, IntType | IndexType):
            raise Unsupported("type", str(type))
        return Int(bits, poison)

    def is_extent_tensor(self, type: Type) -> bool:
        return self.has_extent_tensors and is_index_list(type)

    def is_indexed(self, type: Type) -> bool:
        """Whether a value of the type is a `Tensor`: a function from indices to elements."""
        return self._is_tensor_of_over(type, MAX_LISTED)

    def is_read_by_index(self, type: Type) -> bool:
        """Whether an input of the type is a function, even if its elements are then listed."""
        return self._is_tensor_of_over(type, MAX_NAMED)

    def _is_tensor_of_over(self, type: Type, count: int) -> bool:
        if self.summarises or not self.indexes_tensors or not isinstance(type, ShapedType):
            return False
        if type.kind != "tensor" or type.shape is None or self.is_extent_tensor(type):
            return False
        return None in type.shape or prod(cast(tuple[int, ...], type.shape)) > count

    def is_summarised(self, type: ShapedType) -> bool:
        if self.is_extent_tensor(type) or self.is_indexed(type):
            return False
        is_open = type.shape is None or None in type.shape or (type.scalable and not self.vscale)
        return self.summarises or bool(is_open)

    def known_vscale(self, user: str) -> int:
        if self.vscale is None:
            raise NeedsVscale("the vscale of", user)
        return self.vscale

    def shape_of(self, type: Type) -> tuple[int, ...]:
        """The static shape, for an op that tells elements apart. A scalar's is ()."""
        if not isinstance(type, ShapedType):
            return ()
        if type.shape is None or None in type.shape or self.is_indexed(type):
            raise Unsupported("type", f"{type} outside elementwise ops")
        shape = cast(tuple[int, ...], type.shape)
        if type.scalable:
            vscale = self.known_vscale(str(type))
            shape = tuple(n * vscale if a in type.scalable else n for a, n in enumerate(shape))
        if self.is_summarised(type):
            raise NeedsEveryElement
        if prod(shape) > MAX_ELEMENTS:
            raise Unsupported("type", f"{type} (over {MAX_ELEMENTS} distinct elements)")
        return shape

    def sizes_of(self, value: Shaped | Tensor, type: Type) -> tuple[Term, ...]:
        if isinstance(value, Tensor) or value.is_summary:
            return value.sizes
        return tuple(constant(size, SIZE_BITS) for size in self.shape_of(type))

    def build(
        self,
        type: Type,
        element: Callable[[Type, Name], Scalar],
        name: Name = Name(""),  # noqa: B008 (it is immutable)
        size: Callable[[Name], Term] = lambda name: constant(1, SIZE_BITS),
    ) -> Value:
        """A value of any type, from functions that give its scalars and its dynamic sizes."""
        if isinstance(type, AggregateType):
            fields = enumerate(type.fields)
            return Aggregate(tuple(self.build(f, element, name.part(n), size) for n, f in fields))
        if not isinstance(type, ShapedType):
            return element(type, name)
        if self.is_summarised(type):
            # An unranked tensor gets two axes: with one, all empty shapes would be equal.
            axes = (None, None) if type.shape is None else type.shape
            sizes = tuple(
                size(name.part(f"size{axis}")) if stated is None else constant(stated, SIZE_BITS)
                for axis, stated in enumerate(axes)
            )
            first = element(type.element, Name(name.base, name.lane, EVERY))
            sizes = tuple(size.resized(SIZE_BITS) for size in sizes)
            return Shaped((first,), True, sizes, is_dynamic=None in axes)
        places = (Name(name.base, name.lane, n) for n in range(prod(self.shape_of(type))))
        return Shaped(tuple(element(type.element, place) for place in places))
