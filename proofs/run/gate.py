"""Which verdicts fail a run, given expectations, waivers, --allow, --fail-on and a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from proofs.decision import Cause
from proofs.result import Report, Result, Standing
from proofs.run.baseline import BADNESS, Baseline, Entry, has_crashed
from proofs.run.options import Options
from proofs.run.shards import in_shard
from rewrites.claim import Combination, Unchecked, Verdict

_CHECKED = (Verdict.PROVED, Verdict.REFUTED, Verdict.BOUNDED, Verdict.VACUOUS)
_OTHER_TOLERANCE = "whether the error of @{} has grown, as the two runs do not measure it alike"


class Gate:
    def __init__(self, options: Options) -> None:
        """Reads the baseline at once, so that a wrong one does not cost a whole run."""
        self._allow = options.allow
        self._fail_on = options.fail_on
        self._baseline = Baseline(Path(options.baseline)) if options.baseline else None
        self._compares = bool(options.baseline or options.against)

    def judge(self, report: Report, old: Sequence[Result] = ()) -> Report:
        """The report with each result's standing, and with what the baseline says of it.

        `old` are the results of the program named by --against. They serve as a baseline too.
        """
        results, baseline = report.results, self._baseline
        entries = baseline.entries_of(results) if baseline else [None] * len(results)
        missing = baseline.missing(results, entries) if baseline and not report.interrupted else []
        bad_inputs = (*report.bad_inputs, *report.known_bad_inputs)
        known = {bad for bad in bad_inputs if bad.is_old}
        known |= baseline.known_among(bad_inputs) if baseline else set()
        entries = _with_old_results(results, entries, old)
        uncompared = (
            Unchecked(result.location, _OTHER_TOLERANCE.format(result.name))
            for result, entry in zip(results, entries, strict=True)
            if entry and not entry.can_compare_errors(result)
        )
        report = replace(
            report,
            unchecked=tuple(
                dict.fromkeys((*_if_broken(old, results), *report.unchecked, *uncompared))
            ),
            results=tuple(map(self._judged, results, entries)),
            bad_inputs=tuple(bad for bad in bad_inputs if bad not in known),
            known_bad_inputs=tuple(bad for bad in bad_inputs if bad in known),
            baseline=str(baseline.path) if baseline else "",
            missing=tuple(entry for entry in missing if in_shard(entry, report.shard)),
        )
        return refuse_if_nothing_was_checked(report)

    def _judged(self, result: Result, entry: Entry | None) -> Result:
        earlier = entry.verdict if entry else None
        result = replace(result, error_growth=entry.error_growth(result) if entry else "")
        return replace(result, standing=self._standing(result, entry), baseline_verdict=earlier)

    def _standing(self, result: Result, entry: Entry | None) -> Standing:
        if result.error_growth:
            return Standing.WAIVED if result.waiver else Standing.FAILED
        if not result.unexpected and (result.expect or not BADNESS[result.verdict]):
            return Standing.PASSED
        if result.waiver:
            return Standing.WAIVED
        causes = {result.cause, *(instance.cause for instance in result.instances)}
        if causes.isdisjoint(self._fail_on):
            if self._is_allowed(result, entry):
                return Standing.ALLOWED
            if entry and entry.excuses(result):
                return Standing.KNOWN
            if self._compares and self._only_timed_out(result, entry):
                return Standing.WARNING
        return Standing.FAILED if result.refuted or result.unexpected else Standing.INCONCLUSIVE

    def _is_allowed(self, result: Result, entry: Entry | None) -> bool:
        """--allow is for the checker's limits. It hides neither a lost proof nor a new crash."""
        if result.unexpected or (entry and entry.proved_more_than(result)):
            return False
        has_broken = has_crashed(result) or _has_hung(result)
        if self._compares and has_broken and not (entry and entry.excuses(result)):
            return False
        verdicts = {result.verdict}
        if result.combination is Combination.FAMILY:
            verdicts |= {instance.verdict for instance in result.instances}
        return all(verdict in self._allow for verdict in verdicts if BADNESS[verdict])

    def _only_timed_out(self, result: Result, entry: Entry | None) -> bool:
        """A timeout in one instance of a family must not hide a proof that another one lost."""
        others = tuple(one for one in result.instances if one.cause is not Cause.TIMEOUT)
        earlier = entry.instances if entry else {}
        if has_crashed(result) and not (entry and entry.has_crashed):
            return False
        return result.cause is Cause.TIMEOUT and not any(
            BADNESS[one.verdict] and earlier.get(one.label) is Verdict.PROVED for one in others
        )


def _with_old_results(
    results: Sequence[Result], entries: Sequence[Entry | None], old: Sequence[Result]
) -> list[Entry | None]:
    """The old program's result is each one's entry, unless the baseline's already excuses it."""
    by_test = {_test_of(result): Entry.of(result) for result in old}
    return [
        entry if entry and entry.excuses(result) else by_test.get(_test_of(result), entry)
        for result, entry in zip(results, entries, strict=True)
    ]


def _if_broken(old: Sequence[Result], results: Sequence[Result]) -> Iterator[Unchecked]:
    """An old program that fails on everything excuses all but a refutation."""
    tests = [result for result in results if not result.variant]
    is_broken = len(old) >= len(tests) and all(result.tool_failed for result in old)
    if is_broken and not all(result.tool_failed for result in tests):
        what = f"what got worse, as the old program failed on every function: {old[0].reason}"
        yield Unchecked(old[0].location, what)


def _test_of(result: Result) -> tuple[object, ...]:
    return result.location, result.name, result.pass_flags, result.source_hash


def _has_hung(result: Result) -> bool:
    return result.tool_failed and result.cause is Cause.TIMEOUT


def refuse_if_nothing_was_checked(report: Report) -> Report:
    """No baseline and no --allow lets a run pass if a failing program kept it from all its work."""
    if not report.ok or any(result.verdict in _CHECKED for result in report.results):
        return report
    failures = [
        result
        for result in report.results
        if (result.tool_failed or result.cause is Cause.CRASH)
        and result.standing not in (Standing.PASSED, Standing.WAIVED)
    ]
    # A few old failures among unchanged functions are ordinary, and may be all that a shard gets.
    is_all = len(failures) == len(report.results) and not report.left_to_other_shards
    new = [result for result in failures if result.standing is Standing.WARNING]
    if not (culprits := failures if is_all else new):
        return report
    blamed = set(map(id, culprits))
    results = tuple(
        replace(result, standing=Standing.INCONCLUSIVE) if id(result) in blamed else result
        for result in report.results
    )
    return replace(report, results=results, gaps=(f"Nothing was checked: {culprits[0].reason}.",))
