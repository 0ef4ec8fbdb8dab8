"""Which gaps of an op's line can be filled in, and which leave too much open."""

import re

from rewrites.review.filecheck.patterns import CheckLine, TooLoose
from rewrites.review.filecheck.tokens import Gap, Skip, Token

_FLOAT_DIGITS = re.compile(r"\d+\.\d*")
_CUT_FLOAT = re.compile(rf"({_FLOAT_DIGITS.pattern})(?:e[-+]?\d?)?")


def with_whole_floats(body: list[Token], *, has_types: bool) -> tuple[list[Token], list[str]]:
    """The body with each float that is cut short taken as written, and the digits of those.

    MLIR prints 0.25 as 2.500000e-01, so the digits before a cut do not fix a float.
    """
    whole: list[Token] = []
    cut = []
    for token in body:
        last = whole[-1] if whole else None
        if isinstance(token, Gap) and isinstance(last, str) and _FLOAT_DIGITS.fullmatch(last):
            cut.append(last)
        else:
            whole.append(token)
    if not has_types and isinstance(body[-1], str) and (digits := _CUT_FLOAT.fullmatch(body[-1])):
        whole[-1] = digits[1]
        cut.append(digits[1])
    return whole, cut


def text_around_gaps(check: CheckLine, body: list[Token]) -> tuple[str, ...]:
    """A gap may stand for operands or flags, but not for a part of a literal or a name."""
    depth, is_in_string = 0, False
    texts = [""]
    for before, token, after in zip(["", *body], body, [*body[1:], ""], strict=False):
        if isinstance(token, str):
            depth += (token in ("<", "[", "{")) - (token in (">", "]", "}"))
            is_in_string ^= token == '"'  # a whole string is one token
            texts[-1] += token
        elif isinstance(token, Skip):
            texts[-1] += " "
            texts += [] if depth else [" "]
        elif depth or is_in_string or _starts(before, r"\w") or _starts(after, r"[\w-]"):
            raise TooLoose("has a wildcard in a name, a constant or an attribute", check)
        else:
            texts.append("")
    return tuple(texts)


def _starts(token: Token, pattern: str) -> bool:
    return isinstance(token, str) and bool(re.match(pattern, token))
