"""The user's text: reading a file, and cutting it into chunks that remember their lines."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from rewrites.claim import BadInput
from rewrites.limits import MAX_FILE_BYTES
from semantics.ir import Location

SPLIT_MARKER = "// -----"
TOO_LARGE = f"the input is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"

_BYTECODE_MAGIC = b"ML\xefR".decode(errors="surrogateescape")
_DUMP_HEADER = re.compile(r"(?m)^// -----// IR Dump (?:After|Before) ")


class InputError(Exception):
    """Something wrong with the input, at a line of its file if that is known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line


class OverLimit(InputError):
    """The input is past one of the stated limits."""


class TimedOut(InputError):
    """A program ran out of time on the input."""


class Crashed(InputError):
    """A program died on the input, or ended with neither output nor a diagnostic."""


@dataclass(frozen=True)
class Chunk:
    """Consecutive lines of a file."""

    text: str
    file: str
    first_line: int = 1

    def at(self, line: int | None = None) -> Location:
        return Location(self.file, line or self.first_line)

    def bad_input(self, error: InputError) -> BadInput:
        return BadInput(self.at(error.line), error.message)

    def split(self, marker: str = SPLIT_MARKER) -> list["Chunk"]:
        """The parts between the lines that hold just the marker."""
        chunks, line = [], self.first_line
        for text in _marker_line(marker).split(self.text):
            chunks.append(Chunk(text, self.file, line))
            line += text.count("\n") + 1
        return chunks


def is_split_marker(line: str) -> bool:
    return bool(_marker_line(SPLIT_MARKER).fullmatch(line))


def _marker_line(marker: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[ \t]*{re.escape(marker)}-*[ \t]*(?:\n|\Z)")


@dataclass(frozen=True)
class Text:
    """Input that is in no file that a worker could open: standard input, or a caller's string."""

    text: str
    name: str

    def __str__(self) -> str:
        return self.name


Source: TypeAlias = Path | Text


def read_text(file: Path | int) -> str:
    """The file or descriptor with every byte kept, or enough of it to see that it is too large."""
    is_ours = isinstance(file, Path)
    try:
        with open(
            file, encoding="utf-8", errors="surrogateescape", newline="", closefd=is_ours
        ) as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from error


def source_text(source: Source) -> str:
    return source.text if isinstance(source, Text) else read_text(source)


def bytecode_in(text: str) -> bytes | None:
    """The bytes that were read, if they are MLIR bytecode."""
    if not text.startswith(_BYTECODE_MAGIC):
        return None
    if len(text) > MAX_FILE_BYTES:
        raise OverLimit(TOO_LARGE)
    return text.encode(errors="surrogateescape")


def whole_text(text: str, file: str) -> Chunk:
    """The text as one chunk, with plain line ends."""
    if len(text) > MAX_FILE_BYTES:
        raise OverLimit(TOO_LARGE)
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if odd := re.search("[\0\ud800-\udfff]", text):
        line = text.count("\n", 0, odd.start()) + 1
        raise InputError("the input is binary or not UTF-8; it must be MLIR text", line)
    if not text.strip():
        raise InputError("the input is empty")
    if len(headers := list(_DUMP_HEADER.finditer(text))) > 1:
        raise InputError(
            "this is a dump of the IR at several passes (--mlir-print-ir-after-all); save two of "
            "its parts as files for `compare`, or let `opt` run the passes",
            text.count("\n", 0, headers[1].start()) + 1,
        )
    return Chunk(text, file)


def bad_source(source: Source, error: InputError) -> BadInput:
    return BadInput(Location(str(source), error.line or 1), error.message)
