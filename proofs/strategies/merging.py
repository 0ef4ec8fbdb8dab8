"""A select between two uses of one op becomes that op on selects: `ite(c, f(a), f(b))` is
`f(ite(c, a, b))` for any function. A choice among 64 lanes' products so leaves one product."""

from functools import cache

from semantics.terms import Term, ite
from semantics.terms.traversal import Rewriter

MAX_DEPTH = 16
MAX_MERGES = 50_000


def with_merged_selects(formula: Term) -> Term:
    @cache
    def merged(condition: Term, a: Term, b: Term, depth: int) -> Term:
        is_alike = a.op == b.op and a.payload == b.payload and _sorts(a) == _sorts(b)
        if a is b or not (is_alike and a.args) or depth == MAX_DEPTH:
            return ite(condition, a, b)
        if merged.cache_info().currsize > MAX_MERGES:
            return ite(condition, a, b)
        pairs = zip(a.args, b.args, strict=True)
        return a.rebuilt(tuple(merged(condition, x, y, depth + 1) for x, y in pairs))

    def rule(term: Term) -> Term:
        if term.op != "ite":
            return term
        _, a, b = term.args
        is_tree = a.op == b.op == "ite" and a.args[0] is b.args[0]  # merging only reorders it
        return term if is_tree else merged(*term.args, 0)

    return Rewriter(rule=rule)(formula)


def _sorts(term: Term) -> list[object]:
    return [arg.sort for arg in term.args]
