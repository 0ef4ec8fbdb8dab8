"""Numbers worth trying: the edges of a type, and those related to the rest of a function."""

from collections.abc import Iterator
from dataclasses import dataclass

from rewrites.explore.draft import Draft
from rewrites.explore.literals import Scalar, Shaped, element_of, read_numbers, width_of, wrapped
from semantics.floats.formats import FloatFormat

_MOST_RELATED = 3  # of each of constants, widths and sizes


@dataclass(frozen=True)
class Related:
    """The integer constants, integer widths and sizes of dimensions in a function."""

    constants: list[int]
    widths: list[int]
    sizes: list[int]

    @staticmethod
    def of(draft: Draft) -> "Related":
        constants, widths, sizes = [], [], []
        for type in dict.fromkeys(draft.types.values()):
            if (element := element_of(type)) and not isinstance(element, FloatFormat):
                widths += [width_of(element)] if width_of(element) > 1 else []
            if shaped := Shaped.of(type):
                sizes += [int(size) for size in shaped.sizes if size.isdigit()]
        for op in draft.ops:
            element = element_of(draft.types[op.results[0]]) if op.is_constant else None
            if element and not isinstance(element, FloatFormat):
                numbers = read_numbers(op.properties["value"], element)
                constants += [number for number in numbers[:2] if abs(number) > 1]
        return Related(
            *(list(dict.fromkeys(x))[:_MOST_RELATED] for x in (constants, widths, sizes))
        )


def numbers_for(type: Scalar, related: Related, old: int | None = None) -> list[int]:
    """What to put in place of `old`, the most promising first. Floats are given by their bits."""
    if isinstance(type, FloatFormat):
        numbers = _floats(type, related, old)
    else:
        numbers = _integers(width_of(type), related, old)
    return [new for new in dict.fromkeys(wrapped(n, type) for n in numbers) if new != old]


def _integers(width: int, related: Related, old: int | None) -> Iterator[int]:
    top = 1 << width - 1
    yield from (0, -1, 1, -top, top - 1, 2, -2, 3)
    if old is not None:
        yield from (-old, old + 1, old - 1, 2 * old)
    for size in related.sizes:
        yield from (size, size - 1, size + 1)
    for bits in related.widths:
        yield from (bits, bits - 1)
    for other in related.constants:
        # The last two make a sum and a product with the other constant just overflow.
        yield from (other, other + 1, other - 1, -other, top - other, -(-top // abs(other)))
    for bits in related.widths:
        if bits < width:
            half = 1 << bits - 1
            yield from (width - bits, 2 * half, 2 * half - 1, half, half - 1, -half, -half - 1)
    yield from (4, -3, 7, 255, 1 << width // 2, top >> 1, 1 - top, top - 2, 128)
    if width > 32:
        yield from (1 << 31, (1 << 32) - 1, (1 << 32) + 1)


def _floats(format: FloatFormat, related: Related, old: int | None) -> Iterator[int]:
    sign, number = format.sign_mask, format.encode
    yield from (sign, 0, format.infinity, format.nan, sign | format.infinity, number(1), number(-1))
    yield from (number(2), number(1, -1), number(-1, -1), format.largest, 1, number(3), number(-2))
    if old is not None:
        yield from (old ^ sign, old + 1, old - 1)
    yield from (number(5, -1), number(-3, -1), number(1, -1) - 1, format.encode_ratio(1, 10))
    yield from (sign | format.largest, sign | 1, 1 << format.mantissa_bits)
    yield from (number(1, format.precision), number(1, format.mantissa_bits) + 1)
    for bits in related.widths:
        yield from (number(1, bits - 1), number(-1, bits - 1), number(1, bits))
