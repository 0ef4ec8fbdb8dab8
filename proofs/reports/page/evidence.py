"""A pair side by side, with its counterexample: values, float bits and lanes."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from proofs.counterexample import Counterexample, Elements, Shown, ShownBuffer
from proofs.reports import phrases
from proofs.reports.buffers import buffer_columns, buffer_heading, cell_texts
from proofs.reports.page.markup import sentence, tag
from proofs.reports.values import (
    READ_FROM,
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
from proofs.result import Result
from rewrites.claim import Listing
from semantics.concrete import KnownFloat, Poison

_MOST_LINES = 400  # of a listing, around the failing op
_MOST_VALUES = 8  # on one line, which a loop visits often
_MOST_FLOATS = 8
_MOST_LANE_ROWS = 60  # of each side
_HUES = 10


def evidence(result: Result) -> list[Element]:
    found = result.counterexample
    parts = []
    if found:
        where = f"At {result.label}: " if result.label else ""
        parts.append(sentence("p.failure", f"{where}{phrases.failure_text(found)}"))
        if found.difference:
            parts.append(tag("p", phrases.difference_text(found.difference)))
        if found.inputs:
            where = f" in lane {failing_lane(found)}" if found.subgroup_size else ""
            values = (_value(shown, found, with_type=True) for shown in found.inputs)
            parts.append(tag("div.inputs", tag("h3", f"Inputs{where}"), *values))
    elif result.label and result.source_listing:
        parts.append(sentence("p", f"At {result.label}:"))
    if found or result.source_listing:
        source = _side("Source", result.source_listing, found.source if found else (), found)
        target = _side("Target", result.target_listing, found.target if found else (), found)
        parts.append(tag("div.sides", source, target))
    if found and found.buffers:
        parts += [tag("h3", "Memory"), *(tag("div.scroll", _buffer(b)) for b in found.buffers)]
    if found and (floats := _floats(found)) is not None:
        parts += [tag("h3", "Bits"), tag("div.scroll", floats)]
    if found and found.subgroup_size:
        parts += [tag("h3", "Lanes"), tag("div.scroll", _lanes(found))]
    return parts


def _value(shown: Shown, found: Counterexample, *, with_type: bool = False) -> Element:
    elements = in_lane(shown, failing_lane(found))
    name = f"{shown_name(shown)}: {shown.type}" if with_type else shown_name(shown)
    text = "inactive" if elements is None else elements_text(elements, shown.shape)
    look = ".poison" if elements and Poison() in elements else ""
    return tag(f"div.value{look}", tag("span.dim", f"{name} = "), text)


def _side(
    title: str, listing: Listing | None, values: Sequence[Shown], found: Counterexample | None
) -> Element:
    lines = dict(enumerate(listing.text.split("\n"), listing.first_line)) if listing else {}
    by_line = defaultdict(list)
    for shown in values:
        by_line[shown.location.line].append(shown)
        lines.setdefault(shown.location.line, f"  {shown.op}")  # an op of a callee
    failing = found.location.line if found and title == "Target" else None
    if found and failing:
        lines.setdefault(failing, f"  {found.op}")
    numbers = [number for number, text in lines.items() if text.strip()]
    middle = numbers.index(failing) if failing in numbers else 0
    start = max(middle - _MOST_LINES // 2, 0)
    rows = [
        tag(
            "tr.failing" if number == failing else "tr",
            tag("th", str(number)),
            tag("td", tag("code", lines[number]), *_values(by_line[number], found)),
        )
        for number in numbers[start : start + _MOST_LINES]
    ]
    hidden = len(numbers) - len(rows)
    more = tag("p.dim", f"and {phrases.counted(hidden, 'more line')}") if hidden else ""
    return tag("section", tag("h3", title), tag("table.listing", *rows), more)


def _values(values: list[Shown], found: Counterexample | None) -> list[Element]:
    if not found:
        return []
    if (hidden := len(values) - _MOST_VALUES) <= 0:
        return [_value(shown, found) for shown in values]
    half = _MOST_VALUES // 2
    gap = tag("div.value.dim", f"... {hidden} more ...")
    return [*_values(values[:half], found), gap, *_values(values[-half:], found)]


def _floats(found: Counterexample) -> Element | None:
    """The float inputs, then the two results with the bits that differ marked."""
    difference = found.difference
    rows = []
    for shown in found.inputs:
        elements = in_lane(shown, failing_lane(found)) or ()
        if len(elements) == 1 and isinstance(elements[0], KnownFloat):
            rows.append(_float_row(shown.name, elements[0], 0))
    del rows[_MOST_FLOATS:]
    sides = {"source": difference.source, "target": difference.target} if difference else {}
    results = {side: each for side, each in sides.items() if isinstance(each, KnownFloat)}
    differing = results["source"].bits ^ results["target"].bits if len(results) == 2 else 0
    rows += [_float_row(side, number, differing) for side, number in results.items()]
    titles = (tag("th", title) for title in ("", "sign", "exponent", "mantissa", "value"))
    return tag("table.bits", tag("tr", *titles), *rows) if rows else None


def _float_row(name: str, number: KnownFloat, differing: int) -> Element:
    format = number.format
    magnitude = format.exponent_bits + format.mantissa_bits
    fields = {
        "sign": range(magnitude, format.width),
        "exponent": range(format.mantissa_bits, magnitude),
        "mantissa": range(format.mantissa_bits),
    }

    def digit(position: int) -> Element | str:
        text = str(number.bits >> position & 1)
        return tag("mark", text) if differing >> position & 1 else text

    cells = (tag(f"td.{field}", *map(digit, reversed(bits))) for field, bits in fields.items())
    return tag("tr", tag("th", name), *cells, tag("td", element_text(number)))


def _buffer(buffer: ShownBuffer) -> Element:
    rows = [tag("tr", *(tag("th.dim", column) for column in buffer_columns(buffer)))]
    for cell in buffer.cells:
        texts = (tag("td", text) for text in cell_texts(cell))
        rows.append(tag("tr.failure" if cell.differs else "tr", *texts))
    return tag("table.bits", tag("caption", buffer_heading(buffer)), *rows)


def _lanes(found: Counterexample) -> Element:
    """Equal values share a colour. Neighbouring lanes that agree throughout share a column."""
    spans = lane_spans(found)
    hues: dict[Elements, int] = {}

    def cell(shown: Shown, lane: int) -> Element:
        elements = in_lane(shown, lane)
        if elements is None:
            return tag("td.inactive", title="inactive")
        look = (
            "poison"
            if Poison() in elements
            else f"hue{hues.setdefault(elements, len(hues)) % _HUES}"
        )
        text = elements_text(elements, shown.shape, short_text)
        return tag(f"td.{look}", text, title=elements_text(elements, shown.shape))

    heads = (
        tag("th.failing" if span.start in found.failing_lanes else "th", span_text(span))
        for span in spans
    )
    rows = [tag("tr", tag("th"), tag("th", "lane"), *heads)]
    for side, values in ("input", found.inputs), ("source", found.source), ("target", found.target):
        for position, shown in enumerate(values[-_MOST_LANE_ROWS:]):
            name = tag("th", shown_name(shown), title=shown.op)
            names = tag("th", "" if position else side), name
            cells = (cell(shown, span.start) for span in spans)
            rows.append(tag("tr" if position else "tr.first", *names, *cells))
            if any(lane is not None for lane in shown.read_from):
                sources = (tag("td.dim", read_text(shown, span) or "") for span in spans)
                rows.append(tag("tr.reads", tag("th"), tag("th.dim", READ_FROM), *sources))
    legend = "Red lanes fail. Equal values share a colour; hatched is inactive; i is the lane."
    return tag("table.lanes", tag("caption.dim", legend), *rows)
