"""Reading a memref's descriptor."""

from dataclasses import replace

from semantics.dialects.memref.operands import can_be_stated
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import MemRefType
from semantics.memory.access import take_for_granted
from semantics.memory.arithmetic import plus
from semantics.memory.memref import MemRef
from semantics.memory.views import View, row_major
from semantics.terms import TRUE, Symbol, Term, always_zero, ite
from semantics.values import Int, Value


@per_lane("memref.rank")
def rank(run: Run, memref: MemRef) -> Int:
    def of(view: View) -> Term:
        listed = view.strided.base.like(len(view.sizes))
        return listed if view.more_axes is None else plus(listed, view.more_axes)

    return memref.field(of, run.result_width)


@per_lane("memref.dim")
def dim(run: Run, memref: MemRef, axis: Int) -> Int:
    type, width = run.op.operands[0].type, run.result_width
    is_ranked = isinstance(type, MemRefType) and type.shape is not None
    axes = (
        Int.of(len(getattr(type, "shape", None) or ()), width) if is_ranked else rank(run, memref)
    )
    run.undefined_if(axis.poison | axes.poison | axis.bits.uge(axes.bits), "there is no such axis")

    def size(view: View) -> Term:
        sizes = list(view.sizes)
        if view.more_axes is not None:
            unlisted = Symbol(f"size of {view.buffer.name}", always_zero)
            sizes.append(run.inputs.apply(unlisted, width - 1, axis.bits).resized(width))
        found = sizes.pop() if sizes else axis.bits
        for number, candidate in enumerate(sizes):
            found = ite(axis.bits.eq(number), candidate, found)
        return found

    return memref.field(size, width)


@per_lane("memref.extract_strided_metadata")
def extract_strided_metadata(run: Run, memref: MemRef) -> tuple[Value, ...]:
    def base(view: View) -> tuple[Term, View]:
        strided = replace(view.strided, offset=view.strided.base.like(0), sizes=(), strides=())
        return TRUE, replace(view.reinterpreted(strided), can_be_freed=True)

    def number(position: int) -> Int:
        def of(view: View) -> Term:
            return (view.strided.offset, *view.sizes, *view.strided.strides)[position]

        return memref.field(of, run.layout.index_width)

    for when, view in memref.views:
        if view.strided == view.root and view.strided.strides == row_major(view.sizes):
            # The strides of an input or an allocation are products that do not overflow.
            fit = can_be_stated(run, *([view.sizes[n:]] for n in range(1, len(view.sizes))))
            take_for_granted(run, view.buffer, ~when | memref.poison | fit)
    return memref.mapped(base), *map(number, range(len(run.op.results) - 1))


@per_lane("memref.extract_aligned_pointer_as_index")
def extract_aligned_pointer(run: Run, memref: MemRef) -> Int:
    def address(view: View) -> Term:
        if view.buffer.is_local:  # whoever gets the number could reach the allocation through it
            raise Unsupported("op", f"{run.op.name} of an allocation")
        why = "nothing says where a buffer lies"
        start = run.unspecified("buffer address", run.result_width, view.buffer.number, why=why)
        return plus(start, view.strided.base)

    return memref.field(address, run.result_width)
