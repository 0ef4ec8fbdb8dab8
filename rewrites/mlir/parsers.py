"""The MLIR that parses for `check`, `compare` and `review`: the user's, or the bundled one."""

from collections.abc import Sequence
from dataclasses import dataclass

from rewrites.mlir import bundled
from rewrites.mlir.module import Module
from rewrites.mlir.tool import Tool, find_tool
from rewrites.text import Chunk, InputError, Source, bytecode_in, source_text, whole_text

_LAUNCH_SECONDS = 30  # --timeout is about proofs, and must not make a file unreadable


@dataclass(frozen=True)
class Parser:
    tool: Tool | None = None

    @classmethod
    def named(cls, program: str | None) -> "Parser":
        return cls(None if program is None else find_tool(program, _LAUNCH_SECONDS))

    @property
    def name(self) -> str:
        return self.tool.name if self.tool else "the bundled MLIR"

    def load(self, source: Source) -> Chunk:
        """The whole file as text. Bytecode is printed first, and its lines are those printed."""
        text = source_text(source)
        if bytecode := bytecode_in(text):
            text = (self.tool or bundled).print_bytecode(bytecode)
        return whole_text(text, str(source))

    def read_each(self, chunks: Sequence[Chunk]) -> list[Module | InputError]:
        return self.tool.read(chunks) if self.tool else list(map(bundled.try_read, chunks))

    def try_read(self, chunk: Chunk) -> Module | InputError:
        return self.read_each([chunk])[0]

    def read(self, chunk: Chunk) -> Module:
        if isinstance(module := self.try_read(chunk), InputError):
            raise module
        return module
