"""A program like mlir-opt, run on many chunks at once and never through a shell."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from rewrites.mlir import bundled
from rewrites.mlir.guards import check_size
from rewrites.mlir.module import Module
from rewrites.mlir.outline import Outline
from rewrites.mlir.output import module_in, moved_up
from rewrites.mlir.wide_floats import with_exact_floats
from rewrites.text import SPLIT_MARKER, Chunk, Crashed, InputError, OverLimit, TimedOut

GENERIC_FORM = "--mlir-print-op-generic"

T = TypeVar("T")

# A batch is small enough to take a fraction of a second, so that only a hang exceeds the timeout.
_BATCH_CHUNKS = 100
_BATCH_CHARACTERS = 2**18
_MOST_HANGS = 8  # each costs a whole timeout
_ALWAYS = ("--allow-unregistered-dialect", "--mlir-print-local-scope")
_ERROR = re.compile(r"(?m)^(?:<stdin>:(\d+):\d+: )?.*?error: (.*)")
_BAD_FLAG = re.compile(
    r"Unknown command line argument '.*?'|for the -.* option.*|no such option.*|failed to add.*"
    r"|'.*' does not refer to a registered pass.*|expected pass pipeline.*|can't run '.*"
)


@dataclass(frozen=True)
class Abilities:
    """What a program's `--help` lists."""

    dialects: frozenset[str]
    passes: frozenset[str]


