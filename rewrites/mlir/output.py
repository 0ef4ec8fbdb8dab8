"""Tidies what mlir-opt printed for one chunk."""

import re

_TOP_MODULE = re.compile(r'(?<!  )"builtin\.module"\(\)')
_END_OF_MODULE = re.compile(r"(?m)^\}\).*\n(?:\s*\{-#(?s:.*)#-\})?")
# When it splits its input, an old version counts lines from the marker, and a new one from the top.
_PLACE = re.compile(r'loc\("(?:within split at <stdin>:(\d+) offset |<stdin>)":(\d+):')


def module_in(output: str) -> str:
    """The last top-level module in generic form, without what a pass printed beside it."""
    starts = [match.start() for match in _TOP_MODULE.finditer(output)]
    end = _END_OF_MODULE.search(output, starts[-1]) if starts else None
    return output[starts[-1] : end.end()] if end else ""


def moved_up(output: str, lines: int) -> str:
    """With locations counted from the start of a chunk that had so many lines before it."""

    def move(place: re.Match[str]) -> str:
        line = int(place[1] or 1) + int(place[2]) - 1
        return f'loc("<stdin>":{max(line - lines, 0)}:'

    return _PLACE.sub(move, output)
