"""A CHECK pattern as one string, in which SSA values can be found by regex."""

import re
from dataclasses import dataclass

from rewrites.review.filecheck.patterns import CheckLine, Use, Wildcard

# Each wildcard or use is spelled as one private-use character.
_FIRST_MARK, _LAST_MARK = 0xF0000, 0x10FFFD
MARK = f"[{chr(_FIRST_MARK)}-{chr(_LAST_MARK)}]"
JOIN = "\x02"  # between a line and its CHECK-SAME, which may skip text
VALUE = re.compile(rf"%(?:[\w$.-]|{MARK})+")
_WHOLE_VALUE = re.compile(rf"%(?:arg\d+|{MARK})$")


class TooLoose(Exception):
    """The CHECK lines do not say enough to rebuild a target."""

    def __init__(self, reason: str, line: CheckLine | None = None) -> None:
        super().__init__(f"line {line.line} {reason}" if line else reason)
        self.line = line


@dataclass(frozen=True)
class Mention:
    """An SSA value in a pattern."""

    key: str  # the capture's name, the literal `%name`, or empty for a bare wildcard
    matches_any: bool  # a wildcard or a new binding, as opposed to a use or a literal
    greedy: bool = False  # could match a whole list of values


class Speller:
    """Spells the patterns of one test, and remembers what each mark stands for."""

    def __init__(self) -> None:
        self._pieces: list[Wildcard | Use] = []
        self._bound_with_sigil: set[str] = set()

    def spell(self, check: CheckLine) -> str:
        text = ""
        for piece in check.pieces:
            if isinstance(piece, str):
                text += re.sub(f"{MARK}|{JOIN}", "?", piece)
            elif isinstance(piece, Wildcard) and piece.regex in ("0*", "0+") and "." in text[-9:]:
                text += "0"  # the padding of a float
            else:
                if (
                    isinstance(piece, Wildcard)
                    and not piece.name
                    and _WHOLE_VALUE.search(text[-9:])
                ):
                    text += " "  # `%[[A]]{{.*}}` is a value and then a gap
                text += self._sigil(piece, text) + chr(_FIRST_MARK + len(self._pieces))
                self._pieces.append(piece)
        return text.strip()

    def _sigil(self, piece: Wildcard | Use, before: str) -> str:
        """`[[A:%.+]]` and a later `[[A]]` are spelled like `%[[A:.+]]` and `%[[A]]`."""
        if isinstance(piece, Use):
            needed = piece.name in self._bound_with_sigil
        else:
            needed = piece.regex.lstrip("(").startswith("%")
            if needed:
                self._bound_with_sigil.add(piece.name)
        return "%" if needed and not before.endswith("%") else ""

    def piece(self, mark: str) -> Wildcard | Use:
        return self._pieces[ord(mark) - _FIRST_MARK]

    def as_value(self, mark: str) -> str:
        """A capture such as `[[A:.*]]` that, from where it stands, must hold a whole value."""
        self._bound_with_sigil.add(self.piece(mark).name)
        return f"%{mark}"

    def mention(self, token: str) -> Mention:
        pieces = [self.piece(mark) for mark in re.findall(MARK, token)]
        if not pieces:
            return Mention(token, matches_any=False)
        wildcards = [piece for piece in pieces if isinstance(piece, Wildcard)]
        greedy = any(re.search(r"(?<![\\\[])\.[*+]", piece.regex) for piece in wildcards)
        name = pieces[0].name if len(pieces) == 1 else ""
        key = name and re.sub(MARK, lambda _: name, token[1:])  # `%[[C]]_0` is not `%[[C]]`
        return Mention(key, bool(wildcards) or not key, greedy)
