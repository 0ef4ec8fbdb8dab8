"""GitHub Actions' workflow commands, which annotate the lines of a pull request."""

from proofs.reports.findings import findings, level, repository_path, title, trouble, warnings
from proofs.reports.phrases import summary_text, visible
from proofs.reports.text import result_text
from proofs.reports.triage import headline
from proofs.result import Report
from semantics.ir import Location

_IN_MESSAGE = {"%": "%25", "\n": "%0A"}
_MESSAGE_ESCAPES = str.maketrans(_IN_MESSAGE)
_PROPERTY_ESCAPES = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    lines = [
        _annotation("error", bad.location, "bad input", visible(bad.message))
        for bad in report.bad_inputs
    ]
    for result in findings(report):
        command = level(result).replace("note", "notice")
        heading = f"{result.verdict}: {title(result)}"
        lines.append(_annotation(command, result.location, heading, result_text(result)))
    if problem := trouble(report):
        lines.append(f"::error::{problem.translate(_MESSAGE_ESCAPES)}")
    lines += [f"::warning::{text.translate(_MESSAGE_ESCAPES)}" for text in warnings(report)]
    return "\n".join([*lines, f"mlir-refine: {headline(report)}: {summary_text(report)}"]) + "\n"


def _annotation(command: str, location: Location, heading: str, message: str) -> str:
    file = visible(repository_path(location.file).as_posix()).translate(_PROPERTY_ESCAPES)
    properties = f"file={file},line={location.line},title={heading.translate(_PROPERTY_ESCAPES)}"
    return f"::{command} {properties}::{message.translate(_MESSAGE_ESCAPES)}"
