"""Output, which both sides must give alike."""

from semantics.execution.events import perform_event
from semantics.execution.frame import Frame
from semantics.execution.registry import control
from semantics.ir import Attribute
from semantics.values import Lanes


@control("vector.print")
def print_values(
    frame: Frame,
    *values: Lanes,
    punctuation: frozenset[str] = frozenset({"newline"}),
    string_literal: Attribute = "",
) -> list[Lanes]:
    types = [str(operand.type) for operand in frame.run.op.operands]  # they decide the digits
    kind = f"vector.print {types} {sorted(punctuation)} {string_literal!r}"
    return perform_event(frame.run, kind, values)
