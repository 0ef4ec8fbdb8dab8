"""How every format writes the values of a counterexample."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from math import prod
from typing import TypeAlias

from proofs.counterexample import Counterexample, Elements, Shown
from semantics.concrete import Element, KnownFloat, KnownInt, KnownText, Poison

Writer: TypeAlias = Callable[[Element], str]

INACTIVE = "."
READ_FROM = "reads lane"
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
    spans = equal_spans(elements)
    count = prod(shape) if shape and len(elements) > 1 else len(elements)  # some may be left out
    if len(spans) == 1 and count == len(elements) and any(extent > 1 for extent in shape or ()):
        return f"splat {write(elements[0])}"
    parts = []
    for span in spans[:MOST_ELEMENTS]:
        text = write(elements[span.start])
        parts += [text] * len(span) if len(span) < 4 else [f"{text} x {len(span)}"]
    if (listed := spans[:MOST_ELEMENTS][-1].stop if spans else 0) < count:
        parts.append(f"and {count - listed} more")
    return f"[{', '.join(parts)}]"


def shown_name(shown: Shown) -> str:
    """`%x`, or `%x (trip 2)` inside a loop."""
    trips = ".".join(str(trip + 1) for trip in shown.iteration)
    return f"{shown.name} (trip {trips})" if trips else shown.name


def equal_spans(items: Iterable[object]) -> list[range]:
    """The positions of each span of equal neighbours."""
    spans: list[range] = []
    for _, span in groupby(items):
        start = spans[-1].stop if spans else 0
        spans.append(range(start, start + sum(1 for _ in span)))
    return spans


def lane_spans(counterexample: Counterexample) -> list[range]:
    """The spans of neighbouring lanes that agree on every value, and on whether they fail.

    Within a span, one rule says which lane each value was read from.
    """
    rows = (*counterexample.inputs, *counterexample.source, *counterexample.target)
    alike = equal_spans(
        (lane in counterexample.failing_lanes, [in_lane(row, lane) for row in rows])
        for lane in range(counterexample.subgroup_size or 1)
    )
    reading = [row for row in rows if row.read_from]
    spans: list[range] = []
    for span in alike:
        start = span.start
        for end in span[1:]:
            if any(read_text(row, range(start, end + 1)) is None for row in reading):
                spans.append(range(start, end))
                start = end
        spans.append(range(start, span.stop))
    return spans


def read_text(shown: Shown, span: range) -> str | None:
    """The lane that these lanes read: `3`, or `i+1` or `i^4` for lane i. None if no rule fits."""
    first, sources = shown.read_from[span.start], shown.read_from[span.start : span.stop]
    if len(set(sources)) == 1:
        return "" if first is None else str(first)
    if first is None:
        return None
    shift, flip = first - span.start, first ^ span.start
    if sources == tuple(lane + shift for lane in span):
        return f"i{shift:+}" if shift else "i"
    return f"i^{flip}" if sources == tuple(lane ^ flip for lane in span) else None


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


def span_text(span: range) -> str:
    return str(span.start) if len(span) == 1 else f"{span.start}-{span[-1]}"


def consecutive_spans(numbers: Sequence[int]) -> list[range]:
    spans = equal_spans(number - position for position, number in enumerate(numbers))
    return [range(numbers[span.start], numbers[span[-1]] + 1) for span in spans]


def lanes_text(lanes: Sequence[int]) -> str:
    """`lane 3` or `lanes 0, 2-31`."""
    spans = map(span_text, consecutive_spans(lanes))
    return f"{'lane' if len(lanes) == 1 else 'lanes'} {', '.join(spans)}"
