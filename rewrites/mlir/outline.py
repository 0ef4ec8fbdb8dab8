"""Where things are in the text as written: functions, aliases and the names of values."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from rewrites.claim import Listing
from rewrites.mlir.lexing import (
    ALIAS,
    ANY_STRING,
    SSA_NAME,
    SYMBOL,
    unquote,
    without_comments,
    without_locations,
)
from rewrites.text import Chunk

Span = tuple[int, int]

_FUNCTION_OP = r"(?<![\w$.%@#!^])[a-z_]\w*+\.func\b(?!\.)"
_HEADER = re.compile(rf"{_FUNCTION_OP}[\s\w]*({SYMBOL})")
_ALIAS_DEFINITION = re.compile(rf"(?m)^[ \t]*({ALIAS})\s*=")
_ALIAS_USE = re.compile(ALIAS)
_STATEMENT_TOKEN = re.compile(
    rf'(?P<function>"{_FUNCTION_OP}"|{_FUNCTION_OP})|{ANY_STRING}|(?P<open>[(\[{{])|(?P<close>[)\]}}])'
    rf'|(?P<next>\n(?=[ \t]*+(?:module\b|\w+\.[a-zA-Z]|{ALIAS}\s*=|"\w+\.|%|{{-#)))'
)
_VALUE = re.compile(SSA_NAME)
_RESULT = rf"({SSA_NAME})(?:\s*:\s*(\d{{1,5}})\b)?"
_RESULT_LIST = re.compile(rf"{_RESULT}(?:\s*,\s*{_RESULT})*+(?P<equals>\s*=\s*)?")


class Outline:
    """A chunk and its `code`: the same text with comments and locations blanked."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.code = without_locations(without_comments(chunk.text))
        self._lines = self.code.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def offset(self, line: int, column: int) -> int:
        """Of a position as MLIR gives it: from 1, within the chunk, with columns in bytes."""
        if not 0 < line <= len(self._lines):
            return 0
        text, before = self._lines[line - 1], max(column - 1, 0)
        if not text.isascii():
            before = len(text.encode()[:before].decode(errors="ignore"))
        return self._starts[line - 1] + before

    def line_of(self, offset: int) -> int:
        return self.chunk.first_line + bisect_right(self._starts, offset) - 1

    def statement(self, start: int) -> Span:
        """The extent of the function or alias definition that starts there."""
        depth, end = 0, len(self.code)
        for token in _STATEMENT_TOKEN.finditer(self.code, start):
            kind = token.lastgroup
            depth += (kind == "open") - (kind == "close")
            is_next = (kind == "function" and token.start() > start) or (
                kind == "next" and not depth
            )
            if is_next or depth < 0:
                end = token.start()
                break
        return start, start + len(self.code[start:end].rstrip())

    def listing(self, span: Span) -> Listing:
        first, last = map(self.line_of, span)
        start = self._starts[first - self.chunk.first_line]
        end = self._starts[last - self.chunk.first_line + 1] - 1
        if self.code[start : span[0]].strip() or self.code[span[1] : end].strip():
            start, end = span  # the lines are shared with something else
        return Listing(self.chunk.text[start:end], first)

    @cached_property
    def functions(self) -> list[tuple[str, Span]]:
        """Each function in custom form, found without MLIR: this works on a broken chunk too."""
        headers = _HEADER.finditer(self.code)
        return [(unquote(header[1][1:]), self.statement(header.start())) for header in headers]

    @cached_property
    def alias_definitions(self) -> list[tuple[str, Span]]:
        definitions = _ALIAS_DEFINITION.finditer(self.code)
        return [(match[1], self.statement(match.start(1))) for match in definitions]

    @cached_property
    def aliases(self) -> dict[str, Span]:
        return dict(self.alias_definitions)

    def aliases_in(self, code: str) -> list[str]:
        """The definitions of the aliases that the code uses, directly or not, in their order."""
        used: dict[Span, str] = {}
        pending = [code]
        while pending:
            for span in filter(None, map(self.aliases.get, _ALIAS_USE.findall(pending.pop()))):
                if span not in used:
                    used[span] = self.code[slice(*span)]
                    pending.append(used[span])
        return [used[span] for span in sorted(used)]

    def result_names(self, op_offset: int) -> list[str]:
        return expand_results(self._result_lists.get(op_offset, ""))

    def argument_name(self, offset: int) -> str | None:
        match = _VALUE.match(self.code, offset)
        return match[0] if match else None

    @cached_property
    def _result_lists(self) -> dict[int, str]:
        lists = _RESULT_LIST.finditer(self.code)
        return {match.end(): match[0] for match in lists if match["equals"]}


def expand_results(text: str) -> list[str]:
    """`%a, %r:2` names `%a`, `%r#0` and `%r#1`."""
    if ":" not in text:
        return _VALUE.findall(text)
    names = []
    for name, count in re.findall(_RESULT, text):
        several = int(count or 1) > 1
        names += [f"{name}#{index}" for index in range(int(count))] if several else [name]
    return names
