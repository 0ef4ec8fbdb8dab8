"""FORALL: one rewrite stated for many types or ops."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from rewrites.claim import Claim, Combination, Pair
from rewrites.directives import Directive
from rewrites.limits import MAX_INSTANCES, MAX_INTEGER_WIDTH
from rewrites.mlir import bundled
from rewrites.mlir.lexing import ALIAS, blank_spans, replace_tokens, split_commas
from rewrites.mlir.module import Definition
from rewrites.pairs import Sides, make_pair
from rewrites.source import InputError

_OP_NAME = r"[A-Za-z_]\w*(?:\.[\w$]+)+"
_FORALL = re.compile(rf"({ALIAS}|{_OP_NAME})\s+in\s+(.+)")
_WIDTHS = re.compile(r"([su]?i)([0-9]{1,9})\s*\.\.\s*\1([0-9]{1,9})")


@dataclass(frozen=True)
class Axis:
    """One FORALL line: an alias or an op, and what takes its place."""

    token: str
    values: tuple[str, ...]
    line: int

    @property
    def is_alias(self) -> bool:
        return self.token[0] in "!#"


def parse_axis(directive: Directive) -> Axis:
    if not (match := _FORALL.fullmatch(directive.value)):
        message = "FORALL reads `!T in i1..i64, f32` or `arith.addi in arith.muli, arith.subi`"
        raise InputError(message, directive.line)
    axis = Axis(match[1], (), directive.line)
    values: dict[str, None] = {}
    for item in split_commas(match[2]):
        values |= dict.fromkeys(_values(axis, item))
    return replace(axis, values=tuple(values))


def _values(axis: Axis, item: str) -> list[str]:
    if not axis.is_alias and not re.fullmatch(_OP_NAME, item):
        raise InputError(f"{item!r} is not the name of an op", axis.line)
    if not item:
        raise InputError("FORALL has an empty item", axis.line)
    if ".." not in item:
        return [item]
    widths = _WIDTHS.fullmatch(item)
    if not widths or not 1 <= int(widths[2]) <= int(widths[3]):
        raise InputError(f"{item!r} is not a rising range of widths, like i1..i64", axis.line)
    low, high = int(widths[2]), int(widths[3])
    _check_count(high - low + 1, axis.line)
    if high > MAX_INTEGER_WIDTH:
        raise InputError(f"{item} is wider than the limit of {MAX_INTEGER_WIDTH} bits", axis.line)
    return [f"{widths[1]}{width}" for width in range(low, high + 1)]


def _check_count(instances: int, line: int) -> None:
    if instances > MAX_INSTANCES:
        message = f"the family has {instances:,} instances; the limit is {MAX_INSTANCES:,}"
        raise InputError(message, line)


def axes_for(sides: Sides, shared: Sequence[Directive], own: Sequence[Directive]) -> list[Axis]:
    """The pair's FORALL lines. One for the whole chunk passes over the pairs it does not touch."""
    outline = sides[0].module.outline
    used = _code_used_by(sides)
    axes: dict[str, Axis] = {}
    for layer, scope in (shared, outline.code), (own, used):
        tokens = set()
        for axis in (parse_axis(line) for line in layer if line.keyword == "FORALL"):
            if axis.token in tokens:
                raise InputError(f"{axis.token} has two FORALL lines", axis.line)
            tokens.add(axis.token)
            if axis.is_alias and axis.token not in outline.aliases:
                message = f"FORALL needs a definition of {axis.token} to rebind"
                raise InputError(message, axis.line)
            if _count(axis.token, used):
                axes[axis.token] = axis
            elif _count(axis.token, scope) <= (axis.is_alias and layer is shared):
                raise InputError(f"FORALL ranges over {axis.token}, which is not used", axis.line)
    if axes:
        last_line = max(axis.line for axis in axes.values())
        _check_count(math.prod(len(axis.values) for axis in axes.values()), last_line)
    return list(axes.values())


def _count(token: str, code: str) -> int:
    return replace_tokens(code, {token: "\0"}).count("\0")


def _code_used_by(sides: Sides) -> str:
    """Both functions, their callees and the definitions of the aliases that those use."""
    outline = sides[0].module.outline
    code = "\n".join(definition.code for side in sides for definition in side.with_callees)
    for alias, span in reversed(outline.aliases.items()):
        if _count(alias, code):
            code += "\n" + outline.code[slice(*span)]
    return code


def expand(claim: Claim, sides: Sides, axes: list[Axis]) -> Claim:
    """The claim with one pair for each well-typed instance."""
    pairs, errors = [], []
    for instance in _instances(sides, axes):
        if isinstance(instance, Pair):
            pairs.append(instance)
        else:
            errors.append(instance)
    if not pairs:
        raise InputError(f"the family has no valid instance; {errors[0]}", axes[0].line)
    return replace(claim, pairs=tuple(pairs), combination=Combination.FAMILY, skipped=len(errors))


def _instances(sides: Sides, axes: list[Axis]) -> Iterator[Pair | str]:
    template = _alone(sides)
    chunk = sides[0].module.outline.chunk
    for values in product(*(axis.values for axis in axes)):
        label = ", ".join(values)
        text = _substitute(template, sides[0], dict(zip(axes, values, strict=True)))
        try:
            module = bundled.read(replace(chunk, text=text))
            source, target = (module.symbols[side.scope, side.name] for side in sides)
            yield make_pair(source, target, label)
        except InputError as error:
            yield f"at {label}: {error.message}"


def _alone(sides: Sides) -> str:
    """The chunk without the other functions, which must not make an instance ill-typed."""
    module = sides[0].module
    needed = {definition for side in sides for definition in side.with_callees}
    others = [other.span for other in module.definitions if other not in needed]
    return blank_spans(module.outline.code, others)


def _substitute(template: str, source: Definition, values: dict[Axis, str]) -> str:
    spans = source.module.outline.aliases
    aliases = sorted((spans[axis.token], axis) for axis in values if axis.is_alias)
    for (start, end), axis in reversed(aliases):
        line_ends = "\n" * template.count("\n", start, end)
        template = f"{template[:start]}{axis.token} = {values[axis]}{line_ends}{template[end:]}"
    ops = {axis.token: value for axis, value in values.items() if not axis.is_alias}
    return replace_tokens(template, ops)
