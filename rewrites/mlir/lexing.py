"""What can be known of MLIR text without parsing it: strings, comments and brackets."""

import re
from collections.abc import Callable, Iterable

STRING = r'"(?:[^"\\\n]|\\.)*+"'
# When scanning, an unclosed string runs to the end of its line, or each quote would rescan it.
ANY_STRING = f"{STRING}?"
SSA_NAME = r"%[\w$.-]+"
SYMBOL = rf"@(?:[\w$.]+|{STRING})"
ALIAS = r"[!#][\w$-]+(?![\w$.<-])"

# Arrows and comparisons are matched only so that their angles are not taken for brackets.
BRACKETS = rf"{ANY_STRING}|->|[<>]=|(?P<open>[(\[{{<])|(?P<close>[)\]}}>])"
_BRACKET_OR_COMMA = re.compile(rf"{BRACKETS}|(?P<comma>,)")
_COMMENT = re.compile(rf"{ANY_STRING}|(//[^\n]*)")
_LOCATION = re.compile(rf"{ANY_STRING}|[=,(\[<]\s*loc\(|(?<![\w$.%@#!^-])(loc)\(")
_ESCAPES = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}


def blank(text: str) -> str:
    """White space of the same shape, so that what follows keeps its line and column."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def blank_spans(text: str, spans: list[tuple[int, int]]) -> str:
    return _replace_spans(text, spans, blank)


def without_spans(text: str, spans: list[tuple[int, int]]) -> str:
    return _replace_spans(text, spans, lambda _: "")


def _replace_spans(text: str, spans: list[tuple[int, int]], by: Callable[[str], str]) -> str:
    """A span that starts inside another is taken to lie within it."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += text[done:start], by(text[start:end])
            done = end
    return "".join(pieces) + text[done:]


def comments(text: str) -> list[re.Match[str]]:
    return [match for match in _COMMENT.finditer(text) if match[1]]


def without_comments(text: str) -> str:
    return blank_spans(text, [each.span() for each in comments(text)]) if "//" in text else text


def without_locations(code: str) -> str:
    """Blank the `loc(...)` after ops and arguments, so that MLIR records where they really are."""
    if "loc(" not in code:
        return code
    spans, done = [], 0
    while match := _LOCATION.search(code, done):
        done = match.end()
        if match[1]:
            done = closing(code, match.end(1))
            if code[done - 1] != ")":
                break  # malformed: leave it for MLIR to report
            spans.append((match.start(), done))
    return blank_spans(code, spans)


def closing(text: str, start: int) -> int:
    """The offset just past the bracket that closes the one at `start`, or else the end."""
    depth = 0
    for token in _BRACKET_OR_COMMA.finditer(text, start):
        if token.lastgroup == "open":
            depth += 1
        elif token.lastgroup == "close":
            depth -= 1
            if not depth:
                return token.end()
    return len(text)


def split_commas(text: str) -> list[str]:
    """The items of a list, cut at the commas outside every bracket and string."""
    items, start, depth = [], 0, 0
    for token in _BRACKET_OR_COMMA.finditer(text):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "comma" and not depth:
            items.append(text[start : token.start()].strip())
            start = token.end()
    last = text[start:].strip()
    return [*items, last] if items or last else []


def unquote(text: str) -> str:
    """The value of a string literal. A bare name is its own value."""
    if not text.startswith('"'):
        return text
    data = re.sub(
        rb'\\([0-9A-Fa-f]{2}|[nt"\\])',
        lambda escape: _ESCAPES.get(escape[1]) or bytes([int(escape[1], 16)]),
        text[1:-1].encode(),
    )
    return data.decode(errors="backslashreplace")


def symbols_in(text: str) -> list[str]:
    """The names after each `@`, without quotes."""
    return [unquote(symbol[1:]) for symbol in re.findall(SYMBOL, text)]


def replace_tokens(code: str, replacements: dict[str, str]) -> str:
    """Replace whole names (`arith.addi`, `@src`, `!T`), all at once."""
    if not replacements:
        return code
    return token_pattern(replacements).sub(lambda token: replacements[token[0]], code)


def token_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """A name with a sigil starts wherever it stands, as in `vector<4x!T>`."""
    starts = (
        re.escape(name) if name[0] in "!#@" else rf"(?<![\w$.%@#!^]){re.escape(name)}"
        for name in names
    )
    return re.compile(rf"(?:{'|'.join(starts)})(?![\w$.])")
