"""The casts that a partial lowering leaves behind."""

from semantics.dialects.memref.views import cast
from semantics.execution.conversion import converted
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import MemRefType
from semantics.memory.memref import MemRef
from semantics.values import Value


@per_lane("builtin.unrealized_conversion_cast")
def conversion_cast(run: Run, *values: Value) -> tuple[Value, ...]:
    old, new = ([variable.type for variable in side] for side in (run.op.operands, run.op.results))
    match values, old, new:
        case [MemRef() as memref], [MemRefType() as a], [MemRefType() as b] if (
            a.element,
            a.shape,
        ) == (b.element, b.shape):
            return (cast(run, memref),)
    return tuple(converted(run.layout, values, old, new))
