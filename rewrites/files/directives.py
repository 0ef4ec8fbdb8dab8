"""The comments that say what to prove, such as EXPECT, READING and FORALL."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum
from typing import TypeVar

from rewrites.claim import Claim, Verdict
from rewrites.mlir.lexing import comments
from rewrites.text import Chunk, InputError
from semantics.readings import Switch
from semantics.tolerance import Tolerance

SUBGROUP_SIZES = tuple(2**power for power in range(8))

_DIRECTIVE = re.compile(
    r"//+\s*(EXPECT|WHY|READING|SUBGROUP-SIZE|TOLERANCE|FORALL|WHERE|WAIVE)\s*:(.*)"
)
# A word, and after it what could be the value of a directive.
_LOOKALIKE = re.compile(
    r"//+\s*(?P<word>[A-Za-z][A-Za-z_ -]{3,15}?)[:\s]+"
    r"(?:(?P<FORALL>(?:[!#]\w+|\w+\.[\w.]+)\s+in\s.*|\w+\s+in\s+(?:flags\(.*|\w+(?:,\s*\w+)+))"
    r"|(?P<WHERE>(?:not\s+)?(?:\w+\([!%]\w.*|[!#]\w+\s*[=!]=.*))"
    rf"|(?P<EXPECT>{'|'.join(Verdict)})"
    rf"|(?P<READING>(?:no-)?(?:{'|'.join(Switch)})(?:,.*)?)"
    r"|(?P<TOLERANCE>[\d.]+\s*(?i:ulps?)|[\d.]+e-\d+(?: abs\w*)?)"
    r"|(?P<SUBGROUP_SIZE>\d[\d, ]*))\s*"
)

Choice = TypeVar("Choice", bound=StrEnum)


@dataclass(frozen=True)
class Directive:
    keyword: str
    value: str
    line: int
    offset: int  # in its chunk


def find_directives(chunk: Chunk) -> list[Directive]:
    return [
        Directive(match[1], match[2].strip(), line, offset)
        for match, line, offset in matching_comments(chunk, _DIRECTIVE)
    ]


def misspelt_directives(chunk: Chunk) -> Iterator[InputError]:
    """Read as a plain comment, `FORALL !T in ...` would let one instance pass for the family."""
    for match, line, _ in matching_comments(chunk, _LOOKALIKE):
        word, keyword = match["word"], (match.lastgroup or "").replace("_", "-")
        is_near = get_close_matches(word.upper(), [keyword], cutoff=0.8)
        spellings = (keyword, "READINGS", "FOR-ALL", "FOR_ALL")
        is_prose = not word.isupper() and word.upper().replace(" ", "") not in spellings
        if is_near and not is_prose and not _DIRECTIVE.fullmatch(match[0]):
            yield InputError(f"this directive is misspelt; write `// {keyword}: ...`", line)


def matching_comments(
    chunk: Chunk, pattern: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], int, int]]:
    """Each with its line and offset."""
    line, counted = chunk.first_line, 0
    for comment in comments(chunk.text):
        if match := pattern.fullmatch(comment[0]):
            line += chunk.text.count("\n", counted, comment.start())
            counted = comment.start()
            yield match, line, counted


def apply_directives(claim: Claim, *layers: Iterable[Directive]) -> Claim:
    """The claim with these directives in force. A later layer overrides an earlier one."""
    for layer in layers:
        by_keyword: dict[str, list[Directive]] = {}
        for directive in layer:
            if not directive.value:
                raise InputError(f"{directive.keyword} needs a value", directive.line)
            by_keyword.setdefault(directive.keyword, []).append(directive)
        for keyword, directives in by_keyword.items():
            claim = _apply(claim, keyword, directives)
    return claim


def _apply(claim: Claim, keyword: str, directives: list[Directive]) -> Claim:
    prose = " ".join(directive.value for directive in directives)
    items = [
        (item.strip(), directive) for directive in directives for item in directive.value.split(",")
    ]
    match keyword:
        case "WHY":
            return replace(claim, why=prose)
        case "WAIVE":
            return replace(claim, waiver=prose)
        case "EXPECT":
            verdicts = {_choice(Verdict, line.value, line) for line in directives}
            if len(verdicts) > 1:
                raise InputError("one pair has two different EXPECT lines", directives[-1].line)
            return replace(claim, expect=verdicts.pop())
        case "READING":
            switches = {
                _choice(Switch, name.removeprefix("no-"), line): not name.startswith("no-")
                for name, line in items
            }
            return replace(claim, switches={**claim.switches, **switches})
        case "TOLERANCE":
            tolerances = set(map(_tolerance, directives))
            if len(tolerances) > 1:
                raise InputError("one pair has two different TOLERANCE lines", directives[-1].line)
            return replace(claim, tolerance=tolerances.pop())
        case "SUBGROUP-SIZE":
            sizes = {_subgroup_size(size, line) for size, line in items}
            return replace(claim, subgroup_sizes=tuple(sorted(sizes)))
    return claim  # FORALL and WHERE make the pairs, and say nothing about them


def _choice(choices: type[Choice], name: str, directive: Directive) -> Choice:
    try:
        return choices(name)
    except ValueError:
        message = f"unknown {directive.keyword} value {name!r}; use one of {', '.join(choices)}"
        raise InputError(message, directive.line) from None


def _tolerance(directive: Directive) -> Tolerance:
    try:
        return Tolerance.parse(directive.value)
    except ValueError as error:
        raise InputError(str(error), directive.line) from None


def _subgroup_size(text: str, directive: Directive) -> int:
    if text not in map(str, SUBGROUP_SIZES):
        message = f"SUBGROUP-SIZE must be a power of two from 1 to 128, not {text!r}"
        raise InputError(message, directive.line)
    return int(text)
