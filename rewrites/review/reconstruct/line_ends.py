"""What stands around the op on a CHECK line: its results before it, and `{{$}}` after it."""

import re

from rewrites.review.filecheck.patterns import Use, Wildcard
from rewrites.review.filecheck.tokens import Gap, Skip, Token, Value, split_at, stripped

WrittenResult = tuple[Value | Gap, str | Gap | None]  # `%r:2` has a value and a size


def without_anchor(tokens: list[Token]) -> tuple[list[Token], bool]:
    match tokens[-1:]:
        case [Gap(Wildcard(regex))] if regex.strip(" *") == "$":
            return stripped(tokens[:-1], " "), True
    return tokens, False


def split_results(tokens: list[Token]) -> tuple[list[WrittenResult], list[Token]]:
    """The values before the `=`, if the line starts with some, and the op after it."""
    head, *others = split_at(tokens, "=")
    results: list[WrittenResult] = []
    for position, item in enumerate(split_at([token for token in head if token != " "], ",")):
        match item:
            case [Gap(), Value(), *_] | [Gap(Wildcard(name="") | Use())] if not position:
                item = item[1:]  # whatever precedes the results, or all of them
        match item:
            case [Value() | Gap() as value]:
                results.append((value, None))
            case [Value() | Gap() as value, ":", Gap() as size]:
                results.append((value, size))
            case [Value() | Gap() as value, ":", str(digits)] if re.fullmatch(r"\d{1,3}", digits):
                results.append((value, digits))
            case _ if item or "," in head:
                others = []
    if others:
        return results, stripped(tokens[len(head) + 1 :], " ", Skip())
    return [], stripped(
        tokens[1:] if tokens and isinstance(tokens[0], Gap) else tokens, " ", Skip()
    )
