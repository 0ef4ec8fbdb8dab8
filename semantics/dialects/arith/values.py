"""Constants and selection, for values of any type."""

from itertools import cycle

from semantics.errors import Unsupported
from semantics.execution.broadcasting import on_each_element
from semantics.execution.names import Name
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.execution.tensors import Tensors
from semantics.floats.fastmath import apply_flags
from semantics.floats.formats import FloatFormat
from semantics.ir import Attribute, Dense, FloatBits
from semantics.ir.types import AggregateType, IntType, ShapedType, Type
from semantics.terms import Symbol, constant
from semantics.values import Aggregate, Float, Int, Scalar, Shaped, Tensor, Value, where


def constant_of(run: Run, type: Type, value: Attribute) -> Value:
    layout = run.layout
    if isinstance(type, AggregateType) and isinstance(value, tuple):
        members = zip(type.fields, value, strict=True)
        return Aggregate(tuple(constant_of(run, field, member) for field, member in members))
    format: Type | None = None
    if isinstance(value, Dense):
        patterns, format = value.bits, value.type.element
        if len(set(patterns)) > 1 and not layout.is_indexed(type):
            layout.shape_of(value.type)  # no one element stands for these
    elif isinstance(value, FloatBits):
        patterns, format = (value.bits,), value.format
    elif isinstance(value, int) and not isinstance(type, ShapedType | FloatFormat):
        patterns = (value,)
    else:
        raise Unsupported("attribute", f"value of {run.op.name}, in this form")
    pending = cycle(patterns or (0,))  # the summary of an empty tensor still holds an element

    def element(type: Type, name: Name) -> Scalar:
        width = layout.width_of(type)
        # The llvm dialect holds a small float in an integer of its width.
        is_held = isinstance(format, FloatFormat) and type == IntType(format.width)
        if FloatFormat in (type.__class__, format.__class__) and type != format and not is_held:
            raise Unsupported("attribute", f"value of {run.op.name}, of another type")
        return layout.scalar(type, constant(next(pending), width))

    if isinstance(type, ShapedType) and layout.is_indexed(type):
        scalars = [element(type.element, Name("")) for _ in patterns]
        return Tensors.of(run.inputs).listing(type, scalars)
    return layout.build(type, element)


@per_lane("arith.constant", "index.constant", "index.bool.constant", "llvm.mlir.constant")
def constant_value(run: Run, *, value: Attribute) -> Value:
    return constant_of(run, run.result_type, value)


def select_scalar(run: Run, condition: Int, a: Scalar, b: Scalar) -> Scalar:
    chosen: Scalar = where(condition.is_true, a, b)
    return chosen.poisoned(condition.poison)


@per_lane("arith.select", "llvm.select", elementwise=True)
def select(
    run: Run, condition: Value, a: Value, b: Value, *, fastmath: frozenset[str] = frozenset()
) -> Value:
    if isinstance(condition, Int):
        chosen = where(condition.is_true, a, b).poisoned(condition.poison)
    else:
        (chosen,) = on_each_element(run, select_scalar, [condition, a, b], sees_poison=True)
    if not fastmath:
        return chosen
    if not isinstance(chosen, Float | Shaped | Tensor):
        raise Unsupported("attribute", f"fastmathFlags of {run.op.name} on {run.result_type}")

    def flagged(run: Run, value: Scalar) -> Scalar:  # the flags speak of the chosen value alone
        result: Scalar = apply_flags(run, lambda x: x, [value], fastmath, Symbol("select"))
        return result

    return on_each_element(run, flagged, [chosen])[0]
