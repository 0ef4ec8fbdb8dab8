"""Families: one rewrite, instantiated for every value of its FORALL lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from rewrites.claim import Claim, Combination, Pair
from rewrites.files.axes import Axis, Value
from rewrites.files.op_ranges import Candidate
from rewrites.files.pairs import Sides, make_pair
from rewrites.mlir import bundled
from rewrites.mlir.lexing import blank_spans, token_pattern
from rewrites.mlir.outline import Outline
from rewrites.mlir.parsers import Parser
from rewrites.text import InputError, OverLimit

Instance = dict[Axis, Value]

_PART_CHARACTERS = 2**18  # of instances' text; reading that much takes a few seconds


def expand(claim: Claim, sides: Sides, axes: list[Axis], parser: Parser) -> Iterator[Claim]:
    """The claim with one pair for each well-typed instance, in parts if there are many."""
    claim, template = replace(claim, combination=Combination.FAMILY), _Template(sides, parser)
    part_size = _PART_CHARACTERS // template.size + 1
    pairs: list[Pair] = []
    admitted: set[Value] = set()
    impure: set[Value] = set()
    skipped, first_error = 0, ""
    for tried, values in enumerate(product(*(axis.values for axis in axes))):
        if tried and not tried % part_size:
            yield replace(claim, pairs=tuple(pairs), continues=True)
            pairs = []
        label, instance = ", ".join(map(str, values)), dict(zip(axes, values, strict=True))
        try:
            source, target = template.read(instance)
            if template.is_pure_enough(instance):
                pairs.append(make_pair(source, target, label))
                admitted.update(values)
            else:
                impure.update(values)
        except OverLimit as error:
            raise InputError(f"at {label}: {error.message}", error.line) from None
        except InputError as error:
            skipped += 1
            first_error = first_error or f"at {label}: {error.message}"
    for axis in axes:
        for value in axis.values:
            if isinstance(value, str) and value not in admitted:
                template.require_meaning(axis, value)
    if not admitted:
        cause = "no op is pure here" if impure else first_error
        raise InputError(f"the family has no valid instance; {cause}", axes[0].line)
    notes = tuple(note for axis in axes for note in _notes(axis, admitted, impure))
    if skipped and not notes:
        notes = (f"the first ill-typed instance is {first_error}",)
    yield replace(claim, pairs=tuple(pairs), skipped=skipped, notes=notes)


class _Template:
    """The pair's chunk without the other functions, which must not make an instance ill-typed."""

    def __init__(self, sides: Sides, parser: Parser) -> None:
        self._parser = parser
        self._sides = sides
        module = sides[0].module
        needed = {definition for side in sides for definition in side.with_callees}
        others = [other.span for other in module.definitions if other not in needed]
        text = blank_spans(module.outline.code, others)
        lines = (line.rstrip() for line in text.rstrip().split("\n"))
        self._outline = Outline(replace(module.outline.chunk, text="\n".join(lines)))
        self.size = len(self._outline.code)

    def read(self, instance: Instance) -> Sides:
        module = self._parser.read(replace(self._outline.chunk, text=self._substitute(instance)))
        source, target = (module.symbols[side.scope, side.name] for side in self._sides)
        return source, target

    def require_meaning(self, axis: Axis, item: str) -> None:
        """A misspelt item must not be skipped as ill-typed, which would prove the rest alone."""
        if not axis.is_alias:
            if not bundled.knows_op(item):
                raise InputError(f"MLIR has no op {item}", axis.line)
            return
        code, spans = self._outline.code, self._outline.aliases
        earlier = [code[slice(*span)] for span in spans.values() if span < spans[axis.token]]
        try:
            bundled.parse("\n".join([*earlier, f"{axis.token} = {item}"]))
        except InputError as error:
            raise InputError(f"cannot read {item!r}: {error.message}", axis.line) from None

    def is_pure_enough(self, instance: Instance) -> bool:
        """A pattern tests the ops that it matches, so only those in the source count."""
        places = {
            (value.name, op.position[0])
            for axis, value in instance.items()
            if axis.op_range and axis.op_range.pure and isinstance(value, Candidate)
            for function in self._sides[0].with_callees
            for op in function.op.descendants()
            if op.name == axis.token
        }
        return not places or bundled.are_pure(self._substitute(instance), places)

    def _substitute(self, instance: Instance) -> str:
        text, spans = self._outline.code, self._outline.aliases
        aliases = [axis for axis in instance if axis.is_alias]
        for axis in sorted(aliases, key=lambda axis: spans[axis.token], reverse=True):
            start, end = spans[axis.token]
            line_ends = "\n" * text.count("\n", start, end)
            text = f"{text[:start]}{axis.token} = {instance[axis]}{line_ends}{text[end:]}"
        ops = {axis.token: value for axis, value in instance.items() if not axis.is_alias}

        def replacement(use: re.Match[str]) -> str:
            value, operands = ops[use[1]], use[2] or ""
            if isinstance(value, str):
                return value + operands
            properties = f" <{{{value.properties}}}>" if value.properties else ""
            return value.name + operands + properties

        pattern = rf'({token_pattern(ops).pattern})("\s*\([^()]*\))?'
        return re.sub(pattern, replacement, text) if ops else text


def _notes(axis: Axis, admitted: set[Value], impure: set[Value]) -> list[str]:
    """What a range of ops came to, since the reader cannot see that in the file."""
    if axis.op_range is None:
        return []
    groups = {
        "admitted": [value for value in axis.values if value in admitted],
        "not pure here": [value for value in axis.values if value in impure],
        "ill-typed here": [value for value in axis.values if value not in admitted | impure],
    }
    return [f"{axis.token}, {title}: {_names(ops)}" for title, ops in groups.items() if ops]


def _names(values: list[Value]) -> str:
    """`arith.addi, arith.cmpi (eq, ne)`."""
    keywords: dict[str, list[str]] = {}
    for value in values:
        name, _, keyword = str(value).partition(" ")
        keywords.setdefault(name, []).extend(keyword.split())
    return ", ".join(f"{name} ({', '.join(k)})" if k else name for name, k in keywords.items())
