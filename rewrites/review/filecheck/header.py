"""Which capture of a CHECK-LABEL and its CHECK-SAME lines is which argument."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rewrites.mlir.lexing import split_commas
from rewrites.review.filecheck.patterns import TooLoose, Use, Wildcard
from rewrites.review.filecheck.tokens import (
    Gap,
    Skip,
    Token,
    Tokenizer,
    Value,
    leading_text,
    segments,
    stripped,
    with_depths,
)

# Without groups or alternatives, a short regex cannot take long on a name of a few characters.
_PLAIN_REGEX = re.compile(r"(?:(?:[\w%.]|\[\^?[^\[\]\\]{1,30}\])[*+?]?){1,12}")
_CLASSES = {"[:alnum:]": "a-zA-Z0-9", "[:alpha:]": "a-zA-Z", "[:digit:]": "0-9", "[:space:]": " "}


@dataclass(frozen=True)
class Signature:
    arguments: tuple[str, ...]
    results: tuple[str, ...]


@dataclass(frozen=True)
class _Argument:
    """One that the header mentions."""

    value: Value
    type: tuple[str, ...]  # the text around its gaps
    before: list[Token]  # from the function's name, or from the end of the last one's type
    after: list[Token]  # up to the next one


def read_header(
    tokens: list[Token], tokenizer: Tokenizer, source: Signature, used: set[str]
) -> tuple[Signature, dict[str, int]]:
    """The target's signature, and the position of each capture whose position is certain."""
    mentioned = _arguments(_with_bare_captures(tokens, tokenizer))
    types = source.arguments
    if len(mentioned) == len(types):
        positions = list(range(len(types)))
        types = tuple(map(_stated, mentioned, types))
    elif len(mentioned) > len(types) or _is_whole_list(mentioned):
        raise TooLoose("its CHECK lines give it another number of arguments")
    else:
        positions = _place(mentioned, types, used)
    bound = {each.value.key: at for each, at in zip(mentioned, positions, strict=False)}
    return Signature(types, _results(tokens, source.results)), bound


def stated_types(written: list[str], known: tuple[str, ...]) -> tuple[str, ...]:
    """The types that a line states, where they are not just the start of the known ones."""
    if len(written) <= len(known) and all(map(str.startswith, known, written)):
        return known
    return tuple(written) if all(map(_is_whole_type, written)) else known


def _stated(argument: _Argument, known: str) -> str:
    return stated_types([*argument.type], (known,))[0] if len(argument.type) == 1 else known


def _is_whole_type(text: str) -> bool:
    return bool(re.fullmatch(r"!?[\w.]+(?:<.*>)?", text)) and text not in ("vector", "tensor")


def _with_bare_captures(tokens: list[Token], tokenizer: Tokenizer) -> list[Token]:
    """In `([[A:.*]]: i32`, A is a value though nothing shows its `%`."""
    found = list(tokens)
    for at, token in enumerate(tokens[1:-1], 1):
        starts_argument = tokens[at - 1] in ("(", ",", " ", Skip())
        if isinstance(token, Gap) and starts_argument and tokens[at + 1] == ":":
            found[at] = tokenizer.as_value(token)
    return found


def _arguments(tokens: list[Token]) -> list[_Argument]:
    values = {at: token for at, token in enumerate(tokens) if isinstance(token, Value)}
    before = tokens[: min(values, default=0)]
    if "@" in before:
        before = before[before.index("@") + 2 :]
    arguments = []
    for start, end in pairwise([*values, len(tokens)]):
        type, after = _type_and_rest(tokens[start + 1 : end])
        arguments.append(_Argument(values[start], segments(type), before, after))
        before = after
    return arguments


