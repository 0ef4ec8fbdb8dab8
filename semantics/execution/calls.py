"""Entering and leaving a function."""

from collections.abc import Sequence

from semantics.execution.frame import Frame
from semantics.execution.run import Run
from semantics.execution.settings import Polarity
from semantics.ir import Attributes, Function
from semantics.ir.arguments import NOUNDEF
from semantics.memory.lifetimes import attributions, stack_scope
from semantics.values import Lanes, Tensor, Value
from semantics.values.tensor import every_point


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
            if run.executed:  # the entry's own arguments are made without poison
                _require_inspected(run, lanes[lane])


def _require_inspected(run: Run, value: Value) -> None:
    """A counterexample needs a source without UB, but a large tensor is checked at one index."""
    if isinstance(value, Tensor) and every_point(value.sizes) is None:
        run.approximates("a noundef tensor may be poison at an element that is not read")
        if run.inputs.are_concrete and run.polarity is Polarity.OVER:
            run.inputs.axioms.append(~run.guard)
