"""From an expression on a function's arguments to the MLIR ops that compute it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import NamedTuple

from rewrites.expressions.functions import FLOAT_OPS, INTEGER_OPS, PARAMETERS, definition
from rewrites.expressions.syntax import Call, Expression, names_in, show, substituted
from rewrites.expressions.types import (
    OF_TYPES,
    Bindings,
    Known,
    NotApplicable,
    element_of,
    evaluate,
    is_float,
    is_integer,
    type_of,
    width_of,
)
from rewrites.text import InputError
from semantics.floats.formats import FloatFormat
from semantics.ir.types import IndexType, IntType, ShapedType, Type

BOOLEAN = IntType(1)
CASTS = ("zext", "sext", "trunc", "fpcast")  # to the type of the second argument


class Typed(NamedTuple):
    """An SSA value."""

    name: str
    type: Type


def literal(number: Known, type: Type) -> str:
    """A number as MLIR writes a constant of that type, which is a splat if the type has a shape."""
    element = element_of(type)
    if isinstance(element, FloatFormat) and isinstance(number, int | float):
        text = _float_literal(number, element)
    elif is_integer(type) and isinstance(number, int):
        width = width_of(type)
        if not -(1 << width - 1) <= number < 1 << width:
            raise NotApplicable(f"a constant does not fit in {type}")
        if isinstance(element, IndexType) and number >> width - 1 == 1:
            number -= 1 << width  # MLIR takes an index only with its sign
        text = f"{number:d}" if abs(number) < 1 << 64 else hex(number)
    else:
        raise NotApplicable(f"{number} is not a value of {type}")
    return f"dense<{text}>" if isinstance(type, ShapedType) else text


def _float_literal(number: float, format: FloatFormat) -> str:
    if isinstance(number, float) and not math.isfinite(number):
        bits = format.nan if math.isnan(number) else format.infinity
        return hex(bits | format.sign_mask * (number < 0))
    if abs(number) < 10**6 and number == round(number, 3):
        return f"{number:.3f}".removesuffix("0").removesuffix("0")
    return hex(format.encode_ratio(*Fraction(number).as_integer_ratio()))


def like(type: Type, element: Type) -> Type:
    """The element type in the other's shape."""
    return replace(type, element=element) if isinstance(type, ShapedType) else element


def is_static(expression: Expression) -> bool:
    """Whether types alone give its value: `width(%c)` does not look at what %c holds."""
    if isinstance(expression, Call):
        return expression.name in OF_TYPES or all(map(is_static, expression.arguments))
    return not (isinstance(expression, str) and expression.startswith("%"))


