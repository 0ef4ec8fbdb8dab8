"""Making tensors that are functions of the index, and converting lists of elements to them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING
from zlib import crc32

from semantics.execution.names import Name, Role
from semantics.floats.formats import FloatFormat
from semantics.ir.types import ShapedType, Type
from semantics.terms import FALSE, Symbol, Term, always_zero, constant
from semantics.values import Scalar, Shaped, Value, where
from semantics.values.tensor import SIZE_BITS, Point, Tensor, is_one, point, points

if TYPE_CHECKING:
    from semantics.execution.inputs import Inputs


class Tensors:
    """The free indices of a pair, and the functions that give the elements of its inputs."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self.witnesses: dict[Term, Point] = {}  # for each free coordinate, all of its index
        self.input_symbols: set[Symbol] = set()
        self.unranked_inputs: dict[Value, Name] = {}
        self._origins: dict[int, tuple[Shaped, Tensor]] = {}  # the list keeps its `id` taken

    @staticmethod
    def of(inputs: Inputs) -> Tensors:
        return inputs.description(Tensors)

    def witness(self, sizes: Point, depth: int = 0) -> Point:
        """A free index. Tensors share it, so what the source promises there helps the target.

        `depth` tells apart the indices of nested ops, which must be free of each other.
        """
        axes = [axis for axis, size in enumerate(sizes) if not is_one(size)]
        names = (Name(f"index{depth}.{len(axes)}.{number}") for number in range(len(axes)))
        free = tuple(self._inputs.free(name, SIZE_BITS, Role.SIZE) for name in names)
        self.witnesses |= {at: free for at in free if not at.is_constant}
        by_axis = dict(zip(axes, free, strict=True))
        return tuple(by_axis.get(axis, size.like(0)) for axis, size in enumerate(sizes))

    def make(
        self, sizes: Point, element: Callable[[Point], Scalar], shapeless: Term = FALSE
    ) -> Tensor:
        """A tensor that has no type yet, and so may be poison as a whole."""
        return Tensor(sizes, element, self.witness, shapeless, is_dynamic=True)

    def of_type(
        self, type: ShapedType, size: Callable[[int], Term], element: Callable[[Point], Scalar]
    ) -> Tensor:
        """`size` gives the size of a dynamic axis."""
        shape = type.shape or ()
        sizes = tuple(
            size(axis).resized(SIZE_BITS) if stated is None else constant(stated, SIZE_BITS)
            for axis, stated in enumerate(shape)
        )
        return Tensor(sizes, element, self.witness, is_dynamic=None in shape)

    def listed(self, tensor: Tensor, type: Type) -> Shaped:
        """Every element of a tensor of static shape."""
        shape = self._inputs.layout.shape_of(type)
        made = Shaped(tuple(tensor[index] for index in points(shape)))
        self._origins[id(made)] = made, self.make(point(shape), tensor.__getitem__)
        return made

    def origin(self, listed: Shaped) -> Tensor | None:
        """The function that a list came from. Reading that spares the solver a case per element."""
        return self._origins[id(listed)][1] if id(listed) in self._origins else None

    def listing(self, type: ShapedType, elements: Sequence[Scalar]) -> Tensor:
        """From all elements, or from one for everywhere. A dynamic axis gets the size 1."""
        shape = [size or 1 for size in type.shape or ()] if len(elements) > 1 else []
        element = partial(element_among, elements, shape)
        return self.of_type(type, lambda axis: constant(1, SIZE_BITS), element)

    def arbitrary_elements(
        self, type: Type, name: Name, *, defined: bool
    ) -> Callable[[Point], Scalar]:
        inputs, width = self._inputs, self._inputs.layout.width_of(type)

        def typical(*index: int) -> int:  # small, and seldom equal
            number = crc32(f"{name} {index}".encode()) % 97 + 1
            return type.encode(number) if isinstance(type, FloatFormat) else number % (1 << width)

        bits, poison = Symbol(f"{name}[]", typical), Symbol(f"{name}[].poison", always_zero)
        self.input_symbols |= {bits, poison}

        def element(index: Point) -> Scalar:
            is_poison = FALSE if defined else inputs.apply(poison, 1, *index).bit(0)
            return inputs.layout.scalar(type, inputs.apply(bits, width, *index), is_poison)

        return element


def element_among(elements: Sequence[Scalar], shape: Sequence[int], index: Point) -> Scalar:
    """The element at an index, from all of them in row-major order. There must be one."""
    if not shape:
        return elements[0]
    at, stride = index[0], len(elements) // shape[0]

    def among(first: int, count: int) -> Scalar:
        if count == 1:
            row = elements[first * stride : (first + 1) * stride]
            return element_among(row, shape[1:], index[1:])
        half = count // 2
        is_low = at.ult(first + half)
        if is_low.is_constant:
            return among(first + half, count - half) if is_low is FALSE else among(first, half)
        chosen: Scalar = where(is_low, among(first, half), among(first + half, count - half))
        return chosen

    return among(0, shape[0])