@dataclass(frozen=True)
class Tool:
    path: str
    timeout: float
    setup: tuple[str, ...] = ()  # flags that it needs even to parse, such as a dialect plugin
    hint: str = ""  # what to try if it lacks a pass

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def abilities(self) -> Abilities:
        return _abilities(replace(self, timeout=max(self.timeout, 5)))

    def read(self, chunks: Sequence[Chunk]) -> list[Module | InputError]:
        """Parse and verify each chunk. Nothing is folded."""
        outlines = [_checked_outline(chunk) for chunk in chunks]
        codes = [outline.code for outline in outlines if isinstance(outline, Outline)]
        outputs = iter(self.run(codes, (GENERIC_FORM, "--mlir-print-debuginfo")))
        return [
            self.module(outline, next(outputs)) if isinstance(outline, Outline) else outline
            for outline in outlines
        ]

    def module(self, outline: Outline, output: str | InputError) -> Module | InputError:
        if isinstance(output, InputError):
            line = output.line and outline.chunk.first_line + output.line - 1
            return type(output)(output.message, line)
        try:
            return Module(outline, output, self.knows)
        except InputError as error:
            return error

    def knows(self, name: str) -> bool:
        """A dialect, or an op of one."""
        return _knows_op(self, name) if "." in name else name in self.abilities.dialects

    def check_flags(self, flags: Sequence[str]) -> None:
        """Flags that the program does not understand are one error, not one for each function."""
        try:
            done = self.launch(flags, "")
        except InputError:
            return
        if done.returncode == 1 and (complaint := _BAD_FLAG.search(done.stderr)):
            raise InputError(f"{self.name} rejects the flags{self.hint}: {complaint[0].strip()}")

    def print_bytecode(self, bytecode: bytes) -> str:
        text = self._run_alone(bytecode.decode(errors="surrogateescape"), ())
        if isinstance(text, InputError):
            raise text
        return with_exact_floats(text)

    def run(self, texts: Sequence[str], flags: Sequence[str]) -> list[str | InputError]:
        """The output for each text: from one launch a batch, and one more for each that fails."""
        outputs: list[str | InputError] = []
        hangs = 0
        for batch in batches(texts, len):
            together = (
                self._run_together(batch, flags) if hangs < _MOST_HANGS else [""] * len(batch)
            )
            for text, output in zip(batch, together, strict=True):
                if output:
                    outputs.append(output)
                elif hangs < _MOST_HANGS:
                    outputs.append(self._run_alone(text, flags))
                    hangs += isinstance(outputs[-1], TimedOut)
                else:
                    why = f"{self.name} did not finish on {hangs} others, and was not run on this"
                    outputs.append(TimedOut(why))
        return outputs

    def run_once(self, texts: Sequence[str], flags: Sequence[str]) -> list[str]:
        """The outputs of one launch: empty for a rejected text, and too few if the program dies."""
        text = f"\n{SPLIT_MARKER}\n".join(map(self._prepared, texts))
        done = self.launch([*_ALWAYS, "--split-input-file", *flags], text)
        outputs = re.split(rf"(?m)^{SPLIT_MARKER}\n", done.stdout)
        if done.returncode not in (0, 1) or len(outputs) != len(texts):
            outputs = outputs[:-1] if len(outputs) <= len(texts) else []
        return [_result_in(output, flags) for output in outputs]

    def _prepared(self, text: str) -> str:
        return text

    def _run_together(self, texts: Sequence[str], flags: Sequence[str]) -> list[str]:
        """Nothing for a text that must be run alone."""
        if len(texts) < 2:
            return [""] * len(texts)
        separator = f"\n{SPLIT_MARKER}\n"
        try:
            done = self.launch([*_ALWAYS, "--split-input-file", *flags], separator.join(texts))
        except InputError:  # halving would wait for a hang again at each step
            return [""] * len(texts)
        outputs = re.split(rf"(?m)^{SPLIT_MARKER}\n", done.stdout)
        if done.returncode not in (0, 1) or len(outputs) != len(texts):
            halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
            return [output for half in halves for output in self._run_together(half, flags)]
        lines_before = 0
        for index, text in enumerate(texts):
            outputs[index] = moved_up(_result_in(outputs[index], flags), lines_before)
            lines_before += (text + separator).count("\n")
        return outputs

    def _run_alone(self, text: str, flags: Sequence[str]) -> str | InputError:
        try:
            done = self.launch([*_ALWAYS, *flags], text)
        except InputError as error:
            return error
        if done.returncode == 0 and (output := _result_in(done.stdout, flags)):
            return output
        said = done.stderr.strip().partition("\n")[0][:200]
        if done.returncode < 0 or done.returncode > 128:
            cause = signal.strsignal(abs(done.returncode) % 128 % signal.NSIG or signal.SIGTERM)
            return Crashed(f"{self.name} crashed ({cause}){said and ': '}{said}")
        if first := _ERROR.search(done.stderr):
            return InputError(f"{self.name} rejected it: {first[2]}", int(first[1] or 0) or None)
        return Crashed(f"{self.name} gave no output: {said or f'exit {done.returncode}'}")

    def launch(self, flags: Sequence[str], text: str) -> subprocess.CompletedProcess[str]:
        seconds = self.timeout * (1 + len(text) // _BATCH_CHARACTERS)  # one chunk may be that large
        try:
            done = subprocess.run(
                [self.path, *self.setup, *flags],
                input=text.encode(errors="surrogateescape"),
                capture_output=True,
                timeout=seconds,
                env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"},  # a crash is then quick
            )
        except subprocess.TimeoutExpired:
            raise TimedOut(f"{self.name} did not finish in {seconds:g} s") from None
        except OSError as error:
            raise Crashed(f"cannot run {self.path}: {error.strerror}") from None
        stdout, stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
        return subprocess.CompletedProcess(done.args, done.returncode, stdout, stderr)


@dataclass(frozen=True)
class BundledTool(Tool):
    """The bundled MLIR. Its passes run in a process of their own, which may crash or hang."""

    @property
    def name(self) -> str:
        return "the bundled MLIR"

    def read(self, chunks: Sequence[Chunk]) -> list[Module | InputError]:
        return [self._read_one(chunk) for chunk in chunks]

    def _read_one(self, chunk: Chunk) -> Module | InputError:
        try:
            return bundled.read(chunk)
        except OverLimit as error:
            return error
        except InputError as error:
            return InputError(f"{self.name} rejected it: {error.message}", error.line)

    def print_bytecode(self, bytecode: bytes) -> str:
        return bundled.print_bytecode(bytecode)

    def run(self, texts: Sequence[str], flags: Sequence[str]) -> list[str | InputError]:
        return super().run(list(map(self._prepared, texts)), flags)

    def _prepared(self, text: str) -> str:
        # This program knows `index` only as a dialect that `transform` depends on.
        return f"!refine_setup = !transform.any_op {text}"


def find_tool(program: str | None, timeout: float, setup: tuple[str, ...] = ()) -> Tool:
    if program is None:
        return BundledTool(bundled.opt_program(), timeout, setup, "; name another with --mlir-opt")
    if path := shutil.which(program):
        return Tool(path, timeout, setup)
    raise InputError(f"cannot run {program}: no such program")


def batches(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """As many items at a time as one launch should get. `size` counts an item's characters."""
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and (len(batch) == _BATCH_CHUNKS or total + size(item) > _BATCH_CHARACTERS):
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


@cache
def _abilities(tool: Tool) -> Abilities:
    try:
        text = tool.launch(["--help"], "").stdout
    except InputError:
        text = ""
    dialects = re.search(r"Available Dialects:(.*)", text)
    passes = re.search(r"(?m)^ +Passes:\n((?:    .*\n|\n| ?[^ \n].*[^:\n]\n)*)", text)
    return Abilities(
        frozenset(re.findall(r"\w+", dialects[1] if dialects else "")),
        frozenset(re.findall(r"(?m)^ {6}--?([\w-]+)", passes[1] if passes else "")),
    )


@cache
def _knows_op(tool: Tool, name: str) -> bool:
    """Given a bare name, the parser complains one way if it is unknown, and another if not."""
    if not re.fullmatch(r"[\w$.]+", name):
        return False
    try:
        return f"'{name}' is unknown" not in tool.launch([], name).stderr
    except InputError:
        return True


def _checked_outline(chunk: Chunk) -> Outline | InputError:
    outline = Outline(chunk)
    try:
        check_size(outline)
    except OverLimit as error:
        return error
    return outline


def _result_in(output: str, flags: Sequence[str]) -> str:
    """Nothing if there is no IR in it."""
    if GENERIC_FORM in flags:
        return module_in(output)
    return output if output.strip() else ""
