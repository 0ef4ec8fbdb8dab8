"""How wide a lowering has made `index`."""

import re
from collections.abc import Iterator

from rewrites.mlir.module import Definition
from semantics.ir import Program
from semantics.ir.types import IndexType, IntType, ShapedType, Type

_INDEX_FLAG = re.compile(r"index-bitwidth=([1-9]\d*)")
_INDEX_LAYOUT = re.compile(r"(?:#dlti\.dl_entry<index,|[<,] ?index =) (\d+)")
_WIDE_SPIRV_INDEX = re.compile(r"use-64bit-index(?!=(?:0|false|False|FALSE))")
_SPIRV_FLAG = re.compile(r"(?<!math)(?<!complex)-to-spirv")  # those two passes leave `index` alone


def index_widths(source: Definition, target: Program, flags: str) -> set[int]:
    """As seen in the code, and as asked for. More than one means that these conflict."""
    before = source.program
    types = (*before.entry.argument_types, *(v.type for op in before.ops() for v in op.results))
    if IndexType() not in map(_element, types):
        return {64}
    asked = set(map(int, _INDEX_FLAG.findall(flags)))
    for old, new in _conversions(before, target):
        match _element(old), _element(new):
            case (IndexType(), IntType(width)) | (IntType(width), IndexType()):
                return {width} if width in asked else {width, *asked}
    if asked:
        return asked
    lowered_to = ("spirv.", "llvm.") if "spirv-to-llvm" in flags else "spirv."
    if _gains(lowered_to, before, target) and _SPIRV_FLAG.search(flags):
        return {64 if _WIDE_SPIRV_INDEX.search(flags) else 32}
    layouts = (_INDEX_LAYOUT.search(op.attributes) for op in reversed(source.enclosing))
    layout = next(filter(None, layouts), None) if _gains("llvm.", before, target) else None
    return {int(layout[1]) if layout else 64}


def _gains(dialect: str | tuple[str, ...], source: Program, target: Program) -> bool:
    old, new = ({op.name for op in side.ops()} for side in (source, target))
    return any(name.startswith(dialect) for name in new - old)


def _conversions(source: Program, target: Program) -> Iterator[tuple[Type, Type]]:
    old, new = source.entry, target.entry
    for before, after in (
        (old.argument_types, new.argument_types),
        (old.result_types, new.result_types),
    ):
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
    # A cast that the test wrote itself says nothing about the lowering.
    written = _casts(source)
    yield from (cast for cast in _casts(target) if cast not in written)


def _casts(program: Program) -> dict[tuple[Type, Type], None]:
    return {
        (op.operands[0].type, op.results[0].type): None
        for op in program.ops()
        if op.name == "builtin.unrealized_conversion_cast"
        and len(op.operands) == len(op.results) == 1
    }


def _element(type: Type) -> Type:
    return type.element if isinstance(type, ShapedType) else type
