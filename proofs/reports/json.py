"""The report for programs, and for `--baseline`. docs/reports.md describes its fields."""

import json
from pathlib import Path
from typing import Any, TypeAlias

from proofs.counterexample import Counterexample, Difference, Elements, Shown
from proofs.reports.phrases import brief
from proofs.reports.values import bits_text, value_text
from proofs.result import Report, Result
from rewrites.claim import BadInput, Combination
from semantics.concrete import Element
from semantics.ir import Location

Json: TypeAlias = dict[str, Any]


def render(report: Report) -> str:
    document = {
        "schema": 1,
        "results": [_result(result) for result in report.results],
        "bad_inputs": [_bad_input(bad, known=False) for bad in report.bad_inputs]
        + [_bad_input(bad, known=True) for bad in report.known_bad_inputs],
        "summary": report.counts,
        "unsupported": [{"name": name, "count": count} for name, count in report.unsupported],
        "ok": report.ok,
        "interrupted": report.interrupted,
        "seconds": round(report.seconds, 4),
        "command": report.command,
        "directory": str(Path.cwd()),
        "versions": dict(report.versions),
        **_present(
            notice=report.notice,
            unchecked=[{**_place(each.location), "what": each.what} for each in report.unchecked],
        ),
    }
    return json.dumps(document, indent=2) + "\n"


def _present(**fields: object) -> Json:
    """The fields that say something; 0 does."""
    return {key: value for key, value in fields.items() if value not in (None, "", (), [])}


def _place(location: Location) -> Json:
    return {"file": location.file, "line": location.line}


def _bad_input(bad: BadInput, *, known: bool) -> Json:
    return {**_place(bad.location), "message": bad.message, "in_baseline": known}


def _result(result: Result) -> Json:
    several = result.combination is not Combination.SINGLE
    return {
        **_place(result.location),
        "name": result.name,
        "verdict": result.verdict,
        "standing": result.standing,
        "seconds": round(result.seconds, 4),
        "pass_flags": result.pass_flags,
        "source_hash": result.source_hash,
        "readings": sorted(result.switches),
        "assumptions": [{"name": a.name, "meaning": a.meaning} for a in result.assumptions],
        "notes": result.notes,
        **_present(
            strategy=result.strategy,
            reason=result.reason,
            cause=result.cause,
            unsupported=result.unsupported,
            unsupported_at=result.unsupported_at and _place(result.unsupported_at),
            subgroup_sizes=result.subgroup_sizes,
            expect=result.expect,
            why=result.why,
            waiver=result.waiver,
            combination=result.combination.name.lower() if several else None,
            skipped=result.skipped if several else None,
            instances=[
                {"label": one.label, "verdict": one.verdict, **_present(reason=one.reason)}
                for one in result.instances
            ],
            counterexample=result.counterexample
            and _counterexample(result.counterexample, result.label),
        ),
    }


def _counterexample(found: Counterexample, label: str) -> Json:
    with_lanes = found.subgroup_size is not None
    return {
        "failure": found.failure,
        "op": found.op,
        **_place(found.location),
        "brief": brief(found),
        **_present(
            instance=label,
            detail=found.detail,
            difference=found.difference and _difference(found.difference),
            subgroup_size=found.subgroup_size,
            failing_lanes=found.failing_lanes,
        ),
        "inputs": [_shown(shown, with_lanes) for shown in found.inputs],
        "source": [_shown(shown, with_lanes) for shown in found.source],
        "target": [_shown(shown, with_lanes) for shown in found.target],
    }


def _difference(difference: Difference) -> Json:
    ulps = difference.ulps
    return _present(
        what=difference.what,
        element=difference.element,
        source=_element(difference.source),
        target=_element(difference.target),
        ulps=ulps if ulps is None or ulps < 2**53 else str(ulps),  # JavaScript would round it
    )


def _shown(shown: Shown, with_lanes: bool) -> Json:
    entry = {"name": shown.name, "type": shown.type, "line": shown.location.line}
    entry |= _present(op=shown.op, iteration=shown.iteration)
    if shown.shape is not None:
        entry["shape"] = shown.shape
    lanes = [_value(elements, shown) for elements in shown.lanes]
    return entry | ({"lanes": lanes} if with_lanes else lanes[0] or {})


def _value(elements: Elements | None, shown: Shown) -> Json | None:
    if elements is None:
        return None
    if shown.shape is None and len(elements) == 1:
        return _element(elements[0])
    return {"elements": [_element(element) for element in elements]}


def _element(element: Element) -> Json:
    """Numbers are strings: JSON has no NaN, and most of its readers have only doubles."""
    return _present(value=value_text(element), bits=bits_text(element))
