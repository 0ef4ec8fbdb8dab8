"""What a FORALL line ranges over."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rewrites.files.directives import Directive
from rewrites.files.op_ranges import Candidate, OpRange, parse_op_range
from rewrites.files.pairs import Sides
from rewrites.limits import MAX_INSTANCES, MAX_INTEGER_WIDTH
from rewrites.mlir.lexing import ALIAS, split_commas, token_pattern
from rewrites.mlir.module import Definition
from rewrites.text import InputError

Value = str | Candidate

_OP_NAME = r"[A-Za-z_]\w*(?:\.[\w$]+)+"
_FORALL = re.compile(rf"({ALIAS}|{_OP_NAME})\s+in\s+(.+)")
_WIDTHS = re.compile(r"([su]?i)([0-9]{1,9})\s*\.\.\s*\1([0-9]{1,9})")


@dataclass(frozen=True, eq=False)
class Axis:
    """One FORALL line: an alias or an op, and what takes its place."""

    token: str
    line: int
    values: tuple[Value, ...] = ()
    op_range: OpRange | None = None

    @property
    def is_alias(self) -> bool:
        return self.token[0] in "!#"


def parse_axis(directive: Directive) -> Axis:
    """The values of a range of ops depend on the code, and are left out."""
    if not (match := _FORALL.fullmatch(directive.value)):
        message = "FORALL reads `!T in i1..i64, f32` or `arith.addi in arith.muli, arith.subi`"
        raise InputError(message, directive.line)
    axis = Axis(match[1], directive.line)
    try:
        if not axis.is_alias and (op_range := parse_op_range(match[2])):
            return replace(axis, op_range=op_range)
        values: dict[str, None] = {}
        for item in split_commas(match[2]):
            values |= dict.fromkeys(_alias_values(item) if axis.is_alias else _op_values(item))
            _check_count(len(values))
    except InputError as error:
        raise InputError(error.message, directive.line) from None
    return replace(axis, values=tuple(values))


def axes_for(sides: Sides, shared: Sequence[Directive], own: Sequence[Directive]) -> list[Axis]:
    """The pair's FORALL lines. One for the whole chunk passes over the pairs it does not touch."""
    outline = sides[0].module.outline
    axes: dict[str, Axis] = {}
    for layer in shared, own:
        parsed = [parse_axis(directive) for directive in layer if directive.keyword == "FORALL"]
        for axis in parsed:
            if axis is not next(other for other in parsed if other.token == axis.token):
                raise InputError(f"{axis.token} has two FORALL lines", axis.line)
            if axis.is_alias and axis.token not in outline.aliases:
                raise InputError(f"FORALL needs a definition of {axis.token} to rebind", axis.line)
            if _is_used(axis.token, sides):
                axes[axis.token] = _with_candidates(axis, sides)
            elif layer is own or not _is_used(axis.token, sides[0].module.definitions):
                raise InputError(f"FORALL ranges over {axis.token}, which is not used", axis.line)
    if axes:
        last_line = max(axis.line for axis in axes.values())
        _check_count(math.prod(len(axis.values) for axis in axes.values()), last_line)
    return list(axes.values())


def _op_values(item: str) -> list[str]:
    if not re.fullmatch(_OP_NAME, item):
        raise InputError(f"{item!r} is not the name of an op")
    return [item]


def _alias_values(item: str) -> list[str]:
    if not item:
        raise InputError("FORALL has an empty item")
    if ".." not in item:
        return [item]
    widths = _WIDTHS.fullmatch(item)
    if not widths or not 1 <= int(widths[2]) <= int(widths[3]):
        raise InputError(f"{item!r} is not a rising range of widths, like i1..i64")
    low, high = int(widths[2]), int(widths[3])
    _check_count(high - low + 1)
    if high > MAX_INTEGER_WIDTH:
        raise InputError(f"{item} is wider than the limit of {MAX_INTEGER_WIDTH} bits")
    return [f"{widths[1]}{width}" for width in range(low, high + 1)]


def _check_count(instances: int, line: int | None = None) -> None:
    if instances > MAX_INSTANCES:
        message = f"the family has {instances:,} instances; the limit is {MAX_INSTANCES:,}"
        raise InputError(message, line)


def _with_candidates(axis: Axis, sides: Sides) -> Axis:
    if axis.op_range is None:
        return axis
    code = _code_of(sides)
    operands = re.findall(rf'"{re.escape(axis.token)}"\s*\(([^()]*)\)', code)
    try:
        if len(operands) < len(token_pattern([axis.token]).findall(code)) or not operands:
            raise InputError(f'with ops(...), write each use in generic form: "{axis.token}"(%x)')
        if not (values := tuple(axis.op_range.candidates(len(split_commas(operands[0]))))):
            raise InputError("no supported op has these properties")
    except InputError as error:
        raise InputError(error.message, axis.line) from None
    return replace(axis, values=values)


def _is_used(token: str, functions: Sequence[Definition]) -> bool:
    return bool(token_pattern([token]).search(_code_of(functions)))


def _code_of(functions: Sequence[Definition]) -> str:
    """With that of their callees, and the definitions of the aliases that they use."""
    outline = functions[0].module.outline
    reached = dict.fromkeys(each for function in functions for each in function.with_callees)
    code = "\n".join(definition.code for definition in reached)
    for alias, span in reversed(outline.aliases.items()):
        if token_pattern([alias]).search(code):
            code += "\n" + outline.code[slice(*span)]
    return code
