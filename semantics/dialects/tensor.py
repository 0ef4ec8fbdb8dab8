"""The `tensor` ops on numbers. `splat` and `from_elements` are those of `vector`."""

from semantics.dialects.shape.conversions import convert_shape
from semantics.dialects.shape.extents import extent_along
from semantics.dialects.shape.values import Shape, Size
from semantics.dialects.vector.positions import OUT_OF_BOUNDS, extract_at, insert_at
from semantics.errors import Unsupported
from semantics.execution.layout import SIZE_BITS
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType, Type
from semantics.terms import FALSE, Term, any_of, constant, ite
from semantics.values import Int, Shaped, Value


@per_lane("tensor.extract")
def extract(run: Run, tensor: Value, *position: Int) -> Value:
    if isinstance(tensor, Shape):
        found = extent_along(tensor, Size(position[0]))
        run.assume(OUT_OF_BOUNDS, found.error)
        return found.number.poisoned(found.error)
    return extract_at(run, _numbers(run, tensor), *position)


@per_lane("tensor.insert")
def insert(run: Run, scalar: Value, tensor: Value, *position: Int) -> Value:
    return insert_at(run, scalar, _numbers(run, tensor), *position)


@per_lane("tensor.dim")
def dimension(run: Run, tensor: Value, axis: Int) -> Int:
    source = (
        Shaped((), True, (tensor.rank,), tensor.poison)
        if isinstance(tensor, Shape)
        else _numbers(run, tensor)
    )
    sizes = _sizes(run, source)
    run.undefined_unless_poison(axis.bits.uge(len(sizes)), axis.poison, "the axis is out of range")
    found = constant(0, SIZE_BITS)
    for number, size in enumerate(sizes):
        found = ite(axis.bits.eq(number), size, found)
    return Int(found.resized(run.result_width), axis.poison | source.shapeless)


@per_lane("tensor.cast")
def cast(run: Run, tensor: Value) -> Value:
    if run.layout.is_extent_tensor(run.result_type):
        return convert_shape(run, tensor)
    source, type = _numbers(run, tensor), run.result_type
    if not isinstance(type, ShapedType):
        raise Unsupported("type", str(type))
    if type == run.op.operands[0].type:
        return source
    if run.layout.is_summarised(type) != source.is_summary:
        raise Unsupported("type", f"a dynamic size in {run.op.name}, outside elementwise ops")
    axes = list(zip(_sizes(run, source), _ranked(run, type), strict=True))
    clash = any_of(size.ne(stated) for size, stated in axes if stated is not None)
    run.undefined_if(clash & ~source.shapeless, "the tensor does not have the stated size")
    sizes = tuple(size if stated is None else size.like(stated) for size, stated in axes)
    is_static = all(stated is not None for _, stated in axes)
    return Shaped(
        source.elements, True, sizes, FALSE if is_static else source.shapeless, not is_static
    )


def _numbers(run: Run, tensor: Value) -> Shaped:
    if not isinstance(tensor, Shaped):
        raise Unsupported("op", f"{run.op.name} on a shape")
    return tensor


def _ranked(run: Run, type: Type) -> tuple[int | None, ...]:
    if not isinstance(type, ShapedType) or type.shape is None:
        raise Unsupported("type", f"{type} in {run.op.name}")
    return type.shape


def _sizes(run: Run, tensor: Shaped) -> tuple[Term, ...]:
    """Those of the op's first operand."""
    type = run.op.operands[0].type
    _ranked(run, type)
    return run.layout.sizes_of(tensor, type)
