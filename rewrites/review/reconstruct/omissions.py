"""When the ops that CHECK lines skip could change the verdict.

Every operand of a listed op is accounted for, so a skipped op cannot feed a result. It can
still be an observable event, or the branch that guards a listed op.
"""

from collections import Counter

from rewrites.mlir.ops import CALLS
from rewrites.review.filecheck.patterns import TooLoose
from rewrites.review.reconstruct.statements import Listed
from semantics.ir import Function, Op, walk

_OBSERVABLE = {*CALLS, "cf.assert", "shape.assuming", "vector.print"}


def refuse_partial_listing(source: Function, target: Function, listed: Listed) -> None:
    if listed.gapless:
        return
    before, after = _events(source), _events(target)
    if skipped := Counter(op.name for op in before) - Counter(op.name for op in after):
        name = next(iter(skipped))
        raise TooLoose(f"its CHECK lines do not say what becomes of each {name}")
    unordered = {each.check.line for each in listed.statements if each.check.kind == "DAG"}
    if sum(op.location.line in unordered for op in after) > 1:
        raise TooLoose("its CHECK-DAG lines leave the order of observable ops open")
    if len(target.body) < len(source.body):
        raise TooLoose("its CHECK lines list fewer blocks than it has, and could be skipping some")
    if _regions(target) < _regions(source) and (after or _has_unused_value(target)):
        raise TooLoose("its CHECK lines do not say whether the ops they list are inside a region")


def _events(function: Function) -> list[Op]:
    return [op for op in walk(function.body) if not op.registered or op.name in _OBSERVABLE]


def _regions(function: Function) -> int:
    return sum(len(op.regions) for op in walk(function.body))


def _has_unused_value(function: Function) -> bool:
    ops = list(walk(function.body))
    used = {operand for op in ops for operand in op.operands}
    return any(op.results and used.isdisjoint(op.results) for op in ops)
