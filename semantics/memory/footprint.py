"""How large elements are, and what both sides must agree on before either touches memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import TypeGuard

from semantics.errors import Unsupported
from semantics.floats.formats import FloatFormat
from semantics.ir import Attributes, Program
from semantics.ir.types import IndexType, IntType, MemRefType, ShapedType, Type

_VARIABLES = ("llvm.alloca", "spirv.Variable")


@dataclass(frozen=True)
class Footprint:
    cell_bytes: int  # the smallest scalar in memory; inputs are made of cells of this size
    cell_format: FloatFormat | None  # if it is a float, so that samples can hold round ones
    globals: tuple[str, ...]  # by `global_key`
    highest_rank: int
    shows_metadata: bool  # an op turns offsets and strides into numbers


def footprint_of(programs: Sequence[Program], index_width: Callable[[], int]) -> Footprint | None:
    """None if the programs touch no memory."""
    types = {type for p in programs for type in _types_in(p) if isinstance(type, MemRefType)}
    if not types and not any(op.name in _VARIABLES for p in programs for op in p.ops()):
        return None
    scalars = sorted(filter(_is_number, {scalar_type(type.element) for type in types}), key=str)
    sizes = [scalar_bytes(scalar, index_width()) for scalar in scalars]
    smallest = (s for s, size in zip(scalars, sizes, strict=True) if size == min(sizes))
    return Footprint(
        min(sizes, default=1),
        next((scalar for scalar in smallest if isinstance(scalar, FloatFormat)), None),
        tuple(_global_keys(programs)),
        max((len(type.shape or ()) for type in types), default=0),
        any(op.name == "memref.extract_strided_metadata" for p in programs for op in p.ops()),
    )


def _global_keys(programs: Sequence[Program]) -> list[str]:
    found: dict[str, Attributes] = {}
    for name, stated in (item for program in programs for item in program.globals.items()):
        if found.setdefault(global_key(name, stated), stated) != stated:
            raise Unsupported("change", f"of the global @{name}")
    return sorted(found)


def global_key(name: str, stated: Attributes) -> str:
    """What tells globals apart. A constant with another value is another global."""
    return f"{name} = {stated.get('initial_value')}" if "constant" in stated else name


def _types_in(program: Program) -> Iterator[Type]:
    for function in (program.entry, *program.callees.values()):
        yield from (value.type for block in function.body for value in block.arguments)
    for op in program.ops():
        yield from (result.type for result in op.results)


def _is_number(type: Type) -> TypeGuard[IntType | IndexType | FloatFormat]:
    return isinstance(type, IntType | IndexType | FloatFormat)


def scalar_type(element: Type) -> Type:
    return element.element if isinstance(element, ShapedType) else element


def scalar_bytes(type: Type, index_width: int) -> int:
    """A scalar takes a power of two of bytes, as in MLIR's default data layout."""
    if not _is_number(type):
        return 1  # no op can read or write it
    width = index_width if isinstance(type, IndexType) else type.width
    return _power_of_two(-(-width // 8))


def slots_of(element: Type) -> tuple[list[int], int]:
    """Where each scalar of an element lies, and the element's size, both counted in scalars."""
    if not isinstance(element, ShapedType):
        return [0], 1
    if element.kind != "vector" or element.scalable:
        raise Unsupported("type", f"memref of {element}")
    *outer, row = [size or 1 for size in element.shape or (1,)]
    padded = _power_of_two(row)
    return [n * padded + k for n in range(prod(outer)) for k in range(row)], prod(outer) * padded


def _power_of_two(at_least: int) -> int:
    return 1 << max(at_least - 1, 0).bit_length()
