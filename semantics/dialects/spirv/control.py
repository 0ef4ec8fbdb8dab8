"""Structured control flow and hints. Calls, returns and plain branches are in `func` and `cf`."""

from semantics.dialects import cf, scf, ub
from semantics.execution.edges import Edge
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control, elementwise, per_lane
from semantics.execution.run import Run
from semantics.ir import Attribute, Dense
from semantics.values import Int, Lanes

branch("spirv.mlir.merge")(scf.leave_region)
per_lane("spirv.KHR.AssumeTrue")(ub.assume)


@control("spirv.mlir.selection")
def selection(frame: Frame, *, selection_control: Attribute = ()) -> list[Lanes]:
    return scf.execute_region(frame)


@control("spirv.mlir.loop")
def loop(frame: Frame, *, loop_control: Attribute = ()) -> list[Lanes]:
    return scf.execute_region(frame)


@branch("spirv.Switch")
def switch(
    frame: Frame,
    selector: Lanes,
    *values: Lanes,
    operand_segment_sizes: tuple[int, ...],
    case_operand_segments: tuple[int, ...] = (),
    literals: Dense | None = None,
) -> list[Edge]:
    return cf.switch(
        frame,
        selector,
        *values,
        operand_segment_sizes=operand_segment_sizes,
        case_operand_segments=case_operand_segments,
        case_values=literals,
    )


@elementwise("spirv.KHR.Expect", "llvm.intr.expect")
def expect(run: Run, value: Int, expected: Int) -> Int:
    return value
