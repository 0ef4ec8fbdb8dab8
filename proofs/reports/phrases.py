"""The sentences that every format shares. They are plain text, for each format to escape."""

import re
from collections import Counter
from functools import partial

from proofs.counterexample import Counterexample, Difference
from proofs.reports.values import (
    across_lanes,
    element_text,
    failing_lane,
    lanes_text,
    short_text,
    value_text,
)
from proofs.result import Crash, Report, Result, Standing
from rewrites.claim import Verdict
from semantics.concrete import KnownFloat

# Controls, line separators, direction overrides, and what neither UTF-8 nor XML can hold.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
)
# GitHub Actions obeys `##[error]` anywhere in a line, and Azure Pipelines `##vso[...]`.
_CI_COMMAND = re.compile(r"(##(?:vso)?)\[")
_MOST_BRIEF_INPUTS = 6
_MOST_ULPS = 1024
_MOST_CRASHES = 20


def visible(text: str) -> str:
    """One line of a user's text, with whatever could steer a terminal or a CI job escaped."""
    text = _CI_COMMAND.sub(r"\1\\[", text)
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\t", " "))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def failure_text(counterexample: Counterexample) -> str:
    """`new UB at arith.divui: the divisor is zero`."""
    text = str(counterexample.failure)
    if counterexample.op:
        text += f" at {counterexample.op}"
    if counterexample.failing_lanes:
        text += f" in {lanes_text(counterexample.failing_lanes)} of {counterexample.subgroup_size}"
    return f"{text}: {counterexample.detail}" if counterexample.detail else text


def difference_text(difference: Difference, *, bits: bool = True) -> str:
    """`result 0 is 1.0 (0x3c00) in the source and 1.001 (0x3c01) in the target, 1 ULP apart`."""
    write = element_text if bits or _look_alike(difference) else short_text
    what = difference.what.replace("operand 0 of refine.observe", "an unused value")
    if difference.element is not None:
        what = f"element {difference.element} of {what}"
    text = f"{what} is {write(difference.source)} in the source"
    text += f" and {write(difference.target)} in the target"
    return f"{text}, {difference.ulps} ULP apart" if is_rounding_error(difference) else text


def _look_alike(difference: Difference) -> bool:
    """As two NaNs do without their bits."""
    return value_text(difference.source) == value_text(difference.target)


