"""FileCheck's directives and patterns, read as data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MAX_PATTERN_LENGTH = 20_000

CHECK_LINE = re.compile(
    r"(?<![\w-])(?P<prefix>[A-Za-z][\w-]{0,60}?)"
    r"(?:-(?P<kind>LABEL|SAME|NEXT|DAG|NOT|EMPTY|COUNT-\d{1,4}))?(?P<literal>\{LITERAL\})?:"
)
COMMENT_PREFIXES = ("COM", "RUN")
VARIABLE = re.compile(r"\$?[A-Za-z_]\w*")
NUMERIC_VARIABLE = re.compile(r"#(?:%[^,]*,)? *(\$?[A-Za-z_]\w*) *(:)?")
# Regexes that stand for one string, as in `{{\[}}` or `{{[[]}}`.
FIXED_CHARACTER = re.compile(r"\\(\W)|\[([^^\\])\]|([\w ,:<>=%@\"!#-])")
SPACES = re.compile(r"(?: |\[ \]|\[\[:(?:space|blank):\]\])[*+]?")


@dataclass(frozen=True)
class Wildcard:
    """`{{regex}}`, or `[[name:regex]]`, which also binds the name to what it matched."""

    regex: str
    name: str = ""


@dataclass(frozen=True)
class Use:
    """`[[name]]`: the text that the name was last bound to."""

    name: str


Piece = str | Wildcard | Use


@dataclass(frozen=True)
class CheckLine:
    line: int
    prefix: str
    kind: str  # "LABEL", "SAME", "NEXT", "DAG", "NOT", "EMPTY", or "" for a plain one
    pieces: tuple[Piece, ...]
    text: str  # as written, from the prefix on
    count: int = 1

    @property
    def fixed_text(self) -> str:
        """With an ellipsis for each part that can vary: enough to tell what it is about."""
        return "".join(piece if isinstance(piece, str) else "…" for piece in self.pieces)

    def __str__(self) -> str:
        return f"line {self.line}, `{self.text}`"


class TooLoose(Exception):
    """The CHECK lines do not say enough to rebuild a target."""

    def __init__(self, reason: str, line: CheckLine | None = None) -> None:
        super().__init__(f"line {line.line} {reason}" if line else reason)
        self.line = line


def read_check_line(number: int, line: str, prefixes: frozenset[str] | None) -> CheckLine | None:
    """The directive in this line's comment.

    Where the RUN lines are out of sight, `prefixes` is None, and a comment's first word counts
    if it has `CHECK` in it or is followed by one of FileCheck's suffixes.
    """
    comment = line.partition("//")[2]
    for found in CHECK_LINE.finditer(comment):
        prefix, kind = found["prefix"], found["kind"] or ""
        if prefix in COMMENT_PREFIXES and not kind:
            return None
        if prefixes is None and not ("CHECK" in prefix or kind):
            continue
        if prefixes is None or prefix in prefixes:
            pattern = " ".join(comment[found.end() :].split())[: MAX_PATTERN_LENGTH + 1]
            pieces = (pattern,) if found["literal"] else tuple(_pieces(pattern))
            text = f"{found[0]} {pattern}"
            if kind.startswith("COUNT"):
                return CheckLine(number, prefix, "", pieces, text, int(kind.partition("-")[2]))
            return CheckLine(number, prefix, kind, pieces, text)
    return None


def _pieces(pattern: str) -> Iterator[Piece]:
    # In `[[[A]]]` the first bracket is plain text.
    while opening := re.search(r"\{\{|\[\[(?!\[)", pattern):
        yield pattern[: opening.start()]
        rest = pattern[opening.end() :]
        end = rest.find("}}") if opening[0] == "{{" else _end_of_variable(rest)
        if end < 0:
            yield Wildcard(rest)
            return
        yield _regex(rest[:end]) if opening[0] == "{{" else _variable(rest[:end])
        pattern = rest[end + 2 :]
    yield pattern


def _end_of_variable(text: str) -> int:
    """The first `]]` outside the brackets of a character class."""
    depth = 0
    for token in re.finditer(r"\\.|[\[\]]", text):
        if not depth and text.startswith("]]", token.start()):
            return token.start()
        depth += {"[": 1, "]": -1}.get(token[0], 0)
    return -1


def _regex(regex: str) -> Piece:
    if SPACES.fullmatch(regex):
        return " "
    if regex in ("^", "^ *", "^ +"):
        return ""
    if FIXED_CHARACTER.sub("", regex):
        return Wildcard(regex)
    return FIXED_CHARACTER.sub(r"\1\2\3", regex)


def _variable(body: str) -> Piece:
    if numeric := NUMERIC_VARIABLE.fullmatch(body):
        return Wildcard("[0-9]+", numeric[1]) if numeric[2] else Use(numeric[1])
    name, colon, regex = body.partition(":")
    if not VARIABLE.fullmatch(name):
        return Wildcard(body)
    return Wildcard(regex, name) if colon else Use(name)
