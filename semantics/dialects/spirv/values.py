"""Constants and selection."""

from semantics.dialects.arith import values
from semantics.registry import per_lane
from semantics.run import Run
from semantics.values import Value

per_lane("spirv.Constant")(values.constant_value)


@per_lane("spirv.Select", elementwise=True)
def select(run: Run, condition: Value, a: Value, b: Value) -> Value:
    return values.select(run, condition, a, b)
