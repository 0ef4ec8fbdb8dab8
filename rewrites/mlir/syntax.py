"""Cuts generic form, printed with local scope, into ops. Types and attributes stay text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rewrites.mlir.lexing import SSA_NAME, STRING, closing, split_commas, unquote
from rewrites.mlir.outline import expand_results
from rewrites.text import InputError

Position = tuple[int, int]  # line and column in the text that MLIR read; zeros if unknown

_OP_START = re.compile(rf"\s*((?:%[^=]*= )?)({STRING})\(([^)]*)\)(?:\[([^\]]*)\])?")
_FLAT_PROPERTIES = re.compile(r' <(\{[^{}"\n]*\})>')
# Most ops are one line without regions, successors or strings, and one match reads all of it.
_PLAIN_OP = re.compile(
    r'\s*((?:%[^=]*+(?<= )= )?)"([\w.]++)"\(([^)]*+)\)(?: <(\{[^{}"\n]*+\})>)?'
    r' : (\([^"\n]*) loc\("[^"\\\n]*+":(\d++):(\d++)\)(?=\n)'
)
_BLOCK_LABEL = re.compile(r"\s*(\^\w+)")
_REST_OF_LINE = re.compile(r"[^\n]*")
_REGION_END = re.compile(r"\s*\}(, \{|\))")
_LOCATED = re.compile(rf"(.*?)(?: loc\((?:({STRING}):(\d+):(\d+)|.*)\))?", re.DOTALL)
_ARGUMENT = re.compile(rf"({SSA_NAME}): (.*)", re.DOTALL)
_RESOURCES = re.compile(r"\s*(?:\{-#.*#-\}\s*)?", re.DOTALL)


@dataclass(slots=True)
class RawArgument:
    name: str
    type: str
    position: Position


@dataclass(slots=True)
class RawBlock:
    label: str = ""
    arguments: list[RawArgument] = field(default_factory=list)
    ops: list[RawOp] = field(default_factory=list)


@dataclass(slots=True)
class RawOp:
    name: str
    results: list[str]
    operands: list[str]
    successors: list[str]
    properties: str
    regions: list[list[RawBlock]]
    attributes: str
    signature: str
    position: Position
    start: int  # offsets in the generic text
    end: int

    def children(self) -> Iterator[RawOp]:
        return (op for region in self.regions for block in region for op in block.ops)

    def descendants(self) -> Iterator[RawOp]:
        for child in self.children():
            yield child
            yield from child.descendants()


def parse_generic(text: str) -> RawOp:
    """The top-level op of the text."""
    parser = _Parser(text)
    top = parser.op()
    if not _RESOURCES.fullmatch(text, parser.offset):
        raise parser.error()
    return top


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0

    def error(self) -> InputError:
        found = self.text[self.offset : self.offset + 80].strip().partition("\n")[0]
        return InputError(f"MLIR printed something that is not generic form: {found!r}")

    def accept(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.offset):
            self.offset = match.end()
        return match

    def expect(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if match := self.accept(pattern):
            return match
        raise self.error()

    def bracketed(self, opening: str) -> str:
        """The bracketed text that starts with `opening`, if there is one."""
        if not self.text.startswith(opening, self.offset):
            return ""
        start, self.offset = self.offset, closing(self.text, self.offset)
        return self.text[start : self.offset].lstrip()

    def op(self) -> RawOp:
        if plain := self.accept(_PLAIN_OP):
            results, name, operands, properties, signature, line, column = plain.groups("")
            used, position = operands.split(", ") if operands else [], (int(line), int(column))
            defined, span = expand_results(results), (plain.start(1), self.offset)
            return RawOp(name, defined, used, [], properties, [], "", signature, position, *span)
        head = self.expect(_OP_START)
        flat = self.accept(_FLAT_PROPERTIES)
        properties = flat[1] if flat else self.bracketed(" <")[1:-1]
        regions = self.regions()
        attributes = self.bracketed(" {")
        if not self.text.startswith(" : (", self.offset):
            raise self.error()
        signature, position = _located(self.expect(_REST_OF_LINE)[0][3:])
        return RawOp(
            name=unquote(head[2]),
            results=expand_results(head[1]),
            operands=head[3].split(", ") if head[3] else [],
            successors=head[4].split(", ") if head[4] else [],
            properties=properties,
            regions=regions,
            attributes=attributes,
            signature=signature,
            position=position,
            start=head.start(1),
            end=self.offset,
        )

    def regions(self) -> list[list[RawBlock]]:
        if not self.text.startswith(" ({", self.offset):
            return []
        self.offset += len(" ({")
        regions: list[list[RawBlock]] = [[]]
        while True:
            blocks = regions[-1]
            if end := self.accept(_REGION_END):
                if end[1] == ")":
                    return regions
                regions.append([])
            elif label := self.accept(_BLOCK_LABEL):
                blocks.append(RawBlock(label[1], self.arguments()))
            else:
                if not blocks:
                    blocks.append(RawBlock())
                blocks[-1].ops.append(self.op())

    def arguments(self) -> list[RawArgument]:
        arguments = []
        for text in split_commas(self.bracketed("(")[1:-1]):
            if not (match := _ARGUMENT.fullmatch(text)):
                raise self.error()
            arguments.append(RawArgument(match[1], *_located(match[2])))
        self.accept(_REST_OF_LINE)
        return arguments


def _located(text: str) -> tuple[str, Position]:
    match = _LOCATED.fullmatch(text)
    assert match
    return match[1], (int(match[3] or 0), int(match[4] or 0))
