"""Expressions on symbolic constants, which predicates test and a target's constants may equal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from rewrites.expressions.functions import PARAMETERS
from rewrites.expressions.syntax import Expression, parse, show, substituted
from rewrites.expressions.types import element_of, is_float, is_integer, width_of
from semantics.ir import Variable
from semantics.ir.types import Type


@dataclass(frozen=True)
class Operand:
    expression: Expression
    cpp: str
    type: Type  # of one element
    cost: float = 0

    @property
    def words(self) -> str:
        return show(self.expression)

    @property
    def receiver(self) -> str:
        """The C++, ready for a `.method()`."""
        return f"({self.cpp})" if re.search(r"^[-~]| [-+*/&|^] ", self.cpp) else self.cpp


# The expression, its C++, and its cost.
_Form = tuple[str, str, float]

_INTEGER_UNARY: tuple[_Form, ...] = (
    ("-%a", "-{a}", 0.8),
    ("~%a", "~{a}", 0.8),
    ("%a + 1", "{a} + 1", 1),
    ("%a - 1", "{a} - 1", 1),
    ("abs(%a)", "{a}.abs()", 1.2),
    ("cttz(%a)", "APInt(width, {a}.countr_zero())", 1.1),
    ("ctlz(%a)", "APInt(width, {a}.countl_zero())", 1.2),
    ("1 << %a", "APInt(width, 1).shl({a})", 1.1),
    ("-1 << %a", "APInt::getAllOnes(width).shl({a})", 1.2),
    ("lshr(-1, %a)", "APInt::getAllOnes(width).lshr({a})", 1.2),
    ("width(%a) - %a", "width - {a}", 1.3),
)
_INTEGER_SYMMETRIC: tuple[_Form, ...] = (
    ("%a + %b", "{a} + {b}", 0.8),
    ("%a & %b", "{a} & {b}", 0.9),
    ("%a | %b", "{a} | {b}", 0.9),
    ("%a ^ %b", "{a} ^ {b}", 1),
    ("%a * %b", "{a} * {b}", 1),
)
_INTEGER_ORDERED: tuple[_Form, ...] = (
    ("%a - %b", "{a} - {b}", 0.9),
    ("%a << %b", "{a}.shl({b})", 1.1),
    ("lshr(%a, %b)", "{a}.lshr({b})", 1.1),
    ("ashr(%a, %b)", "{a}.ashr({b})", 1.2),
)
# These compute a target's constant often enough, but a pattern seldom tests them: no C++.
_INTEGER_RESULTS: tuple[_Form, ...] = (
    *((f"{name}(%a, %b)", "", 1.2) for name in ("udiv", "sdiv", "urem", "srem")),
    *((f"{name}(%a, %b)", "", 1.1) for name in ("minsi", "maxsi", "minui", "maxui")),
)
_FLOAT_UNARY: tuple[_Form, ...] = (
    ("-%a", "-{a}", 0.8),
    ("abs(%a)", "abs({a})", 0.8),
    ("1.0 / %a", "one / {a}", 1),
)
_FLOAT_SYMMETRIC: tuple[_Form, ...] = (("%a + %b", "{a} + {b}", 1), ("%a * %b", "{a} * {b}", 1))
_FLOAT_ORDERED: tuple[_Form, ...] = (("%a - %b", "{a} - {b}", 1), ("%a / %b", "{a} / {b}", 1))


def plain(constants: Iterable[Variable]) -> list[Operand]:
    numeric = (each for each in constants if is_integer(each.type) or is_float(each.type))
    return [Operand(each.name, _identifier(each.name), element_of(each.type)) for each in numeric]


def _identifier(name: str) -> str:
    letters = "".join(letter if letter.isalnum() else "_" for letter in name[1:])
    return f"c{letters}" if letters[0].isdigit() else letters


def filled(template: str, operands: Sequence[Operand]) -> Expression:
    expressions = (operand.expression for operand in operands)
    return substituted(parse(template), dict(zip(PARAMETERS, expressions, strict=False)))


def converted(operand: Operand, type: Type, spelled: Expression) -> Iterator[Operand]:
    """The operand in another type, which is that of the expression `spelled`."""
    if is_float(operand.type) and is_float(type) and width_of(type) != width_of(operand.type):
        casts = {"fpcast": f"convert({operand.cpp})"}
    elif is_integer(operand.type) and is_integer(type) and type != operand.type:
        names = ("sext", "zext") if width_of(type) > width_of(operand.type) else ("trunc",)
        casts = {name: f"{operand.receiver}.{name}(width)" for name in names}
    else:
        return
    for name, cpp in casts.items():
        expression = filled(f"{name}(%a, %b)", [operand, Operand(spelled, "", type)])
        yield Operand(expression, cpp, type, operand.cost + 0.5)


def derived(operands: Sequence[Operand], *, for_results: bool = False) -> Iterator[Operand]:
    """One operation on operands of one type."""
    for operand in operands:
        yield from _applied(_FLOAT_UNARY if is_float(operand.type) else _INTEGER_UNARY, operand)
    for pair in combinations(operands, 2):
        yield from combined(*pair, for_results=for_results)


def combined(a: Operand, b: Operand, *, for_results: bool = False) -> Iterator[Operand]:
    on_floats = is_float(a.type)
    yield from _applied(_FLOAT_SYMMETRIC if on_floats else _INTEGER_SYMMETRIC, a, b)
    ordered = _FLOAT_ORDERED if on_floats else _INTEGER_ORDERED + _INTEGER_RESULTS * for_results
    for pair in permutations((a, b)):
        yield from _applied(ordered, *pair)


def _applied(forms: Iterable[_Form], *operands: Operand) -> Iterator[Operand]:
    receivers = dict(zip("ab", (operand.receiver for operand in operands), strict=False))
    for template, cpp, cost in forms:
        total = cost + sum(operand.cost for operand in operands)
        yield Operand(filled(template, operands), cpp.format(**receivers), operands[0].type, total)