class Lowering:
    """Collects the ops in `lines`. A part that occurs twice is computed once."""

    def __init__(self, values: Mapping[str, Typed], bindings: Bindings, prefix: str) -> None:
        self.lines: list[str] = []
        self.keeps_formulas = False  # write `width(i8) - 1` for 7, so that the type can be varied
        self._bindings = bindings
        self._lowered: dict[Expression, Typed] = dict(values.items())
        self._by_text: dict[str, str] = {}
        self._names = (f"{prefix}{number}" for number in count())

    def emit(self, text: str, type: Type, results: int = 1) -> Typed:
        """Add an op, and give its last result."""
        if text not in self._by_text:
            names = [next(self._names) for _ in range(results)]
            self.lines.append(f"{', '.join(names)} = {text}")
            self._by_text[text] = names[-1]
        return Typed(self._by_text[text], type)

    def constant(self, expression: Expression, type: Type) -> Typed:
        expression = self._on_types(expression)
        number = evaluate(expression, self._bindings)
        if self.keeps_formulas and names_in(expression):
            return self.emit(f"arith.constant {show(expression)} : {type}", type)
        if type == BOOLEAN and number in (-1, 0, 1):
            return self.emit(f"arith.constant {'true' if number else 'false'}", type)
        return self.emit(f"arith.constant {literal(number, type)} : {type}", type)

    def condition(self, expression: Expression) -> Typed:
        value = self.value(expression, BOOLEAN)
        if element_of(value.type) != BOOLEAN:
            raise InputError(f"{show(expression)!r} is not a condition")
        return value

    def value(self, expression: Expression, type: Type) -> Typed:
        """`type` is for a number, which has none of its own."""
        return self.constant(expression, type) if is_static(expression) else self._typed(expression)

    def _on_types(self, expression: Expression) -> Expression:
        """`width(%a + 1)` as `width(i8)`."""
        if not isinstance(expression, Call):
            return expression
        if expression.name in OF_TYPES and len(expression.arguments) == 1:
            return Call(expression.name, (self._type_name(expression.arguments[0]),))
        return Call(expression.name, tuple(map(self._on_types, expression.arguments)))

    def _type_name(self, expression: Expression) -> Expression:
        return (
            expression if is_static(expression) else str(element_of(self._typed(expression).type))
        )

    def _typed(self, expression: Expression) -> Typed:
        if expression not in self._lowered:
            if not isinstance(expression, Call):
                raise InputError(f"{expression} is not an argument of the source")
            self._lowered[expression] = self._call(expression)
        return self._lowered[expression]

    def _operands(self, arguments: Sequence[Expression]) -> list[Typed]:
        """They have one type, which numbers take from the others."""
        types = {self._typed(each).type for each in arguments if not is_static(each)}
        if len(types) != 1:
            shown = " and ".join(map(show, arguments))
            raise InputError(f"{shown} need one type; convert with zext(%a, %b) or sext(%a, %b)")
        (type,) = types
        return [self.value(argument, type) for argument in arguments]

    def _call(self, expression: Call) -> Typed:
        name, arguments = expression
        match name, arguments:
            case "and" | "or", _:
                return reduce(
                    lambda a, b: self.emit(f"arith.{name}i {a.name}, {b.name} : {a.type}", a.type),
                    map(self.condition, arguments),
                )
            case "not", (negated,):
                self.condition(negated)
                return self._typed(Call("~", arguments))
            case "select", (condition, then, otherwise):
                test, (a, b) = self.condition(condition), self._operands([then, otherwise])
                types = f"{test.type}, {a.type}" if test.type != BOOLEAN else a.type
                return self.emit(f"arith.select {test.name}, {a.name}, {b.name} : {types}", a.type)
            case "bits", (number,):
                value = self._typed(number)
                return self._convert("bitcast", value, IntType(width_of(value.type)))
            case _, (number, wanted) if name in CASTS and not is_static(number):
                element = element_of(type_of(self._type_name(wanted), self._bindings))
                return self._cast(name, self._typed(number), element)
        return self._function(expression)

    def _function(self, expression: Call) -> Typed:
        name, arguments = expression
        type = self._typed(next(each for each in arguments if not is_static(each))).type
        op = (FLOAT_OPS if is_float(type) else INTEGER_OPS).get(name)
        if op and op.arity == len(arguments):
            operands = ", ".join(operand.name for operand in self._operands(arguments))
            result = like(type, BOOLEAN) if op.is_comparison else type
            return self.emit(f"{op.op} {operands} : {type}", result, op.results)
        body = definition(name, on_floats=is_float(type))
        if body is None or len({*names_in(body)} & {*PARAMETERS}) != len(arguments):
            hint = "; compare with slt, ult and the like" if name[0] in "<>" else ""
            raise InputError(f"{show(expression)!r} has no meaning on {type}{hint}")
        # Each operand gets a name, so that a number among them has a type in the definition.
        names = [self._named(operand) for operand in self._operands(arguments)]
        return self._typed(substituted(body, dict(zip(PARAMETERS, names, strict=False))))

    def _named(self, value: Typed) -> str:
        self._lowered[value.name] = value
        return value.name

    def _cast(self, name: str, value: Typed, element: Type) -> Typed:
        old = element_of(value.type)
        widens = width_of(element) > width_of(old)
        if name == "trunc" and widens:
            raise NotApplicable(f"{element} is wider than {old}")
        if old == element:
            return value
        if name == "fpcast":
            return self._convert("extf" if widens else "truncf", value, element)
        if IndexType() in (old, element):
            return self._convert("index_castui" if name == "zext" else "index_cast", value, element)
        extension = "extui" if name == "zext" else "extsi"
        return self._convert(extension if widens else "trunci", value, element)

    def _convert(self, op: str, value: Typed, element: Type) -> Typed:
        result = like(value.type, element)
        return self.emit(f"arith.{op} {value.name} : {value.type} to {result}", result)
