"""A counterexample's values as lines of text: one row for each SSA value."""

from collections.abc import Sequence
from typing import NamedTuple

from proofs.counterexample import Counterexample, Elements, Failure, Shown
from proofs.reports.phrases import counted
from proofs.reports.style import Cell, Style
from proofs.reports.values import (
    INACTIVE,
    READ_FROM,
    Writer,
    compact_text,
    element_text,
    elements_text,
    failing_lane,
    in_lane,
    lane_spans,
    read_text,
    short_text,
    shown_name,
    span_text,
)
from semantics.concrete import KnownText, Poison

_MOST_ROWS = 200  # of each side
_MOST_LANE_TABLES = 3


class _Row(NamedTuple):
    side: str  # on the first row of each side only
    shown: Shown
    fails: bool
    skipped_before: int = 0
    shows_reads: bool = False  # it holds the lanes that the value above was read from

    @property
    def heading(self) -> list[Cell]:
        if self.shows_reads:
            return [Cell(""), Cell(f" {READ_FROM}", "dim"), Cell("")]
        name = Cell(shown_name(self.shown), "bold red" if self.fails else "")
        return [Cell(self.side, "bold"), name, Cell(self.shown.type, "dim")]

    @property
    def origin(self) -> Cell:
        if self.shows_reads:
            return Cell("")
        return Cell(f"{self.shown.op} <--", "red") if self.fails else Cell(self.shown.op, "dim")

    def cell(self, span: range, write: Writer) -> Cell:
        if self.shows_reads:
            return Cell(read_text(self.shown, span) or "", "dim")
        return _value(self.shown, span.start, write)


def trace_lines(counterexample: Counterexample, style: Style) -> list[str]:
    rows = _rows(counterexample, style)
    if counterexample.subgroup_size:
        return _lane_tables(counterexample, rows, style)
    cells = [[*row.heading, _value(row.shown, 0, element_text), row.origin] for row in rows]
    return _with_gaps(rows, style.columns(cells), style)


def _rows(counterexample: Counterexample, style: Style) -> list[_Row]:
    rows = []
    target = counterexample.target
    if counterexample.failure is Failure.NEW_UB:
        target = (*target, _undefined(counterexample))
        blamed: int | None = len(target) - 1
    else:
        blamed = _blamed_position(counterexample)
    sides = {"input": counterexample.inputs, "source": counterexample.source, "target": target}
    for side, values in sides.items():
        skipped = 0
        for position, shown in enumerate(values):
            fails = side == "target" and position == blamed
            from_end = min(position, len(values) - 1 - position)
            if style.verbose or fails or from_end < _MOST_ROWS // 2:
                rows.append(_Row("" if position else side, shown, fails, skipped))
                skipped = 0
                if any(lane is not None for lane in shown.read_from):
                    rows.append(_Row("", shown, fails, shows_reads=True))
            else:
                skipped += 1
    return rows


def _undefined(found: Counterexample) -> Shown:
    """The op with UB gives no value, so the trace lacks it."""
    lanes = range(found.subgroup_size or 1)
    failing = found.failing_lanes or lanes
    values = tuple((KnownText("UB" if lane in failing else ""),) for lane in lanes)
    return Shown("", "", found.op, found.location, values)


def _blamed_position(found: Counterexample) -> int | None:
    """An op in a loop has many values: poison starts at its first, a wrong result is its last."""
    lane = failing_lane(found)
    made = {
        position: elements
        for position, shown in enumerate(found.target)
        if (shown.op, shown.location) == (found.op, found.location)
        and (elements := in_lane(shown, lane)) is not None
    }
    wrong = found.difference.target if found.difference else None
    positions = [position for position, elements in made.items() if wrong in elements] or made
    return (min if found.failure is Failure.NEW_POISON else max)(positions, default=None)


def _with_gaps(rows: Sequence[_Row], lines: Sequence[str], style: Style) -> list[str]:
    joined = []
    for row, line in zip(rows, lines, strict=True):
        if row.skipped_before:
            gap = f"... {counted(row.skipped_before, 'more value')} (--verbose shows them)"
            joined.append(style.paint(gap, "dim"))
        joined.append(line)
    return joined


def _value(shown: Shown, lane: int, write: Writer) -> Cell:
    elements = in_lane(shown, lane)
    return Cell(elements_text(elements, shown.shape, write), _look(elements))


def _look(elements: Elements | None) -> str:
    if elements is None:
        return "dim"
    return "magenta" if Poison() in elements else ""


def _lane_tables(counterexample: Counterexample, rows: Sequence[_Row], style: Style) -> list[str]:
    """Lanes across and values down, in as many tables as the width makes necessary."""
    spans = lane_spans(counterexample)
    failing = set(counterexample.failing_lanes)
    blank = Cell("")
    heads = [[Cell("lane", "bold"), blank, blank], *(row.heading for row in rows)]
    origins = [blank, *(row.origin for row in rows)]
    room = style.width - sum(_width(column) for column in (*zip(*heads, strict=True), origins))

    def columns(write: Writer) -> dict[range, list[Cell]]:
        return {
            span: [
                Cell(f"{span_text(span)}*", "bold red")
                if span.start in failing
                else Cell(span_text(span), "bold"),
                *(row.cell(span, write) for row in rows),
            ]
            for span in spans
        }

    lanes = columns(compact_text)
    if sum(map(_width, lanes.values())) > room:
        lanes = columns(short_text)
    tables = _split(lanes, room)
    if not style.verbose:
        telling = sorted(tables, key=lambda table: not any(span.start in failing for span in table))
        tables = sorted(telling[:_MOST_LANE_TABLES], key=lambda table: table[0].start)

    lines = []
    for table in tables:
        cells = [
            [*head, *(lanes[span][line] for span in table), origins[line]]
            for line, head in enumerate(heads)
        ]
        header, *body = style.columns(cells)
        lines += [header, *_with_gaps(rows, body, style)]
    legend = ["* fails"] * bool(failing)
    if any(None in row.shown.lanes for row in rows):
        legend.append(f"{INACTIVE} is inactive")
    if any(row.shows_reads and "i" in row.cell(s, short_text).text for row in rows for s in spans):
        legend.append("i is the lane itself")
    if hidden := spans[-1].stop - sum(len(span) for table in tables for span in table):
        legend.append(f"--verbose shows {counted(hidden, 'more lane')}")
    return [*lines, style.paint(f"({'; '.join(legend)})", "dim")] if legend else lines


def _width(column: Sequence[Cell]) -> int:
    return max(len(cell.text) for cell in column) + 2


def _split(lanes: dict[range, list[Cell]], room: int) -> list[list[range]]:
    tables: list[list[range]] = []
    left = 0
    for span, column in lanes.items():
        if _width(column) > left:
            tables.append([])
            left = room
        tables[-1].append(span)
        left -= _width(column)
    return tables
