"""Ops that make a vector from scalars, or from nothing."""

from semantics.dialects.vector.grid import Grid, Index, tabulate
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.execution.tensors import Tensors
from semantics.ir.types import ShapedType
from semantics.terms import all_of, any_of
from semantics.values import Float, Int, Scalar, Shaped, Value


@per_lane("vector.splat")
def splat(run: Run, scalar: Value) -> Value:
    """It never tells elements apart, so it costs the same for any shape."""
    if not isinstance(scalar, Int | Float):
        raise Unsupported("type", f"{run.result_type} in {run.op.name}")
    if isinstance(type := run.result_type, ShapedType) and run.layout.is_indexed(type):
        return Tensors.of(run.inputs).listing(type, [scalar])
    return run.layout.build(type, lambda type, name: scalar)


@per_lane("vector.broadcast")
def broadcast(run: Run, value: Value) -> Value:
    if not isinstance(value, Shaped):
        return splat(run, value)
    if run.op.operands[0].type == run.result_type:
        return value
    source = Grid.of(run, 0, value)

    def element(index: Index) -> Scalar:
        trailing = index[len(index) - len(source.shape) :]
        return source[(at % size for at, size in zip(trailing, source.shape, strict=True))]

    return tabulate(run, element)


@per_lane("vector.from_elements")
def from_elements(run: Run, *elements: Scalar) -> Value:
    pending = iter(elements)
    run.layout.width_of(run.element_type)  # refuses elements that are not numbers
    return tabulate(run, lambda index: next(pending))


@per_lane("vector.step")
def step(run: Run) -> Value:
    return tabulate(run, lambda index: Int.of(index[0], run.result_width))


@per_lane("vector.create_mask")
def create_mask(run: Run, *bounds: Int) -> Value:
    poison = any_of(bound.poison for bound in bounds)

    def element(index: Index) -> Int:
        pairs = zip(bounds, index or (0,), strict=True)  # a 0-D mask has one bound
        return Int.boolean(all_of(bound.bits.sgt(at) for bound, at in pairs)).poisoned(poison)

    return tabulate(run, element)


@per_lane("vector.constant_mask")
def constant_mask(run: Run, *, mask_dim_sizes: Index) -> Value:
    type = run.result_type
    assert isinstance(type, ShapedType)
    if 0 in mask_dim_sizes or mask_dim_sizes == (type.shape or (1,)):  # these may be scalable
        return splat(run, Int.of(0 not in mask_dim_sizes, 1))
    # A scalable axis is set all along or not at all.
    sizes = zip(mask_dim_sizes, run.layout.shape_of(type), strict=False)
    bounds = (full if axis in type.scalable else size for axis, (size, full) in enumerate(sizes))
    return create_mask(run, *(Int.of(bound, 64) for bound in bounds))
