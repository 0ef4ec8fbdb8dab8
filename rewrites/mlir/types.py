"""Types, from the text that MLIR prints for them."""

import re
from functools import lru_cache

from rewrites.limits import MAX_AGGREGATE_MEMBERS, MAX_INTEGER_WIDTH
from rewrites.mlir.layouts import strides_of
from rewrites.mlir.lexing import STRING, closing, split_commas
from rewrites.text import OverLimit
from semantics.floats.formats import FORMATS
from semantics.ir.types import (
    AggregateType,
    IndexType,
    IntType,
    MemRefType,
    NamedType,
    PointerType,
    ShapedType,
    Type,
)

Signature = tuple[tuple[Type, ...], tuple[Type, ...]]

_INTEGER = re.compile(r"([su]?)i([1-9]\d*)")
_SHAPED = re.compile(r"(vector|tensor)<((?:(?:\d+|\?|\*|\[\d+\])x)*)(.*)>")
_MEMREF = re.compile(r"memref<((?:(?:\d+|\?|\*)x)*)(.*)>")
_STRIDED = re.compile(r"strided<\[(.*)\](?:, offset: (.*))?>")
_MEMORY_SPACE = re.compile(r"\d+(?: : \w+)?|#(?:gpu|spirv|amdgpu|nvvm)\.\w+<\w+>")
_POINTER = re.compile(r"!spirv\.ptr<(.*), Function>")
_ARRAY = re.compile(r"!(llvm|spirv)\.array<(\d+) x (.*)>")
_STRUCT = re.compile(rf"!(llvm|spirv)\.struct<(?:(?:{STRING}|[\w.$]+), )?(?:packed )?\((.*)\)>")
_MEMBER_LAYOUT = re.compile(r" \[[^\[\]]*\]$")
_LLVM_SHORTHAND = re.compile(r"(?:struct|array|ptr|func|void|vec|target)\b")


@lru_cache(maxsize=4096)
def read_type(text: str) -> Type:
    if text == "index":
        return IndexType()
    if text in FORMATS:
        return FORMATS[text]
    if match := _INTEGER.fullmatch(text):
        if int(match[2]) > MAX_INTEGER_WIDTH:
            raise OverLimit(f"{text} is wider than the limit of {MAX_INTEGER_WIDTH} bits")
        return IntType(int(match[2]), "s" if match[1] == "s" else "u" if match[1] else "")
    if match := _POINTER.fullmatch(text):
        return PointerType(text, read_type(match[1]))
    return _shaped(text) or _memref(text) or _aggregate(text) or NamedType(text)


@lru_cache(maxsize=4096)
def read_signature(text: str) -> Signature:
    """The argument and result types of `(A, B) -> R` or `!llvm.func<R (A, B)>`."""
    if text.startswith("!llvm.func<"):
        start = 0
        while text[start] != "(":  # past the result, which may hold brackets of its own
            start = closing(text, start) if text[start] == "<" and start > 10 else start + 1
        result = text[len("!llvm.func<") : start].strip()
        arguments = [name for name in split_commas(text[start + 1 : -2]) if name != "..."]
        return tuple(map(_member, arguments)), () if result == "void" else (_member(result),)
    arguments, results = split_signature(text)
    return tuple(map(read_type, arguments)), tuple(map(read_type, results))


def split_signature(text: str) -> tuple[list[str], list[str]]:
    end = closing(text, 0)
    results = text[end + len(" -> ") :]
    results = results[1:-1] if results.startswith("(") else results
    return split_commas(text[1 : end - 1]), split_commas(results)


def _shaped(text: str) -> ShapedType | None:
    match = _SHAPED.fullmatch(text)
    if not match or len(split_commas(match[3])) > 1:  # a tensor with an encoding
        return None
    sizes = match[2].split("x")[:-1]
    shape = (None if size == "?" else int(size.strip("[]")) for size in sizes)
    return ShapedType(
        "vector" if match[1] == "vector" else "tensor",
        None if sizes == ["*"] else tuple(shape),
        read_type(match[3]),
        frozenset(axis for axis, size in enumerate(sizes) if size.startswith("[")),
    )


def _memref(text: str) -> MemRefType | None:
    """None for a layout that is not strided, or a memory space of unknown meaning."""
    match = _MEMREF.fullmatch(text)
    if not match:
        return None
    sizes = match[1].split("x")[:-1]
    shape = None if sizes == ["*"] else tuple(map(_static, sizes))
    element, *rest = split_commas(match[2])
    if rest and _MEMORY_SPACE.fullmatch(rest[-1]):
        rest.pop()
    if not rest:
        return MemRefType(text, shape, read_type(element))
    if len(rest) == 1 and (layout := _STRIDED.fullmatch(rest[0])):
        strides = tuple(map(_static, split_commas(layout[1])))
        return MemRefType(text, shape, read_type(element), strides, _static(layout[2] or "0"))
    if len(rest) == 1 and (strided := strides_of(rest[0])):
        return MemRefType(text, shape, read_type(element), *strided)
    return None


def _static(text: str) -> int | None:
    return None if text == "?" else int(text)


def _aggregate(text: str) -> AggregateType | None:
    if array := _ARRAY.fullmatch(text):
        member, length = _member(split_commas(array[3])[0]), int(array[2])
        is_small = length * _members_in(member) <= MAX_AGGREGATE_MEMBERS
        return AggregateType(text, (member,) * length) if is_small else None
    if struct := _STRUCT.fullmatch(text):
        members = (_MEMBER_LAYOUT.sub("", member) for member in split_commas(struct[2]))
        return AggregateType(text, tuple(map(_member, members)))
    return None


def _members_in(type: Type) -> int:
    return sum(map(_members_in, type.fields)) or 1 if isinstance(type, AggregateType) else 1


def _member(text: str) -> Type:
    """Inside an `llvm` type, other `llvm` types are printed without their prefix."""
    return read_type(f"!llvm.{text}" if _LLVM_SHORTHAND.match(text) else text)
