"""One result from the decisions on a claim's pairs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias, TypeVar

from proofs.decision import Cause, Decision
from proofs.reports.phrases import counted
from proofs.reports.values import consecutive_runs
from proofs.result import Instance, Result
from proofs.run.inputs import PackedPair
from proofs.settings import Settings
from rewrites.claim import Claim, Combination, Verdict

T = TypeVar("T")
_Row: TypeAlias = tuple[str, ...]  # a label, with one part for each FORALL

# A family gets the first of these that any instance has. A vacuous instance shows nothing about
# its type or op, so it too keeps the family from being proved.
_WORST_FIRST = (
    Verdict.REFUTED,
    Verdict.UNKNOWN,
    Verdict.UNSUPPORTED,
    Verdict.BOUNDED,
    Verdict.VACUOUS,
    Verdict.PROVED,
    Verdict.UNCHANGED,
)
_MOST_LABELS = 40  # for each verdict in an account; Result.instances has them all
_MOST_PROVED_LABELS = 8
_AROUND_WIDTH = re.compile(r"(|.*[<x])([su]?i)(\d{1,9})(>*)")


class Decided(NamedTuple):
    pair: PackedPair
    decision: Decision
    seconds: float


def combine(claim: Claim, decided: Sequence[Decided], settings: Settings) -> Result:
    result = Result(
        location=claim.location,
        name=claim.name,
        verdict=claim.settled.verdict if claim.settled else Verdict.UNKNOWN,
        reason=claim.settled.reason if claim.settled else "there is no pair to check",
        notes=claim.notes,
        switches=settings.switches,
        combination=claim.combination,
        skipped=claim.skipped,
        expect=claim.expect,
        why=claim.why,
        waiver=claim.waiver,
        pass_flags=claim.pass_flags,
        source_hash=claim.source_hash,
    )
    if not decided:
        return result
    pair, worst, _ = min(decided, key=lambda one: _rank(one.decision))
    alike = [one.decision for one in decided if one.decision.verdict is worst.verdict]
    noted = [worst] if worst.counterexample else alike  # such notes speak of one counterexample
    result = replace(
        result,
        verdict=worst.verdict,
        seconds=sum(one.seconds for one in decided),
        reason=worst.reason,
        cause=worst.cause,
        unsupported=worst.unsupported,
        unsupported_at=worst.location,
        counterexample=worst.counterexample,
        assumptions=_distinct(a for decision in alike for a in decision.assumptions),
        notes=_distinct((*claim.notes, *(note for one in noted for note in one.notes))),
        strategy=", ".join(_distinct(d.strategy for d in alike if d.strategy)),
        subgroup_sizes=_distinct(size for decision in alike for size in decision.subgroup_sizes),
        label=pair.label,
        source_listing=pair.source_listing,
        target_listing=pair.target_listing,
        standalone=pair.standalone,
    )
    if claim.combination is Combination.SINGLE and len(decided) == 1:
        return result
    instances = tuple(Instance(p.label, d.verdict, d.reason) for p, d, _ in decided)
    if claim.combination is Combination.COMPLETIONS:
        reason = _completions_account(instances)
        return replace(
            result, instances=instances, verdict=Verdict.UNKNOWN, reason=reason, cause=None
        )
    return replace(result, instances=instances, reason=_family_account(instances, claim.skipped))


def _rank(decision: Decision) -> tuple[int, bool]:
    # A timeout comes last among equals: against a baseline it is only a warning.
    return _WORST_FIRST.index(decision.verdict), decision.cause is Cause.TIMEOUT


def _distinct(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))


def _family_account(instances: Sequence[Instance], skipped: int) -> str:
    parts = []
    for verdict in _WORST_FIRST:
        if alike := [instance for instance in instances if instance.verdict is verdict]:
            parts.append(f"{verdict} at {_listed(alike, verdict)}{_reasons(alike)}")
    if skipped:
        parts.append(f"{skipped} skipped as ill-typed")
    return "; ".join(parts)


def _completions_account(instances: Sequence[Instance]) -> str:
    unsound = sum(instance.verdict is Verdict.REFUTED for instance in instances)
    proved = [instance for instance in instances if instance.verdict is Verdict.PROVED]
    account = f"the CHECK lines are too loose: they accept {counted(len(instances), 'program')}"
    account += f", of which {unsound} {'is' if unsound == 1 else 'are'} unsound"
    undecided = [one for one in instances if one.verdict not in (Verdict.PROVED, Verdict.REFUTED)]
    if undecided:
        account += f" and {len(undecided)} undecided{_reasons(undecided)}"
    if proved:
        account += f"; proved with {_listed(proved, Verdict.PROVED)}"
    return account


def _reasons(instances: Sequence[Instance]) -> str:
    reasons = _distinct(instance.reason for instance in instances if instance.reason)
    return f" ({reasons[0]}{', among other reasons' * (len(reasons) > 1)})" if reasons else ""


def _listed(instances: Sequence[Instance], verdict: Verdict) -> str:
    labels = collapse([instance.label for instance in instances])
    most = _MOST_PROVED_LABELS if verdict is Verdict.PROVED else _MOST_LABELS
    text = ", ".join(
        f"({label})" if ", " in label and len(labels) > 1 else label for label in labels[:most]
    )
    return text if len(labels) <= most else f"{text} and more ({len(instances)} in all)"


def collapse(labels: Sequence[str]) -> list[str]:
    """Labels that differ only in the width of an integer type, as ranges: `i2..i64`."""
    rows = [tuple(label.split(", ")) for label in labels]
    for axis in reversed(range(min(map(len, rows), default=0))):
        rows = list(_collapse_axis(rows, axis))
    return [", ".join(row) for row in rows]


def _collapse_axis(rows: Sequence[_Row], axis: int) -> Iterator[_Row]:
    groups: dict[tuple[_Row, str, str, str, _Row], list[int]] = {}
    for row in rows:
        found = _AROUND_WIDTH.fullmatch(row[axis])
        before, kind, width, after = found.groups() if found else (row[axis], "", "", "")
        widths = groups.setdefault((row[:axis], before, kind, after, row[axis + 1 :]), [])
        widths += [int(width)] if width else []
    for (left, before, kind, after, right), widths in groups.items():
        spans = [span for run in consecutive_runs(widths) for span in _spans(kind, run)]
        yield from ((*left, f"{before}{span}{after}", *right) for span in spans or [""])


def _spans(kind: str, widths: range) -> list[str]:
    if len(widths) > 2:
        return [f"{kind}{widths[0]}..{kind}{widths[-1]}"]
    return [f"{kind}{width}" for width in widths]
