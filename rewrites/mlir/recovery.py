"""Reads what is valid in a chunk, so that one bad function loses no other."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from rewrites.mlir.lexing import blank_spans
from rewrites.mlir.module import Module
from rewrites.mlir.outline import Outline, Span
from rewrites.text import Chunk, InputError

_MAX_ERRORS_PER_CHUNK = 20  # each costs another parse


@dataclass(frozen=True)
class Rejection:
    error: InputError
    functions: list[tuple[str, Span]] = field(default_factory=list)  # lost to it


def recover(
    chunk: Chunk,
    result: Module | InputError,
    read: Callable[[Chunk], Module | InputError],
    partner: Callable[[str], str | None] = lambda name: None,
) -> tuple[Module | None, list[Rejection]]:
    """After a first `result`, drop each function that is rejected, with its partner, and reread."""
    rejections: list[Rejection] = []
    while isinstance(result, InputError):
        outline = Outline(chunk)
        names = {
            name
            for name, (start, end) in outline.functions
            if outline.line_of(start) <= (result.line or 0) <= outline.line_of(end)
        }
        names |= {partner(name) or name for name in names}
        lost = [(name, span) for name, span in outline.functions if name in names]
        if len(lost) in (0, len(outline.functions)) or len(rejections) == _MAX_ERRORS_PER_CHUNK:
            return None, [*rejections, Rejection(result, outline.functions)]
        rejections.append(Rejection(result, lost))
        chunk = replace(chunk, text=blank_spans(chunk.text, [span for _, span in lost]))
        result = read(chunk)
    return result, rejections
