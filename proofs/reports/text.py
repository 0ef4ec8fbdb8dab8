"""The report for a terminal or a log."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from proofs.reports import phrases
from proofs.reports.advice import advice_lines, is_general_form
from proofs.reports.buffers import buffer_lines
from proofs.reports.style import PLAIN, Cell, Style, log_text, verdict_look
from proofs.reports.trace import trace_lines
from proofs.reports.triage import MOST_LISTED, coverage, diagnosis, headline, select, shared_notes
from proofs.result import Missing, Report, Result, Standing
from rewrites.claim import AFTER_THE_PASSES

_INDENT = "  "
_MOST_UNSUPPORTED = 10
_MOST_TRACES = 10  # later counterexamples show only their inputs and what differs
_MOST_ALIKE = 5  # of the undecided results with one cause; refutations are all named


def render(report: Report, style: Style = PLAIN, *, with_bad_inputs: bool = True) -> str:
    lines, shared = [], shared_notes(report.results)
    selection = select(report.results, everything=style.verbose)
    for rank, (first, *alike) in enumerate(selection.groups):
        is_brief = rank >= _MOST_TRACES and not style.verbose
        lines += _result_lines(_without_trace(first) if is_brief else first, style, shared, alike)
    for result in selection.quiet:
        lines += _result_lines(result, style, shared)
    if with_bad_inputs:
        lines += [style.paint(f"{bad.location}: error: {bad.message}") for bad in report.bad_inputs]
    if lines and lines[-1]:
        lines.append("")
    lines += [line for note in shared for line in style.wrap(f"note on each pair: {note}")]
    listed = len(selection.quiet) + sum(map(len, selection.groups))
    if hidden := len(report.results) - listed:
        lines.append(style.paint(f"not listed: {hidden} that pass (-v lists them)", "dim"))
    return log_text(lines + summary_lines(report, style))


def _without_trace(result: Result) -> Result:
    found = result.counterexample
    return replace(result, counterexample=found and replace(found, source=(), target=()))


def result_text(result: Result) -> str:
    return log_text(_result_lines(result, PLAIN)).rstrip()


def _result_lines(
    result: Result, style: Style, said_once: Collection[str] = (), alike: Sequence[Result] = ()
) -> list[str]:
    standing = phrases.standing_text(result)
    heading = (
        style.paint(result.verdict, verdict_look(result.verdict)),
        style.paint(result.name, "bold"),
        style.paint(str(result.location)),
        style.paint(" ".join(result.pass_flags), "dim"),
        style.paint(f"({standing})" if standing else "", "red" if result.unexpected else ""),
        style.paint(f"[{diagnosis(result)}]" if result.counterexample else ""),
    )
    # What a baseline already knows would bury what is new.
    in_full = style.verbose or result.standing is not Standing.KNOWN
    indented = replace(style, width=style.width - len(_INDENT))
    details = _details(result, indented, said_once) if in_full else []
    details += _alike_lines(alike, indented)
    lines = ["  ".join(filter(None, heading)), *(_INDENT + line for line in details)]
    return [*lines, ""] if alike or (result.counterexample and in_full) else lines


def _alike_lines(alike: Sequence[Result], style: Style) -> list[str]:
    if not alike:
        return []
    named = alike if alike[0].counterexample else alike[:_MOST_ALIKE]
    lines = [style.paint(f"{len(alike)} more like it (-v shows each):", "bold")]
    return lines + _name_lines(named, len(alike), style)


def _name_lines(named: Sequence[Result | Missing], total: int, style: Style) -> list[str]:
    rows = [
        [Cell(one.name, "bold"), Cell(str(one.location)), Cell(" ".join(one.pass_flags), "dim")]
        for one in named
    ]
    more = [style.paint(f"and {total - len(named)} more", "dim")] * (total > len(named))
    return [_INDENT + line for line in (*style.columns(rows), *more)]


def _details(result: Result, style: Style, said_once: Collection[str]) -> list[str]:
    lines = style.wrap(result.why, "dim") + style.wrap(phrases.reason_text(result))
    if found := result.counterexample:
        instance = f"at {result.label}: " if result.label else ""
        lines += style.wrap(f"{instance}{phrases.failure_text(found)} ({found.location})", "red")
        if found.difference:
            lines += style.wrap(phrases.difference_text(found.difference))
        lines += trace_lines(found, style)
        lines += (line for buffer in found.buffers for line in buffer_lines(buffer, style))
        lines += _produced_target(result, style) if style.verbose else []
        lines += _quoted("as a lit test:", result.lit_test, style)
    elif result.subgroup_sizes and result.proved:
        lines += style.wrap(f"at {' and '.join(map(str, result.subgroup_sizes))} lanes", "dim")
    lines += _advice(result, style)
    if result.counterexample or style.verbose:
        for assumption in result.assumptions:
            lines += style.wrap(f"assumes {assumption.name}: {assumption.meaning}", "dim")
    elif result.assumptions:
        lines += style.wrap(f"assumes {', '.join(a.name for a in result.assumptions)}", "dim")
    for note in result.notes:
        lines += [] if note in said_once else style.wrap(f"note: {note}")
    if style.verbose and result.strategy:
        lines += style.wrap(f"decided by {result.strategy} in {result.seconds:.3f} s", "dim")
    return lines


def _advice(result: Result, style: Style) -> list[str]:
    lines = []
    for label, text, rewrite in advice_lines(result):
        lines += style.wrap(f"{label}: {text.replace('`', '')}", "yellow" * (label == "advice"))
        is_the_answer = label == "generalized" and is_general_form(result)
        if style.verbose or is_the_answer:
            lines += [_INDENT + style.paint(line, "dim") for line in rewrite.splitlines()]
    return lines


def _quoted(heading: str, text: str, style: Style) -> list[str]:
    lines = [_INDENT + style.paint(line) for line in text.splitlines()]
    return [style.paint(heading, "bold"), *lines] if lines else []


def _produced_target(result: Result, style: Style) -> list[str]:
    """What passes made is in no file, so its line numbers need the listing."""
    found, listing = result.counterexample, result.target_listing
    if not (found and listing and found.location.file.endswith(AFTER_THE_PASSES)):
        return []
    numbered = enumerate(listing.text.split("\n"), listing.first_line)
    return [style.paint(f"{number:>6}  {line}", "dim") for number, line in numbered]


def summary_lines(report: Report, style: Style) -> list[str]:
    lines = [style.paint(f"{bad} (already in the baseline)") for bad in report.known_bad_inputs]
    for crash in report.exploration.crashes if report.exploration else ():
        lines += style.wrap(f"crash: {phrases.crash_text(crash)}", "yellow")
        lines += _quoted("the variant:", crash.variant, style) if style.verbose else []
    lines += style.wrap(phrases.exploration_text(report))
    if report.missing:
        lost = report.lost_proofs
        lines.append(style.paint(phrases.missing_text(report) + "; the lost proofs:" * bool(lost)))
        lines += _name_lines(lost if style.verbose else lost[:MOST_LISTED], len(lost), style)
    if ranked := report.unsupported:
        most = len(ranked) if style.verbose else _MOST_UNSUPPORTED
        names = [f"{name} ({count})" for name, count in ranked[:most]]
        more = f" and {len(ranked) - most} more" if len(ranked) > most else ""
        lines += style.wrap(f"unsupported: {', '.join(names)}{more}")
    if report.results or not report.notice:
        look = {0: "bold green", 3: "bold yellow"}.get(report.exit_status, "bold red")
        summary = f"{phrases.summary_text(report)} in {report.seconds:.1f} s"
        summary = f"{headline(report)}: {summary}" if coverage(report) else summary
        lines.append(style.paint(summary, look))
    lines += [line for gap in report.gaps for line in style.wrap(gap, "bold yellow")]
    return lines + style.wrap(report.notice)
