"""Output, which both sides must give alike."""

from math import prod

from semantics.dialects.libraries.printing import show, show_number
from semantics.execution.frame import Frame
from semantics.execution.registry import control
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.ir.flags import case_of
from semantics.ir.types import ShapedType, Type
from semantics.values import Lanes, scalars_of


@control("vector.print")
def print_values(
    frame: Frame,
    *values: Lanes,
    punctuation: frozenset[str] = frozenset({"newline"}),
    string_literal: Attribute | None = None,
) -> list[Lanes]:
    run = frame.run
    if string_literal is not None:  # its lowering ignores the punctuation
        for character in str(string_literal):  # one by one, so that strings can be joined
            show(run, "newline" if character == "\n" else f"the character {character!r}")
        return []
    for operand, lanes in zip(run.op.operands, values, strict=True):
        type = operand.type
        if not isinstance(type, ShapedType):
            show_number(run, type, lanes)
        elif type.scalable and not run.layout.vscale:
            show(run, f"a {type}", (type, lanes))
        else:
            shape = run.layout.shape_of(type) or (1,)
            _show_row(run, type.element, shape, list(zip(*map(scalars_of, lanes), strict=True)))
    if case_of(punctuation) != "no_punctuation":
        show(run, case_of(punctuation))
    return []


def _show_row(run: Run, element: Type, shape: tuple[int, ...], elements: list[Lanes]) -> None:
    """As `( ( 1, 2 ), ( 3, 4 ) )`."""
    if not shape:
        show_number(run, element, elements[0])
        return
    stride = prod(shape[1:])
    for start in range(0, len(elements), stride):
        show(run, "comma" if start else "open")
        _show_row(run, element, shape[1:], elements[start : start + stride])
    show(run, "close")
