"""Replaces costly ops by uninterpreted functions, with a few true lemmas about them.

If the abstracted query is unsatisfiable, so is the original.
"""

from semantics.floats.formats import FloatFormat
from semantics.terms import Symbol, Term, all_of, call, fp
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
        if term.op in ("bvmul", "fp.add", "fp.mul", "fp.fma"):
            facts.append(result.eq(apply(term.args[1], term.args[0], *term.args[2:])))
        return result

    loose = Rewriter(rule=opaque)(formula)
    return all_of([loose, *facts])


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
            return [fp.is_nan(result).eq(fp.is_nan(a) | fp.is_nan(b) | cancel)]
        case "fp.mul":
            return _scaling_lemmas(a, b, result, fp.is_zero(b), fp.is_infinite(b))
        case "fp.div":
            return _scaling_lemmas(a, b, result, fp.is_infinite(b), fp.is_zero(b))
        case "fp.fma" | "fp.sqrt" | "fp.rem":
            return [~fp.is_nan(arg) | fp.is_nan(result) for arg in term.args]
    return []


def _scaling_lemmas(a: Term, b: Term, result: Term, shrinks: Term, grows: Term) -> list[Term]:
    to_zero, to_infinity = fp.is_zero(a) | shrinks, fp.is_infinite(a) | grows
    is_nan = fp.is_nan(result)
    return [
        is_nan.eq(fp.is_nan(a) | fp.is_nan(b) | (to_zero & to_infinity)),
        is_nan | fp.is_negative(result).eq(fp.is_negative(a) ^ fp.is_negative(b)),
        is_nan | ~to_zero | fp.is_zero(result),
        is_nan | ~to_infinity | fp.is_infinite(result),
    ]
