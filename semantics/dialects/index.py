"""The `index` ops that have no twin in `arith`."""

from semantics.dialects.arith import integer
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.ir.flags import case_of
from semantics.values import Int


@elementwise("index.cmp")
def compare(run: Run, a: Int, b: Int, *, pred: frozenset[str]) -> Int:
    return integer.compare(run, a, b, predicate=integer.PREDICATES.index(case_of(pred)))


@elementwise("index.sizeof")
def size_of(run: Run) -> Int:
    return Int.of(run.result_width, run.result_width)
