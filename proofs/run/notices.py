"""The sentence on what a run was given but could not check or use."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from proofs.result import Report, Result
from proofs.run.inputs import Loader
from rewrites.claim import Unchecked, Verdict
from semantics.ir import Location

_MOST_FILES = 5
_FOREIGN_BASELINE = (
    "None of these results is in the baseline: it has other files, flags or functions, or comes "
    "from a version of MLIR that prints them differently."
)


def with_notice(report: Report, empty: Sequence[Loader]) -> Report:
    """`empty` are the inputs in which nothing was found, good or bad."""
    report = _with_main_notice(report, empty)
    report = naming(report, report.unchecked)
    files = [Unchecked(Location(one.file, 1), f"the file: {one.if_empty}") for one in empty]
    unchecked = (*report.unchecked, *(() if report.interrupted else files))
    return replace(report, unchecked=unchecked)


def naming(report: Report, unchecked: Sequence[Unchecked]) -> Report:
    """The report with the first of these in its notice."""
    listed = [f"{each.what} ({each.location})" for each in unchecked[:_MOST_FILES]]
    more = len(unchecked) - len(listed)
    rest = f"; and {more} more, which the JSON report lists" * bool(more)
    sentence = f" Not checked: {'; '.join(listed)}{rest}." * bool(listed)
    return replace(report, notice=(report.notice + sentence).strip())


def _with_main_notice(report: Report, empty: Sequence[Loader]) -> Report:
    if report.interrupted:
        return report
    others = report.bad_inputs or report.left_to_other_shards
    if not others and not report.results:
        because = empty[0].if_empty if empty else "no .mlir file was found"
        because = "all input is bad, as in the baseline" if report.known_bad_inputs else because
        return replace(report, notice=f"There is nothing to check: {because}.")
    if not others and all(map(_is_unreadable_file, report.results)):
        return replace(report, results=(), notice=_sentence(report.results[0].reason))
    is_foreign = report.baseline and not any(r.baseline_verdict for r in report.results)
    if is_foreign and not all(report.results):
        return replace(report, notice=_FOREIGN_BASELINE)
    if empty:
        files = ", ".join(loader.file for loader in empty[:_MOST_FILES])
        more = f" and {len(empty) - _MOST_FILES} more" * (len(empty) > _MOST_FILES)
        return replace(report, notice=_sentence(f"{empty[0].if_empty} in {files}{more}"))
    return report


def _is_unreadable_file(result: Result) -> bool:
    """`review` gives one such result, in place of its functions, for a file in too old a syntax."""
    is_whole_file = result.name == Path(result.location.file).name and not result.source_hash
    return is_whole_file and result.verdict is Verdict.UNSUPPORTED


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
