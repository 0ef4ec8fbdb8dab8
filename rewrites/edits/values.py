"""Edits to a function's values: an attribute on an argument, a new argument, a freeze."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rewrites.edits.places import Splice, new_line_at, start_of, unused_name
from rewrites.mlir.lexing import BRACKETS, SSA_NAME, closing
from rewrites.mlir.module import Definition
from rewrites.mlir.outline import Span

_BRACKET_OR_COMMA = re.compile(rf"{BRACKETS}|(?P<comma>,)")
_TYPE_AT_END = re.compile(r"(?:[:,]|->|\bto\b)\s*(!?[\w$.]+(?:<[^=\n]*>)?)\s*$")


@dataclass(frozen=True)
class EntryValue:
    """An argument or a result in a function's entry block."""

    name: str
    type: str  # as written, so that an alias stays one
    next_op: int  # the offset of the first op that can use it
    is_argument: bool


def _argument_spans(function: Definition) -> Iterator[Span]:
    """Each `%x: i8 {...}` of the signature."""
    outline = function.module.outline
    for argument in function.op.regions[0][0].arguments:
        start, depth = outline.offset(*argument.position), 0
        for token in _BRACKET_OR_COMMA.finditer(outline.code, start):
            depth += (token.lastgroup == "open") - (token.lastgroup == "close")
            if depth < 0 or (token.lastgroup == "comma" and not depth):
                yield start, start + len(outline.code[start : token.start()].rstrip())
                break


def with_attributes(function: Definition, position: int, attributes: Sequence[str]) -> Splice:
    code, listed = function.module.outline.code, ", ".join(attributes)
    start, end = [*_argument_spans(function)][position]
    if not code.endswith("}", start, end):
        return Splice(end, end, f" {{{listed}}}")
    is_empty = code[start : end - 1].rstrip().endswith("{")
    return Splice(end - 1, end - 1, listed if is_empty else f", {listed}")


def with_arguments(function: Definition, arguments: Sequence[str]) -> Splice:
    """More arguments, after the others."""
    code = function.module.outline.code
    end = closing(code, code.index("(", function.span[0])) - 1
    has_some = bool(function.function.argument_types)
    return Splice(end, end, ", " * has_some + ", ".join(arguments))


def entry_values(function: Definition) -> Iterator[EntryValue]:
    """The arguments and single results of the entry block that something uses."""
    outline, block = function.module.outline, function.function.body[0]
    starts = [start_of(op, outline) for op in function.op.regions[0][0].ops]
    found = []
    for argument, span in zip(block.arguments, _argument_spans(function), strict=False):
        type = outline.code[slice(*span)].partition(":")[2].partition("{")[0].strip()
        found.append(EntryValue(argument.name, type, starts[0], is_argument=True))
    for op, (start, end) in zip(block.ops, pairwise(starts), strict=False):
        if len(op.results) == 1 and op.operands:
            written = _TYPE_AT_END.search(outline.code, start, end)
            is_alias = written and written[1].startswith("!") and "cmp" not in op.name
            type = written[1] if written and is_alias else str(op.results[0].type)
            found.append(EntryValue(op.results[0].name, type, end, is_argument=False))
    return (value for value in found if any(uses(function, value.name, value.next_op)))


def uses(function: Definition, name: str, start: int) -> Iterator[Span]:
    code = function.module.outline.code
    tokens = re.compile(SSA_NAME).finditer(code, start, function.span[1])
    return (token.span() for token in tokens if token[0] == name)


def frozen(function: Definition, value: EntryValue) -> list[Splice]:
    code = function.module.outline.code
    name = unused_name(f"%frozen_{value.name[1:]}", function.code)
    op = f"{name} = llvm.freeze {value.name} : {value.type}{new_line_at(value.next_op, code)}"
    renamings = [Splice(*span, name) for span in uses(function, value.name, value.next_op)]
    return [Splice(value.next_op, value.next_op, op), *renamings]
