"""A CHECK pattern as MLIR's tokens, among which stand the parts that can vary."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from rewrites.mlir.lexing import STRING
from rewrites.review.filecheck.patterns import CheckLine, Use, Wildcard

_TEXT_TOKEN = re.compile(rf"{STRING}|->|[<>]=|\d+\.\d*(?:[eE][-+]?\d*)?|\w[\w.$]*|.")
_NAME_CHARACTER = re.compile(r"[\w$.-]")
_GREEDY = re.compile(r"(?<![\\\[])\.[*+]")


@dataclass(frozen=True)
class Gap:
    """A wildcard or a capture's use that is not an SSA value."""

    piece: Wildcard | Use


@dataclass(frozen=True)
class Skip:
    """The start of a CHECK-SAME, which may pass over any text."""


@dataclass(frozen=True)
class Value:
    """An SSA value. `parts` follow its `%`."""

    parts: tuple[str | Wildcard | Use, ...]
    index: str = ""  # "#1", for one of several results

    @property
    def key(self) -> str:
        """The capture's name, the literal `%name`, or nothing for a bare wildcard."""
        names = [part if isinstance(part, str) else part.name for part in self.parts]
        pieces = [part for part in self.parts if not isinstance(part, str)]
        if not pieces:
            return f"%{''.join(names)}"
        return "".join(names) if len(pieces) == 1 and pieces[0].name else ""  # `%[[C]]_0` is C_0

    @property
    def matches_any(self) -> bool:
        """A wildcard or a new binding, as opposed to a use or a literal."""
        return not self.key or any(isinstance(part, Wildcard) for part in self.parts)

    @property
    def is_greedy(self) -> bool:
        """Whether it could match a whole list of values."""
        return any(isinstance(p, Wildcard) and _GREEDY.search(p.regex) for p in self.parts)


Token = str | Gap | Skip | Value
_Atom = str | Wildcard | Use  # a single character, or a part that can vary


class Tokenizer:
    """For the lines of one test, in order: how a capture was bound decides how its uses read."""

    def __init__(self) -> None:
        self._bound_with_sigil: set[str] = set()

    def tokens(self, line: Sequence[CheckLine]) -> list[Token]:
        """Of a CHECK line and the CHECK-SAMEs after it."""
        found: list[Token] = []
        for position, check in enumerate(line):
            found += [Skip()] * bool(position) + stripped(list(_tokens(self._atoms(check))), " ")
        return found

    def as_value(self, gap: Gap) -> Value:
        """A capture such as `[[A:.*]]` that, from where it stands, must hold a whole value."""
        self._bound_with_sigil.add(gap.piece.name)
        return Value((gap.piece,))

    def _atoms(self, check: CheckLine) -> list[_Atom]:
        atoms: list[_Atom] = []
        for piece in check.pieces:
            if isinstance(piece, str):
                atoms += piece
            elif isinstance(piece, Wildcard) and piece.regex in ("0*", "0+") and "." in atoms[-9:]:
                atoms.append("0")  # the padding of a float
            else:
                if not piece.name and _ends_in_whole_value(atoms):
                    atoms.append(" ")  # `%[[A]]{{.*}}` is a value and then a gap
                if self._has_sigil(piece) and atoms[-1:] != ["%"]:
                    atoms.append("%")
                atoms.append(piece)
        return atoms

    def _has_sigil(self, piece: Wildcard | Use) -> bool:
        """`[[A:%.+]]` and a later `[[A]]` read like `%[[A:.+]]` and `%[[A]]`."""
        if isinstance(piece, Use):
            return piece.name in self._bound_with_sigil
        if has_sigil := piece.regex.lstrip("(").startswith("%"):
            self._bound_with_sigil.add(piece.name)
        return has_sigil


def _ends_in_whole_value(atoms: list[_Atom]) -> bool:
    if atoms[-2:-1] == ["%"] and not isinstance(atoms[-1], str):
        return True
    return bool(re.search(r"%arg\d+$", leading_text(reversed(atoms[-9:]))[::-1]))


def _tokens(atoms: list[_Atom]) -> Iterator[Token]:
    text, at, is_in_string = "", 0, False
    while at < len(atoms):
        atom, at = atoms[at], at + 1
        value, end = _value(atoms, at) if atom == "%" and not is_in_string else (None, at)
        if isinstance(atom, str) and not value:
            is_in_string ^= atom == '"' and not text.endswith("\\")
            text += atom
            continue
        yield from _TEXT_TOKEN.findall(text)
        if value:
            yield value
        elif not isinstance(atom, str):
            yield Gap(atom)
        text, at = "", end
    yield from _TEXT_TOKEN.findall(text)


def _value(atoms: list[_Atom], start: int) -> tuple[Value | None, int]:
    """The value whose name starts there, and where it ends."""
    end = start
    while end < len(atoms) and _is_in_name(atoms[end]):
        end += 1
    parts: list[_Atom] = []
    for is_text, group in groupby(atoms[start:end], lambda atom: isinstance(atom, str)):
        run = list(group)
        parts += ["".join(map(str, run))] if is_text else run
    if not parts:
        return None, start
    index = "".join(re.findall(r"^#\d+", leading_text(atoms[end : end + 6])))
    return Value(tuple(parts), index), end + len(index)


def _is_in_name(atom: _Atom) -> bool:
    return not isinstance(atom, str) or bool(_NAME_CHARACTER.match(atom))


def leading_text(tokens: Iterable[object]) -> str:
    """The fixed text before the first part that can vary."""
    return "".join(map(str, takewhile(lambda token: isinstance(token, str), tokens)))


def stripped(tokens: list[Token], *blanks: Token) -> list[Token]:
    kept = [at for at, token in enumerate(tokens) if token not in blanks]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def with_depths(tokens: Iterable[Token]) -> Iterator[tuple[Token, int]]:
    """Each token with the number of brackets around it. A bracket is not inside itself."""
    depth = 0
    for token in tokens:
        depth -= token in (")", "]", "}", ">")
        yield token, depth
        depth += token in ("(", "[", "{", "<")


def split_at(tokens: list[Token], separator: str) -> list[list[Token]]:
    """The runs between the separators that are outside every bracket."""
    runs: list[list[Token]] = [[]]
    for token, depth in with_depths(tokens):
        if token == separator and not depth:
            runs.append([])
        else:
            runs[-1].append(token)
    return runs


def segments(tokens: Iterable[Token]) -> tuple[str, ...]:
    """The fixed text around the gaps, of which there is thus one fewer. A skip is a space."""
    found = [""]
    for token in tokens:
        if isinstance(token, str | Skip):
            found[-1] += token if isinstance(token, str) else " "
        else:
            found.append("")
    return tuple(re.sub(" +", " ", text) for text in found)
