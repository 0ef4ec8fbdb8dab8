"""The few identities applied as a term is built. They keep poison and lane masks small."""

from collections.abc import Callable
from typing import Any, cast

from semantics.floats.formats import FloatFormat
from semantics.terms import fp
from semantics.terms.term import BOOL, FALSE, IDENTITIES, TRUE, Sort, Term, ite, make

Args = tuple[Term, ...]


def _connective(op: str, neutral: Term) -> Callable[[Sort, Args, Any], Term | None]:
    decisive = FALSE if neutral is TRUE else TRUE

    def identity(sort: Sort, args: Args, payload: Any) -> Term | None:
        kept = dict.fromkeys(args)
        kept.pop(neutral, None)
        for arg in kept:
            if arg is decisive or (arg.op == "not" and arg.args[0] in kept):
                return decisive
        if len(kept) == 1:
            return next(iter(kept))
        return None if len(kept) == len(args) else make(op, BOOL, tuple(kept))

    return identity


def _not(sort: Sort, args: Args, payload: Any) -> Term | None:
    return args[0].args[0] if args[0].op == "not" else None


def _ite(sort: Sort, args: Args, payload: Any) -> Term | None:
    condition, then, otherwise = args
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if condition.op == "not":
        return ite(condition.args[0], otherwise, then)
    if sort == BOOL and then.is_constant:
        return condition | otherwise if then is TRUE else ~condition & otherwise
    if sort == BOOL and otherwise.is_constant:
        return ~condition | then if otherwise is TRUE else condition & then
    return None


def _equal(sort: Sort, args: Args, payload: Any) -> Term | None:
    a, b = args
    if a is b:
        return TRUE
    if a.is_constant:
        return b.eq(a)
    if b.is_constant and a.sort == BOOL:
        return a if b is TRUE else ~a
    if b.is_constant and a.op == "ite" and a.args[1].is_constant and a.args[2].is_constant:
        return ite(a.args[0], a.args[1].eq(b), a.args[2].eq(b))
    return None


def _extract(sort: Sort, args: Args, low: Any) -> Term | None:
    (whole,), width = args, cast(int, sort)
    if whole.op == "concat":
        high, lower = whole.args
        if low + width <= lower.width:
            return lower.extract(low, width)
        if low >= lower.width:
            return high.extract(low - lower.width, width)
    if whole.op == "zero_extend" and (low, width) == (0, whole.args[0].width):
        return whole.args[0]  # a float that travels in a wider integer stays the same term
    return whole if (low, width) == (0, whole.width) else None


def _negate(sort: Sort, args: Args, payload: Any) -> Term | None:
    return args[0].args[0] if args[0].op == "fp.neg" else None


def _from_bits(sort: Sort, args: Args, payload: Any) -> Term | None:
    """A float comes back from its bits, whichever NaN they hold, so packing it hides nothing."""
    (bits,) = args
    if bits.op == "ite" and bits.args[2].op == "to_bits":
        is_nan, nan, number = bits.args
        if is_nan is fp.is_nan(number.args[0]) and _is_nan_pattern(nan, number.args[0].format):
            bits = number
    return bits.args[0] if bits.op == "to_bits" and bits.args[0].sort == sort else None


def _is_nan_pattern(bits: Term, format: FloatFormat) -> bool:
    if bits.op != "concat":
        return bits.is_constant and format.is_nan(bits.payload)
    top, mantissa = bits.args
    if mantissa.op != "ite" or mantissa.width != format.mantissa_bits:
        return False
    is_empty, quiet, payload = mantissa.args
    is_filled = is_empty is payload.eq(0) and quiet.is_constant and quiet.payload != 0
    return is_filled and top.extract(0, format.exponent_bits).eq(-1) is TRUE


def _convert(sort: Sort, args: Args, rounding: Any) -> Term | None:
    return args[0] if sort == args[0].sort else None


IDENTITIES.update(
    {
        "and": _connective("and", TRUE),
        "or": _connective("or", FALSE),
        "not": _not,
        "ite": _ite,
        "=": _equal,
        "extract": _extract,
        "fp.neg": _negate,
        "from_bits": _from_bits,
        "convert": _convert,
    }
)
