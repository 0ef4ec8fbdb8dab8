"""Exact identities of IEEE arithmetic.

Each op rounds its exact result once, so two ops with the same exact result, the same NaNs and the
same sign of zero agree in every format and rounding mode. The comments give what else is needed.
"""

from semantics.floats.formats import FloatFormat, Rounding
from semantics.floats.packing import rounds_twice_harmlessly
from semantics.terms import TRUE, Term, constant, fp, ite, make

_CLASSES = ("fp.isNaN", "fp.isInfinite", "fp.isZero")


def float_rule(term: Term) -> Term | None:
    rule = _RULES.get(term.op)
    return rule(term) if rule else None


def _is(term: Term, significand: int) -> bool:
    return term.is_constant and term.payload == term.format.encode(significand)


def _adds_nothing(term: Term, mode: Rounding) -> bool:
    """+0 plus -0 is +0, except downward: the other zero is the one that changes nothing."""
    zero = 0 if mode is Rounding.DOWNWARD else term.format.sign_mask
    return term.is_constant and term.payload == zero


def _add(term: Term) -> Term | None:
    a, b = term.args
    if b.is_constant and fp.is_zero(b) is TRUE:
        return a if _adds_nothing(b, term.payload) else ite(fp.is_zero(a), b, a)
    return None


def _select(term: Term) -> Term | None:
    """A choice between x and -x keeps the plain one last, so that it meets its like."""
    condition, then, otherwise = term.args
    if otherwise.op == "fp.neg" and otherwise.args[0] is then:
        return fp.negate(ite(condition, otherwise, then))
    return None


def _multiply(term: Term) -> Term | None:
    a, b = term.args
    if _is(b, 1) or _is(b, -1):
        return a if _is(b, 1) else fp.negate(a)
    return fp.add(a, a, term.payload) if _is(b, 2) else _sign_outside(term)


def _divide(term: Term) -> Term | None:
    a, b = term.args
    if b.is_constant and b.format.is_finite(b.payload):
        significand, exponent = b.format.decode(b.payload)
        if significand:
            down, up = (
                b.format.encode_ratio(1, significand, -exponent, mode)
                for mode in (Rounding.DOWNWARD, Rounding.UPWARD)
            )
            if down == up:  # the reciprocal is exact
                return fp.multiply(a, constant(up, b.sort), term.payload)
    return _sign_outside(term)


def _sign_outside(term: Term) -> Term | None:
    """Rounding is symmetric about zero, unless it is upward or downward."""
    if term.payload in (Rounding.UPWARD, Rounding.DOWNWARD):
        return None
    for position, arg in enumerate(term.args):
        if _has_minus(arg):
            args = (*term.args[:position], fp.negate(arg), *term.args[position + 1 :])
            return fp.negate(term.rebuilt(args))
    return None


def _has_minus(term: Term) -> bool:
    return term.op == "fp.neg" or (term.is_constant and term.format.is_negative(term.payload))


def _fma(term: Term) -> Term | None:
    a, b, c = term.args
    if _is(b, 1) or _is(b, -1):
        return fp.add(a if _is(b, 1) else fp.negate(a), c, term.payload)
    if _adds_nothing(c, term.payload):
        return fp.multiply(a, b, term.payload)
    if _is_exact_product(a, b):
        return fp.add(fp.multiply(a, b, term.payload), c, term.payload)
    if a.op == "fp.neg" and (_has_minus(b) or b.is_constant or b.serial < a.args[0].serial):
        return fp.fma(a.args[0], fp.negate(b), c, term.payload)
    if b.op == "fp.neg" and a.serial < b.args[0].serial:  # a minus goes on the older factor
        return fp.fma(fp.negate(a), b.args[0], c, term.payload)
    return None


