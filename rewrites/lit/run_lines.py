"""The RUN lines of a lit test, as lit would hand them to the shell. They are never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rewrites.text import InputError

_LIT_LINE = re.compile(r"\s*//.*?(?<![\w-])(RUN|DEFINE|REDEFINE):(.*)")
_DEFINITION = re.compile(r"(%\{[\w:-]+\})\s*=\s*(.*)")
_IF = re.compile(r"%if\s")
_CONDITIONAL = re.compile(r"%if\s[^%]*%\{(.*?)%\}(?:\s*%else\s*%\{(.*?)%\})?")
_MAX_COMMAND_LENGTH = 2**16
_MAX_CONDITIONALS = 6  # each doubles the ways in which a line can run


@dataclass(frozen=True)
class RunLine:
    line: int
    text: str


def find_run_lines(text: str) -> Iterator[RunLine]:
    """With continuations joined and `DEFINE` substitutions made, once for each branch of `%if`."""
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
            command = _substitute(command, definitions, first_line)
            for branch in dict.fromkeys(_branches(command, first_line)):
                yield RunLine(first_line, branch)
        elif definition := _DEFINITION.fullmatch(command):
            definitions[definition[1]] = definition[2]
    if pending:
        raise InputError("the last RUN line ends in a backslash", first_line)


def _substitute(command: str, definitions: dict[str, str], line: int) -> str:
    for name, value in reversed(definitions.items()):  # a later one may use an earlier one
        if len(command) + command.count(name) * len(value) > _MAX_COMMAND_LENGTH:
            raise InputError(f"a RUN line is over {_MAX_COMMAND_LENGTH} characters long", line)
        command = command.replace(name, value)
    return command


def _branches(command: str, line: int) -> Iterator[str]:
    """Which features the user's build has is unknown, so each `%if` goes both ways."""
    starts = [match.start() for match in _IF.finditer(command)]
    if len(starts) > _MAX_CONDITIONALS:
        raise InputError(f"a RUN line has more than {_MAX_CONDITIONALS} of `%if`", line)
    innermost = _CONDITIONAL.match(command, starts[-1]) if starts else None
    if innermost:
        before, after = command[: innermost.start()], command[innermost.end() :]
        for branch in innermost.groups(""):
            yield from _branches(before + branch + after, line)
    elif command.strip():
        yield command.strip()
