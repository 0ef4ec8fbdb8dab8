"""Edits of element types: other widths, `index`, other float formats."""

from collections.abc import Iterator, Sequence
from functools import partial

from rewrites.explore.draft import Draft, Inapplicable
from rewrites.explore.edits.edit import Site, Vocabulary, values_in_words
from rewrites.explore.edits.retyping import retype, tied_values
from rewrites.explore.literals import SCALAR_TYPE, element_of, read_numbers, width_of
from rewrites.mlir.types import read_type
from semantics.floats.formats import FloatFormat
from semantics.ir.types import IntType

_WIDTHS = (8, 64, 1, 16, 32, 128, 24, 4, 3, 2, 33)
# Among the small formats are ones without infinity, NaN, -0.0 and a sign.
_FORMATS = (
    "f16",
    "f64",
    "f32",
    "bf16",
    "f8E4M3FN",
    "f8E5M2",
    "f4E2M1FN",
    "f8E5M2FNUZ",
    "f8E8M0FNU",
)


def sites(draft: Draft, _: Vocabulary) -> Iterator[Site]:
    classes: dict[str, list[list[str]]] = {}
    for values in tied_values(draft, _scalar_in):
        classes.setdefault(_scalar_in(draft.types[values[0]]) or "", []).append(values)
    for old, tied in classes.items():
        everywhere = [value for values in tied for value in values]
        others = list(classes)
        yield [
            partial(_replace, everywhere, old, new, is_everywhere=True)
            for new in _alternatives(draft, everywhere, old, others)
        ]
        for values in tied if len(tied) > 1 else ():
            alternatives = _alternatives(draft, values, old, others)
            yield [partial(_replace, values, old, new) for new in alternatives]


def _scalar_in(type: str) -> str | None:
    found = SCALAR_TYPE.search(type)
    return found[0] if found else None


def _alternatives(draft: Draft, values: list[str], old: str, others: list[str]) -> list[str]:
    """Among them are the function's other types, and widths that only just hold its constants."""
    type = read_type(old)
    if isinstance(type, FloatFormat):
        names = [*_FORMATS]
    else:
        sign = type.signedness if isinstance(type, IntType) else ""
        used = [t.width for t in map(read_type, others) if isinstance(t, IntType)]
        tight = _bits_of_constants(draft, values)
        widths = (*_WIDTHS[:3], tight, *used, *_WIDTHS[3:], tight + 1)
        names = [f"{sign}i{width}" for width in widths if width]
        names.insert(4, "index")
    return [name for name in dict.fromkeys(names) if name != old]


def _bits_of_constants(draft: Draft, values: list[str]) -> int:
    bits = [0]
    for op in draft.ops:
        element = (
            op.is_constant and op.results[0] in values and element_of(draft.types[op.results[0]])
        )
        if element:
            numbers = read_numbers(op.properties["value"], element)
            bits += [min(number.bit_length(), width_of(element)) for number in numbers]
    return max(bits)


def _replace(
    values: Sequence[str], old: str, new: str, draft: Draft, *, is_everywhere: bool = False
) -> str:
    types = {
        value: SCALAR_TYPE.sub(lambda found: new if found[0] == old else found[0], type)
        for value in values
        if old in (type := draft.types.get(value, ""))
    }
    if not types:
        raise Inapplicable
    retype(draft, types)
    return f"{new} for {old}" + ("" if is_everywhere else f" in {values_in_words(draft, values)}")
