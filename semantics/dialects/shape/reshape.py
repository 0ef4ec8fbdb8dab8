"""`tensor.reshape`, which needs no ranks where only the shape of its result is read."""

from semantics.dialects.shape.conversions import as_shape
from semantics.dialects.shape.extents import shape_of_tensor
from semantics.dialects.shape.positions import position
from semantics.dialects.shape.values import Shape, ShapeOnlyTensor
from semantics.dialects.tensor import reshaping
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir import walk
from semantics.ir.types import ShapedType
from semantics.terms import FALSE, any_of
from semantics.values import Int, Shaped, Value


def _stated_shape(run: Run, extents: Value) -> Shape:
    if not isinstance(extents, Shaped):
        return as_shape(run, extents)
    run.layout.shape_of(run.op.operands[1].type)  # no one element stands for these
    width = run.layout.index_width
    resized = [Int(e.bits.resized(width, signed=True), e.poison) for e in extents.elements]
    return Shape.listing(run.inputs, resized)


@per_lane("tensor.reshape")
def reshape(run: Run, tensor: Value, extents: Value) -> Value:
    (result,), type = run.op.results, run.result_type
    users = {op.name for op in walk(run.function.body) if result in op.operands}
    if not (isinstance(type, ShapedType) and users <= {"shape.shape_of", "shape.dim"}):
        return reshaping.reshape(run, tensor, extents)
    old, new = shape_of_tensor(run, tensor), _stated_shape(run, extents)
    poison = old.poison | new.has_poison()
    run.undefined_unless_poison(FALSE, poison, "an extent is undef")
    is_negative = new.positions.somewhere(new.extent.is_negative, new.longest)
    counts = [shape.positions.product(shape.extent.bits, shape.longest) for shape in (old, new)]
    static = [(n, size) for n, size in enumerate(reversed(type.shape or ())) if size is not None]
    clash = any_of(new.extent_at(position(n)).bits.ne(size) for n, size in static)
    with run.only_if(~poison):
        run.undefined_if(is_negative, "an extent is negative")
        run.undefined_if(counts[0].ne(counts[1]), "the number of elements differs")
        run.undefined_if(clash, "the tensor does not have the stated size")
    return ShapeOnlyTensor(new.positions, new.rank, new.extent, new.longest, poison=poison)
