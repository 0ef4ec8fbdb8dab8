"""Evaluating terms and expressions at many values of the symbolic constants at once."""

from collections.abc import Mapping, Sequence
from functools import partial

from proofs.kernel.refinement import query_for
from rewrites.expressions.programs import pair_computing
from rewrites.expressions.syntax import Expression
from semantics.execution.settings import ExecutionSettings
from semantics.ir import Variable
from semantics.terms import Term
from semantics.terms.meaning import meaning_of
from semantics.terms.traversal import Rewriter, subterms
from semantics.values import scalars_of

Point = tuple[int, ...]  # the bits of each symbolic constant


def columns(
    roots: Sequence[Term], constants: Sequence[Term], points: Sequence[Point]
) -> list[Sequence[int]]:
    """Each root's value at each point. Any other variable counts as zero."""
    if not points:
        return [() for _ in roots]
    known: dict[Term, Sequence[int]] = dict(zip(constants, zip(*points, strict=True), strict=False))
    for term in subterms(roots, skip=known):
        arguments = [known[argument] for argument in term.args]
        if not arguments:
            known[term] = [term.payload if term.is_constant else 0] * len(points)
        elif term.op == "call":
            value = partial(term.payload.value, {})
            known[term] = [value(row, term.width) for row in zip(*arguments, strict=True)]
        else:
            sorts = term.sort, term.args[0].sort, term.args[-1].sort
            known[term] = list(map(meaning_of(term.op, *sorts, term.payload), *arguments))
    return [known[root] for root in roots]


def terms_of(
    expressions: Sequence[Expression], arguments: Sequence[Variable], settings: ExecutionSettings
) -> list[Term]:
    """The bits of each, over the variables that stand for these arguments in any query."""
    if not expressions:
        return []
    pair = pair_computing(expressions, arguments)
    source = query_for(pair, settings).execution.source
    nan_payloads: Mapping[Term, Term] = {
        choice.variable: choice.variable.like(0) for choice in source.universal_choices
    }
    settled = Rewriter(nan_payloads)
    return [settled(next(iter(scalars_of(lanes[0]))).bits) for lanes in source.results]
