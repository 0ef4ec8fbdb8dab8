"""`vector.type_cast`, which moves axes between a memref and its element."""

from math import prod

from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import MemRefType
from semantics.memory.access import cell_of
from semantics.memory.memref import MemRef
from semantics.memory.views import Strided, View, row_major
from semantics.terms import TRUE, Term


@per_lane("vector.type_cast")
def type_cast(run: Run, memref: MemRef) -> MemRef:
    """The verifier admits only static shapes in the identity layout."""
    old, new, width = run.op.operands[0].type, run.result_type, run.layout.index_width
    assert isinstance(old, MemRefType)
    assert isinstance(new, MemRefType)
    before, after = ([size or 0 for size in type.shape or ()] for type in (old, new))
    cell = cell_of(new.element, width)
    if prod(before) * cell_of(old.element, width).bytes != prod(after) * cell.bytes:
        raise Unsupported("op", f"{run.op.name} to a vector that is padded in memory")

    def cast(view: View) -> tuple[Term, View]:
        start = view.strided.start
        sizes = tuple(map(start.like, after))
        strided = Strided(start, start.like(0), sizes, row_major(sizes), cell)
        return TRUE, View(view.buffer, strided, view.alignment, may_overrun=view.may_overrun)

    return memref.mapped(cast)
