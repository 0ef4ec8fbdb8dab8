"""bf16 and the other small formats as f32, since Bitwuzla's wheel has only the standard four."""

from collections.abc import Sequence

from semantics.floats.formats import F16, F32, F64, F128, FloatFormat, Rounding
from semantics.floats.packing import pack, rounded_to_odd, rounds_twice_harmlessly, unpack
from semantics.terms import Sort, Term, constant, make

_EXACT = {"ite", "fp.neg", "fp.abs", "fp.rem", "extreme"}


def _is_small(sort: Sort) -> bool:
    return isinstance(sort, FloatFormat) and sort not in (F16, F32, F64, F128)


def in_standard_formats(terms: Sequence[Term]) -> dict[Term, Term]:
    """For each term, arguments first, one of equal value that uses no small format."""
    done: dict[Term, Term] = {}
    for term in terms:
        args = tuple([done[arg] for arg in term.args])
        if _is_small(term.sort):
            done[term] = _widened(term, args)
        elif term.op == "to_bits" and _is_small(term.args[0].sort):
            done[term] = pack(args[0], term.args[0].format, Rounding.TOWARD_ZERO)
        else:
            done[term] = term.rebuilt(args)
    return done


def _widened(term: Term, args: tuple[Term, ...]) -> Term:
    format, rounding = term.format, term.payload
    if term.is_constant or term.op == "from_bits":
        return unpack(args[0] if args else constant(term.payload, format.width), format)
    if term.op in _EXACT:
        return make(term.op, F32, args, term.payload)

    def compute(mode: Rounding) -> Term:
        return make(term.op, F32, args, mode)

    if term.op == "fp.roundToIntegral":  # exact, unless it leaves the format's range
        wide, rounding = compute(rounding), Rounding.NEAREST_EVEN
    elif rounds_twice_harmlessly(term.op, rounding, F32, format):
        wide = compute(rounding)
    else:
        wide = rounded_to_odd(compute, rounding)
    return unpack(pack(wide, format, rounding), format)
