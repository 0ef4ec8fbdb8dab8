"""An earlier run's JSON report, and which of its entries are the results of this one."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from proofs.decision import Cause
from proofs.largest_error import LargestError
from proofs.reports.errors import growth_text
from proofs.reports.json import Json, opened_report
from proofs.result import Missing, Result
from rewrites.claim import BadInput, Verdict
from semantics.ir import Location
from semantics.tolerance import Unit

BADNESS = {
    Verdict.PROVED: 0,
    Verdict.UNCHANGED: 0,
    Verdict.BOUNDED: 1,
    Verdict.VACUOUS: 2,
    Verdict.UNKNOWN: 2,
    Verdict.UNSUPPORTED: 2,
    Verdict.REFUTED: 3,
}
# Version 0.1.0 gave a crash of mlir-opt no `cause`, only one of these reasons.
_CRASH_REASON = re.compile(r" crashed \(| gave no output: ")


class _Key(NamedTuple):
    """What makes a result the same one in two runs. It holds no line number."""

    file: str
    pass_flags: tuple[str, ...]
    name: str
    source_hash: str | None  # None finds the function however it was edited


@dataclass(frozen=True, eq=False)
class Entry:
    """What the gate needs of an earlier result."""

    location: Location
    name: str
    pass_flags: tuple[str, ...]
    source_hash: str
    verdict: Verdict
    expect: str | None
    has_crashed: bool
    instances: dict[str, Verdict]
    errors: dict[str, LargestError]  # by the instance's label, which is empty for a single pair
    is_variant: bool = False

    @staticmethod
    def of(result: Result) -> "Entry":
        instances = _by_label((one.label, one.verdict) for one in result.instances)
        identity = (result.location, result.name, result.pass_flags, result.source_hash)
        return Entry(
            *identity,
            result.verdict,
            result.expect,
            has_crashed(result),
            instances,
            _errors(result),
        )

    def error_growth(self, result: Result) -> str:
        """How the result is less accurate, in words, or nothing."""
        for label, now in _errors(result).items():
            earlier = self.errors.get("" if self.verdict is Verdict.UNCHANGED else label)
            if earlier and now.exceeds(earlier):
                return growth_text(earlier, now, label)
        return ""

    def can_compare_errors(self, result: Result) -> bool:
        """Not if only one of the runs had a tolerance, or the two had different units."""
        earlier, now = self.errors.values(), _errors(result).values()
        if not result.tolerance:
            return not (earlier and result.refuted)
        return {error.unit for error in now if error.size} <= {error.unit for error in earlier}

    def excuses(self, result: Result) -> bool:
        """Whether the result is no worse."""
        if self.error_growth(result):
            return False
        if result.unexpected and not (
            result.counts_as(self.verdict) and self.expect == result.expect
        ):
            return False
        if has_crashed(result) and not self.has_crashed:
            return False
        if result.tool_failed and result.cause and self.verdict is not Verdict.UNKNOWN:
            return False  # mlir-opt used to finish
        # Earlier releases list no instances for a family that mlir-opt failed on.
        is_blanket = not self.instances and self.verdict in (Verdict.UNKNOWN, Verdict.UNSUPPORTED)
        unlisted = self.verdict if is_blanket and self.pass_flags else Verdict.PROVED
        return BADNESS[result.verdict] <= BADNESS[self.verdict] and all(
            BADNESS[now.verdict] <= BADNESS[self.instances.get(now.label, unlisted)]
            for now in result.instances
        )

    def proved_more_than(self, result: Result) -> bool:
        if self.verdict is Verdict.PROVED:
            return BADNESS[result.verdict] > 0
        return any(
            BADNESS[now.verdict] and self.instances.get(now.label) is Verdict.PROVED
            for now in result.instances
        )


def has_crashed(result: Result) -> bool:
    return Cause.CRASH in (result.cause, *(each.cause for each in result.instances))


def _by_label(instances: Iterable[tuple[str, Verdict]]) -> dict[str, Verdict]:
    """The worst of each, as the passes may give an instance several outputs."""
    return dict(sorted(instances, key=lambda instance: BADNESS[instance[1]]))


def _errors(result: Result) -> dict[str, LargestError]:
    each = {one.label: one.largest_error for one in result.instances} or {"": result.largest_error}
    return {label: error for label, error in each.items() if error}


def _error(old: Json) -> LargestError:
    size, sampled = float(old["size"]), float(old["sampled_size"])
    return LargestError(size, Unit(old["unit"]), old["exhaustive"], sampled, old["specials_differ"])


def _entry(old: Json) -> Entry:
    return Entry(
        Location(old["file"], old.get("line", 1)),
        old["name"],
        tuple(old["pass_flags"]),
        old["source_hash"],
        Verdict(old["verdict"]),
        old.get("expect"),
        any(each.get("cause") == Cause.CRASH for each in (old, *old.get("instances", ())))
        or bool(_CRASH_REASON.search(old.get("reason", ""))),
        _by_label((one["label"], Verdict(one["verdict"])) for one in old.get("instances", ())),
        {
            label: _error(one["largest_error"])
            for label, one in (
                {i["label"]: i for i in old.get("instances", ())} or {"": old}
            ).items()
            if "largest_error" in one
        },
        "variant" in old,
    )


class Baseline:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._by_key: dict[_Key, list[Entry]] = defaultdict(list)
        with opened_report(path, "the baseline") as report:
            folder = report.get("directory", ".")
            self._entries = [_entry(old) for old in report["results"]]
            for entry in self._entries:
                for file in _spellings(entry.location.file, folder):
                    for digest in entry.source_hash, None:
                        self._by_key[_Key(file, entry.pass_flags, entry.name, digest)].append(entry)
            self._bad_inputs: dict[tuple[str, str], set[int]] = defaultdict(set)
            for bad in report.get("bad_inputs", ()):
                for file in _spellings(bad["file"], folder):
                    self._bad_inputs[file, _without_lines(bad["message"])].add(bad.get("line", 1))

    def entries_of(self, results: Sequence[Result]) -> list[Entry | None]:
        """Each result's entry. No two share one, so that a namesake cannot hide behind another."""
        found: list[Entry | None] = [None] * len(results)
        taken: set[Entry] = set()
        # Results that an entry excuses choose first, the worst of them before the others.
        order = sorted(range(len(results)), key=lambda at: -BADNESS[results[at].verdict])
        for must_excuse in True, False:
            for at in (at for at in order if found[at] is None):
                result = results[at]
                fitting = [
                    entry
                    for entry in self._lookup(result, result.source_hash)
                    if entry not in taken and (entry.excuses(result) or not must_excuse)
                ]
                if fitting:
                    found[at] = best = min(fitting, key=lambda entry: BADNESS[entry.verdict])
                    taken.add(best)
        return found

    def missing(self, results: Sequence[Result], found: Sequence[Entry | None]) -> list[Missing]:
        """The entries without a result. A function that was edited and is no worse has one."""
        taken = set(found)
        for result in (result for result, entry in zip(results, found, strict=True) if not entry):
            edited = (e for e in self._lookup(result, None) if e not in taken and e.excuses(result))
            taken.add(next(edited, None))
        return [
            Missing(entry.location, entry.name, entry.verdict, entry.pass_flags, entry.source_hash)
            for entry in self._entries
            if entry not in taken and not entry.is_variant
        ]

    def known_among(self, bad_inputs: Iterable[BadInput]) -> set[BadInput]:
        """Each entry excuses one place, so that more input cannot go bad in the same way."""
        alike = defaultdict(list)
        for bad in dict.fromkeys(bad_inputs):
            alike[bad.location.file, _without_lines(bad.message)].append(bad)
        known: set[BadInput] = set()
        for (name, message), group in alike.items():
            lines = {line for file in _spellings(name) for line in self._bad_inputs[file, message]}
            now = dict.fromkeys(bad.location.line for bad in group)
            excused = sorted(now, key=lambda line: line not in lines)[: len(lines)]
            known |= {bad for bad in group if bad.location.line in excused}
        return known

    def _lookup(self, result: Result, digest: str | None) -> Iterator[Entry]:
        for file in _spellings(result.location.file):
            yield from self._by_key.get(_Key(file, result.pass_flags, result.name, digest), ())


def _spellings(file: str, folder: str = ".") -> tuple[str, str]:
    """The absolute path matches a run from another folder; the relative one, another checkout."""
    full = os.path.abspath(Path(folder, file))  # noqa: PTH100 (Path.resolve would ask the disk)
    return full, os.path.relpath(full, folder)


def _without_lines(message: str) -> str:
    return re.sub(r"(:|\bline )\d+", r"\1", message)
