"""What RUN lines ask of mlir-opt and of FileCheck."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from rewrites.lit.run_lines import RunLine, find_run_lines
from rewrites.lit.shell import Command, pipelines
from rewrites.text import InputError

_OPT_PROGRAM = re.compile(r"(?:\S*[/%])?\w[\w-]*-opt(?:-[\d.]+)?(?:\.exe)?")
_FILECHECK = re.compile(r"(?:.*[/%])?FileCheck(?:-[\d.]+)?(?:\.exe)?")
_PREFIX_OPTION = re.compile(r"-check-prefix(?:es)?[= ]([\w,-]+)")
_HARMLESS_OUTPUT = re.compile(r"-|/dev/(?:null|stdout)|%[tT].*")  # and we write none of them
_HOUSEKEEPING = ("", "cat", "diff", "mkdir", "rm", "tee")

Chain = tuple[tuple[str, ...], ...]  # the arguments of each mlir-opt that the test goes through


@dataclass(frozen=True)
class Skipped:
    """A RUN line, or a part of one, that rewrites nothing."""

    why: str


class OptCalls:
    """Follows the test through the pipes and temporary files of its RUN lines, in order."""

    def __init__(self) -> None:
        self._files: dict[str, Chain | None] = {"%s": ()}  # None for what another program wrote

    def of(self, run: RunLine) -> Iterator[Chain | Skipped | InputError]:
        try:
            found = pipelines(run.text)
        except InputError as error:
            yield error if "-opt" in run.text else Skipped("does not call mlir-opt")
            return
        for pipeline in found:
            if any(map(_mentions_opt, pipeline)):
                yield from self._of_pipeline(pipeline)
                continue
            for command in pipeline:
                self._save(command, None)
            others = (each.program for each in pipeline if each.program not in _HOUSEKEEPING)
            if other := next((name for name in others if not _FILECHECK.fullmatch(name)), None):
                yield Skipped(f"calls {other} and no mlir-opt")

    def _of_pipeline(self, pipeline: list[Command]) -> Iterator[Chain | Skipped | InputError]:
        chain: Chain | None = None  # what has been done to the text in the pipe
        unreported: Chain | None = None
        for position, command in enumerate(pipeline):
            if _OPT_PROGRAM.fullmatch(command.program):
                arguments = self._arguments(command)
                chain = self._input(command, chain)
                if chain is not None:
                    unreported = chain = (*chain, arguments)
                elif not position:
                    yield InputError(
                        "this RUN line gives mlir-opt something other than the test (%s)"
                    )
                elif arguments:
                    yield InputError("the passes that follow another program here are not checked")
            elif command.program == "cat" and len(command.arguments) < 2:
                chain = self._input(command, chain if not command.arguments else None)
            elif command.program != "tee":
                chain = None
                if command.program == "not" and _mentions_opt(command):
                    yield Skipped("expects mlir-opt to fail")
                elif _mentions_opt(command):
                    yield InputError(f"cannot tell how {command.program} calls mlir-opt here")
            self._save(command, chain)
        if unreported:
            yield unreported

    def _arguments(self, command: Command) -> tuple[str, ...]:
        """Without the input and the output, which are ours to choose."""
        kept = []
        for word in (words := iter(command.arguments)):
            name, equals, value = word.partition("=")
            if name in ("-o", "--o"):
                value = value if equals else next(words, "")
                if not _HARMLESS_OUTPUT.fullmatch(value):
                    kept.append(f"{name}={value}")
            elif word != "-" and word not in self._files:
                kept.append(word)
        return tuple(kept)

    def _input(self, command: Command, piped: Chain | None) -> Chain | None:
        output = _output(command)
        named = [word for word in (*command.arguments, command.stdin) if word and word != output]
        return next((self._files[word] for word in named if word in self._files), piped)

    def _save(self, command: Command, chain: Chain | None) -> None:
        copies = command.arguments if command.program == "tee" else []
        for file in (_output(command), *copies):
            if file and file.startswith(("%t", "%T")):
                self._files[file] = chain


def filecheck_calls(text: str) -> list[tuple[frozenset[str], str]]:
    """The prefixes of each call of FileCheck, and the RUN line that makes it."""
    runs = []
    with suppress(InputError):  # a patch may show only the first lines
        for run in find_run_lines(text):
            runs.append(run)
    calls = []
    for run in runs:
        try:
            commands = [command for pipeline in pipelines(run.text) for command in pipeline]
        except InputError as error:
            raise InputError(error.message, run.line) from None
        for command in (each for each in commands if _FILECHECK.fullmatch(each.program)):
            lists = _PREFIX_OPTION.findall(" ".join(command.arguments)) or ["CHECK"]
            calls.append((frozenset(",".join(lists).split(",")) - {""}, run.text))
    return calls


def _output(command: Command) -> str | None:
    named = re.search(r"(?:^| )--?o[= ](\S+)", " ".join(command.arguments))
    return named[1] if named and named[1] != "-" else command.stdout


def _mentions_opt(command: Command) -> bool:
    """As the program, or as a word of what a wrapper such as `not` or `bash -c` is to run."""
    words = (part for word in command.words for part in word.split())
    return any(map(_OPT_PROGRAM.fullmatch, words))
