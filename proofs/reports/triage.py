"""What a person should see first in a report."""

from collections.abc import Iterable

from proofs.result import Report, Result, Standing
from rewrites.claim import Verdict

URGENT_FIRST = sorted(Verdict, key=lambda each: each in (Verdict.PROVED, Verdict.UNCHANGED))


def most_urgent_first(results: Iterable[Result]) -> list[Result]:
    """What fails the run, then by verdict, and otherwise in input order."""
    return sorted(
        results, key=lambda r: (r.standing is not Standing.FAILED, URGENT_FIRST.index(r.verdict))
    )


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
