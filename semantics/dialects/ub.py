"""The `ub` dialect, and preconditions."""

from semantics.execution.edges import Edge
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, per_lane
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.terms import TRUE
from semantics.values import Int, Value


@per_lane("ub.poison", "llvm.mlir.poison")
def poison(run: Run, *, value: Attribute = ()) -> Value:
    return run.inputs.zero(run.result_type).poisoned(TRUE)


@branch("ub.unreachable", "llvm.unreachable", "spirv.Unreachable")
def unreachable(frame: Frame) -> list[Edge]:
    for _ in frame.run.each_lane():
        frame.run.undefined_if(TRUE, "it is reached")
    return []


@per_lane("llvm.intr.assume")
def assume(run: Run, condition: Int) -> None:
    run.undefined_if(condition.poison | ~condition.is_true, "the assumption does not hold")
