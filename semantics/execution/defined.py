"""The semantics of the ops that a user defines in MLIR."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from semantics.errors import Unsupported
from semantics.execution.broadcasting import in_each_lane
from semantics.execution.calls import call
from semantics.execution.frame import Frame
from semantics.execution.opaque import any_value
from semantics.execution.pure import can_be_function, unknown_function
from semantics.execution.registry import Level, OpSemantics
from semantics.execution.run import Run
from semantics.execution.settings import Goal
from semantics.ir import Op
from semantics.ir.types import ShapedType
from semantics.terms import FALSE
from semantics.values import Lanes, Value


def body_name(op: Op) -> str:
    """Under this name a program's callees hold the op's definition, fitted to this use of it."""
    types = [[str(value.type) for value in values] for values in (op.operands, op.results)]
    return f"{op.name} {op.printed_attributes} {types}"


def defined_op(name: str, arity: int | None, *, elementwise: bool) -> OpSemantics:
    apply = _run_on_each_element if elementwise else _run_body
    return _semantics(name, Level.CONTROL, apply, arity, elementwise=elementwise)


def pure_op(name: str) -> OpSemantics:
    return _semantics(name, Level.VALUE, _pure, None, elementwise=False)


def _semantics(
    name: str, level: Level, apply: Callable[..., object], arity: int | None, *, elementwise: bool
) -> OpSemantics:
    return OpSemantics(name, level, apply, (), frozenset(), arity, elementwise, sees_poison=True)


def _run_body(frame: Frame, *operands: Lanes) -> list[Lanes]:
    run, name = frame.run, body_name(frame.run.op)
    if name not in frame.program.callees:
        raise Unsupported("op", f"{run.op.name} without its definition")
    inner = Frame(run, frame.program, (*frame.callers, name))
    with _as_one_op(run):
        return call(inner, frame.program.callees[name], operands)


def _run_on_each_element(frame: Frame, *operands: Lanes) -> list[Lanes]:
    op, mask = frame.run.op, frame.run.mask
    if not any(isinstance(value.type, ShapedType) for value in op.operands):
        return _run_body(frame, *operands)

    def on_scalars(run: Run, *scalars: Value) -> tuple[Value, ...]:
        lane, events = run.lane, len(run.outcome.events)
        alone = tuple(run.guard if other == lane else FALSE for other in range(len(mask)))
        with run.in_any_lane([lane]), _as_one_op(run):
            run.move_to(op, alone)
            results = _run_body(frame, *((scalar,) * len(mask) for scalar in scalars))
            run.move_to(op, mask)
        if len(run.outcome.events) > events:
            raise Unsupported("op", f"{op.name} on many elements, since its definition has effects")
        return tuple(result[lane] for result in results)

    semantics = _semantics(op.name, Level.ELEMENT, on_scalars, None, elementwise=True)
    return in_each_lane(frame.run, semantics, operands, semantics.apply)


@contextmanager
def _as_one_op(run: Run) -> Iterator[None]:
    """What happens inside is put down to the op and element in hand, and left out of the trace."""
    outcome, op, element = run.outcome, run.op, run.element
    choice_lists = outcome.universal_choices, outcome.existential_choices
    steps, ub, events = len(outcome.steps), len(outcome.ub_conditions), len(outcome.events)
    choices_before = list(map(len, choice_lists))
    try:
        yield
    except Unsupported as error:
        error.location = error.location or op.location
        raise
    del outcome.steps[steps:]
    outcome.ub_conditions[ub:] = map(
        partial(replace, op=op, steps_before=steps), outcome.ub_conditions[ub:]
    )
    outcome.events[events:] = [
        replace(event, op=replace(event.op, location=op.location))
        for event in outcome.events[events:]
    ]
    for choices, start in zip(choice_lists, choices_before, strict=True):
        if element is not None:
            choices[start:] = [
                replace(choice, name=replace(choice.name, element=element))
                for choice in choices[start:]
            ]


def _pure(run: Run, *operands: Value) -> Sequence[Value]:
    op = run.op
    if not can_be_function(op):
        raise Unsupported("op", f"{op.name} with regions, or on values that are not numbers")
    run.approximates(f"the difference may depend on what {op.name} computes (define it in full)")
    if run.goal is Goal.REFUTATION:
        return tuple(any_value(run, result.type) for result in op.results)
    return unknown_function(run, f"{op.name} {op.printed_attributes}", operands)
