"""Where an op stands in the code as written, and changes to that code by offset."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rewrites.mlir.lexing import BRACKETS, SSA_NAME
from rewrites.mlir.outline import Outline, Span
from rewrites.mlir.syntax import RawOp

_RESULT = rf"{SSA_NAME}(?:\s*:\s*\d+)?"
_RESULTS_AT_END = re.compile(rf"{_RESULT}(?:\s*,\s*{_RESULT})*+\s*=\s*\Z")
_BRACKET_OR_COLON = re.compile(rf"{BRACKETS}|(?P<colon>:)")
_LONGEST_RESULT_LIST = 2_000


class Splice(NamedTuple):
    """New text for a span of the code. An empty span makes it an insertion."""

    start: int
    end: int
    text: str


def spliced(code: str, splices: Iterable[Splice]) -> str:
    """Insertions at one place keep their order."""
    pieces, done = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [code[done:start], text]
        done = end
    return "".join(pieces) + code[done:]


def start_of(op: RawOp, outline: Outline) -> int:
    """The offset of its first result, or of its name if it names none."""
    name = outline.offset(*op.position)
    results = _RESULTS_AT_END.search(outline.code, max(name - _LONGEST_RESULT_LIST, 0), name)
    return results.start() if results else name


def head_of(op: RawOp, outline: Outline) -> Span:
    """From its name to the colon before its types."""
    start, depth = outline.offset(*op.position), 0
    for token in _BRACKET_OR_COLON.finditer(outline.code, start):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "colon" and not depth:
            return start, token.start()
    return start, start


def new_line_at(offset: int, code: str) -> str:
    """A line end, and the indentation of the line that holds the offset."""
    line = code[code.rfind("\n", 0, offset) + 1 : offset]
    return "\n" + line[: len(line) - len(line.lstrip())]


def unused_name(wanted: str, code: str) -> str:
    """A name that no value in the code starts with, so that a number may follow it."""
    while wanted in code:
        wanted += "_"
    return wanted
