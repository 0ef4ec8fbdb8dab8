"""One form for terms that are plainly equal, so that the two sides' values become one term."""

from collections.abc import Hashable

from proofs.strategies.float_rules import float_rule
from proofs.strategies.integer_rules import integer_rule
from semantics.terms import BOOL, FALSE, TRUE, Term, all_of, truth
from semantics.terms.traversal import Rewriter

MAX_FLATTENED = 300
PROPAGATION_ROUNDS = 4

_COMMUTATIVE = {
    "=",
    "bvadd",
    "bvmul",
    "bvand",
    "bvor",
    "bvxor",
    "fp.add",
    "fp.mul",
    "fp.eq",
    "extreme",
}


class Normaliser:
    def __init__(self) -> None:
        self._rewriter = Rewriter(rule=self._normal)
        self._members: dict[Term, tuple[Hashable, frozenset[Term]]] = {}
        self._first: dict[tuple[Hashable, frozenset[Term]], Term] = {}
        self._normal_forms: set[Term] = set()
        self._formulas: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        return self._rewriter(term)

    def formula(self, formula: Term) -> Term:
        """The normal form, with what the formula asserts outright used in the rest of it."""
        if formula not in self._formulas:
            simple = self(formula)
            for _ in range(PROPAGATION_ROUNDS):
                simple, before = self._propagated(simple), simple
                if simple is before:
                    break
            self._formulas[formula] = simple
        return self._formulas[formula]

    def assuming(self, known: dict[Term, Term]) -> Rewriter:
        return Rewriter(known, self._normal)

    def _propagated(self, formula: Term) -> Term:
        # Under `A and B`, A is true inside B. Older parts go first, so none is used on itself.
        parts = sorted(conjuncts(formula), key=lambda part: _atom(part).serial)
        if len(parts) < 2:
            return formula
        given, kept = self.assuming({}), []
        for part in parts:
            kept.append(given(part))
            given.done[_atom(part)] = truth(_atom(part) is part)
            given.done[part] = TRUE
            if part.op == "=" and part.args[1].is_constant:
                given.done[part.args[0]] = part.args[1]
        return self(all_of(kept))

    def _normal(self, term: Term) -> Term:
        if not term.args or term in self._normal_forms:
            return term
        term = self._sorted(term)
        simpler = integer_rule(term)
        simpler = float_rule(term) if simpler is None else simpler
        normal = self._flattened(term) if simpler is None else self(simpler)
        self._normal_forms.add(normal)
        return normal

    def _sorted(self, term: Term) -> Term:
        args = term.args
        if (
            term.op in _COMMUTATIVE
            or term.op in ("and", "or")
            or (term.op == "call" and term.payload.commutes)
        ):
            return term.rebuilt(tuple(sorted(args, key=_constants_last)))
        if term.op == "fp.fma":
            return term.rebuilt((*sorted(args[:2], key=_constants_last), args[2]))
        return term

    def _flattened(self, term: Term) -> Term:
        """The first term seen that joins the same members by one associative, commutative op."""
        joined = _joined_by(term)
        if joined is None:
            return term
        op, args = joined
        members: frozenset[Term] = frozenset()
        for arg in args:
            inner_op, inner = self._members.get(arg, (None, members))
            more = inner if inner_op == op else frozenset([arg])
            members = members ^ more if op == "bvxor" else members | more
            if len(members) > MAX_FLATTENED:
                return term
        if len(members) < 2:
            return next(iter(members), term.like(0))
        if term.sort == BOOL and self._holds_opposites(op, members):
            return TRUE if op == "or" else FALSE
        first = self._first.setdefault((op, members), term)
        self._members[first] = op, members
        return first

    def _holds_opposites(self, op: Hashable, members: frozenset[Term]) -> bool:
        """Whether some member is the negation of others, joined by the same op."""
        for member in members:
            if member.op == "not":
                inner_op, inner = self._members.get(member.args[0], (None, members))
                if member.args[0] in members or (inner_op == op and inner <= members):
                    return True
        return False


def _atom(condition: Term) -> Term:
    return condition.args[0] if condition.op == "not" else condition


def _constants_last(term: Term) -> tuple[bool, int]:
    return term.is_constant, term.serial


def _joined_by(term: Term) -> tuple[Hashable, tuple[Term, ...]] | None:
    if term.op in ("and", "or", "bvand", "bvor", "bvxor"):
        return term.op, term.args
    if term.op == "extreme":
        return term.payload, term.args
    if term.op == "ite" and term.args[0].op in ("bvult", "bvslt"):  # a minimum or a maximum
        comparison, *arms = term.args
        if set(arms) == set(comparison.args):
            return (comparison.op, arms[0] is comparison.args[0]), comparison.args
    return None


def conjuncts(formula: Term) -> list[Term]:
    """Terms whose conjunction is the formula."""
    found: dict[Term, bool] = {}
    pending = [formula]
    while pending:
        term = pending.pop()
        if term not in found:
            is_none_of = term.op == "not" and term.args[0].op == "or"
            parts = [~arg for arg in term.args[0].args] if is_none_of else term.args
            found[term] = not is_none_of and term.op != "and"
            pending += () if found[term] else parts
    return [term for term, is_leaf in found.items() if is_leaf]


def fixed_variables(formula: Term) -> dict[Term, Term]:
    """The variables to which a formula in normal form gives a value outright."""
    parts = conjuncts(formula)
    values = {_atom(part): truth(_atom(part) is part) for part in parts}
    values |= {part.args[0]: part.args[1] for part in parts if part.op == "="}
    return {term: v for term, v in values.items() if term.op == "variable" and v.is_constant}
