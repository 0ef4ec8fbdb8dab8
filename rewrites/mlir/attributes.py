"""Attributes in the IR's normal form, from the text that MLIR prints for them."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache

from rewrites.limits import MAX_CONSTANT_ELEMENTS
from rewrites.mlir.affine import read_affine
from rewrites.mlir.dialects import UPSTREAM_DIALECTS
from rewrites.mlir.lexing import STRING, split_commas, symbols_in, unquote
from rewrites.mlir.types import read_type
from rewrites.text import OverLimit
from semantics.floats.formats import FloatFormat
from semantics.ir import Attribute, Dense, FloatBits, OpaqueAttribute
from semantics.ir.types import IndexType, IntType, ShapedType, Type

_ENTRY = re.compile(rf"({STRING}|[^ ]+)(?: = (.*))?", re.DOTALL)
_SCALAR = r"0x[0-9A-Fa-f]+|-?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?|true|false"
_NUMBER = re.compile(rf"({_SCALAR})(?: : (\w+))?")
_DENSE = re.compile(r'dense<(?:"0x([0-9A-Fa-f]*)"|([^<>"(]*))> : (.*)')
_DENSE_ARRAY = re.compile(r"array<(\w+)(?:: (.*))?>")
ENUM = re.compile(r"#(\w+)(?:\.\w+<|<\w+ )([A-Za-z_]\w*(?: ?[,|] ?[A-Za-z_]\w*)*)>")
_TYPE = re.compile(
    r"[!(]|(?:[su]?i\d+|b?f\d\w*|tf32|index|none)$|(?:vector|tensor|memref|complex|tuple)<"
)
_INDEX_STORAGE = 64


@lru_cache(maxsize=4096)
def entries(text: str) -> Mapping[str, str]:
    """The text of each value in `{a = 1, b}`."""
    matches = (_ENTRY.fullmatch(entry) for entry in split_commas(text[1:-1]))
    return {unquote(match[1]): match[2] or "unit" for match in matches if match}


@lru_cache(maxsize=4096)
def read_attribute(text: str) -> Attribute:
    if text == "unit":
        return True
    if re.fullmatch(STRING, text):
        return unquote(text)
    if text.startswith("@"):
        return "::".join(symbols_in(text))
    if text.startswith("["):
        return tuple(map(read_attribute, split_commas(text[1:-1])))
    if text.startswith("{"):
        return {name: read_attribute(value) for name, value in entries(text).items()}
    if text.startswith("affine_"):
        return read_affine(text) or OpaqueAttribute(text)
    if match := _NUMBER.fullmatch(text):
        return _number(match[1], match[2] or ("f64" if "." in match[1] else "i64"))
    if match := _DENSE_ARRAY.fullmatch(text):
        return tuple(_number(item, match[1]) for item in split_commas(match[2] or ""))
    if match := _DENSE.fullmatch(text):
        return _dense(match[1], match[2], read_type(match[3])) or OpaqueAttribute(text)
    if (match := ENUM.fullmatch(text)) and match[1] in UPSTREAM_DIALECTS:
        return frozenset(re.findall(r"\w+", match[2])) - {"none", "None"}
    return read_type(text) if _TYPE.match(text) else OpaqueAttribute(text)


def _number(literal: str, type_name: str) -> Attribute:
    type = read_type(type_name)
    if literal in ("true", "false"):
        return literal == "true"
    if isinstance(type, FloatFormat):
        return FloatBits(type, float_bits(literal, type))
    if isinstance(type, IntType | IndexType):
        return _integer(literal)
    return OpaqueAttribute(f"{literal} : {type_name}")


def _integer(literal: str) -> int:
    if literal in ("true", "false"):
        return int(literal == "true")
    # int() refuses very long decimal text, which a wide integer can be.
    return int(literal, 16) if literal.startswith("0x") else int(Decimal(literal))


def float_bits(literal: str, format: FloatFormat) -> int:
    """MLIR prints a decimal only if it rounds straight to the value, and otherwise the bits."""
    if literal.startswith("0x"):
        return int(literal, 16)
    magnitude = format.encode_ratio(*Decimal(literal.lstrip("-")).as_integer_ratio())
    return magnitude | format.sign_mask if literal.startswith("-") else magnitude


def _dense(blob: str | None, literals: str, type: Type) -> Dense | None:
    if not isinstance(type, ShapedType):
        return None
    element = type.element
    if not isinstance(element, IntType | IndexType | FloatFormat):
        return None
    width = _INDEX_STORAGE if isinstance(element, IndexType) else element.width
    count = math.prod(size or 0 for size in type.shape or ())
    if count > MAX_CONSTANT_ELEMENTS and (blob or literals.startswith("[")):
        raise OverLimit(f"a constant has more than the limit of {MAX_CONSTANT_ELEMENTS} elements")
    if blob is not None:
        values = _unpack(bytes.fromhex(blob), count)
    elif isinstance(element, FloatFormat):
        values = [float_bits(literal, element) for literal in re.findall(_SCALAR, literals)]
    else:
        values = [_integer(literal) for literal in re.findall(_SCALAR, literals)]
    return Dense(type, tuple(value % (1 << width) for value in values))


def _unpack(data: bytes, count: int) -> list[int]:
    """Little-endian elements of whole bytes, or the packed bits that older versions use for i1."""
    if len(data) < count:
        return [data[index // 8] >> index % 8 for index in range(count)]
    size = len(data) // count
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
