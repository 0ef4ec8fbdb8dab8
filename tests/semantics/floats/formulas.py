"""Float expressions in Python's syntax. `(a + b)[nsz]` gives one op or leaf a further flag."""

import ast
from dataclasses import replace
from fractions import Fraction

import numpy as np

from semantics.floats.expressions import Expression
from semantics.floats.formats import F16
from semantics.floats.reference import reference
from semantics.terms import Symbol, call, constant, fp, variable
from semantics.terms.traversal import Evaluator, variables

_OPS = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide"}


def half(value):
    return constant(int(np.float16(value).view(np.uint16)), F16)


def exact(number):
    return Fraction(float(np.uint16(number.payload).view(np.float16)))


def _number(op, numbers):
    if op == "subtract":
        return fp.add(numbers[0], fp.negate(numbers[1]))
    if hasattr(fp, op):
        return getattr(fp, op)(*numbers)
    name = {"power": "pow", "square_root": "sqrt"}.get(op, op)
    symbol = Symbol(f"f16 {name}", lambda *bits: reference(name, F16, *bits)[0])
    return fp.from_bits(call(symbol, 16, *numbers), F16)


def formula(text, flags=""):
    """In f16. Every op but a negation has the flags."""

    def applied(op, *nodes):
        operands = tuple(map(read, nodes))
        number = _number(op, [operand.number for operand in operands])
        return Expression(number, op, operands, frozenset(flags.split() * (op != "negate")))

    def read(node):
        match node:
            case ast.Name(id=name):
                return Expression(variable(name, F16))
            case ast.Constant(value=value):
                return Expression(half(value))
            case ast.UnaryOp(operand=operand):
                return applied("negate", operand)
            case ast.BinOp(left=left, op=op, right=right):
                return applied(_OPS[type(op)], left, right)
            case ast.Call(func=function, args=arguments):
                return applied(function.id, *arguments)
        inner = read(node.value)
        return replace(inner, flags=inner.flags | {node.slice.id})

    return read(ast.parse(text, mode="eval").body)


def outcomes(number):
    """The values of a term on constants, when its choices are all 0 and when they are all 1."""
    models = ({v.payload: choice for v in variables(number)} for choice in (0, 1))
    return {constant(Evaluator(number)(model), number.sort) for model in models}
