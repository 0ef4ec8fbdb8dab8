"""The calls of mlir-opt in a lit test's RUN lines. They are only read, never run as written."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from rewrites.text import InputError

_LIT_LINE = re.compile(r"\s*//.*?(?<![\w-])(RUN|DEFINE|REDEFINE):(.*)")
_DEFINITION = re.compile(r"(%\{[\w:-]+\})\s*=\s*(.*)")
_OPT_PROGRAM = re.compile(r"(?:.*[/%])?[\w-]+-opt(?:-[\d.]+)?(?:\.exe)?")
_REDIRECTION = re.compile(r"&?[<>]+&?")
_MAX_COMMAND_LENGTH = 2**16

Command = list[str]


@dataclass(frozen=True)
class RunLine:
    line: int
    text: str


def find_run_lines(text: str) -> Iterator[RunLine]:
    """With continuation lines joined, and lit's `DEFINE` substitutions made."""
    definitions: dict[str, str] = {}
    pending: list[str] = []
    first_line = 0
    for number, line in enumerate(text.split("\n"), 1):
        if not (match := _LIT_LINE.match(line)):
            continue
        first_line = first_line if pending else number
        pending.append(match[2].strip().removesuffix("\\"))
        if match[2].rstrip().endswith("\\"):
            continue
        command, pending = " ".join(part.strip() for part in pending), []
        if match[1] == "RUN":
            yield RunLine(first_line, _substitute(command, definitions, first_line))
        elif definition := _DEFINITION.fullmatch(command):
            definitions[definition[1]] = definition[2]
    if pending:
        raise InputError("the last RUN line ends in a backslash", first_line)


def opt_calls(run: RunLine) -> Iterator[list[Command]]:
    """For each pipeline that feeds the test to mlir-opt, the arguments of its chained calls."""
    if "-opt" not in run.text:
        return
    for pipeline in _pipelines(run.text):
        reads_test = pipeline[0] == ["cat", "%s"]
        commands = [command for command in pipeline[reads_test:] if command[:1] != ["tee"]]
        calls = list(takewhile(_is_opt, commands))
        if calls and not reads_test and "%s" not in calls[0]:
            raise InputError("this RUN line gives mlir-opt something other than the test (%s)")
        if calls:
            yield [[word for word in call[1:] if word not in ("%s", "-")] for call in calls]
            if any(_is_opt(command) and command[1:] for command in commands[len(calls) :]):
                raise InputError("the passes that follow another program here are not checked")


def _substitute(command: str, definitions: dict[str, str], line: int) -> str:
    for name, value in reversed(definitions.items()):  # a later one may use an earlier one
        if len(command) + command.count(name) * len(value) > _MAX_COMMAND_LENGTH:
            raise InputError(f"a RUN line is over {_MAX_COMMAND_LENGTH} characters long", line)
        command = command.replace(name, value)
    return command


def _is_opt(command: Command) -> bool:
    return bool(command and _OPT_PROGRAM.fullmatch(command[0]))


def _pipelines(text: str) -> list[list[Command]]:
    lexer = shlex.shlex(text, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        words = iter(list(lexer))
    except ValueError as error:
        raise InputError(f"cannot read this RUN line: {str(error).lower()}") from None
    pipelines: list[list[Command]] = [[[]]]
    for word in words:
        command = pipelines[-1][-1]
        if word in ("&&", "||", ";", "&"):
            pipelines.append([[]])
        elif word in ("|", "|&"):
            pipelines[-1].append([])
        elif _REDIRECTION.fullmatch(word):
            if command and command[-1] in ("1", "2"):
                command.pop()
            place = next(words, "")
            command += [place] if word == "<" else []
        elif command or not re.fullmatch(r"env|\w+=.*", word):
            command.append(word)
    return pipelines
