"""One op on constants, checked against what it may give."""

import struct
from functools import partial
from typing import NamedTuple

from tests.pairs import verdict

POISON, UB = "poison", "UB"
NAN, INF = float("nan"), float("inf")


class Typed(NamedTuple):
    type: str
    value: object


def typed(type, *values):
    return (
        Typed(type, values[0])
        if len(values) == 1
        else Typed(f"vector<{len(values)}x{type}>", values)
    )


i1, i8, i16, i32, i64, f16, f32, f64 = (
    partial(typed, name) for name in ("i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64")
)


def literal(number, type):
    code = {"f16": ">e", "f32": ">f", "f64": ">d"}.get(type.rstrip(">")[-3:])
    return f"0x{struct.pack(code, number).hex()}" if code else str(number)


def define(name, constant):
    type, value = constant
    if value in (POISON, UB):
        return f"%{name} = ub.poison : {type}\n"
    if not isinstance(value, tuple):
        return f"%{name} = arith.constant {literal(value, type)} : {type}\n"
    scalar = type[:-1].split("x")[1]
    parts = "".join(define(f"{name}_{n}", Typed(scalar, x)) for n, x in enumerate(value))
    names = ", ".join(f"%{name}_{n}" for n in range(len(value)))
    return f"{parts}%{name} = vector.from_elements {names} : {type}\n"


def applied(op, operands, types):
    """Defines %r0, %r1... Several results are the members of the op's struct."""
    name, _, attributes = op.partition(" ")
    is_llvm = name.startswith("llvm")
    whole = f"!{'llvm' if is_llvm else 'spirv'}.struct<({', '.join(types)})>"
    text = "".join(define(f"a{n}", operand) for n, operand in enumerate(operands))
    text += f'%{"r0" if len(types) == 1 else "r"} = "{name}"'
    text += f"({', '.join(f'%a{n}' for n in range(len(operands)))}) {{{attributes}}}"
    text += f" : ({', '.join(operand.type for operand in operands)})"
    if len(types) == 1:
        return f"{text} -> {types[0]}\n"
    member = "llvm.extractvalue %r[{}]" if is_llvm else "spirv.CompositeExtract %r[{} : i32]"
    members = (f"%r{n} = {member.format(n)} : {whole}\n" for n in range(len(types)))
    return f"{text} -> {whole}\n{''.join(members)}"


def rewrite(arguments, types, source, target):
    """Both bodies define %r0, and so on for each type."""
    names, types = ", ".join(f"%r{n}" for n in range(len(types))), ", ".join(types)
    return "".join(
        f"func.func @{name}({arguments}) -> ({types}) {{\n{body}\nreturn {names} : {types}\n}}\n"
        for name, body in (("src", source), ("tgt", target))
    )


def check_example(op, operands, expected, **settings):
    """`expected` is a result, a tuple of a struct's members, or a list of allowed results."""
    options = expected if isinstance(expected, list) else [expected]
    for option in options:
        results = [option] if isinstance(option, Typed) else option
        types = [result.type for result in results]
        computed = applied(op, operands, types)
        stated = "".join(define(f"r{n}", result) for n, result in enumerate(results))
        is_ub = results[0].value == UB
        forward = verdict(rewrite("", types, computed, stated), **settings)
        backward = verdict(rewrite("", types, stated, computed), **settings)
        assert forward == ("vacuous" if is_ub else "proved")
        assert backward == ("refuted" if is_ub or len(options) > 1 else "proved")
