"""How text reports look on a terminal, and in a pipe."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from proofs.reports.phrases import visible
from rewrites.claim import Verdict

_ANSI = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "magenta": 35}
_NARROWEST = 20
_WIDEST_ALIGNED = 48  # a longer cell shifts its own row, not the whole column


def verdict_look(verdict: Verdict) -> str:
    looks = {Verdict.PROVED: "green", Verdict.REFUTED: "bold red", Verdict.UNCHANGED: "dim"}
    return looks.get(verdict, "yellow")


def broken(text: str, width: int, hanging: str = "") -> list[str]:
    """At spaces only, so that no name is cut."""
    return textwrap.wrap(
        text,
        max(width, _NARROWEST),
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


def log_text(lines: Iterable[str]) -> str:
    """The lines as one text. GitHub Actions would obey one that starts with `::`, even indented."""
    return "".join(re.sub(r"^(\s*)::", r"\1\\::", line) + "\n" for line in lines)


class Cell(NamedTuple):
    text: str
    look: str = ""


@dataclass(frozen=True)
class Style:
    colour: bool = False
    width: int = 100
    verbose: bool = False
    on_terminal: bool = False

    def paint(self, text: str, look: str = "") -> str:
        """The one way into a text report, so nothing that a user wrote can steer the terminal."""
        text = visible(text)
        if not (self.colour and look and text):
            return text
        return f"\x1b[{';'.join(str(_ANSI[word]) for word in look.split())}m{text}\x1b[0m"

    def wrap(self, text: str, look: str = "", indent: str = "") -> list[str]:
        """Lines are broken for a terminal only: in a log, a sentence should be one line to grep."""
        lines = broken(text, self.width - len(indent), "  ") if self.on_terminal else [text]
        return [indent + self.paint(line, look) for line in lines if line]

    def columns(self, rows: Sequence[Sequence[Cell]]) -> list[str]:
        """Rows of equal length as aligned lines."""
        widths = [
            max((len(cell.text) for cell in column if len(cell.text) <= _WIDEST_ALIGNED), default=0)
            for column in zip(*rows, strict=True)
        ]
        return [
            "  ".join(
                self.paint(*cell) + " " * (width - len(cell.text))
                for cell, width in zip(row, widths, strict=True)
            ).rstrip()
            for row in rows
        ]


PLAIN = Style()
