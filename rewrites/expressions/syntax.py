"""Expressions as trees: reading, printing and walking them. The grammar is Python's."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from rewrites.mlir.lexing import STRING
from rewrites.text import InputError

MAX_CHARACTERS = 10_000


class Call(NamedTuple):
    """A function or an operator, applied."""

    name: str
    arguments: tuple[Expression, ...]


# A `str` is a name (`%c`, `!T`, `i8`, `arith.addi`) or a string with its quotes.
Expression: TypeAlias = Call | str | int | float

_OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.In: "in", ast.And: "and", ast.Or: "or"},
    **{ast.Not: "not", ast.USub: "neg", ast.Invert: "~"},
}
_PREFIXES = {"not": "not ", "neg": "-", "~": "~"}
_INFIXES = frozenset(_OPERATORS.values()) - _PREFIXES.keys()
_LOGIC = ("or", "and", "not")  # loosest first
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")
_C_LOGIC = {"&&": " and ", "||": " or ", "!": " not "}
_TOKEN = re.compile(
    rf"(?P<name>{STRING}|(?:[!#]|(?<!\))%)[\w$.]++(?!\()|\b[A-Za-z_]\w*(?:\.[\w$]+)+)"
    r"|&&|\|\||!(?!=)"
)


def call(name: str, *arguments: Expression) -> Call:
    return Call(name, arguments)


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"an expression is longer than the limit of {MAX_CHARACTERS:,} characters")
    # Names travel through Python's parser as string literals.
    python = _TOKEN.sub(lambda token: _C_LOGIC.get(token[0]) or f" {token[0]!r} ", text)
    try:
        return _from_python(ast.parse(python.strip(), mode="eval").body)
    except (SyntaxError, KeyError, RecursionError, MemoryError):
        raise InputError(f"cannot read the expression {text!r}") from None


def _from_python(node: ast.expr) -> Expression:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.Name(id=name):
            return name
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return call(name, *map(_from_python, arguments))
        case ast.UnaryOp(op=operator, operand=operand):
            return call(_OPERATORS[type(operator)], _from_python(operand))
        case ast.BinOp(left=left, op=operator, right=right):
            return call(_OPERATORS[type(operator)], _from_python(left), _from_python(right))
        case ast.BoolOp(op=operator, values=values):
            return joined(_OPERATORS[type(operator)], [*map(_from_python, values)])
        case ast.Compare(left=left, ops=operators, comparators=others):
            sides = [*map(_from_python, (left, *others))]
            links = zip(operators, sides, sides[1:], strict=False)
            return joined("and", [_comparison(*link) for link in links])
    raise SyntaxError


def _comparison(operator: ast.cmpop, left: Expression, right: Expression) -> Expression:
    if isinstance(operator, ast.NotIn):
        return call("not", call("in", left, right))
    return call(_OPERATORS[type(operator)], left, right)


def joined(connective: str, parts: list[Expression]) -> Expression:
    return parts[0] if len(parts) == 1 else call(connective, *parts)


def show(
    expression: Expression, special: Callable[[Expression], str | None] = lambda _: None
) -> str:
    """Text that `parse` reads back, unless `special` has another spelling for a part."""
    if (text := special(expression)) is not None:
        return text
    if not isinstance(expression, Call):
        return str(expression)
    name = expression.name
    parts = [
        f"({show(part, special)})" if _needs_brackets(part, name) else show(part, special)
        for part in expression.arguments
    ]
    if name in _PREFIXES:
        return _PREFIXES[name] + parts[0]
    return f" {name} ".join(parts) if name in _INFIXES else f"{name}({', '.join(parts)})"


def _needs_brackets(part: Expression, operator: str) -> bool:
    """More than Python needs, so that a reader who thinks in C is not misled."""
    if not isinstance(part, Call) or operator not in _OPERATORS.values():
        return False
    if operator in ("and", "or"):
        return part.name in ("and", "or")
    if operator in _COMPARISONS and part.name in ("+", "-", "*", "/", "%"):
        return False
    return part.name in _INFIXES or part.name in _LOGIC


def parts_of(expression: Expression) -> Iterator[Expression]:
    """The expression and all that it holds."""
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from parts_of(argument)


def names_in(expression: Expression) -> list[str]:
    return list(dict.fromkeys(part for part in parts_of(expression) if isinstance(part, str)))


def substituted(expression: Expression, values: Mapping[str, Expression]) -> Expression:
    if isinstance(expression, Call):
        return call(expression.name, *(substituted(part, values) for part in expression.arguments))
    return values.get(expression, expression) if isinstance(expression, str) else expression