def _type_and_rest(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    tokens = stripped(tokens, " ")
    if tokens[:1] != [":"]:
        return [], tokens
    tokens = stripped(tokens[1:], " ", Skip()) + [Skip()] * (tokens[-1] == Skip())
    for at, (token, depth) in enumerate(with_depths(tokens)):
        if depth < 0 or (not depth and (token in (",", " ") or not isinstance(token, str))):
            return tokens[:at], tokens[at:]
    return tokens, []


def _is_whole_list(arguments: list[_Argument]) -> bool:
    return (
        bool(arguments)
        and arguments[0].before[-1:] == ["("]
        and all(map(_follows_directly, arguments[1:]))
        and arguments[-1].after[:1] == [")"]
        and not any(each.value.is_greedy for each in arguments)
    )


def _follows_directly(argument: _Argument) -> bool:
    return stripped(argument.before, " ") == [","]


def _place(arguments: list[_Argument], types: tuple[str, ...], used: set[str]) -> list[int]:
    """The positions of a few of the arguments, or nothing if they are in doubt.

    FileCheck takes the leftmost match. If a greedy wildcard may push it on, or there is text that
    we do not match ourselves, only a single possible placing is certain.
    """
    allowed = [[at for at in range(len(types)) if _may_be(each, at, types)] for each in arguments]
    left = _earliest(allowed)
    right = [-at for at in _earliest([[-at for at in each] for each in allowed[::-1]])][::-1]
    is_leftmost = all(
        _is_only_punctuation(each)
        and _name_regex(each.value) is not None
        and (not each.value.is_greedy or each.value.key in used)
        for each in arguments
    ) and all(
        second == first + 1 if _follows_directly(each) else second >= first + each.before.count(",")
        for each, (first, second) in zip(arguments[1:], pairwise(left), strict=False)
    )
    return left if left == right or is_leftmost else []


def _is_only_punctuation(argument: _Argument) -> bool:
    """Whether nothing but commas stands before it, and no attribute after it."""
    has_attribute = stripped(argument.after, " ")[:1] == ["{"]
    return not has_attribute and set(argument.before) <= {"(", ",", " ", Skip()}


def _may_be(argument: _Argument, position: int, types: tuple[str, ...]) -> bool:
    regex = _name_regex(argument.value)
    if regex is not None and not _matches(regex, f"arg{position}"):
        return False
    before = stripped(argument.before, " ")
    commas = sum(token == "," and depth <= 1 for token, depth in with_depths(before))
    if (before[-1:] == ["("] and position) or (commas and not position):
        return False
    if "<" not in before and position < commas:
        return False
    previous_type = re.search(r"(\w+>?),$", segments(before)[-1])
    if previous_type and not types[position - 1].endswith(previous_type[1]):
        return False
    is_last, follower = position == len(types) - 1, leading_text(argument.after)[:1]
    if follower == ")" and not is_last:
        return False
    if follower == "," and is_last:
        return False
    if follower in (",", ")") and len(argument.type) == 1 and argument.type[0]:
        return types[position] == argument.type[0]
    return types[position].startswith(argument.type[0])


def _name_regex(value: Value) -> str | None:
    """What the value's name must match, or None if that is more than we care to run."""
    regexes = []
    for part in value.parts:
        if isinstance(part, Use):
            return None
        regex = part.regex if isinstance(part, Wildcard) else part.replace(".", "[.]")
        regex = re.sub(r"^\((.*)\)$", r"\1", regex).removeprefix("%")
        for name, members in _CLASSES.items():
            regex = regex.replace(name, members)
        regexes.append(regex)
    return "".join(regexes) if _PLAIN_REGEX.fullmatch("".join(regexes)) else None


def _matches(regex: str, name: str) -> bool:
    try:
        return bool(re.fullmatch(regex, name))
    except re.error:  # such as the range `[z-a]`, which FileCheck rejects too
        return False


def _earliest(allowed: list[list[int]]) -> list[int]:
    """The least rising sequence with one number from each list, or nothing."""
    chosen: list[int] = []
    for options in allowed:
        later = [at for at in options if not chosen or at > chosen[-1]]
        if not later:
            return []
        chosen.append(min(later))
    return chosen


def _results(tokens: list[Token], known: tuple[str, ...]) -> tuple[str, ...]:
    texts = segments(tokens)
    for at, text in enumerate(texts):
        if arrow := re.search(r"\) *-> *(.*)", text):
            written, *attributes = re.split(r" *(?:\{| attributes\b)", arrow[1])
            written = written.strip()
            is_cut = not attributes and at < len(texts) - 1
            if is_cut or (written.startswith("(") and not written.endswith(")")):
                return known
            types = split_commas(written[1:-1] if written.startswith("(") else written)
            return stated_types(types, known)
    return known
