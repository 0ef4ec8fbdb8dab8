"""`tensor.reshape`, which needs no ranks where only the shape of its result is read."""

from semantics.dialects.shape.conversions import as_shape
from semantics.dialects.shape.extents import shape_of_tensor
from semantics.dialects.shape.positions import position
from semantics.dialects.shape.values import Shape, ShapeOnlyTensor, index
from semantics.dialects.tensor import reshaping
from semantics.dialects.tensor.operands import is_no_size
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir import walk
from semantics.ir.types import ShapedType
from semantics.terms import FALSE, any_of
from semantics.values import Int, Shaped, Value
from semantics.values.tensor import SIZE_BITS


def _stated_shape(run: Run, extents: Value) -> Shape:
    if not isinstance(extents, Shaped):
        return as_shape(run, extents)
    run.layout.shape_of(run.op.operands[1].type)  # no one element stands for these
    width = run.layout.index_width
    resized = [Int(e.bits.resized(width, signed=True), e.poison) for e in extents.elements]
    return Shape.listing(run.inputs, resized)


def _count(run: Run, shape: Shape) -> reshaping.Count:
    if shape.longest is None:  # the product is an unknown number, which overflows if negative
        total = shape.positions.product(shape.extent.bits, None).resized(SIZE_BITS)
        return total, is_no_size(run, total)
    extents = (shape.extent_at(position(n)) for n in reversed(range(shape.longest)))
    return reshaping.count_of(run, tuple(extent.bits.resized(SIZE_BITS) for extent in extents))


@per_lane("tensor.reshape")
def reshape(run: Run, tensor: Value, extents: Value) -> Value:
    (result,), type = run.op.results, run.result_type
    users = {op.name for op in walk(run.function.body) if result in op.operands}
    if not (isinstance(type, ShapedType) and users <= {"shape.shape_of", "shape.dim"}):
        return reshaping.reshape(run, tensor, extents)
    old, new = shape_of_tensor(run, tensor), _stated_shape(run, extents)
    poison = old.poison | new.has_poison()
    is_negative = new.positions.somewhere(new.extent.is_negative, new.longest)
    static = [(n, size) for n, size in enumerate(reversed(type.shape or ())) if size is not None]
    clash = any_of(new.extent_at(position(n)).bits.ne(size) for n, size in static)
    counts = _count(run, old), _count(run, new)
    reshaping.check_reshape(run, *counts, is_negative=is_negative, clash=clash, poison=poison)
    if type.shape is not None and None not in type.shape:  # even poison has these sizes
        stated = [index(run.layout, size) for _, size in reversed(static)]
        new, poison = Shape.listing(run.inputs, stated), FALSE
    return ShapeOnlyTensor(new.positions, new.rank, new.extent, new.longest, poison=poison)
