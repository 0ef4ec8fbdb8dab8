"""Reading a memref's descriptor. These ops are pure, so what is undefined gives poison."""

from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.memory.memref import MemRef
from semantics.memory.views import View
from semantics.terms import Term, ite
from semantics.values import Int


@per_lane("memref.rank")
def rank(run: Run, memref: MemRef) -> Int:
    return memref.field(lambda view: view.strided.base.like(len(view.sizes)), run.result_width)


@per_lane("memref.dim")
def dim(run: Run, memref: MemRef, axis: Int) -> Int:
    def size(view: View) -> Term:
        found = view.sizes[0] if view.sizes else axis.bits
        for number, candidate in enumerate(view.sizes[1:], 1):
            found = ite(axis.bits.eq(number), candidate, found)
        return found

    is_beyond = axis.bits.uge(rank(run, memref).bits)
    return memref.field(size, run.result_width).poisoned(axis.poison | is_beyond)
