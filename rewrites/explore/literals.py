"""Numeric types and constants as text: taking them apart, and writing new ones."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TypeAlias

from rewrites.explore.draft import Inapplicable
from rewrites.mlir.attributes import read_attribute
from rewrites.mlir.types import read_type
from semantics.floats.formats import FloatFormat
from semantics.ir import Dense, FloatBits
from semantics.ir.types import IndexType, IntType

Scalar: TypeAlias = IntType | IndexType | FloatFormat

SCALAR_TYPE = re.compile(r"(?:(?<=[\d?\]*]x)|(?<![\w.!#]))(?:[su]?i[1-9]\d*|index|[bt]?f\d\w*)\b")
INDEX_WIDTH = 64
MAX_LISTED_ELEMENTS = 256

_SHAPED = re.compile(r"(vector|tensor|memref)<((?:(?:\d+|\?|\[\d+\])x)*)(?!\*)(.*)>")


@dataclass(frozen=True)
class Shaped:
    """A ranked vector, tensor or memref type. A size is "4", "?" or "[4]"."""

    kind: str
    sizes: tuple[str, ...]
    contents: str  # the element type, and any layout

    @staticmethod
    def of(type: str) -> Shaped | None:
        match = _SHAPED.fullmatch(type)
        return Shaped(match[1], tuple(match[2].split("x")[:-1]), match[3]) if match else None

    @property
    def count(self) -> int:
        """Of its elements, or 0 if that is not fixed."""
        return math.prod(int(size) if size.isdigit() else 0 for size in self.sizes)

    def __str__(self) -> str:
        return f"{self.kind}<{'x'.join((*self.sizes, self.contents))}>"


def element_of(type: str) -> Scalar | None:
    """The kind of number that a scalar, vector or tensor holds."""
    shaped = Shaped.of(type)
    element = read_type(shaped.contents if shaped and shaped.kind != "memref" else type)
    return element if isinstance(element, Scalar) else None


def width_of(type: Scalar) -> int:
    return INDEX_WIDTH if isinstance(type, IndexType) else type.width


def wrapped(number: int, type: Scalar) -> int:
    """An integer as its type holds it, or the bits of a float."""
    width = width_of(type)
    is_unsigned = isinstance(type, IntType) and (type.signedness == "u" or width == 1)
    half = 0 if is_unsigned or isinstance(type, FloatFormat) else 1 << width - 1
    return (number + half) % (1 << width) - half


def read_numbers(attribute: str, element: Scalar) -> list[int]:
    """The elements of a numeric attribute, with one for a splat. Any other attribute has none."""
    match read_attribute(attribute):
        case int(number) | FloatBits(bits=number):
            return [wrapped(number, element)]
        case Dense(bits=bits):
            return [wrapped(number, element) for number in bits]
    return []


def write_numbers(numbers: Sequence[int], type: str) -> str:
    """An attribute of the type. The numbers are repeated or cut to fill it."""
    if (element := element_of(type)) is None:
        raise Inapplicable
    literals = [_literal(wrapped(number, element), element) for number in numbers]
    if not (shaped := Shaped.of(type)):
        return literals[0] if type == "i1" else f"{literals[0]} : {type}"
    if len(set(literals)) == 1 or not 0 < shaped.count <= MAX_LISTED_ELEMENTS:
        return f"dense<{literals[0]}> : {type}"
    items = list(islice(cycle(literals), shaped.count))
    for size in map(int, reversed(shaped.sizes)):
        items = [f"[{', '.join(items[at : at + size])}]" for at in range(0, len(items), size)]
    return f"dense<{items[0]}> : {type}"


def converted(number: int, old: Scalar, new: Scalar) -> int:
    """The same number in another type, or the same edge of it: INT_MIN stays INT_MIN."""
    if isinstance(old, FloatFormat) and isinstance(new, FloatFormat):
        if old.is_nan(number):
            return new.nan
        if old.is_infinite(number):
            size = new.infinity
        else:
            size = new.encode(*old.decode(number & old.magnitude_mask))
        return size | new.sign_mask * old.is_negative(number)
    if isinstance(old, FloatFormat) or isinstance(new, FloatFormat):
        raise Inapplicable
    was, now = width_of(old), width_of(new)
    edges = zip(_edges(was), _edges(now), strict=True)
    return dict(edges).get(number, number) if was >= 8 else number


def number_in_words(number: int, type: Scalar) -> str:
    number = wrapped(number, type)
    return type.decimal(number) if isinstance(type, FloatFormat) else _literal(number, type)


def _edges(width: int) -> tuple[int, ...]:
    top = 1 << width - 1
    return -top, 1 - top, top - 1, top - 2, width - 1


def _literal(number: int, type: Scalar) -> str:
    if isinstance(type, FloatFormat):
        return hex(number)
    return ("false", "true")[number] if type == IntType(1) else str(number)
