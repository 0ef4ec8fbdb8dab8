"""Identities of bit-vectors. Each holds bit by bit or in any ring, and so at every width."""

from collections.abc import Callable
from operator import and_, or_, xor

from semantics.terms import FALSE, Term, ite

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
    return None


def _extracted(whole: Term, low: int, width: int) -> Term | None:
    if whole.op in _BITWISE and width == 1:
        return _BITWISE[whole.op](*(arg.extract(low, 1) for arg in whole.args))
    if whole.op == "extract":
        return whole.args[0].extract(whole.payload + low, width)
    if whole.op in ("zero_extend", "sign_extend") and low + width <= whole.args[0].width:
        return whole.args[0].extract(low, width)
    return None


def _chosen(condition: Term, then: Term, otherwise: Term) -> Term | None:
    if then.op == "ite" and then.args[0] is condition:
        return ite(condition, then.args[1], otherwise)
    if otherwise.op == "ite" and otherwise.args[0] is condition:
        return ite(condition, then, otherwise.args[2])
    return None
