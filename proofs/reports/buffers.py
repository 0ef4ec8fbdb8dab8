"""A counterexample's buffers, as a heading and a table each, for every format to lay out."""

from proofs.counterexample import MemoryCell, ShownBuffer
from proofs.reports.phrases import counted
from proofs.reports.style import Cell, Style
from proofs.reports.values import compact_text


def buffer_heading(buffer: ShownBuffer) -> str:
    """`buffer of %a`, or `buffer shared by %a and %b, of 16 bytes`."""
    *others, last = buffer.memrefs
    text = f"buffer shared by {', '.join(others)} and {last}" if others else f"buffer of {last}"
    if buffer.size is not None:
        text += f", of {counted(buffer.size, 'byte')}"
    return (
        f"{text} ({counted(buffer.omitted, 'more scalar')} not shown)" if buffer.omitted else text
    )


def buffer_columns(buffer: ShownBuffer) -> list[str]:
    is_compared = any(cell.source is not None for cell in buffer.cells)
    return ["byte", "element", "type", "on entry", *(("source", "target") if is_compared else ())]


def cell_texts(cell: MemoryCell) -> list[str]:
    values = (value for value in (cell.initial, cell.source, cell.target) if value is not None)
    return [str(cell.address), " = ".join(cell.names), cell.type, *map(compact_text, values)]


def buffer_lines(buffer: ShownBuffer, style: Style) -> list[str]:
    rows = [[Cell(column, "dim") for column in buffer_columns(buffer)] + [Cell("")]]
    for cell in buffer.cells:
        look = "red" if cell.differs else ""
        rows.append([Cell(text, look) for text in (*cell_texts(cell), "<--" * cell.differs)])
    heading = style.paint(buffer_heading(buffer), "bold")
    return [heading, *(f"  {line}" for line in style.columns(rows))]
