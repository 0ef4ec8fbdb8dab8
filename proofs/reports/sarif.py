"""SARIF 2.1.0. What passed is left out: code scanning shows every result as an alert."""

import hashlib
import json
import os
from urllib.parse import quote

from proofs.reports.findings import findings, level, repository_path, title, trouble, warnings
from proofs.reports.json import Json
from proofs.reports.phrases import verdict_text, visible
from proofs.result import Report, Result, Standing
from rewrites.claim import BadInput, Verdict
from semantics.ir import Location

_RULES = {
    Verdict.REFUTED: "The target does not refine the source",
    Verdict.BOUNDED: "No counterexample was found, but a bound left inputs out",
    Verdict.VACUOUS: "The source always has undefined behaviour, or nothing is observable",
    Verdict.UNKNOWN: "The rewrite could not be decided",
    Verdict.UNSUPPORTED: "An op, type or attribute has no semantics",
    "unexpected": "The verdict is not the one that EXPECT names",
    "bad-input": "The input could not be read",
}
# SARIF reads {0} as a placeholder and [text](target) as a link.
_ESCAPES = {"{": "{{", "}": "}}", "](": "\\]("}


def render(report: Report) -> str:
    driver = {
        "name": "mlir-refine",
        "version": report.versions.get("mlir-refine", ""),
        "rules": [
            {"id": rule, "shortDescription": {"text": text}} for rule, text in _RULES.items()
        ],
        "properties": {"versions": dict(report.versions)},
    }
    notifications = [("error", trouble(report)), *(("warning", text) for text in warnings(report))]
    invocation = {
        "commandLine": report.command,
        "executionSuccessful": not (report.interrupted or report.bad_inputs or report.gaps),
        "toolExecutionNotifications": [
            {"level": severity, "message": _message(text)}
            for severity, text in notifications
            if text
        ],
    }
    entries = [(_result(result), _baseline_state(result)) for result in findings(report)]
    entries += [(_bad_input(bad, "error"), "new") for bad in report.bad_inputs]
    entries += [(_bad_input(bad, "note"), "unchanged") for bad in report.known_bad_inputs]
    # Either every result has a baselineState or none has (§3.27.24).
    has_baseline = report.baseline or any(state != "new" for _, state in entries)
    results = [
        entry | {"baselineState": state} if has_baseline else entry for entry, state in entries
    ]
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "invocations": [invocation], "results": results}],
    }
    return json.dumps(log, indent=2) + "\n"


def _result(result: Result) -> Json:
    rule = "unexpected" if result.unexpected else result.verdict
    text = f"{title(result)} is {verdict_text(result)}"
    if result.assumptions:
        text += f". It assumes {', '.join(assumption.name for assumption in result.assumptions)}"
    entry = _entry(rule, level(result), ". ".join((text, *result.notes)), result.location)
    identity = ascii((result.pass_flags, result.name, result.source_hash)).encode()
    entry["partialFingerprints"] = {"claim/v1": hashlib.sha256(identity).hexdigest()[:32]}
    if result.standing is Standing.WAIVED:
        entry["suppressions"] = [{"kind": "inSource", "justification": visible(result.waiver)}]
    return entry


def _baseline_state(result: Result) -> str:
    if result.baseline_verdict in (None, Verdict.PROVED, Verdict.UNCHANGED):
        return "unchanged" if result.standing is Standing.KNOWN else "new"
    return "unchanged" if result and result.verdict is result.baseline_verdict else "updated"


def _bad_input(bad: BadInput, severity: str) -> Json:
    return _entry("bad-input", severity, bad.message, bad.location)


def _entry(rule: str, severity: str, text: str, location: Location) -> Json:
    path = repository_path(location.file)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": max(location.line, 1)}}
    return {
        "ruleId": rule,
        "level": severity,
        "message": _message(text),
        "locations": [{"physicalLocation": place}],
        "suppressions": [],  # on every result or on none (§3.27.23)
    }


def _message(text: str) -> Json:
    for special, escaped in _ESCAPES.items():
        text = text.replace(special, escaped)
    return {"text": visible(text)}
