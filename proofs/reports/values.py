"""How every format writes the values of a counterexample."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from typing import TypeAlias

from proofs.counterexample import Counterexample, Elements, Shown
from semantics.concrete import Element, KnownFloat, KnownInt, KnownText, Poison

Writer: TypeAlias = Callable[[Element], str]

INACTIVE = "."
MOST_ELEMENTS = 16
_MOST_LANE_VALUES = 4
_SMALL = 1024


def value_text(element: Element) -> str:
    """`-1`, `true`, `0.1` or `poison`."""
    match element:
        case Poison():
            return "poison"
        case KnownInt(width=1):
            return "true" if element.bits else "false"
        case KnownInt():
            return str(Decimal(element.signed))  # str() refuses integers of over 4,300 digits
        case KnownFloat():
            return element.format.decimal(element.bits)
        case KnownText():
            return element.text


def bits_text(element: Element) -> str:
    """The bits of a number in hex, at its full width; empty for anything else."""
    if not isinstance(element, KnownInt | KnownFloat):
        return ""
    width = element.width if isinstance(element, KnownInt) else element.format.width
    return f"0x{element.bits:0{(width + 3) // 4}x}" if width > 1 else ""


def element_text(element: Element) -> str:
    """`-1 (0xff)`, `1.0 (0x3c00)`, `true` or `poison`."""
    value, bits = value_text(element), bits_text(element)
    return f"{value} ({bits})" if bits else value


def short_text(element: Element, *, every_nan: bool = False) -> str:
    """Without bits, but for an unusual NaN: shrinking keeps one only if the failure needs it."""
    if isinstance(element, KnownFloat) and element.format.is_nan(element.bits):
        return element_text(element) if every_nan or element.bits != element.format.nan else "NaN"
    return value_text(element)


def compact_text(element: Element) -> str:
    """With bits only where they add something: not for a small integer."""
    is_small = isinstance(element, KnownInt) and abs(element.signed) < _SMALL
    return value_text(element) if is_small else element_text(element)


def elements_text(
    elements: Elements | None, shape: tuple[int, ...] | None, write: Writer = element_text
) -> str:
    """One lane's value: a scalar, `splat 0`, or a list in which equal neighbours are counted."""
    if elements is None:
        return INACTIVE
    if shape is None and len(elements) == 1:
        return write(elements[0])
    if shape is not None and 0 in shape:
        return "[]"
    runs = equal_runs(elements)
    if len(runs) == 1 and any(extent > 1 for extent in shape or ()):
        return f"splat {write(elements[0])}"
    parts = []
    for run in runs[:MOST_ELEMENTS]:
        text = write(elements[run.start])
        parts += [text] * len(run) if len(run) < 4 else [f"{text} x {len(run)}"]
    if len(runs) > MOST_ELEMENTS:
        parts.append(f"and {len(elements) - runs[MOST_ELEMENTS].start} more")
    return f"[{', '.join(parts)}]"


def shown_name(shown: Shown) -> str:
    """`%x`, or `%x (trip 2)` inside a loop."""
    trips = ".".join(str(trip + 1) for trip in shown.iteration)
    return f"{shown.name} (trip {trips})" if trips else shown.name


def equal_runs(items: Iterable[object]) -> list[range]:
    """The positions of each run of equal neighbours."""
    runs: list[range] = []
    for _, run in groupby(items):
        start = runs[-1].stop if runs else 0
        runs.append(range(start, start + sum(1 for _ in run)))
    return runs


def lane_runs(counterexample: Counterexample) -> list[range]:
    """The runs of neighbouring lanes that agree on every value, and on whether they fail."""
    rows = (*counterexample.inputs, *counterexample.source, *counterexample.target)
    return equal_runs(
        (lane in counterexample.failing_lanes, [in_lane(row, lane) for row in rows])
        for lane in range(counterexample.subgroup_size or 1)
    )


def failing_lane(counterexample: Counterexample) -> int:
    return next(iter(counterexample.failing_lanes), 0)


def across_lanes(shown: Shown, failing: int, write: Writer = element_text) -> str:
    """`1` if the active lanes agree, or else `1 in lane 0 and 0 in lanes 1-31`."""
    lanes: dict[Elements, list[int]] = {}
    for lane, elements in enumerate(shown.lanes):
        if elements is not None:
            lanes.setdefault(elements, []).append(lane)
    if len(lanes) < 2:
        return elements_text(next(iter(lanes), None), shown.shape, write)
    kept = sorted(lanes, key=lambda value: failing not in lanes[value])[:_MOST_LANE_VALUES]
    parts = [
        f"{elements_text(value, shown.shape, write)} in {lanes_text(lanes[value])}"
        for value in lanes
        if value in kept
    ]
    return " and ".join(parts + ["more"] * (len(lanes) > len(kept)))


def in_lane(shown: Shown, lane: int) -> Elements | None:
    return shown.lanes[lane if len(shown.lanes) > 1 else 0]


def run_text(run: range) -> str:
    return str(run.start) if len(run) == 1 else f"{run.start}-{run[-1]}"


def consecutive_runs(numbers: Sequence[int]) -> list[range]:
    runs = equal_runs(number - position for position, number in enumerate(numbers))
    return [range(numbers[run.start], numbers[run[-1]] + 1) for run in runs]


def lanes_text(lanes: Sequence[int]) -> str:
    """`lane 3` or `lanes 0, 2-31`."""
    spans = map(run_text, consecutive_runs(lanes))
    return f"{'lane' if len(lanes) == 1 else 'lanes'} {', '.join(spans)}"
