"""One result from the decisions on a claim's pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from proofs.decision import Cause, Decision
from proofs.kernel.combining import WORST_FIRST
from proofs.largest_error import LargestError
from proofs.reports.errors import error_note
from proofs.result import Instance, Result
from proofs.run.accounts import completions_account, family_account
from proofs.run.inputs import PackedPair
from proofs.settings import Settings
from rewrites.claim import Claim, Combination, Settled, Verdict

T = TypeVar("T")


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
        cause=_cause(claim.settled) if claim.settled else None,
        tool_failed=bool(claim.settled and claim.settled.tool_failed),
        unsupported=claim.settled.unsupported if claim.settled else "",
        notes=claim.notes,
        switches=settings.switches,
        tolerance=settings.tolerance,
        combination=claim.combination,
        skipped=claim.skipped,
        expect=claim.expect,
        why=claim.why,
        waiver=claim.waiver,
        pass_flags=claim.pass_flags,
        source_hash=claim.source_hash,
    )
    if settings.tolerance and result.verdict is Verdict.UNCHANGED:
        result = replace(result, largest_error=LargestError.none(settings.tolerance.unit))
    decided = [
        one
        for one in decided
        if not (one.pair.is_extra and one.decision.verdict is Verdict.VACUOUS)
    ]
    instances = _instances(claim, decided, settings)
    if not decided:
        return (
            result if result.verdict is Verdict.UNCHANGED else replace(result, instances=instances)
        )
    pair, worst, _ = min(decided, key=lambda one: _rank(one.decision))
    if claim.settled and WORST_FIRST.index(result.verdict) <= WORST_FIRST.index(worst.verdict):
        return replace(result, instances=instances)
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
    result = _with_largest_error(result, decided)
    if claim.combination is Combination.SINGLE:
        return result
    if claim.combination is Combination.COMPLETIONS:
        reason = completions_account(instances)
        return replace(
            result, instances=instances, verdict=Verdict.UNKNOWN, reason=reason, cause=None
        )
    reason = family_account(instances, WORST_FIRST, claim.skipped)
    return replace(result, instances=instances, reason=reason)


def _instances(
    claim: Claim, decided: Sequence[Decided], settings: Settings
) -> tuple[Instance, ...]:
    """Those that needed no proof too, or a baseline could not tell which of them got worse."""
    if claim.combination is Combination.SINGLE:
        return ()
    found = [
        Instance(p.label, d.verdict, d.reason, d.cause, d.largest_error) for p, d, _ in decided
    ]
    for label, settled in claim.settled_instances:
        if settled.verdict is not Verdict.UNCHANGED:
            found.append(Instance(label, settled.verdict, settled.reason, _cause(settled)))
        elif settings.tolerance:
            exact = LargestError.none(settings.tolerance.unit)
            found.append(Instance(label, settled.verdict, largest_error=exact))
    return tuple(found)


def _with_largest_error(result: Result, decided: Sequence[Decided]) -> Result:
    errors: list[tuple[LargestError, str]] = [
        (decision.largest_error, pair.label)
        for pair, decision, _ in decided
        if decision.largest_error
    ]
    if not errors:
        return result
    largest, label = max(errors, key=lambda each: each[0].size)
    notes = filter(None, (*result.notes, error_note(largest, label)))
    return replace(result, largest_error=largest, notes=tuple(notes))


def _cause(settled: Settled) -> Cause | None:
    return Cause.TIMEOUT if settled.timed_out else Cause.CRASH if settled.crashed else None


def _rank(decision: Decision) -> tuple[int, bool]:
    # A timeout comes last among equals: against a baseline it is only a warning.
    return WORST_FIRST.index(decision.verdict), decision.cause is Cause.TIMEOUT


def _distinct(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
