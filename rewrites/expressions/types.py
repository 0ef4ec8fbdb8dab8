"""The value of an expression that depends only on types and on a family's instance."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from rewrites.expressions.syntax import Call, Expression, show
from rewrites.limits import MAX_INTEGER_WIDTH
from rewrites.mlir.lexing import ALIAS, unquote
from rewrites.mlir.types import read_type
from rewrites.text import InputError
from semantics.floats.formats import FloatFormat
from semantics.ir.types import IndexType, IntType, NamedType, ShapedType, Type

INDEX_WIDTH = 64

# Types, ops and keywords are their text, and a combination of flags is a set.
Known: TypeAlias = bool | int | float | str | frozenset[str]
Bindings: TypeAlias = Mapping[str, Known]


class NotApplicable(InputError):
    """A well-formed expression with no value here, such as `smin(f32)` or a division by zero."""


def element_of(type: Type) -> Type:
    return type.element if isinstance(type, ShapedType) else type


def width_of(type: Type) -> int:
    element = element_of(type)
    if isinstance(element, IntType | FloatFormat):
        return element.width
    if isinstance(element, IndexType):
        return INDEX_WIDTH
    raise NotApplicable(f"{type} has no width")


def is_integer(type: Type) -> bool:
    return isinstance(element_of(type), IntType | IndexType)


def is_float(type: Type) -> bool:
    return isinstance(element_of(type), FloatFormat)


def _integer_width(type: Type) -> int:
    if not is_integer(type):
        raise NotApplicable(f"{type} is not an integer type")
    return width_of(type)


def _format(type: Type) -> FloatFormat:
    element = element_of(type)
    if not isinstance(element, FloatFormat) or element.width > 64:
        raise NotApplicable(f"{type} is not a float type of at most 64 bits")
    return element


def _shift_left(value: int, amount: int) -> int:
    if amount > 2 * MAX_INTEGER_WIDTH:
        raise OverflowError("the shift is wider than any type")
    return value << amount


OF_TYPES: dict[str, Callable[[Type], Known]] = {
    "width": width_of,
    "smin": lambda type: -(1 << (_integer_width(type) - 1)),
    "smax": lambda type: (1 << (_integer_width(type) - 1)) - 1,
    "umax": lambda type: (1 << _integer_width(type)) - 1,
    "precision": lambda type: _format(type).precision,
    "largest": lambda type: math.ldexp(*_format(type).decode(_format(type).largest)),
    "smallest": lambda type: math.ldexp(*_format(type).decode(not _format(type).is_scale)),
    "smallest_normal": lambda type: math.ldexp(1, _format(type).min_exponent),
    "infinity": lambda type: math.inf if _format(type).is_ieee else _no_infinity(type),
    "is_integer": is_integer,
    "is_float": is_float,
    "is_scalar": lambda type: not isinstance(type, ShapedType),
}
_OF_VALUES: dict[str, Callable[..., Any]] = {
    **{"+": operator.add, "-": operator.sub, "%": operator.mod, "neg": operator.neg},
    "*": lambda a, b: +a * +b,  # the signs refuse text, which Python would repeat
    "/": lambda a, b: a // b if isinstance(a, int) and isinstance(b, int) else a / b,
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor, "~": operator.invert},
    **{"<<": _shift_left, ">>": operator.rshift, "==": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"not": operator.not_, "min": min, "max": max},
    "in": lambda flag, flags: frozenset({flag}) <= flags,
    "log2": lambda number: int.bit_length(number) - 1,
    "is_power_of_2": lambda number: number > 0 and int.bit_count(number) == 1,
}
_TAKE_TEXT = ("==", "!=", "in")


def _no_infinity(type: Type) -> Known:
    raise NotApplicable(f"{type} has no infinity")


def evaluate(expression: Expression, bindings: Bindings) -> Known:
    if isinstance(expression, str):
        return _named(expression, bindings)
    if not isinstance(expression, Call):
        return expression
    name, arguments = expression
    if name in ("and", "or"):
        answers = (holds(argument, bindings) for argument in arguments)
        return all(answers) if name == "and" else any(answers)
    if name in OF_TYPES and len(arguments) == 1:
        return OF_TYPES[name](type_of(arguments[0], bindings))
    if name not in _OF_VALUES:
        raise InputError(f"there is no function {name} that takes these arguments")
    values = [evaluate(argument, bindings) for argument in arguments]
    kinds = {isinstance(value, str) + 2 * isinstance(value, frozenset) for value in values}
    try:
        if (1 in kinds and name not in _TAKE_TEXT) or (len(kinds) > 1 and name != "in"):
            raise TypeError
        result: Known = _OF_VALUES[name](*values)
    except TypeError:
        raise InputError(f"the operands of {show(expression)!r} do not suit it") from None
    except (ArithmeticError, ValueError) as error:
        raise NotApplicable(f"{show(expression)} has no value: {error}") from None
    return result


def holds(condition: Expression, bindings: Bindings) -> bool:
    answer = evaluate(condition, bindings)
    if not isinstance(answer, bool):
        raise InputError(f"{show(condition)!r} is not a condition")
    return answer


def type_of(expression: Expression, bindings: Bindings) -> Type:
    text = evaluate(expression, bindings)
    if not isinstance(text, str):
        raise InputError(f"{show(expression)!r} is not a type")
    return read_type(text)


def _named(name: str, bindings: Bindings) -> Known:
    if name in bindings:
        return bindings[name]
    if name.startswith('"'):
        return spelled_out(unquote(name), bindings)
    if isinstance(read_type(name), NamedType):
        hint = "" if name[0] in "!#%" else f'; for the word itself, write "{name}"'
        raise InputError(f"{name} is not defined{hint}")
    return name


def spelled_out(text: str, aliases: Bindings) -> str:
    """A type as MLIR prints it: with its aliases written out, and no spaces in a shape."""
    text = re.sub(ALIAS, lambda alias: str(aliases.get(alias[0], alias[0])), text.strip())
    return re.sub(r"\s+", "", text) if text.startswith(("vector", "tensor")) else text
