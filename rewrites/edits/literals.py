"""Turning a pair's literal constants into symbolic ones, and its integer types into a family."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from rewrites.definitions.instances import DEFINES
from rewrites.edits.draft import Draft
from rewrites.edits.places import Splice, new_line_at, start_of, unused_name
from rewrites.edits.values import with_arguments
from rewrites.expressions.lowering import Lowering, Typed, like
from rewrites.expressions.syntax import Expression
from rewrites.expressions.types import element_of, is_float, is_integer, width_of
from rewrites.mlir.lexing import SSA_NAME
from rewrites.mlir.module import Definition
from rewrites.mlir.outline import Span
from semantics.concrete import KnownInt
from semantics.floats.formats import FloatFormat
from semantics.ir import Dense, FloatBits, Op
from semantics.ir.arguments import CONSTANT
from semantics.ir.types import IntType, Type

_USUAL_WIDTHS: dict[int, set[tuple[int, ...]]] = {
    1: {(4,), (8,), (16,), (32,), (64,)},
    2: {(4, 8), (8, 16), (8, 32), (16, 32), (32, 64)},
}
_CONSTANT_OPS = ("arith.constant", "index.constant", "llvm.mlir.constant", "spirv.Constant")
_INTEGER_TYPE = re.compile(r"(?:(?<![\w$.%@#!^-])|(?<=[\d?\]]x))i(?!1\b)([1-9]\d*)\b")
_WRITTEN_TYPE = re.compile(r":\s*([^:]*?)\s*$")


@dataclass(frozen=True)
class Literal:
    """A number, or a splat of one, in a function's entry block."""

    name: str
    type: Type
    bits: int
    span: Span  # of its op, up to the next one

    def __str__(self) -> str:
        element = element_of(self.type)
        if isinstance(element, FloatFormat):
            return element.decimal(self.bits)
        return str(KnownInt(width_of(self.type), self.bits).signed)


def literals_of(function: Definition) -> Iterator[Literal]:
    """Those that are used, and are not booleans."""
    outline, ops = function.module.outline, function.function.body[0].ops
    starts = (start_of(op, outline) for op in function.op.regions[0][0].ops)
    names = re.findall(SSA_NAME, function.code)
    for op, span in zip(ops, pairwise(starts), strict=False):
        if (bits := _bits_of(op)) is not None and names.count(op.results[0].name) > 1:
            yield Literal(op.results[0].name, op.results[0].type, bits, span)


def _bits_of(op: Op) -> int | None:
    if op.name not in _CONSTANT_OPS:
        return None
    type = op.results[0].type
    if (is_integer(type) or is_float(type)) and width_of(type) > 1:
        match op.attributes.get("value"):
            case int(bits) | FloatBits(bits=bits) | Dense(bits=(bits,)):
                return bits % (1 << width_of(type))
    return None


def with_symbols(
    draft: Draft, symbols: Mapping[Literal, str], computed: Mapping[Literal, Expression]
) -> Draft:
    """`symbols` names literals of the source, and `computed` derives the target's from them."""
    source, target = draft.sides
    declared = [
        f"{name}: {_written_type(each, draft)} {{{CONSTANT}}}" for each, name in symbols.items()
    ]
    values = {name: Typed(name, each.type) for each, name in symbols.items()}
    lowering = Lowering(values, {}, unused_name("%k", draft.code))
    lowering.keeps_formulas = True
    replacements: dict[Literal, tuple[list[str], str]]  # the ops, and the value to use
    replacements = {each: ([], name) for each, name in symbols.items()}
    for literal, expression in sorted(computed.items(), key=lambda item: item[0].span):
        done = len(lowering.lines)
        value = _in_shape(lowering.value(expression, literal.type), literal.type, lowering)
        replacements[literal] = lowering.lines[done:], value.name

    splices = []
    for side in source, target:
        own = {k: v for k, v in replacements.items() if side.span[0] <= k.span[0] < side.span[1]}
        names = {name: unused_name(f"{name}_old", side.code) for name in symbols.values()}
        names |= {literal.name: name for literal, (_, name) in own.items()}
        for literal, (lines, _) in own.items():
            new_line = new_line_at(literal.span[0], draft.code)
            splices.append(Splice(*literal.span, "".join(line + new_line for line in lines)))
        for token in re.compile(SSA_NAME).finditer(draft.code, *side.span):
            if token[0] in names and not any(token.start() in range(*each.span) for each in own):
                splices.append(Splice(*token.span(), names[token[0]]))
        splices.append(with_arguments(side, declared))
    return draft.with_splices(splices)


def _in_shape(value: Typed, type: Type, lowering: Lowering) -> Typed:
    """A pattern may compute a splat from scalars."""
    if value.type != element_of(type) or value.type == type:
        return value
    wanted = like(type, value.type)
    if str(type).startswith("vector"):
        return lowering.emit(f"vector.broadcast {value.name} : {value.type} to {wanted}", wanted)
    return lowering.emit(f"tensor.splat {value.name} : {wanted}", wanted)


def _written_type(literal: Literal, draft: Draft) -> str:
    written = _WRITTEN_TYPE.search(draft.code, *literal.span)
    return written[1] if written else str(literal.type)


def across_widths(draft: Draft) -> Draft:
    """A family over the usual widths, if the pair has one or two integer types besides i1."""
    widths = tuple(sorted({int(width) for width in _INTEGER_TYPE.findall(draft.code)}))
    if draft.axes or len(widths) not in _USUAL_WIDTHS or DEFINES in draft.code:
        return draft
    names = ("!T",) if len(widths) == 1 else ("!Narrow", "!Wide")
    aliases = {
        width: unused_name(name, draft.code) for width, name in zip(widths, names, strict=True)
    }
    code = draft.with_splices(_following_the_widths(draft, aliases)).code
    code = _INTEGER_TYPE.sub(lambda type: aliases[int(type[1])], code)
    definitions = "".join(f"{alias} = i{width}\n" for width, alias in aliases.items())
    rows = sorted({widths, *_USUAL_WIDTHS[len(widths)]})
    items = ", ".join(_together([f"i{width}" for width in row]) for row in rows)
    family = f"FORALL: {_together([*aliases.values()])} in {items}"
    return Draft((*draft.directives, family), definitions + code)


def _together(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _following_the_widths(draft: Draft, aliases: Mapping[int, str]) -> Iterator[Splice]:
    """In a pair on i32, a literal 31 most likely means the width less one."""
    formulas = {}
    for width, alias in aliases.items():
        formulas[max(aliases) - width] = f"width({aliases[max(aliases)]}) - width({alias})"
        formulas |= {width: f"width({alias})", width - 1: f"width({alias}) - 1"}
        formulas |= {1 << width - 1: f"smax({alias}) + 1", (1 << width - 1) - 1: f"smax({alias})"}
        formulas |= {-1 << width - 1: f"smin({alias})", (1 << width) - 1: f"umax({alias})"}
    for each in (each for side in draft.sides for each in literals_of(side)):
        number = int(str(each)) if isinstance(element_of(each.type), IntType) else 0
        if abs(number) > 2 and number in formulas:
            op = f"{each.name} = arith.constant {formulas[number]} : {each.type}"
            yield Splice(*each.span, op + new_line_at(each.span[0], draft.code))
