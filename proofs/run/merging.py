"""One report from those of several runs, such as the shards of a CI matrix."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from proofs.reports.loading import load
from proofs.result import Exploration, Report, Result
from proofs.run.gate import Gate, refuse_if_nothing_was_checked
from proofs.run.notices import naming
from proofs.run.options import Options
from rewrites.claim import BadInput
from semantics.ir import Location

T = TypeVar("T")

_MOST_NAMED_SHARDS = 10


def merge(sources: Sequence[Report | str | os.PathLike[str]], options: Options) -> Report:
    """Results keep their standing, unless `options` has a gate by which to judge them again."""
    if not sources:
        raise ValueError("there is no report to merge")
    gate = Gate(options) if options.baseline or options.allow or options.fail_on else None
    parts: list[Report] = []
    unreadable = []
    for source in sources:
        try:
            part = source if isinstance(source, Report) else load(Path(source))
        except ValueError as error:
            unreadable.append(BadInput(Location(str(source), 1), str(error)))
        else:
            parts += [part] * (part not in parts)  # a glob may name one file twice
    report = _joined(parts)
    report = replace(report, bad_inputs=(*unreadable, *report.bad_inputs))
    if not gate:
        return refuse_if_nothing_was_checked(report)
    judged = gate.judge(report)
    return naming(judged, judged.unchecked[len(report.unchecked) :])


def _joined(parts: Sequence[Report]) -> Report:
    if not parts:
        return Report(results=())
    directory = parts[0].directory
    results = [_seen_from(directory, part, result) for part in parts for result in part.results]
    if len(parts) > 1:  # the same order, however the work was split
        results.sort(key=lambda r: (r.location.file, r.pass_flags, r.location.line))
    versions = _distinct(part.versions.items() for part in parts)
    empty = (part for part in parts if not (part.results or part.ok or part.bad_inputs))
    return Report(
        results=tuple(results),
        # Every shard reads every file, so each reports the same bad input.
        bad_inputs=_distinct(part.bad_inputs for part in parts),
        known_bad_inputs=_distinct(part.known_bad_inputs for part in parts),
        unchecked=_distinct(part.unchecked for part in parts),
        versions={name: " and ".join(v for n, v in versions if n == name) for name, _ in versions},
        command="; ".join(_distinct([part.command] for part in parts if part.command)),
        directory=directory,
        seconds=sum(part.seconds for part in parts),
        interrupted=any(part.interrupted for part in parts),
        notice=" ".join(_distinct([part.notice] for part in parts if part.notice)),
        baseline=", ".join(_distinct([part.baseline] for part in parts if part.baseline)),
        missing=_distinct(part.missing for part in parts),
        exploration=_summed([part.exploration for part in parts if part.exploration]),
        gaps=_distinct(
            [
                *(part.gaps for part in parts),
                ("One of the merged runs checked nothing." for _ in empty),
                _absent_shards(parts),
                _mismatched_shards(parts),
            ]
        ),
    )


def _summed(parts: Sequence[Exploration]) -> Exploration | None:
    if not parts:
        return None
    return Exploration(
        functions=sum(part.functions for part in parts),
        variants=sum(part.variants for part in parts),
        rewritten=sum(part.rewritten for part in parts),
        skipped=sum(part.skipped for part in parts),
        crashes=_distinct(part.crashes for part in parts),
        stopped=_distinct(part.stopped for part in parts),
    )


def _seen_from(directory: str, part: Report, result: Result) -> Result:
    """Jobs may have their checkouts in different places, and a baseline has only one root."""
    file = Path(result.location.file)
    if part.directory == directory or not file.is_relative_to(part.directory):
        return result
    moved = Path(directory, file.relative_to(part.directory))
    return replace(result, location=Location(str(moved), result.location.line))


def _absent_shards(parts: Sequence[Report]) -> Iterator[str]:
    """Several sets of N shards may be merged at once, so each shard must come equally often."""
    seen = Counter(part.shard for part in parts)
    for total in sorted({total for _, total in seen}):
        sets = max(count for (_, each), count in seen.items() if each == total)
        numbers = range(1, min(total, len(parts) + _MOST_NAMED_SHARDS) + 1)
        if absent := [f"{k}/{total}" for k in numbers if seen[k, total] < sets]:
            more = " and more" * (len(numbers) < total)
            yield f"No report was given for shard {', '.join(absent)}{more}."


def _mismatched_shards(parts: Sequence[Report]) -> Iterator[str]:
    """Each result of a run is in one shard, and every other shard counts it as left to that one."""
    seen = Counter(part.shard for part in parts)
    for total in sorted({total for _, total in seen}):
        group = [part for part in parts if part.shard[1] == total]
        copies = [count for (_, each), count in seen.items() if each == total]
        if len(copies) < total or len(set(copies)) > 1 or any(part.interrupted for part in group):
            continue  # already a gap
        own = [sum(not result.variant for result in part.results) for part in group]
        sizes: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        for part, count in zip(group, own, strict=True):
            sizes[part.shard][count + part.left_to_other_shards] += 1
        surplus = sum(part.left_to_other_shards for part in group) - sum(own) * (total - 1)
        differ = surplus or any(each != sizes[1, total] for each in sizes.values())
        # Version 0.1.0 did not count what it left to others.
        is_counted = any(part.results and part.left_to_other_shards for part in group)
        if surplus > 0 or (differ and is_counted):
            yield (
                f"The {total} shards do not add up to one run: they were given different files, "
                "flags or versions of MLIR."
            )


def _distinct(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))
