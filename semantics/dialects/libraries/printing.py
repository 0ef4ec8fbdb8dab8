"""Output, as the numbers and punctuation that MLIR's runner utilities print.

`vector.print` and the calls that it is lowered to make the same events.
"""

from collections.abc import Sequence
from dataclasses import replace

from semantics.execution.events import perform_event
from semantics.execution.run import Run
from semantics.floats.formats import FORMATS, FloatFormat
from semantics.ir import Function, Variable
from semantics.ir.types import IntType, Type
from semantics.readings import Assumption
from semantics.values import Float, Int, Lanes, Scalar, as_scalar

PRINTING = Assumption(
    "printing",
    "vector.print, and a call to printI64, printF32, printNewline or their like, shows its "
    "numbers and punctuation. A signless integer wider than i1 is shown as signed.",
)

_WIDEST = 64
_PUNCTUATION = {f"print{mark.title()}": mark for mark in ("open", "close", "comma", "newline")}
# The function's parameter, and the type as which it prints those bits.
_NUMBERS: dict[str, tuple[Type, Type]] = {
    "printI64": (IntType(64), IntType(64, "s")),
    "printU64": (IntType(64), IntType(64, "u")),
    "printF16": (IntType(16), FORMATS["f16"]),
    "printBF16": (IntType(16), FORMATS["bf16"]),
    "printF32": (FORMATS["f32"], FORMATS["f32"]),
    "printF64": (FORMATS["f64"], FORMATS["f64"]),
}


def show(run: Run, what: str, *shown: tuple[Type, Lanes]) -> None:
    operands = tuple(Variable(0, type, "") for type, _ in shown)
    with run.as_op(replace(run.op, operands=operands)):
        perform_event(run, f"printing {what}", [lanes for _, lanes in shown], reading=PRINTING)


def show_number(run: Run, type: Type, lanes: Lanes) -> None:
    """Integers of all types that have the same value look the same."""
    if isinstance(type, FloatFormat):
        show(run, f"an {type}", (type, lanes))
        return
    is_signed = isinstance(type, IntType) and type.signedness != "u" and type != IntType(1)
    width = max(run.layout.width_of(type), _WIDEST) + 1
    numbers = (as_scalar(value) for value in lanes)
    widened = tuple(Int(n.bits.resized(width, signed=is_signed), n.poison) for n in numbers)
    show(run, f"an integer of up to {width - 1} bits", (IntType(width), widened))


def is_printer(declaration: Function) -> bool:
    name, parameters = declaration.name, declaration.argument_types
    takes_a_number = name in _NUMBERS and parameters == _NUMBERS[name][:1]
    is_mark = name in _PUNCTUATION and not parameters
    return (takes_a_number or is_mark) and not declaration.result_types


def call_printer(run: Run, name: str, arguments: Sequence[Lanes]) -> None:
    if name in _PUNCTUATION:
        show(run, _PUNCTUATION[name])
        return
    type = _NUMBERS[name][1]
    show_number(run, type, tuple(_as(type, as_scalar(value)) for value in arguments[0]))


def _as(type: Type, value: Scalar) -> Scalar:
    if isinstance(type, FloatFormat) and isinstance(value, Int):
        return Float.from_bits(value.bits, type, value.poison)
    return value
