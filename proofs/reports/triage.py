"""What a person should see first in a report."""

from collections.abc import Iterable, Sequence

from proofs.result import Report, Result, Standing
from rewrites.claim import Verdict

URGENT_FIRST = sorted(Verdict, key=lambda each: each in (Verdict.PROVED, Verdict.UNCHANGED))
_MOST_SHARED_NOTES = 10


def most_urgent_first(results: Iterable[Result]) -> list[Result]:
    """What fails the run, then by verdict, and otherwise in input order."""
    return sorted(
        results, key=lambda r: (r.standing is not Standing.FAILED, URGENT_FIRST.index(r.verdict))
    )


def shared_notes(results: Sequence[Result]) -> list[str]:
    """What holds of every pair that was checked, so that it can be said once."""
    checked = [result for result in results if result.source_listing]
    if len(checked) < 2:
        return []
    common = [note for note in checked[0].notes if all(note in r.notes for r in checked)]
    return common[:_MOST_SHARED_NOTES]


def headline(report: Report) -> str:
    """The outcome of the whole run in a word or two."""
    failed = [result for result in report.results if result.standing is Standing.FAILED]
    if failed:
        return "refuted" if any(result.refuted for result in failed) else "not as expected"
    if report.bad_inputs:
        return "bad input"
    if not report.ok:
        return "inconclusive" if report.results or report.interrupted else "nothing to check"
    verdicts = {result.verdict for result in report.results}
    if verdicts == {Verdict.UNCHANGED}:
        return "unchanged"
    return "proved" if verdicts - {Verdict.UNCHANGED} == {Verdict.PROVED} else "passed"
