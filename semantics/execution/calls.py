"""Entering and leaving a function."""

from collections.abc import Sequence

from semantics.execution.frame import Frame
from semantics.execution.run import Run
from semantics.execution.support import NOUNDEF
from semantics.ir import Attributes, Function
from semantics.memory.lifetimes import attributions, stack_scope
from semantics.values import Lanes


def call(frame: Frame, function: Function, arguments: Sequence[Lanes]) -> list[Lanes]:
    """Run a function in a fresh frame."""
    run = frame.run
    require_defined(run, arguments, function.argument_attributes, "argument")
    caller, run.function = run.function, function
    with stack_scope(run):
        frame.run_region(function.body, [*arguments, *attributions(run, function)], run.mask)
    run.function = caller
    results = frame.joined([edge for _, edge in frame.returns], function.result_types)
    require_defined(run, results, function.result_attributes, "result")
    return results


def require_defined(
    run: Run, values: Sequence[Lanes], attributes: Sequence[Attributes], what: str
) -> None:
    for number, (lanes, stated) in enumerate(zip(values, attributes, strict=True)):
        for lane in run.each_lane() if NOUNDEF in stated else ():
            run.undefined_if(lanes[lane].has_poison(), f"{what} {number} is noundef, but poison")
