"""The text report of `suite`: a table for each patch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from proofs.reports import phrases
from proofs.reports.style import PLAIN, Cell, Style, broken, verdict_look
from proofs.reports.text import summary_lines
from proofs.result import Report, Result

_HEADINGS = ("claim and counterexample", "verdict", "assumptions")
_INDENT = "    "


def render(report: Report, style: Style = PLAIN) -> str:
    style = replace(style, on_terminal=True)  # a table keeps to its width in a log too
    lines = []
    for patch, results in groupby(report.results, lambda r: Path(r.location.file).parent.name):
        title = style.paint(f"{patch} ".ljust(style.width, "="), "bold")
        lines += [title, *_table(list(results), style), ""]
    return "\n".join(lines + summary_lines(report, style)) + "\n"


def _table(results: Sequence[Result], style: Style) -> list[str]:
    """A claim's words and its counterexample run under its row, across all the columns."""
    rows = [[Cell(text, "dim") for text in _HEADINGS[:2]], *map(_name_and_verdict, results)]
    starts = style.columns([[*row, Cell("|")] for row in rows])
    heading, *starts = (start.removesuffix("|") for start in starts)
    taken = sum(max(len(cell.text) + 2 for cell in column) for column in zip(*rows, strict=True))
    lines = [heading + style.paint(_HEADINGS[2], "dim")]
    for start, result in zip(starts, results, strict=True):
        names = ", ".join(assumption.name for assumption in result.assumptions)
        first, *more = broken(names, style.width - taken) or [""]
        lines.append((start + style.paint(first, "dim")).rstrip())
        lines += [" " * taken + style.paint(line, "dim") for line in more]
        lines += style.wrap(result.why, "dim", _INDENT)
        for finding in phrases.findings_text(result):
            lines += style.wrap(f"> {finding}", "", _INDENT)
    return lines


def _name_and_verdict(result: Result) -> list[Cell]:
    standing = phrases.standing_text(result)
    verdict = f"{result.verdict} ({standing})" if standing else result.verdict
    look = "green" if result.verdict is result.expect else verdict_look(result.verdict)
    name = Path(result.location.file).stem
    return [Cell(name, "bold"), Cell(verdict, "bold red" if result.unexpected else look)]
