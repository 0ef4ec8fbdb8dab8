"""As much of the shell's syntax as RUN lines use."""

import re
import shlex
from dataclasses import dataclass, field

from rewrites.text import InputError

_REDIRECTION = re.compile(r"&?[<>]+&?")
_ASSIGNMENT = re.compile(r"\w+=.*")


@dataclass
class Command:
    words: list[str] = field(default_factory=list)  # the program first, without any `env` prefix
    stdin: str | None = None
    stdout: str | None = None

    @property
    def program(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]


def pipelines(text: str) -> list[list[Command]]:
    """The commands of a line, grouped by the pipes between them."""
    lexer = shlex.shlex(text, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        words = iter(list(lexer))
    except ValueError as error:
        raise InputError(f"cannot read this RUN line: {str(error).lower()}") from None
    found = [[Command()]]
    for word in words:
        command = found[-1][-1]
        if word in ("&&", "||", ";", "&"):
            found.append([Command()])
        elif word in ("|", "|&"):
            found[-1].append(Command())
        elif _REDIRECTION.fullmatch(word):
            descriptor = command.words.pop() if command.words[-1:] in (["1"], ["2"]) else "1"
            place = next(words, "")
            if word == "<":
                command.stdin = place
            elif descriptor == "1" and not word.endswith("&"):
                command.stdout = place
        else:
            command.words.append(word)
    for command in (command for pipeline in found for command in pipeline):
        command.words = _without_environment(command.words)
    return found


def _without_environment(words: list[str]) -> list[str]:
    """`env -u A B=1 program` and `B=1 program` both run `program`."""
    at, is_after_env = 0, False
    while at < len(words):
        word = words[at]
        if is_after_env and word in ("-u", "--unset"):
            at += 1
        elif not (
            word == "env" or _ASSIGNMENT.fullmatch(word) or (is_after_env and word[:1] == "-")
        ):
            break
        is_after_env |= word == "env"
        at += 1
    return words[at:]
