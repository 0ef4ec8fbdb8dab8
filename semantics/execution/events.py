"""Ops whose effect is unknown: both sides must perform the same ones, and share their results."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from semantics.execution.layout import Layout
from semantics.execution.outcome import Event
from semantics.execution.run import Run
from semantics.execution.samples import is_sampled, record_sample
from semantics.execution.settings import Goal
from semantics.ir import Op
from semantics.ir.types import Type
from semantics.memory.contents import Snapshot
from semantics.memory.escapes import adopt, hand_over, publish
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, any_of, constant, ite
from semantics.values import Lanes, Mask, Value, where

NO_EVENTS = constant(0, 20)
FAILED_CHECK = "a failed check"  # the kind of event that ends the program

UNKNOWN_OPS = Assumption(
    "unknown-ops",
    "An unregistered op or a call to a declaration is an observable event that returns, with "
    "arbitrary results that both sides share.",
)


def is_observable(op: Op) -> bool:
    is_misspelt = op.name.startswith("gcn.")  # the dialect is ours, though MLIR does not know it
    return not (op.registered or op.regions or op.successors or is_misspelt)


def is_retyped_by_lowerings(op: Op) -> bool:
    """A call and our own observers are. Any other op on other types is another op."""
    return op.registered or op.name.startswith("refine.")


def observable_op(run: Run, operands: Sequence[Lanes]) -> list[Lanes]:
    kind = f"{run.op.name} {run.op.printed_attributes}".strip()
    if is_sampled(run.op):
        record_sample(run, kind, operands)
        return []
    return perform_event(run, kind, operands)


def lowered_spelling(layout: Layout, type: Type) -> str:
    """The type's name, the same before and after `index` is lowered."""
    text = str(type)
    return text.replace("index", f"i{layout.index_width}") if "index" in text else text


@dataclass
class _Positions:
    """How many events each lane would have had by now, had nothing stopped the program.

    No event follows a stop, so this is the position of the next. It is more often a constant than
    the true count is.
    """

    by_lane: dict[int, Term] = field(default_factory=dict)


def _position(run: Run, lane: int) -> Term:
    return run.state(_Positions).by_lane.get(lane, NO_EVENTS)


def _record(
    run: Run,
    op: Op,
    kind: str,
    lane: int,
    guard: Term,
    seen: tuple[Value, ...],
    memory: Snapshot | None = None,
) -> None:
    outcome, position = run.outcome, _position(run, lane)
    happens = guard & ~outcome.stopped
    if happens is FALSE:
        return

    def next_if(condition: Term, otherwise: Term) -> Term:
        # A lane that is inactive on entry is never observed, so its count does not matter.
        is_sure = condition is run.entry_mask[lane]
        return position + 1 if is_sure else ite(condition, position + 1, otherwise)

    outcome.events.append(Event(op, kind, happens, position, seen, lane, memory))
    outcome.event_counts[lane] = next_if(happens, outcome.event_counts.get(lane, NO_EVENTS))
    run.state(_Positions).by_lane[lane] = next_if(guard, position)


def stop(run: Run, mask: Mask) -> None:
    """End the program if the mask has a lane. That is observable, and nothing after it is."""
    op = replace(run.op, operands=(), results=())  # only the stopping is seen
    stops = any_of(mask)
    if run.settings.lanes > 1 and run.mask != run.entry_mask and stops is not FALSE:
        run.approximates("nothing says how far the other lanes get when a check fails in a branch")
        if (
            run.goal is Goal.REFUTATION
        ):  # this is just one of the possible runs, so it shows nothing
            run.inputs.axioms.append(FALSE)
    for lane, is_active in enumerate(run.entry_mask):
        _record(run, op, FAILED_CHECK, lane, is_active & stops, ())
    run.outcome.stopped |= stops


def perform_event(
    run: Run, kind: str, operands: Sequence[Lanes], reading: Assumption | None = UNKNOWN_OPS
) -> list[Lanes]:
    inputs, layout, outcome, op = run.inputs, run.layout, run.outcome, run.op
    if reading and not op.name.startswith("refine."):
        run.assume(reading)
    operands = publish(run, operands, run.mask)
    memory = hand_over(run, only_shows=kind.startswith(("refine.", "printing ")))
    rows: list[list[Value]] = []
    for lane, guard in enumerate(run.mask):
        if guard is FALSE and rows:  # an inactive lane's results are never read
            rows.append(rows[0])
            continue
        position = _position(run, lane)
        places = [position.payload] if position.is_constant else range(len(outcome.events) + 1)
        _record(run, op, kind, lane, guard, tuple(operand[lane] for operand in operands), memory)
        outcome.work += len(places)  # it is compared with each event that may be in its place
        row: list[Value] = []
        for number, result in enumerate(op.results):
            name = f"{number}.{lowered_spelling(layout, result.type)}"
            value, *others = (
                inputs.arbitrary(result.type, inputs.name(f"event{place}.{name}", lane))
                for place in places
            )
            for place, other in zip(places[1:], others, strict=True):
                value = where(position.eq(place), other, value)
            row.append(adopt(run, value))
        rows.append(row)
    return list(zip(*rows, strict=True))
