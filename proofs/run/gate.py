"""Which verdicts fail a run, given expectations, waivers, --allow and a baseline."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from proofs.decision import Cause
from proofs.result import Result, Standing
from rewrites.claim import BadInput, Combination, Verdict

_BADNESS = {
    Verdict.PROVED: 0,
    Verdict.UNCHANGED: 0,
    Verdict.BOUNDED: 1,
    Verdict.VACUOUS: 2,
    Verdict.UNKNOWN: 2,
    Verdict.UNSUPPORTED: 2,
    Verdict.REFUTED: 3,
}


class Identity(NamedTuple):
    """What makes a result the same one in two runs. It holds no line number."""

    file: str
    pass_flags: tuple[str, ...]
    name: str
    source_hash: str


@dataclass(frozen=True, eq=False)
class _Earlier:
    verdict: Verdict
    expect: str | None
    has_crashed: bool
    instances: dict[str, Verdict]

    def excuses(self, result: Result) -> bool:
        if result.unexpected and (self.verdict, self.expect) != (result.verdict, result.expect):
            return False
        if result.cause is Cause.CRASH and not self.has_crashed:
            return False
        return _BADNESS[result.verdict] <= _BADNESS[self.verdict] and all(
            _BADNESS[now.verdict] <= _BADNESS[self.instances.get(now.label, Verdict.PROVED)]
            for now in result.instances
        )


class Baseline:
    """An earlier run's JSON report."""

    def __init__(self, path: Path) -> None:
        self._results: dict[Identity, list[_Earlier]] = defaultdict(list)
        self._used: set[_Earlier] = set()
        try:
            self._load(json.loads(path.read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise ValueError(f"cannot read the baseline {path}: {error.strerror}") from error
        except json.JSONDecodeError as error:
            message = (
                f"the baseline {path} is not a JSON report: {error.msg} on line {error.lineno}"
            )
            raise ValueError(message) from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError(f"the baseline {path} is not a JSON report of schema 1") from error

    def _load(self, report: Any) -> None:
        if report["schema"] != 1:
            raise ValueError
        folder = report.get("directory", ".")
        for old in report["results"]:
            flags = tuple(old["pass_flags"])
            instances = {one["label"]: Verdict(one["verdict"]) for one in old.get("instances", ())}
            has_crashed = old.get("cause") == Cause.CRASH
            earlier = _Earlier(Verdict(old["verdict"]), old.get("expect"), has_crashed, instances)
            for file in _spellings(old["file"], folder):
                identity = Identity(file, flags, old["name"], old["source_hash"])
                self._results[identity].append(earlier)
        self._bad_inputs = {
            (file, _without_lines(bad["message"]))
            for bad in report.get("bad_inputs", ())
            for file in _spellings(bad["file"], folder)
        }

    def _matching(self, result: Result) -> list[_Earlier]:
        identities = (
            Identity(file, result.pass_flags, result.name, result.source_hash)
            for file in _spellings(result.location.file)
        )
        return [old for key in identities for old in self._results.get(key, ())]

    def excuses(self, result: Result) -> bool:
        """An entry excuses one result, so that a namesake cannot hide behind it."""
        fitting = [old for old in self._matching(result) if old.excuses(result)]
        unused = [old for old in fitting if old not in self._used]
        if unused:
            self._used.add(min(unused, key=lambda old: _BADNESS[old.verdict]))
        return bool(unused)

    def has_any_of(self, results: Iterable[Result]) -> bool:
        return any(map(self._matching, results))

    def knows(self, bad: BadInput) -> bool:
        message = _without_lines(bad.message)
        return any((file, message) in self._bad_inputs for file in _spellings(bad.location.file))


def _spellings(file: str, folder: str = ".") -> tuple[str, str]:
    """From the root, for a run in another folder; and from the run's, for another checkout."""
    full = os.path.abspath(Path(folder, file))  # noqa: PTH100 (Path.resolve would ask the disk)
    return full, os.path.relpath(full, folder)


def _without_lines(message: str) -> str:
    return re.sub(r"(:|\bline )\d+", r"\1", message)


def standing(result: Result, allow: Collection[str], baseline: Baseline | None) -> Standing:
    if result.verdict is result.expect or not (result.expect or _BADNESS[result.verdict]):
        return Standing.PASSED
    if result.waiver:
        return Standing.WAIVED
    if not result.unexpected and _is_allowed(result, allow):
        return Standing.ALLOWED
    if baseline and baseline.excuses(result):
        return Standing.KNOWN
    if baseline and result.cause is Cause.TIMEOUT:
        return Standing.WARNING
    return Standing.FAILED if result.refuted or result.unexpected else Standing.INCONCLUSIVE


def _is_allowed(result: Result, allow: Collection[str]) -> bool:
    verdicts = {result.verdict}
    if result.combination is Combination.FAMILY:
        verdicts |= {instance.verdict for instance in result.instances}
    return all(verdict in allow for verdict in verdicts if _BADNESS[verdict])