def is_rounding_error(difference: Difference) -> bool:
    """A count of ULPs means something only between close, finite numbers of one sign."""
    source, target = difference.source, difference.target
    if not (difference.ulps and isinstance(source, KnownFloat) and isinstance(target, KnownFloat)):
        return False
    format = source.format
    return (
        difference.ulps <= min(_MOST_ULPS, max(2**format.mantissa_bits // 4, 1))
        and format.is_finite(source.bits)
        and format.is_finite(target.bits)
        and format.is_negative(source.bits) == format.is_negative(target.bits)
    )


def active_text(counterexample: Counterexample) -> str:
    """`only lanes 0-1 active`, or nothing if all are."""
    first = next(iter(counterexample.inputs or counterexample.source), None)
    if not first or None not in first.lanes:
        return ""
    active = [lane for lane, elements in enumerate(first.lanes) if elements is not None]
    return f"only {lanes_text(active)} active"


def inputs_text(counterexample: Counterexample) -> str:
    """`%x = 1, %y = poison`."""
    lane, difference = failing_lane(counterexample), counterexample.difference
    write = partial(short_text, every_nan=bool(difference and _look_alike(difference)))
    parts = [
        f"{shown.name} = {across_lanes(shown, lane, write)}"
        for shown in counterexample.inputs[:_MOST_BRIEF_INPUTS]
    ]
    return ", ".join(parts + ["..."] * (len(counterexample.inputs) > _MOST_BRIEF_INPUTS))


def brief(counterexample: Counterexample) -> str:
    """A counterexample in one line."""
    text = failure_text(counterexample)
    if counterexample.inputs:
        text += f", on {inputs_text(counterexample)}"
    if active := active_text(counterexample):
        text += f", with {active}"
    if counterexample.difference:
        text += f": {difference_text(counterexample.difference, bits=False)}"
    return text


def standing_text(result: Result) -> str:
    """Why the verdict counts otherwise than it reads, or nothing."""
    was_proved = result.baseline_verdict is Verdict.PROVED
    match result.standing:
        case Standing.WAIVED:
            return f"waived: {result.waiver}"
        case Standing.KNOWN:
            return "no worse than in the baseline"
        case Standing.WARNING:
            return "a warning only" + ", but proved in the baseline" * was_proved
        case Standing.ALLOWED:
            return "allowed"
    if result.error_growth:
        return result.error_growth
    if result.unexpected:
        return f"expected {result.expect}"
    if was_proved and not result:
        return "proved in the baseline"
    return "as expected" if result.expect and not result.proved else ""


def reason_text(result: Result) -> str:
    """The reason, with the place of what is unsupported."""
    reason = result.reason or result.unsupported
    place = result.unsupported_at
    return f"{reason} ({place})" if place and str(place) not in reason else reason


def evidence_lines(result: Result) -> list[str]:
    """The counterexample and the reason, where there are any, in a line each."""
    found = brief(result.counterexample) if result.counterexample else ""
    if found and result.label:
        found = f"at {result.label}: {found}"
    return list(filter(None, (found, reason_text(result))))


def verdict_text(result: Result) -> str:
    """A result in one line, without its name."""
    standing, evidence = standing_text(result), "; ".join(evidence_lines(result))
    verdict = f"{result.verdict} ({standing})" if standing else str(result.verdict)
    return f"{verdict}: {evidence}" if evidence else verdict


def summary_text(report: Report) -> str:
    """`3 proved, 2 refuted (1 waived), 1 bad input`."""
    parts = []
    for verdict, count in report.counts.items():
        if count:
            remarks = _remarks([result for result in report.results if result.verdict is verdict])
            parts.append(f"{count} {verdict} ({remarks})" if remarks else f"{count} {verdict}")
    if report.bad_inputs:
        parts.append(counted(len(report.bad_inputs), "bad input"))
    if report.known_bad_inputs:
        parts.append(f"{counted(len(report.known_bad_inputs), 'bad input')} (in the baseline)")
    if report.interrupted:
        parts.append("interrupted before the end")
    return ", ".join(parts) or "nothing to check"


def exploration_text(report: Report) -> str:
    """`explored 1500 variants of 3 functions, 900 of them rewritten`, or nothing."""
    if not (done := report.exploration):
        return ""
    text = f"explored {counted(done.variants, 'variant')} of {counted(done.functions, 'function')}"
    text += f", {done.rewritten} of them rewritten"
    text += f" and {done.skipped} of those skipped as too large" * bool(done.skipped)
    if done.stopped:
        first = done.stopped[0]
        text += f"; {counted(len(done.stopped), 'function')} not explored in full"
        text += f"{', such as' if done.stopped[1:] else ':'} {first.what} ({first.location})"
    return text


def crash_text(crash: Crash) -> str:
    return f"{crash.name} ({crash.location}) {crash.reason}"


def remarks_on(report: Report) -> list[str]:
    """The sentences on a run as a whole."""
    crashes = report.exploration.crashes[:_MOST_CRASHES] if report.exploration else ()
    explored = (exploration_text(report), *(f"crash: {crash_text(crash)}" for crash in crashes))
    return list(filter(None, (*report.gaps, report.notice, *explored)))


def missing_text(report: Report) -> str:
    """`3 entries of the baseline have no result now: 2 proved, 1 unknown`, or nothing."""
    if not report.missing:
        return ""
    verdicts = Counter(entry.verdict for entry in report.missing)
    counts = ", ".join(f"{verdicts[each]} {each}" for each in Verdict if verdicts[each])
    total = len(report.missing)
    entries = "entry of the baseline has" if total == 1 else "entries of the baseline have"
    return f"{total} {entries} no result now: {counts}"


def _remarks(results: list[Result]) -> str:
    counts = {
        "as expected": sum(r.expect is r.verdict and not r.proved for r in results),
        "unexpected": sum(r.unexpected for r in results),
        "less accurate than before": sum(bool(r.error_growth) for r in results),
        "waived": sum(r.standing is Standing.WAIVED for r in results),
        "in the baseline": sum(r.standing is Standing.KNOWN for r in results),
        "only a warning": sum(r.standing is Standing.WARNING for r in results),
        "allowed": sum(r.standing is Standing.ALLOWED for r in results),
    }
    return ", ".join(
        remark if count == len(results) else f"{count} {remark}"
        for remark, count in counts.items()
        if count
    )
