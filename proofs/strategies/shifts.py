"""A case for each amount of a shift, when that leaves only products and quotients by constants."""

from proofs.strategies.abstraction import is_costly, is_costly_op
from proofs.strategies.normalising import Normaliser
from semantics.terms import Term, any_of
from semantics.terms.traversal import substitute, subterms

MAX_STEPS = 15_000
_SHIFTS = ("bvshl", "bvlshr", "bvashr")


def split_on_shift(formula: Term, normaliser: Normaliser) -> Term:
    """An equivalent formula, split by the amount of a shift if that makes its ops cheap."""
    terms = subterms([formula])
    operands = subterms(arg for term in terms if is_costly_op(term) for arg in term.args)
    shifts = [term for term in operands if term.op in _SHIFTS and not term.args[1].is_constant]
    for amount in dict.fromkeys(shift.args[1] for shift in shifts):
        if amount.width * len(terms) > MAX_STEPS or is_costly(
            _case(formula, amount, 1, normaliser)
        ):
            continue
        cases = [_case(formula, amount, value, normaliser) for value in range(amount.width)]
        # Every amount from the width up shifts all bits out, as the width itself does.
        emptied = {
            shift: shift.rebuilt((shift.args[0], amount.like(amount.width)))
            for shift in shifts
            if shift.args[1] is amount
        }
        return any_of([*cases, amount.uge(amount.width) & substitute(formula, emptied)])
    return formula


def _case(formula: Term, amount: Term, value: int, normaliser: Normaliser) -> Term:
    return amount.eq(value) & normaliser.assuming({amount: amount.like(value)})(formula)
