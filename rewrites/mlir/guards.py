"""Refuses text that would exhaust MLIR's stack or memory, before MLIR sees it."""

import re

from rewrites.limits import MAX_FILE_BYTES, MAX_NESTING
from rewrites.mlir.lexing import ALIAS, BRACKETS
from rewrites.mlir.outline import Outline, Span
from rewrites.text import TOO_LARGE, OverLimit

_TOKEN = re.compile(rf"{BRACKETS}|{ALIAS}|(?P<signs>(?:-\s*+){{{MAX_NESTING}}})")


def check_size(outline: Outline) -> None:
    """Nesting and size count with aliases written out, since that is how they are printed."""
    aliases: dict[str, tuple[int, int]] = {}
    for name, (start, end) in outline.aliases.items():
        aliases[name] = _measure(outline, (start + len(name), end), aliases)
    _measure(outline, (0, len(outline.code)), aliases)


def _measure(outline: Outline, span: Span, aliases: dict[str, tuple[int, int]]) -> tuple[int, int]:
    size, depth, deepest = span[1] - span[0], 0, 0
    for token in _TOKEN.finditer(outline.code, *span):
        depth = max(depth + (token.lastgroup == "open") - (token.lastgroup == "close"), 0)
        alias_size, alias_depth = aliases.get(token[0], (0, 0))
        size += alias_size
        deepest = max(deepest, depth + alias_depth)
        if deepest > MAX_NESTING or token.lastgroup == "signs":
            message = f"brackets or signs nest deeper than the limit of {MAX_NESTING}"
            raise OverLimit(message, outline.line_of(token.start()))
        if size > MAX_FILE_BYTES:
            message = f"with its aliases written out, {TOO_LARGE}"
            raise OverLimit(message, outline.line_of(token.start()))
    return size, deepest
