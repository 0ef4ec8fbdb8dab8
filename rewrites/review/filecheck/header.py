"""Which capture of a CHECK-LABEL and its CHECK-SAME lines is which argument."""

import re
from dataclasses import dataclass

from rewrites.mlir.lexing import BRACKETS, split_commas
from rewrites.review.filecheck.spelling import JOIN, MARK, VALUE, Mention, Speller, TooLoose


@dataclass(frozen=True)
class Signature:
    arguments: tuple[str, ...]
    results: tuple[str, ...]


@dataclass(frozen=True)
class _Item:
    mention: Mention
    type: str  # as far as it is spelled out
    after: str  # the text from the end of its type to the next item


def read_header(
    text: str, speller: Speller, source: Signature, used: set[str]
) -> tuple[Signature, dict[str, int]]:
    """The target's signature, and the position of each capture whose position is certain."""
    text = re.sub(rf"(?<=[(, {JOIN}])({MARK})(?=:)", lambda m: speller.as_value(m[1]), text)
    tokens = list(VALUE.finditer(text))
    ends = [token.start() for token in tokens[1:]] + [len(text)]
    items = [
        _item(speller.mention(token[0]), text[token.end() : end])
        for token, end in zip(tokens, ends, strict=False)
    ]
    arguments = source.arguments
    if len(items) == len(arguments):
        positions = list(range(len(items)))
        arguments = tuple(map(_stated, (item.type for item in items), arguments))
    else:
        lead = text[: tokens[0].start()] if tokens else ""
        if len(items) > len(arguments) or _is_whole_list(items, lead):
            raise TooLoose("its CHECK lines give it another number of arguments")
        positions = _place(items, lead, arguments, used)
    bound = {item.mention.key: at for item, at in zip(items, positions, strict=False)}
    return Signature(arguments, _results(text, source.results)), bound


def stated_types(written: list[str], known: tuple[str, ...]) -> tuple[str, ...]:
    """The types that a line states, where they are not just the start of the known ones."""
    if len(written) <= len(known) and all(map(str.startswith, known, written)):
        return known
    return tuple(written) if all(map(_is_whole_type, written)) else known


def _stated(written: str, known: str) -> str:
    return stated_types([written], (known,))[0]


def _is_whole_type(text: str) -> bool:
    simple = re.fullmatch(r"!?[\w.]+(?:<.*>)?", text)
    return bool(simple) and not re.search(MARK, text) and text not in ("vector", "tensor")


def _item(mention: Mention, rest: str) -> _Item:
    rest = rest.lstrip(" ")
    if not rest.startswith(":"):
        return _Item(mention, "", rest)
    rest = rest[1:].lstrip(f" {JOIN}")
    end = _end_of_type(rest)
    return _Item(mention, rest[:end], rest[end:])


def _end_of_type(text: str) -> int:
    depth = 0
    for token in re.finditer(rf"{BRACKETS}|(?P<stop>[, {JOIN}]|{MARK})", text):
        if not depth and token.lastgroup in ("stop", "close"):
            return token.start()
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
    return len(text)


def _is_whole_list(items: list[_Item], lead: str) -> bool:
    if not lead.endswith("(") or any(item.mention.greedy for item in items):
        return False
    return all(item.after.strip(" ") == "," for item in items[:-1]) and items[-1].after[:1] == ")"


def _place(items: list[_Item], lead: str, types: tuple[str, ...], used: set[str]) -> list[int]:
    """The positions of a few of the arguments. FileCheck takes the leftmost match, unless a
    greedy wildcard pushes it on; then only a single possible placing is certain."""
    allowed = [
        [at for at, type in enumerate(types) if _may_be(item, at, type, len(types))]
        for item in items
    ]
    if allowed and lead.rstrip(" ").endswith("("):
        allowed[0] = [at for at in allowed[0] if not at]
    left = _earliest(allowed)
    right = [-at for at in _earliest([[-at for at in each] for each in allowed[::-1]])][::-1]
    skips = re.search(MARK, lead.rpartition("@")[2] + "".join(item.after for item in items[:-1]))
    pushed = skips or any(item.mention.greedy and item.mention.key not in used for item in items)
    neighbours = all(
        item.after.strip(" ") != "," or second == first + 1
        for item, first, second in zip(items, left, left[1:], strict=False)
    )
    return left if left == right or (neighbours and not pushed) else []


def _may_be(item: _Item, position: int, type: str, count: int) -> bool:
    if not item.mention.matches_any and item.mention.key != f"%arg{position}":
        return False
    if item.after.startswith(")") and position != count - 1:
        return False
    return type.startswith(re.split(MARK, item.type)[0])


def _earliest(allowed: list[list[int]]) -> list[int]:
    """The least rising sequence with one number from each list, or nothing."""
    chosen: list[int] = []
    for options in allowed:
        later = [at for at in options if not chosen or at > chosen[-1]]
        if not later:
            return []
        chosen.append(min(later))
    return chosen


def _results(text: str, known: tuple[str, ...]) -> tuple[str, ...]:
    arrow = re.search(r"\) *-> *(.*)", text.replace(JOIN, " "))
    if not arrow:
        return known
    written = re.split(r" *(?:\{| attributes\b)", arrow[1])[0].strip()
    if written.startswith("(") and not written.endswith(")"):
        return known
    return stated_types(split_commas(written[1:-1] if written[:1] == "(" else written), known)
