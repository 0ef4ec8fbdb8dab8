"""A small immutable picture of MLIR's generic form. Everything here pickles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import field
from functools import cache
from operator import attrgetter
from typing import TypeAlias

from semantics.floats.formats import FloatFormat
from semantics.ir.affine import AffineMap, IntegerSet
from semantics.ir.types import ShapedType, Type
from semantics.records import record


class _Numerous:
    """Pickles as a call of its class, which is several times quicker than a dataclass's own way."""

    __slots__: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), _fields_of(self.__slots__)(self)


@cache
def _fields_of(slots: tuple[str, ...]) -> Callable[[object], tuple[object, ...]]:
    return attrgetter(*slots)


@record
class Location(_Numerous):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@record
class FloatBits:
    format: FloatFormat
    bits: int


@record
class Dense:
    """Elements as unsigned bit patterns, in row-major order. A splat has just one."""

    type: ShapedType
    bits: tuple[int, ...]


@record
class OpaqueAttribute:
    spelling: str


# Unit attributes are True, and i1 ones are bool. Symbol references are their name without the `@`.
# An enum or flag attribute of a dialect is the set of its keywords, however the version spells it:
# `#arith.overflow<nsw>` is {"nsw"}, `#gpu<shuffle_mode xor>` is {"xor"}, and `<none>` is empty.
Attribute: TypeAlias = (
    bool
    | int
    | str
    | frozenset[str]
    | FloatBits
    | Dense
    | AffineMap
    | IntegerSet
    | OpaqueAttribute
    | Type
    | tuple["Attribute", ...]
    | Mapping[str, "Attribute"]
)
Attributes: TypeAlias = Mapping[str, Attribute]
DISCARDABLE = "discardable."


@record
class Variable(_Numerous):
    """An SSA value."""

    id: int  # unique within its function
    type: Type
    name: str = field(compare=False)  # as the user wrote it, with the `%`


@record
class Op(_Numerous):
    name: str
    operands: tuple[Variable, ...]
    results: tuple[Variable, ...]
    attributes: Attributes  # one that MLIR gives no meaning has DISCARDABLE before its name
    location: Location = field(compare=False)
    regions: tuple[Region, ...] = ()
    successors: tuple[int, ...] = ()  # positions in the enclosing region
    registered: bool = True  # False for an op that the MLIR which read it does not know
    printed_attributes: str = ""  # with their types, and a digest of the symbols that they name


@record
class Block:
    arguments: tuple[Variable, ...]
    ops: tuple[Op, ...]


Region: TypeAlias = tuple[Block, ...]


@record
class Function:
    """Any kind of function. A declaration has an empty body."""

    name: str
    kind: str  # the defining op: `func.func`, `gpu.func`, `llvm.func`, `spirv.func`
    argument_types: tuple[Type, ...]
    result_types: tuple[Type, ...]
    argument_attributes: tuple[Attributes, ...]  # one per argument
    result_attributes: tuple[Attributes, ...]  # one per result
    attributes: Attributes  # all but the name, the type, the visibility and the two above
    body: Region
    location: Location = field(compare=False)


@record
class Program:
    """A function, with every function or declaration that it can reach by calls."""

    entry: Function
    callees: Mapping[str, Function] = field(default_factory=dict)
    globals: Mapping[str, Attributes] = field(default_factory=dict)  # each `memref.global` it names

    def ops(self) -> Iterator[Op]:
        for function in (self.entry, *self.callees.values()):
            yield from walk(function.body)


def walk(region: Region) -> Iterator[Op]:
    """Every op in the region, nested ones too, in the order written."""
    for block in region:
        for op in block.ops:
            yield op
            for inner in op.regions:
                yield from walk(inner)
