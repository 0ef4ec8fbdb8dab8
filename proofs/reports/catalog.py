"""The text report of `suite`: a table for each patch."""

import io
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from proofs.reports import phrases
from proofs.reports.style import PLAIN, Style, verdict_look
from proofs.reports.text import summary_lines
from proofs.result import Report, Result


def render(report: Report, style: Style = PLAIN) -> str:
    page = io.StringIO()
    console = Console(file=page, width=style.width, force_terminal=style.colour, highlight=False)
    for patch, results in groupby(report.results, lambda r: Path(r.location.file).parent.name):
        table = Table(box=None, expand=True, pad_edge=False, padding=(0, 1, 1, 1))
        table.add_column("claim", ratio=5, overflow="fold")
        table.add_column("verdict", width=11)
        table.add_column("assumptions", ratio=2, overflow="fold")
        table.add_column("counterexample or reason", ratio=5, overflow="fold")
        for result in results:
            table.add_row(*_cells(result))
        console.rule(
            Text(phrases.visible(patch), "bold"), characters="=", style="dim", align="left"
        )
        console.print(table)
    lines = [line.rstrip() for line in page.getvalue().splitlines()]
    return "\n".join(lines + summary_lines(report, style)) + "\n"


def _cells(result: Result) -> tuple[Text, ...]:
    name = Path(result.location.file).stem
    claim = Text(phrases.visible(name), "bold")
    claim.append(f"\n{phrases.visible(result.why or result.name)}", "not bold")
    verdict = Text(result.verdict, verdict_look(result.verdict))
    if result.unexpected:
        verdict.append(f"\nEXPECTED\n{result.expect}", "bold red")
    assumptions = Text(", ".join(assumption.name for assumption in result.assumptions), "dim")
    return claim, verdict, assumptions, Text(phrases.visible(phrases.finding_text(result)))
