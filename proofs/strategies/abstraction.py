"""Replaces costly ops by uninterpreted functions, with a few true lemmas about them.

If the abstracted query is unsatisfiable, so is the original.
"""

from collections.abc import Callable

from semantics.floats.formats import FloatFormat, Rounding
from semantics.terms import Symbol, Term, all_of, any_of, call, fp, ite
from semantics.terms.traversal import Rewriter, subterms

_COSTLY_FLOAT = {"fp.add", "fp.mul", "fp.div", "fp.fma", "fp.sqrt", "fp.rem"}
_COSTLY_INTEGER = {"bvmul", "bvudiv", "bvurem", "bvsdiv", "bvsrem"}


def is_costly_op(term: Term) -> bool:
    if term.op not in _COSTLY_INTEGER:
        return term.op in _COSTLY_FLOAT
    by = term.args[1].payload if term.args[1].is_constant else None
    return term.width > 8 and (by is None or by.bit_count() > 1)  # a power of two is a shift


def is_costly(formula: Term) -> bool:
    return any(map(is_costly_op, subterms([formula])))


def abstracted(formula: Term) -> Term:
    facts: list[Term] = []

    def opaque(term: Term) -> Term:
        if not is_costly_op(term):
            return term
        symbol = Symbol(f"{term.op} {term.sort} {term.payload}")

        def apply(*args: Term) -> Term:
            if isinstance(term.sort, FloatFormat):
                return fp.from_bits(call(symbol, term.sort.width, *args), term.sort)
            return call(symbol, term.sort, *args)

        result = apply(*term.args)
        facts.extend(lemmas(term, result))
        facts.extend(symmetries(term, result, apply))
        return result

    loose = Rewriter(rule=opaque)(formula)
    return all_of([loose, *facts])


def symmetries(term: Term, result: Term, apply: Callable[..., Term]) -> list[Term]:
    """How the result relates to that of the same op on swapped or negated operands."""
    a, b, *rest = term.args if len(term.args) > 1 else term.args * 2
    commutes = term.op in ("bvmul", "fp.add", "fp.mul", "fp.fma")
    found = [result.eq(apply(b, a, *rest))] if commutes else []
    if term.payload in (Rounding.UPWARD, Rounding.DOWNWARD):  # the others round alike about zero
        return found
    if term.op in ("fp.mul", "fp.div"):
        sizes = fp.absolute(a), fp.absolute(b)
        found += [fp.absolute(result).eq(apply(*s)) for s in (sizes, sizes[::-1])[: 1 + commutes]]
    elif term.op == "fp.add":
        found.append(fp.absolute(result).eq(fp.absolute(apply(fp.negate(a), fp.negate(b)))))
    return found


def lemmas(term: Term, result: Term) -> list[Term]:
    """Facts about a result that follow from the op's definition, whatever the width or format."""
    a, b = term.args[0], term.args[-1]
    match term.op:
        case "bvmul":
            return [
                ~(a.eq(0) | b.eq(0)) | result.eq(0),
                a.ne(1) | result.eq(b),
                b.ne(1) | result.eq(a),
            ]
        case "bvudiv":
            return [b.eq(0) | (result.ule(a) & result.eq(0).eq(a.ult(b)))]
        case "bvurem":
            return [result.ule(a), b.eq(0) | result.ult(b)]
        case "bvsrem":
            return [result.eq(0) | result.slt(0).eq(a.slt(0)), a.ne(0) | result.eq(0)]
        case "fp.add":
            cancel = fp.is_infinite(a) & fp.negate(a).eq(b)
            is_nan = fp.is_nan(a) | fp.is_nan(b) | cancel
            return [fp.is_nan(result).eq(is_nan), *(is_nan | x for x in _sum_lemmas(term, result))]
        case "fp.mul":
            return _scaling_lemmas(a, b, result, fp.is_zero(b), fp.is_infinite(b))
        case "fp.div":
            return _scaling_lemmas(a, b, result, fp.is_infinite(b), fp.is_zero(b))
        case "fp.fma":
            x, y, addend = term.args
            is_finite = all_of(~(fp.is_nan(n) | fp.is_infinite(n)) for n in (x, y))
            adds_zero = is_finite & (fp.is_zero(x) | fp.is_zero(y)) & ~fp.is_zero(addend)
            nans = [~fp.is_nan(arg) | fp.is_nan(result) for arg in term.args]
            return [*nans, ~adds_zero | result.eq(addend)]
        case "fp.sqrt" | "fp.rem":
            return [~fp.is_nan(arg) | fp.is_nan(result) for arg in term.args]
    return []


def _sum_lemmas(term: Term, result: Term) -> list[Term]:
    """For a sum that is not NaN. No sum underflows to zero, so its sign is that of the real one."""
    a, b = term.args
    is_zero, signs = fp.equal(a, fp.negate(b)), (fp.is_negative(a), fp.is_negative(b))
    zero_sign = (any_of if term.payload is Rounding.DOWNWARD else all_of)(signs)
    return [
        fp.is_zero(result).eq(is_zero),
        fp.is_negative(result).eq(ite(is_zero, zero_sign, fp.less(a, fp.negate(b)))),
        *(
            ~(fp.is_infinite(x) | fp.is_zero(y)) | is_zero | result.eq(x)
            for x, y in ((a, b), (b, a))
        ),
    ]


def _scaling_lemmas(a: Term, b: Term, result: Term, shrinks: Term, grows: Term) -> list[Term]:
    to_zero, to_infinity = fp.is_zero(a) | shrinks, fp.is_infinite(a) | grows
    is_nan = fp.is_nan(result)
    return [
        is_nan.eq(fp.is_nan(a) | fp.is_nan(b) | (to_zero & to_infinity)),
        is_nan | fp.is_negative(result).eq(fp.is_negative(a) ^ fp.is_negative(b)),
        is_nan | ~to_zero | fp.is_zero(result),
        is_nan | ~to_infinity | fp.is_infinite(result),
    ]
