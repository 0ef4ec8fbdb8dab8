"""What a FORALL line ranges over."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, groupby, product

from rewrites.files.directives import Directive
from rewrites.files.op_ranges import Candidate, OpRange, parse_op_range
from rewrites.files.pairs import Sides
from rewrites.limits import MAX_INSTANCES, MAX_INTEGER_WIDTH
from rewrites.mlir.lexing import ALIAS, split_commas, token_pattern
from rewrites.mlir.module import Definition
from rewrites.mlir.types import read_type
from rewrites.text import InputError
from semantics.ir.types import NamedType

_OP_NAME = r"[A-Za-z_]\w*(?:\.[\w$]+)+"
_KEYWORD = r"[A-Za-z_]\w*"
_TOKEN = rf"{ALIAS}|{_OP_NAME}|{_KEYWORD}"
_FORALL = re.compile(rf"({_TOKEN}|\(\s*(?:{_TOKEN})(?:\s*,\s*(?:{_TOKEN}))+\s*\))\s+in\s+(.+)")
_WIDTHS = re.compile(r"([su]?i)([0-9]{1,9})\s*\.\.\s*\1([0-9]{1,9})")
_FLAGS = re.compile(r"flags\s*\((.*)\)")
_FLAGS_ALIAS = re.compile(r"#[\w$-]+\s*=\s*#[\w.]+<[\w\s,|]*>")


@dataclass(frozen=True)
class Flags:
    """One combination of those in `flags(nsw, nuw)`."""

    names: tuple[str, ...]

    @property
    def spelled(self) -> str:
        return ", ".join(self.names)

    def __str__(self) -> str:
        return "+".join(self.names) or "none"


Value = str | Candidate | Flags


@dataclass(frozen=True, eq=False)
class Axis:
    """An alias, an op or a keyword, and what takes its place. Those of one line move in step."""

    token: str
    line: int
    values: tuple[Value, ...] = ()
    op_range: OpRange | None = None

    @property
    def is_alias(self) -> bool:
        return self.token[0] in "!#"

    @property
    def is_keyword(self) -> bool:
        return not self.is_alias and "." not in self.token


Instance = dict[Axis, Value]


def instances(axes: Sequence[Axis]) -> Iterator[Instance]:
    for rows in product(*_rows_by_line(axes)):
        yield dict(zip(axes, chain(*rows), strict=True))


def label_of(instance: Instance) -> str:
    return ", ".join(map(str, instance.values()))


def _rows_by_line(axes: Sequence[Axis]) -> Iterator[list[tuple[Value, ...]]]:
    for _, together in groupby(axes, lambda axis: axis.line):
        yield list(dict.fromkeys(zip(*(axis.values for axis in together), strict=True)))


def parse_axes(directive: Directive) -> list[Axis]:
    """The values of a range of ops depend on the code, and are left out."""
    if not (match := _FORALL.fullmatch(directive.value)):
        message = "FORALL reads `!T in i1..i64`, `arith.addi in arith.muli` or `slt in slt, sle`"
        raise InputError(message, directive.line)
    axes = [Axis(token, directive.line) for token in re.findall(_TOKEN, match[1])]
    try:
        for axis in axes:
            if not isinstance(read_type(axis.token), NamedType):
                raise InputError(f"FORALL varies a type by an alias: write `!T = {axis.token}`")
        return _in_step(axes, match[2]) if len(axes) > 1 else [_ranging(axes[0], match[2])]
    except InputError as error:
        raise InputError(error.message, directive.line) from None


def _ranging(axis: Axis, text: str) -> Axis:
    if not axis.is_alias and (op_range := parse_op_range(text)):
        return replace(axis, op_range=op_range)
    if flags := _FLAGS.fullmatch(text):
        return replace(axis, values=_combinations(axis, split_commas(flags[1])))
    values: dict[str, None] = {}
    for item in split_commas(text):
        values |= dict.fromkeys(_item_values(axis, item))
        _check_count(len(values))
    return replace(axis, values=tuple(values))


def _in_step(axes: list[Axis], text: str) -> list[Axis]:
    """`(slt, sge) in (slt, sge), (ult, uge)`."""
    rows = []
    for item in split_commas(text):
        row = split_commas(item[1:-1]) if item.startswith("(") and item.endswith(")") else []
        if len(row) != len(axes) or any(".." in value for value in row):
            raise InputError(f"{item!r} is not {len(axes)} single values in brackets")
        rows.append([_item_values(axis, value)[0] for axis, value in zip(axes, row, strict=True)])
    columns = zip(*rows, strict=True)
    return [replace(axis, values=column) for axis, column in zip(axes, columns, strict=True)]


def _combinations(axis: Axis, names: list[str]) -> tuple[Flags, ...]:
    if not axis.is_keyword and axis.token[0] != "#":
        raise InputError("flags(...) takes the place of a flag or of an attribute alias")
    names = list(dict.fromkeys(map(_keyword, names)))
    _check_count(2 ** min(len(names), 64))
    sizes = range(len(names) + 1)
    return tuple(Flags(chosen) for size in sizes for chosen in combinations(names, size))


def axes_for(sides: Sides, shared: Sequence[Directive], own: Sequence[Directive]) -> list[Axis]:
    """The pair's FORALL lines. One for the whole chunk passes over the pairs it does not touch."""
    axes: dict[str, Axis] = {}
    for layer in shared, own:
        parsed = [axis for line in layer if line.keyword == "FORALL" for axis in parse_axes(line)]
        for axis in parsed:
            if axis is not next(other for other in parsed if other.token == axis.token):
                raise InputError(f"{axis.token} has two FORALL lines", axis.line)
            _check_alias(axis, sides)
            if _is_used(axis.token, sides):
                axes[axis.token] = _with_candidates(axis, sides)
            elif layer is own or not _is_used(axis.token, sides[0].module.definitions):
                raise InputError(f"FORALL ranges over {axis.token}, which is not used", axis.line)
    lines = list(dict.fromkeys(axis.line for axis in axes.values()))
    ordered = sorted(axes.values(), key=lambda axis: lines.index(axis.line))
    _check_count(math.prod(map(len, _rows_by_line(ordered))), max(lines, default=None))
    return ordered


def _check_alias(axis: Axis, sides: Sides) -> None:
    if not axis.is_alias:
        return
    outline = sides[0].module.outline
    if axis.token not in outline.aliases:
        raise InputError(f"FORALL needs a definition of {axis.token} to rebind", axis.line)
    definition = outline.code[slice(*outline.aliases[axis.token])]
    if isinstance(axis.values[0], Flags) and not _FLAGS_ALIAS.fullmatch(definition):
        example = f"{axis.token} = #arith.overflow<none>"
        raise InputError(f"flags(...) needs a definition such as `{example}`", axis.line)


def _item_values(axis: Axis, item: str) -> list[str]:
    if axis.is_alias:
        return _alias_values(item)
    return [_keyword(item)] if axis.is_keyword else _op_values(item)


def _keyword(item: str) -> str:
    if not re.fullmatch(_KEYWORD, item):
        raise InputError(f"{item!r} is not a keyword, such as slt or nsw")
    return item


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
