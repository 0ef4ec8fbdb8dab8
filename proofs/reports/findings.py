"""What the formats for CI systems share: each points at a line and says what is wrong there."""

from pathlib import Path

from proofs.reports.phrases import crash_text, missing_text, visible
from proofs.reports.triage import MOST_LISTED, most_urgent_first
from proofs.result import Report, Result, Standing


def findings(report: Report) -> list[Result]:
    """The results that did not pass. GitHub shows only the first few, so the worst come first."""
    return most_urgent_first(r for r in report.results if r.standing is not Standing.PASSED)


def level(result: Result) -> str:
    """SARIF's word. Whatever fails the run is an error."""
    if result.standing in (Standing.FAILED, Standing.INCONCLUSIVE):
        return "error"
    return "warning" if result.standing is Standing.WARNING else "note"


def title(result: Result) -> str:
    variant = [f"({'; '.join(result.edits)})"] * bool(result.edits)
    return visible(" ".join((result.name, *variant, *result.pass_flags)))


def repository_path(file: str) -> Path:
    """CI systems match paths from the root of the checkout, which is where a job runs."""
    path, root = Path(file), Path.cwd()
    return path.relative_to(root) if path.is_relative_to(root) else path


def trouble(report: Report) -> str:
    """Why the run fails although no result or input shows it, or nothing."""
    if report.interrupted:
        return "The run was interrupted before the end."
    if report.gaps:
        return visible(" ".join(report.gaps))
    if report.results or report.bad_inputs or report.ok:
        return ""
    return visible(report.notice) or "There is nothing to check."


def warnings(report: Report) -> list[str]:
    """What went unchecked without failing the run."""
    lost = ", ".join(f"{one.name} ({one.location})" for one in report.lost_proofs[:MOST_LISTED])
    missing = missing_text(report) + f"; among the lost proofs: {lost}" * bool(lost)
    crashes = report.exploration.crashes[:MOST_LISTED] if report.exploration else ()
    texts = map(visible, (report.notice, missing, *map(crash_text, crashes)))
    return [text for text in texts if text not in trouble(report)]
