"""How large elements are, and what both sides must agree on before either touches memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod

from semantics.errors import Unsupported
from semantics.floats.formats import FloatFormat
from semantics.ir import Program
from semantics.ir.types import IndexType, IntType, MemRefType, ShapedType, Type

# These can reach parts of a buffer that their operand does not.
_REINTERPRETING = ("memref.reinterpret_cast", "memref.view", "memref.extract_strided_metadata")


@dataclass(frozen=True)
class Footprint:
    cell_bytes: int  # the smallest scalar in memory; inputs are made of cells of this size
    globals: tuple[str, ...]
    reinterprets: bool  # whether it matters where a buffer ends
    highest_rank: int


def footprint_of(programs: Sequence[Program], index_width: Callable[[], int]) -> Footprint | None:
    """None if the programs have no memref."""
    types = {type for p in programs for type in _types_in(p) if isinstance(type, MemRefType)}
    if not types:
        return None
    scalars = (scalar_type(type.element) for type in types)
    return Footprint(
        min(scalar_bytes(scalar, index_width()) for scalar in scalars),
        tuple(sorted({name for program in programs for name in program.globals})),
        any(op.name in _REINTERPRETING for program in programs for op in program.ops()),
        max(len(type.shape or ()) for type in types),
    )


def _types_in(program: Program) -> Iterator[Type]:
    for function in (program.entry, *program.callees.values()):
        yield from (value.type for block in function.body for value in block.arguments)
    for op in program.ops():
        yield from (result.type for result in op.results)


def scalar_type(element: Type) -> Type:
    return element.element if isinstance(element, ShapedType) else element


def scalar_bytes(type: Type, index_width: int) -> int:
    """A scalar takes a power of two of bytes, as in MLIR's default data layout."""
    if not isinstance(type, IntType | IndexType | FloatFormat):
        raise Unsupported("type", f"memref of {type}")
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
