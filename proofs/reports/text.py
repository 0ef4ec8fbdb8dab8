"""The report for a terminal or a log."""

import textwrap

from proofs.reports import phrases
from proofs.reports.style import PLAIN, Style, verdict_look
from proofs.reports.trace import trace_lines
from proofs.result import Report, Result, Standing
from rewrites.claim import Verdict

_INDENT = "  "
_MOST_UNCHANGED = 20
_MOST_UNSUPPORTED = 10


def render(report: Report, style: Style = PLAIN, *, with_bad_inputs: bool = True) -> str:
    lines = []
    lists_unchanged = style.verbose or report.counts[Verdict.UNCHANGED] <= _MOST_UNCHANGED
    for result in report.results:
        if lists_unchanged or result.verdict is not Verdict.UNCHANGED or result.unexpected:
            lines += _result_lines(result, style)
    if with_bad_inputs:
        lines += [style.paint(f"{bad.location}: error: {bad.message}") for bad in report.bad_inputs]
    if lines and lines[-1]:
        lines.append("")
    return "\n".join(lines + summary_lines(report, style)) + "\n"


def result_text(result: Result) -> str:
    return "\n".join(_result_lines(result, PLAIN)).rstrip()


def _result_lines(result: Result, style: Style) -> list[str]:
    standing = phrases.standing_text(result)
    heading = (
        style.paint(result.verdict, verdict_look(result.verdict)),
        style.paint(result.name, "bold"),
        style.paint(str(result.location)),
        style.paint(" ".join(result.pass_flags), "dim"),
        style.paint(f"({standing})" if standing else "", "red" if result.unexpected else ""),
    )
    # What a baseline already knows would bury what is new.
    in_full = style.verbose or result.standing is not Standing.KNOWN
    details = _details(result, style) if in_full else []
    lines = ["  ".join(filter(None, heading)), *(_INDENT + line for line in details)]
    return [*lines, ""] if result.counterexample and in_full else lines


def _details(result: Result, style: Style) -> list[str]:
    lines = _wrap(result.why, style, "dim") + _wrap(phrases.reason_text(result), style)
    if found := result.counterexample:
        instance = f"at {result.label}: " if result.label else ""
        lines += _wrap(f"{instance}{phrases.failure_text(found)} ({found.location})", style, "red")
        if found.difference:
            lines += _wrap(phrases.difference_text(found.difference), style)
        lines += trace_lines(found, style)
    elif result.subgroup_sizes and result.proved:
        lines += _wrap(f"at {' and '.join(map(str, result.subgroup_sizes))} lanes", style, "dim")
    if result.counterexample or style.verbose:
        for assumption in result.assumptions:
            lines += _wrap(f"assumes {assumption.name}: {assumption.meaning}", style, "dim")
    elif result.assumptions:
        lines += _wrap(f"assumes {', '.join(a.name for a in result.assumptions)}", style, "dim")
    for note in result.notes:
        lines += _wrap(f"note: {note}", style)
    if style.verbose and result.strategy:
        lines += _wrap(f"decided by {result.strategy} in {result.seconds:.3f} s", style, "dim")
    return lines


def _wrap(text: str, style: Style, look: str = "") -> list[str]:
    """Lines are broken for a terminal only: in a log, a sentence should be one line to grep."""
    if not style.on_terminal:
        return [style.paint(text, look)] if text else []
    width = max(style.width - len(_INDENT), 20)
    lines = textwrap.wrap(
        text, width, subsequent_indent=_INDENT, break_long_words=False, break_on_hyphens=False
    )
    return [style.paint(line, look) for line in lines]


def summary_lines(report: Report, style: Style) -> list[str]:
    lines = [style.paint(f"{bad} (already in the baseline)") for bad in report.known_bad_inputs]
    if ranked := report.unsupported:
        most = len(ranked) if style.verbose else _MOST_UNSUPPORTED
        names = [f"{name} ({count})" for name, count in ranked[:most]]
        more = f" and {len(ranked) - most} more" if len(ranked) > most else ""
        lines += _wrap(f"unsupported: {', '.join(names)}{more}", style)
    if report.results or not report.notice:
        look = {0: "bold green", 3: "bold yellow"}.get(report.exit_status, "bold red")
        lines.append(style.paint(f"{phrases.summary_text(report)} in {report.seconds:.1f} s", look))
    return [*lines, style.paint(report.notice)] if report.notice else lines
