"""MLIR leaves the types of many `llvm` ops for LLVM's verifier to check, so we check them here."""

from typing import TypeVar

from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.values import Aggregate, Float, Shaped, Value, as_scalar

V = TypeVar("V", bound=Value)


def require_types(run: Run, are_valid: bool) -> None:
    if not are_valid:
        operands = ", ".join(str(operand.type) for operand in run.op.operands)
        raise Unsupported("op", f"{run.op.name} of type ({operands}) -> {run.result_type}")


def _layout(value: Value) -> object:
    if isinstance(value, Aggregate):
        return [_layout(field) for field in value.fields]
    if isinstance(value, Shaped):
        return len(value.elements), value.sizes, _layout(value.elements[0])
    scalar = as_scalar(value)
    return scalar.format if isinstance(scalar, Float) else scalar.width


def of_result_type(run: Run, value: V) -> V:
    require_types(run, _layout(value) == _layout(run.inputs.zero(run.result_type)))
    return value
