"""Identities of bit-vectors. Each holds bit by bit or in any ring, and so at every width."""

from collections.abc import Callable
from operator import and_, or_, xor

from semantics.terms import FALSE, Term, concat, ite

_NEUTRAL = {"bvadd": 0, "bvsub": 0, "bvor": 0, "bvxor": 0, "bvshl": 0, "bvlshr": 0, "bvashr": 0}
_NEUTRAL |= {"bvmul": 1, "bvudiv": 1, "bvand": -1}
_ABSORBING = {"bvmul": 0, "bvand": 0, "bvor": -1}
_BITWISE: dict[str, Callable[[Term, Term], Term]] = {"bvand": and_, "bvor": or_, "bvxor": xor}


def integer_rule(term: Term) -> Term | None:
    op, args = term.op, term.args
    if op in _NEUTRAL and args[1] is term.like(_NEUTRAL[op]):
        return args[0]
    if op in _ABSORBING and args[1] is term.like(_ABSORBING[op]):
        return args[1]
    if op in ("bvult", "bvslt") and args[0] is args[1]:
        return FALSE
    if op == "bvslt" and args[0].op in _BITWISE and args[1] is args[0].like(0):
        return _BITWISE[args[0].op](*(arg.slt(0) for arg in args[0].args))
    if op == "=" and args[0].op == "bvxor" and args[1].is_constant and args[0].args[1].is_constant:
        return args[0].args[0].eq(args[0].args[1] ^ args[1])
    if op == "extract":
        return _extracted(args[0], term.payload, term.width)
    if op == "ite":
        return _chosen(*args)
    if op == "concat":
        return _rejoined(*args)
    if op == "bvor":
        return next((x for a, b in (args, args[::-1]) if (x := _packed(a, b)) is not None), None)
    return None


def _extracted(whole: Term, low: int, width: int) -> Term | None:
    if whole.op in _BITWISE and width == 1:
        return _BITWISE[whole.op](*(arg.extract(low, 1) for arg in whole.args))
    if whole.op == "extract":
        return whole.args[0].extract(whole.payload + low, width)
    if whole.op == "bvlshr" and (by := whole.args[1]).is_constant:
        fits = by.payload + low + width <= whole.width
        return whole.args[0].extract(by.payload + low, width) if fits else None
    if whole.op in ("zero_extend", "sign_extend") and low + width <= whole.args[0].width:
        return whole.args[0].extract(low, width)
    return None


def _packed(high: Term, low: Term) -> Term | None:
    """Two halves, of which one is shifted clear of the other, are their concatenation."""
    if high.op != "bvshl" or not high.args[0].op == low.op == "zero_extend":
        return None
    (a,), (b,) = high.args[0].args, low.args
    by = high.args[1]
    fills = a.width + b.width == low.width and by.is_constant and by.payload == b.width
    return concat(a, b) if fills else None


def _rejoined(high: Term, low: Term) -> Term | None:
    """A value that has travelled in two pieces."""
    if _paired_arms(high, low):
        return _joined_in_arms(high, low)
    if high.op == low.op == "extract" and high.args[0] is low.args[0]:
        are_adjacent = high.payload == low.payload + low.width
        return low.args[0].extract(low.payload, high.width + low.width) if are_adjacent else None
    return None


def _paired_arms(high: Term, low: Term) -> list[tuple[Term, Term]]:
    """The arms of two selects on one condition, side by side."""
    are_alike = high.op == low.op == "ite" and high.args[0] is low.args[0]
    return list(zip(high.args[1:], low.args[1:], strict=True)) if are_alike else []


def _joined_in_arms(high: Term, low: Term) -> Term:
    """A loop, since a chain of selects can be deeper than Python's stack."""
    joined: dict[tuple[Term, Term], Term] = {}
    pending = [(high, low)]
    while pending:
        arms = _paired_arms(*pending[-1])
        if missing := [arm for arm in arms if arm not in joined]:
            pending += missing
        else:
            a, b = pending.pop()
            joined[a, b] = ite(a.args[0], *(joined[arm] for arm in arms)) if arms else concat(a, b)
    return joined[high, low]


def _chosen(condition: Term, then: Term, otherwise: Term) -> Term | None:
    if then.op == "ite" and then.args[0] is condition:
        return ite(condition, then.args[1], otherwise)
    if otherwise.op == "ite" and otherwise.args[0] is condition:
        return ite(condition, then, otherwise.args[2])
    return None
