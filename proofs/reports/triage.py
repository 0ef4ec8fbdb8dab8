"""What a person should see first in a report, and what need only be counted."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from proofs.counterexample import Counterexample, Failure, Shown
from proofs.reports.advice import has_advice, is_general_form
from proofs.reports.phrases import is_rounding_error
from proofs.result import Report, Result, Standing
from rewrites.claim import Verdict
from semantics.concrete import Poison

URGENT_FIRST = sorted(Verdict, key=lambda each: each in (Verdict.PROVED, Verdict.UNCHANGED))
MOST_LISTED = 20  # past this many, results that need no attention are only counted
NEEDS_POISON = "needs a poison input"

_MOST_SHARED_NOTES = 10
_STANDINGS = list(Standing)
_NEED_ATTENTION = (Standing.FAILED, Standing.INCONCLUSIVE, Standing.WARNING, Standing.WAIVED)
_WORST_FIRST = (Failure.DIFFERENT_VALUE, Failure.NEW_UB, Failure.NEW_POISON)
# The prover's note. It is read from the words, since older reports have nothing else.
_GOES_AWAY = re.compile(r"the refutation goes away under --reading (\S+)")
# index-32 chooses a target, on which a wrong value is no less wrong. defined-inputs means poison.
_NOT_READINGS_OF_A_SPEC = ("index-32", "defined-inputs")


def caveat(result: Result) -> str:
    """What makes a refutation less pressing, or nothing if it fails on ordinary inputs."""
    if not result.counterexample:
        return ""
    found = (match[1] for note in result.notes if (match := _GOES_AWAY.search(note)))
    switches = [name.removeprefix("no-") for name in found]
    readings = [name for name in switches if name not in _NOT_READINGS_OF_A_SPEC]
    caveats = []
    if "defined-inputs" in switches or any(map(_has_poison, result.counterexample.inputs)):
        caveats.append(NEEDS_POISON)
    if readings:
        caveats.append(f"rests on the reading {' or '.join(readings)}")
    return " and ".join(caveats)


def diagnosis(result: Result) -> str:
    """`wrong value on ordinary inputs`, or `new UB, needs a poison input`."""
    if not result.counterexample:
        return ""
    failure = result.counterexample.failure
    what = "wrong value" if failure is Failure.DIFFERENT_VALUE else failure
    return f"{what}, {caveat(result)}" if caveat(result) else f"{what} on ordinary inputs"


def _has_poison(shown: Shown) -> bool:
    return any(Poison() in elements for elements in shown.lanes if elements)


def most_urgent_first(results: Iterable[Result]) -> list[Result]:
    """What fails the run comes first, and among that the worst refutations and the lost proofs."""
    return sorted(results, key=_urgency)


def _urgency(result: Result) -> tuple[int, ...]:
    found = result.counterexample
    failure = found.failure if found else None
    return (
        _STANDINGS.index(result.standing) if result.standing in _NEED_ATTENTION else len(Standing),
        URGENT_FIRST.index(result.verdict),
        bool(caveat(result)),
        caveat(result) != NEEDS_POISON,
        bool(found and found.difference and is_rounding_error(found.difference)),
        _WORST_FIRST.index(failure) if failure in _WORST_FIRST else len(_WORST_FIRST),
        result.baseline_verdict is not Verdict.PROVED,
    )


@dataclass(frozen=True)
class Selection:
    """The results that a report for people lists."""

    groups: list[list[Result]]  # those that need attention, by cause, the most urgent first
    quiet: list[Result]  # the others, in input order; none in a big run


def select(results: Sequence[Result], *, everything: bool = False) -> Selection:
    urgent = [result for result in results if result.standing in _NEED_ATTENTION]
    quiet = [result for result in results if result.standing not in _NEED_ATTENTION]
    if not everything:
        changed = [result for result in quiet if result.verdict is not Verdict.UNCHANGED]
        if len(changed) > MOST_LISTED:
            quiet = [result for result in quiet if has_advice(result) or is_general_form(result)]
        elif len(quiet) - len(changed) > MOST_LISTED:
            quiet = changed
    groups: dict[Hashable, list[Result]] = {}
    for result in most_urgent_first(urgent):
        stands_alone = everything or not (result.counterexample or len(urgent) > MOST_LISTED)
        groups.setdefault(id(result) if stands_alone else _cause(result), []).append(result)
    return Selection(list(groups.values()), quiet)


def _cause(result: Result) -> Hashable:
    """Results that agree on this very likely come from one pattern, or from one missing op."""
    common = (result.verdict, result.standing, result.expect, result.waiver)
    if found := result.counterexample:
        return (
            *common,
            diagnosis(result),
            found.op,
            _without_numbers(found.detail),
            _rewritten(found),
            tuple(_without_numbers(repair.words) for repair in result.repairs or ()),
        )
    why = result.unsupported or _without_numbers(result.reason)
    return *common, result.baseline_verdict is Verdict.PROVED, why


def _rewritten(found: Counterexample) -> frozenset[str]:
    """The source's ops that the target lacks. They tell apart two folds to the same op."""
    ops = {shown.op for shown in found.source} - {shown.op for shown in found.target}
    return frozenset(op for op in ops if not op.lower().endswith("constant"))


def _without_numbers(text: str) -> str:
    return re.sub(r"\d+", "", text)


def shared_notes(results: Sequence[Result]) -> list[str]:
    """What holds of every pair that was checked, so that it can be said once."""
    checked = [result for result in results if result.source_listing]
    if len(checked) < 2:
        return []
    common = [note for note in checked[0].notes if all(note in r.notes for r in checked)]
    return [note for note in common if not _GOES_AWAY.search(note)][:_MOST_SHARED_NOTES]


def headline(report: Report) -> str:
    """How the run ended and, unless that is plain, on how much: `passed, 3 of 120 decided`."""
    return ", ".join(filter(None, (_conclusion(report), coverage(report))))


def coverage(report: Report) -> str:
    """`3 of 120 decided`, without what is unchanged. Nothing if a small run decided all."""
    counts = report.counts
    decided = counts[Verdict.PROVED] + counts[Verdict.REFUTED]
    changed = len(report.results) - counts[Verdict.UNCHANGED]
    if decided == changed and len(report.results) <= MOST_LISTED:
        return ""
    only = ("but only " if decided else "but ") * (report.ok and decided < changed)
    return f"{only}{decided} of {changed} decided" if changed else "nothing to decide"


def _conclusion(report: Report) -> str:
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