def _is_exact_product(a: Term, b: Term) -> bool:
    """Whether both are widened from formats so narrow that every product is representable.

    With room for its digits and for the largest product, there is room for the smallest too.
    """
    narrow = [x.format for factor in (a, b) if (x := _widened_from(factor)) is not None]
    return (
        len(narrow) == 2
        and sum(f.precision for f in narrow) <= a.format.precision
        and sum(f.bias + 1 for f in narrow) <= a.format.bias + 1
    )


def _absolute(term: Term) -> Term | None:
    """Negating both addends negates a symmetrically rounded sum, but for the sign of a zero."""
    (a,) = term.args
    if a.op in ("fp.neg", "fp.abs"):
        return fp.absolute(a.args[0])
    if a.op == "ite" and a.args[1] is fp.negate(a.args[2]):
        return fp.absolute(a.args[2])
    if a.op != "fp.add" or a.payload in (Rounding.UPWARD, Rounding.DOWNWARD):
        return None
    unsigned = {arg: arg.args[0] if arg.op == "fp.neg" else arg for arg in a.args}
    older, newer = sorted(a.args, key=lambda arg: (arg.is_constant, unsigned[arg].serial))
    if older.op == "fp.neg" and unsigned[older] is not unsigned[newer]:  # keep the older positive
        return fp.absolute(fp.add(fp.negate(older), fp.negate(newer), a.payload))
    return None


def _widened_from(term: Term) -> Term | None:
    """The operand, if the term converts it to a format that holds all its values."""
    if term.op != "convert":
        return None
    narrow, wide = term.args[0].format, term.format
    return term.args[0] if wide.precision >= narrow.precision and wide.bias >= narrow.bias else None


def _narrowed(term: Term, format: FloatFormat) -> Term | None:
    """The same number in a narrower format, if it plainly is one of that format's."""
    if term.op == "fp.neg":
        inner = _narrowed(term.args[0], format)
        return None if inner is None else fp.negate(inner)
    if term.is_constant:
        narrow = fp.convert(term, format)
        return narrow if fp.convert(narrow, term.format) is term else None
    operand = _widened_from(term)
    return operand if operand is not None and operand.sort == format else None


def _convert(term: Term) -> Term | None:
    (wide,), format, mode = term.args, term.format, term.payload
    if (operand := _widened_from(wide)) is not None:
        return fp.convert(operand, format, mode)
    if _widened_from(term) is not None and mode is not fp.NEAREST:
        return fp.convert(wide, format)
    if wide.payload is mode and rounds_twice_harmlessly(wide.op, mode, wide.format, format):
        operands = [x for arg in wide.args if (x := _narrowed(arg, format)) is not None]
        if len(operands) == len(wide.args):
            return make(wide.op, format, tuple(operands), mode)
    return _sign_outside(term)


def _classify(term: Term) -> Term | None:
    (a,) = term.args
    keeps_class = a.op in ("fp.neg", "fp.abs") or _widened_from(a) is not None
    if a.op == "ite" and a.args[1] is fp.negate(a.args[2]):
        return term.rebuilt(a.args[2:])
    keeps_nan = term.op == "fp.isNaN" and a.op in ("convert", "fp.roundToIntegral")
    return term.rebuilt(a.args) if keeps_class or keeps_nan else None


def _compare(term: Term) -> Term | None:
    """Widening keeps the order."""
    narrow = next((x for arg in term.args if (x := _widened_from(arg)) is not None), None)
    if narrow is None:
        return None
    operands = [x for arg in term.args if (x := _narrowed(arg, narrow.format)) is not None]
    return term.rebuilt(tuple(operands)) if len(operands) == 2 else None


_RULES = {
    "ite": _select,
    "fp.add": _add,
    "fp.mul": _multiply,
    "fp.div": _divide,
    "fp.fma": _fma,
    "fp.abs": _absolute,
    "convert": _convert,
    "fp.lt": _compare,
    "fp.eq": _compare,
    **dict.fromkeys(_CLASSES, _classify),
}
