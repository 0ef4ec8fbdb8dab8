"""A tensor as a function from indices to elements, so that its size costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import prod
from typing import TypeAlias

from semantics.concrete import Element
from semantics.errors import Unsupported
from semantics.terms import FALSE, Term, all_of, any_of, constant, ite
from semantics.values.composite import Scalar
from semantics.values.value import Evaluate, Mismatch, Value, require_like, where

SIZE_BITS = 64
MAX_VISITED = 4_096  # elements of a tensor of known size that are gone through one by one
MAX_SHOWN = 256

# One term of SIZE_BITS for each axis.
Point: TypeAlias = tuple[Term, ...]


def point(numbers: Sequence[int]) -> Point:
    return tuple(constant(number, SIZE_BITS) for number in numbers)


def points(shape: Sequence[int]) -> Iterator[Point]:
    """Every index of the shape, in row-major order."""
    for position in range(prod(shape)):
        index = []
        for size in reversed(shape):
            position, at = divmod(position, size)
            index.append(at)
        yield point(index[::-1])


def every_point(sizes: Point, at_most: int = MAX_VISITED) -> list[Point] | None:
    """None unless the sizes are known and small."""
    if not all(size.is_constant for size in sizes):
        return None
    shape = [size.payload for size in sizes]
    return list(points(shape)) if prod(shape) <= at_most else None


def is_one(number: Term) -> bool:
    return number is number.like(1)


def is_inside(index: Point, sizes: Point) -> Term:
    """A negative index is outside, since no size is negative."""
    return all_of(at.ult(size) for at, size in zip(index, sizes, strict=True))


@dataclass(frozen=True, eq=False)
class Tensor(Value):
    """Two tensors differ if they do at some index. So they are compared at one free index."""

    sizes: Point
    element: Callable[[Point], Scalar]  # it may give anything for an index that is outside
    witness: Callable[[Point], Point]  # the free index for a tensor of some sizes
    shapeless: Term = FALSE  # when it is poison as a whole, so that dynamic sizes mean nothing
    is_dynamic: bool = False  # its type leaves some size open
    _read: dict[Point, Scalar] = field(default_factory=dict, init=False)

    def __getitem__(self, index: Point) -> Scalar:
        if index not in self._read:
            self._read[index] = self.element(index).poisoned(self.shapeless)
        return self._read[index]

    def has_sizes_of(self, other: Tensor) -> Term:
        return all_of(a.eq(b) for a, b in zip(self.sizes, other.sizes, strict=True))

    def merged(self, condition: Term, other: Tensor) -> Tensor:
        def element(index: Point) -> Scalar:
            chosen: Scalar = where(condition, self[index], other[index])
            return chosen

        self._require_rank_of(other)
        sizes = tuple(ite(condition, a, b) for a, b in zip(self.sizes, other.sizes, strict=True))
        shapeless = ite(condition, self.shapeless, other.shapeless)
        return Tensor(sizes, element, self.witness, shapeless, self.is_dynamic)

    def poisoned(self, condition: Term) -> Tensor:
        if condition is FALSE:
            return self
        if self.is_dynamic:
            return replace(self, element=self.__getitem__, shapeless=self.shapeless | condition)
        return replace(self, element=lambda index: self[index].poisoned(condition))

    def has_poison(self) -> Term:
        """Only as a condition of UB: it looks at the free index, unless it can look everywhere."""
        witness = self.witness(self.sizes)
        is_replay = all(at.is_constant for at in witness)
        indices = (every_point(self.sizes) if is_replay else None) or [witness]
        return self.shapeless | any_of(is_inside(i, self.sizes) & self[i].poison for i in indices)

    def mismatches(self, target: Tensor, nans_equal: bool) -> Iterator[Mismatch]:
        self._require_rank_of(target)
        yield Mismatch(~self.shapeless & (target.shapeless | ~self.has_sizes_of(target)))
        index = self.witness(self.sizes)
        mine: Value = self[index]
        for found in mine.mismatches(target[index], nans_equal):
            yield Mismatch(is_inside(index, self.sizes) & found.condition, None, found.bits, index)

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        """The first elements, in row-major order."""
        shape = [1 if evaluate(self.shapeless) else evaluate(size) for size in self.sizes]
        indices = islice(points(shape), MAX_SHOWN)
        return tuple(known for index in indices for known in self[index].known(evaluate))

    def _require_rank_of(self, other: Tensor) -> None:
        require_like(self, other)
        if len(other.sizes) != len(self.sizes):
            raise Unsupported("type", "an unranked tensor whose rank varies")
