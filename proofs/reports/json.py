"""The report for programs, `--baseline` and `merge`. docs/reports.md describes its keys.

A field that is not named here is written under its own name, unless it has its default value.
`loading` reads it back by its type, so a new field needs no code in either module.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields, is_dataclass
from enum import Enum
from pathlib import Path
from typing import Any, TypeAlias

from proofs.counterexample import (
    Counterexample,
    Difference,
    Elements,
    MemoryCell,
    Shown,
    ShownBuffer,
)
from proofs.largest_error import LargestError
from proofs.repair.advice import Repair
from proofs.reports.phrases import brief
from proofs.reports.triage import caveat
from proofs.reports.values import bits_text, value_text
from proofs.result import Crash, Instance, Missing, Report, Result
from rewrites.claim import BadInput, Combination, Unchecked
from semantics.concrete import Element

Json: TypeAlias = dict[str, Any]

SCHEMA = 1


def render(report: Report) -> str:
    document = {
        "schema": SCHEMA,
        "results": _plain(report.results),
        "bad_inputs": [_bad_input(bad, known=False) for bad in report.bad_inputs]
        + [_bad_input(bad, known=True) for bad in report.known_bad_inputs],
        "summary": report.counts,
        "unsupported": [{"name": name, "count": count} for name, count in report.unsupported],
        "ok": report.ok,
        "interrupted": report.interrupted,
        "seconds": round(report.seconds, 4),
        "command": report.command,
        "directory": report.directory,
        "versions": dict(report.versions),
        "shard": report.shard,
    }
    return json.dumps(_with_other_fields(document, report, "known_bad_inputs"), indent=2) + "\n"


@contextmanager
def opened_report(path: Path, called: str) -> Iterator[Json]:
    """A report's JSON. A key that the block finds absent or of the wrong type is a ValueError."""
    try:
        document = json.loads(path.read_bytes())
        if document["schema"] != SCHEMA:
            raise ValueError
        yield document
    except OSError as error:
        raise ValueError(f"cannot read {called} {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"{called} {path} is not text in UTF-8, UTF-16 or UTF-32") from error
    except json.JSONDecodeError as error:
        message = f"{called} {path} is not a JSON report: {error.msg} on line {error.lineno}"
        raise ValueError(message) from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"{called} {path} is not a JSON report of schema {SCHEMA}") from error


def _plain(value: Any) -> Any:
    """Any part of a report in JSON's types."""
    if writer := _WRITERS.get(type(value)):
        return writer(value)
    if isinstance(value, Element):
        return _element(value)
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list | frozenset):
        return [_plain(each) for each in (sorted(value) if isinstance(value, frozenset) else value)]
    return value.value if isinstance(value, Enum) else value


def _with_other_fields(entry: Json, record: Any, *left_out: str) -> Json:
    return entry | {
        field.name: _plain(value)
        for field in fields(record)
        if field.name not in entry
        and field.name not in left_out
        and (value := getattr(record, field.name)) != field.default
    }


def _present(**values: object) -> Json:
    return {key: value for key, value in values.items() if value not in (None, "")}


def _bad_input(bad: BadInput, *, known: bool) -> Json:
    return _with_place(bad) | {"in_baseline": known}


def _with_place(record: BadInput | Crash | Missing | Unchecked) -> Json:
    return _with_other_fields(_plain(record.location), record, "location")


def _result(result: Result) -> Json:
    entry = {
        **_plain(result.location),
        "name": result.name,
        "verdict": result.verdict,
        "standing": result.standing,
        "seconds": round(result.seconds, 4),
        "pass_flags": result.pass_flags,
        "source_hash": result.source_hash,
        "readings": sorted(result.switches),
        "assumptions": _plain(result.assumptions),
        "notes": result.notes,
        **_present(caveat=caveat(result)),
    }
    if result.combination is not Combination.SINGLE:
        entry |= {"combination": result.combination.name.lower(), "skipped": result.skipped}
    if result.counterexample:
        entry["counterexample"] = _plain(result.counterexample) | _present(instance=result.label)
    # Only a reproducer needs the pair as a file of its own.
    unneeded = () if result.counterexample else ("standalone",)
    return _with_other_fields(entry, result, "location", "switches", *unneeded)


def _counterexample(found: Counterexample) -> Json:
    entry = {"failure": found.failure, "op": found.op, **_plain(found.location)}
    return _with_other_fields(entry | {"brief": brief(found)}, found, "location") | {
        side: [_shown(shown, found.subgroup_size is not None) for shown in getattr(found, side)]
        for side in ("inputs", "source", "target")
    }


def _difference(difference: Difference) -> Json:
    entry = _present(**_with_other_fields({}, difference))
    if difference.ulps and difference.ulps >= 2**53:
        entry["ulps"] = str(difference.ulps)  # JavaScript would round it
    return entry


def _largest_error(error: LargestError) -> Json:
    inputs = [_shown(shown) | _plain(shown.location) for shown in error.inputs]
    return _with_other_fields({}, error) | {"inputs": inputs}


def _shown(shown: Shown, with_lanes: bool = False) -> Json:
    entry = {"name": shown.name, "type": shown.type, "line": shown.location.line}
    entry = _present(**_with_other_fields(entry, shown, "location", "lanes")) | entry
    lanes = [_value(elements, shown) for elements in shown.lanes]
    return entry | ({"lanes": lanes} if with_lanes or len(lanes) > 1 else lanes[0] or {})


def _value(elements: Elements | None, shown: Shown) -> Json | None:
    if elements is None:
        return None
    if shown.shape is None and len(elements) == 1:
        return _element(elements[0])
    return {"elements": [_element(element) for element in elements]}


def _element(element: Element) -> Json:
    """Numbers are strings: JSON has no NaN, and most of its readers have only doubles."""
    return _present(value=value_text(element), bits=bits_text(element))


_WRITERS: dict[type, Any] = {
    Result: _result,
    Instance: lambda instance: _with_other_fields({}, instance),
    Crash: _with_place,
    Repair: lambda repair: {"text": repair.text, **asdict(repair)},
    Missing: _with_place,
    Unchecked: _with_place,
    Counterexample: _counterexample,
    Difference: _difference,
    LargestError: _largest_error,
    Shown: _shown,
    ShownBuffer: lambda buffer: _with_other_fields({}, buffer),
    MemoryCell: lambda cell: _with_other_fields({}, cell),
}
