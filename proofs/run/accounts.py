"""A family's instances in a sentence: `refuted at i1; proved at i2..i64`."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from proofs.reports.phrases import counted
from proofs.reports.values import consecutive_spans
from proofs.result import Instance
from rewrites.claim import Verdict

_Row: TypeAlias = tuple[str, ...]  # a label, with one part for each FORALL

_MOST_CHARACTERS = 1000  # of the labels of one verdict; Result.instances has them all
_MOST_PROVED_CHARACTERS = 80
_MOST_COMPLETIONS = 8
_AXIS_COMMA = re.compile(r", (?![^<(]*[>)])")  # not the one in tuple<i8, i8>
_AROUND_WIDTH = re.compile(r"(|.*[<x])([su]?i)(\d{1,9})(>*)")


def family_account(instances: Sequence[Instance], order: Sequence[Verdict], skipped: int) -> str:
    parts = []
    for verdict in order:
        if alike := [instance for instance in instances if instance.verdict is verdict]:
            parts.append(f"{verdict} at {_where(alike, len(instances))}{_reasons(alike)}")
    if skipped:
        parts.append(f"{skipped:,} skipped as ill-typed")
    return "; ".join(parts)


def completions_account(instances: Sequence[Instance]) -> str:
    unsound = sum(instance.verdict is Verdict.REFUTED for instance in instances)
    proved = [instance.label for instance in instances if instance.verdict is Verdict.PROVED]
    account = f"the CHECK lines are too loose: they accept {counted(len(instances), 'program')}"
    account += f", of which {unsound} {'is' if unsound == 1 else 'are'} unsound"
    undecided = [one for one in instances if one.verdict not in (Verdict.PROVED, Verdict.REFUTED)]
    if undecided:
        account += f" and {len(undecided)} undecided{_reasons(undecided)}"
    if proved:
        account += f"; proved with {', or '.join(proved[:_MOST_COMPLETIONS])}"
        account += f" and more ({len(proved)} in all)" * (len(proved) > _MOST_COMPLETIONS)
    return account


def _reasons(instances: Sequence[Instance]) -> str:
    reasons = list(dict.fromkeys(instance.reason for instance in instances if instance.reason))
    return f" ({reasons[0]}{', among other reasons' * (len(reasons) > 1)})" if reasons else ""


def _where(alike: Sequence[Instance], total: int) -> str:
    """What fails is named. What is proved is counted, unless naming it is as brief."""
    text, count = ", ".join(collapse([instance.label for instance in alike])), len(alike)
    if len(text) > _MOST_PROVED_CHARACTERS and count == total > 1:
        return f"all {count:,} instances"
    if len(text) > _MOST_PROVED_CHARACTERS and alike[0].verdict is Verdict.PROVED:
        return f"{count:,} of {total:,} instances"
    if len(text) > _MOST_CHARACTERS:
        return f"{text[:_MOST_CHARACTERS].rpartition(' ')[0]} ... ({count:,} in all)"
    return text


def collapse(labels: Sequence[str]) -> list[str]:
    """Widths become ranges, `i2..i64`, and tuples that differ in one place `(a | b, f32)`."""
    rows = [tuple(_AXIS_COMMA.split(label)) for label in labels]
    axes = range(min(map(len, rows), default=0))
    for axis in reversed(axes):
        rows = list(_with_ranges(rows, axis))
    if len(axes) < 2:
        return [", ".join(row) for row in rows]
    for axis in reversed(axes):
        rows = list(_with_alternatives(rows, axis))
    return [f"({', '.join(row)})" for row in rows]


def _with_alternatives(rows: Sequence[_Row], axis: int) -> Iterator[_Row]:
    groups: dict[tuple[_Row, _Row], list[str]] = {}
    for row in rows:
        groups.setdefault((row[:axis], row[axis + 1 :]), []).append(row[axis])
    return ((*left, " | ".join(parts), *right) for (left, right), parts in groups.items())


def _with_ranges(rows: Sequence[_Row], axis: int) -> Iterator[_Row]:
    groups: dict[tuple[_Row, str, str, str, _Row], list[int]] = {}
    for row in rows:
        found = _AROUND_WIDTH.fullmatch(row[axis])
        before, kind, width, after = found.groups() if found else (row[axis], "", "", "")
        widths = groups.setdefault((row[:axis], before, kind, after, row[axis + 1 :]), [])
        widths += [int(width)] if width else []
    for (left, before, kind, after, right), widths in groups.items():
        texts = [text for span in consecutive_spans(widths) for text in _span_texts(kind, span)]
        yield from ((*left, f"{before}{text}{after}", *right) for text in texts or [""])


def _span_texts(kind: str, widths: range) -> list[str]:
    if len(widths) > 2:
        return [f"{kind}{widths[0]}..{kind}{widths[-1]}"]
    return [f"{kind}{width}" for width in widths]
