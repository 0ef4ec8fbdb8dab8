"""SMT-LIB's operators on concrete values. A Boolean is 0 or 1, and a float is its bits."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from semantics.floats.formats import FloatFormat
from semantics.terms.float_meaning import float_meaning

Meaning = Callable[..., int]

_ANY_SORT: dict[str, Meaning] = {
    "not": lambda a: a ^ 1,
    "and": lambda *args: 0 not in args,
    "or": lambda *args: 1 in args,
    "ite": lambda condition, a, b: a if condition else b,
    "=": operator.eq,
    "bvand": operator.and_,
    "bvor": operator.or_,
    "bvxor": operator.xor,
    "bvult": operator.lt,
    "zero_extend": lambda a: a,
}


@lru_cache(maxsize=4096)
def meaning_of(
    op: str,
    sort: int | FloatFormat,
    first: int | FloatFormat,
    last: int | FloatFormat,
    payload: Any,
) -> Meaning:
    """What `op` computes, given the sorts of its result and of its first and last arguments."""
    if op in _ANY_SORT:
        return _ANY_SORT[op]
    if op == "call":
        typical: Meaning = payload.typical
        return typical
    if isinstance(sort, int) and isinstance(first, int) and isinstance(last, int):
        return _bit_vector_meanings(sort, first, last, payload)[op]
    return float_meaning(op, sort, first, payload)


def _bit_vector_meanings(width: int, first: int, last: int, low: int) -> dict[str, Meaning]:
    mask, top = (1 << width) - 1, 1 << (first - 1)

    def signed(a: int) -> int:
        return (a ^ top) - top

    def quotient(a: int, b: int) -> int:
        size = abs(signed(a)) // abs(signed(b)) if b else mask
        return (-size if (a ^ b) & top else size) & mask

    return {
        "bvadd": lambda a, b: (a + b) & mask,
        "bvsub": lambda a, b: (a - b) & mask,
        "bvmul": lambda a, b: (a * b) & mask,
        "bvudiv": lambda a, b: a // b if b else mask,
        "bvurem": lambda a, b: a % b if b else a,
        "bvsdiv": quotient,
        "bvsrem": lambda a, b: (a - quotient(a, b) * b) & mask,
        "bvshl": lambda a, b: (a << b) & mask if b < width else 0,
        "bvlshr": lambda a, b: a >> min(b, width),
        "bvashr": lambda a, b: (signed(a) >> min(b, width)) & mask,
        "bvslt": lambda a, b: (a ^ top) < (b ^ top),
        "extract": lambda a: (a >> low) & mask,
        "sign_extend": lambda a: signed(a) & mask,
        "concat": lambda a, b: a << last | b,
    }
