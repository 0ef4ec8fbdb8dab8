"""Constants and selection."""

from semantics.dialects.arith import values
from semantics.execution.names import Name
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir import Attribute, Dense
from semantics.values import Value, as_scalar

per_lane("spirv.Constant")(values.constant_value)


@per_lane("spirv.EXT.ConstantCompositeReplicate")
def replicated_constant(run: Run, *, value: Attribute) -> Value:
    if isinstance(value, Dense):  # its elements repeat until the type is full
        return values.constant_of(run, run.result_type, value)
    return run.layout.build(
        run.result_type, lambda type, _: as_scalar(values.constant_of(run, type, value)), Name("")
    )


@per_lane("spirv.Select", elementwise=True)
def select(run: Run, condition: Value, a: Value, b: Value) -> Value:
    return values.select(run, condition, a, b)
