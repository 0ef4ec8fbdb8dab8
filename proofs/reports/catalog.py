"""The text report of `suite`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from proofs.reports import phrases
from proofs.reports.style import PLAIN, Cell, Style, broken, log_text, verdict_look
from proofs.reports.text import summary_lines
from proofs.result import Report, Result, Standing

_HEADINGS = ("claim and counterexample", "verdict", "assumptions")
_INDENT = "    "


def overview(report: Report, style: Style = PLAIN) -> str:
    """A few lines for each patch: its verdicts by topic, and whatever did not pass."""
    style = replace(style, on_terminal=True)
    lines = []
    for patch, results in _by_patch(report):
        summary = phrases.summary_text(Report(results=tuple(results)))
        lines.append(f"{style.paint(patch, 'bold')}  {style.paint(summary)}")
        lines += style.wrap("; ".join(_topics(results)), "dim", _INDENT)
        for result in results:
            if result.standing is not Standing.PASSED:
                problem = f"{_claim_name(result)} is {phrases.verdict_text(result)}"
                lines += style.wrap(problem, "red", _INDENT)
    hint = style.paint("`mlir-refine suite NAME` shows a patch's claims and counterexamples.")
    return log_text([*lines, "", hint, *summary_lines(report, style)])


def render(report: Report, style: Style = PLAIN) -> str:
    """A table for each patch."""
    style = replace(style, on_terminal=True)  # a table keeps to its width in a log too
    lines = []
    for patch, results in _by_patch(report):
        title = style.paint(f"{patch} ".ljust(style.width, "="), "bold")
        lines += [title, *_table(results, style), ""]
    return log_text(lines + summary_lines(report, style))


def _by_patch(report: Report) -> list[tuple[str, list[Result]]]:
    patches = groupby(report.results, lambda result: Path(result.location.file).parent.name)
    return [(patch, list(results)) for patch, results in patches]


def _claim_name(result: Result) -> str:
    return Path(result.location.file).stem


def _topics(results: Sequence[Result]) -> Iterator[str]:
    """The first word of a claim's name is its topic: `guard: 2 proved, 1 refuted`."""
    for topic, alike in groupby(results, lambda result: _claim_name(result).partition("-")[0]):
        counts = Report(results=tuple(alike)).counts
        yield f"{topic}: " + ", ".join(f"{n} {verdict}" for verdict, n in counts.items() if n)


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
        for evidence in phrases.evidence_lines(result):
            lines += style.wrap(f"> {evidence}", "", _INDENT)
    return lines


def _name_and_verdict(result: Result) -> list[Cell]:
    standing = phrases.standing_text(result)
    verdict = f"{result.verdict} ({standing})" if standing else result.verdict
    look = "green" if result.verdict is result.expect else verdict_look(result.verdict)
    return [
        Cell(_claim_name(result), "bold"),
        Cell(verdict, "bold red" if result.unexpected else look),
    ]
