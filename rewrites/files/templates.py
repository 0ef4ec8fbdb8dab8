"""A pair's text, and what an instance of its family makes of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rewrites.claim import Pair
from rewrites.expressions.types import Bindings
from rewrites.files.axes import Axis, Flags, Instance
from rewrites.files.conditions import BadCondition, Condition, with_preconditions
from rewrites.files.constants import aliases_of, with_literals
from rewrites.files.op_ranges import Candidate
from rewrites.files.pairs import Sides, make_pair
from rewrites.mlir import bundled
from rewrites.mlir.lexing import blank_spans, token_pattern
from rewrites.mlir.outline import Outline
from rewrites.mlir.parsers import Parser
from rewrites.text import Chunk, InputError

_LAST_BRACKETS = re.compile(r"[\w\s,|]*(?=>\s*$)")
_IN_BRACKETS = re.compile(r"[\w\s,|]*>")


class Template:
    """The pair's chunk without the other functions, which must not make an instance ill-typed."""

    def __init__(self, sides: Sides, conditions: Sequence[Condition], parser: Parser) -> None:
        self._parser = parser
        self._sides = sides
        self._filters = [each for each in conditions if not each.is_precondition]
        self._preconditions = [each for each in conditions if each.is_precondition]
        module = sides[0].module
        needed = {definition for side in sides for definition in (side, *side.references)}
        others = [other.span for other in module.definitions if other not in needed]
        text = blank_spans(module.outline.code, others)
        self._outline = self._outline_of("\n".join(map(str.rstrip, text.rstrip().split("\n"))))
        self.size = len(self._outline.code)

    def admits(self, instance: Instance) -> bool:
        """Whether it meets the WHERE lines on types."""
        bindings = self.bindings(instance) if self._filters else {}
        return all(condition.holds(bindings) for condition in self._filters)

    def bindings(self, instance: Instance) -> Bindings:
        """What the names in a WHERE line stand for."""
        bindings = aliases_of(self._outline_of(self._substitute(instance)))
        for axis, value in instance.items():
            if isinstance(value, Flags):
                bindings[axis.token] = frozenset(value.names)
            elif not axis.is_alias:
                bindings[axis.token] = str(value)
        return bindings

    def pair(self, instance: Instance, label: str = "") -> Pair:
        sides = self._read(self._code(instance))
        pair = make_pair(*sides, label)
        if not self._preconditions:
            return pair
        code = with_preconditions(sides[0], self._preconditions, self.bindings(instance))
        try:
            assuming = make_pair(*self._read(code), label)
        except InputError as error:
            message = f"WHERE does not suit these types: {error.message}"
            raise BadCondition(message, self._preconditions[0].line) from None
        return replace(assuming, source_listing=pair.source_listing)

    def chunk(self, instance: Instance) -> Chunk:
        return replace(self._outline.chunk, text=self._code(instance))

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
        return not places or bundled.are_pure(self._code(instance), places)

    def _outline_of(self, text: str) -> Outline:
        return Outline(replace(self._sides[0].module.outline.chunk, text=text))

    def _read(self, code: str) -> Sides:
        module = self._parser.read(replace(self._outline.chunk, text=code))
        source, target = (module.symbols[side.scope, side.name] for side in self._sides)
        return source, target

    def _code(self, instance: Instance) -> str:
        return with_literals(self._outline_of(self._substitute(instance)))

    def _substitute(self, instance: Instance) -> str:
        text, spans = self._outline.code, self._outline.aliases
        aliases = [axis for axis in instance if axis.is_alias]
        for axis in sorted(aliases, key=lambda axis: spans[axis.token], reverse=True):
            (start, end), value = spans[axis.token], instance[axis]
            old = text[start:end]
            if isinstance(value, Flags):
                new = _LAST_BRACKETS.sub(value.spelled or "none", old.replace("\n", " "), count=1)
            else:
                new = f"{axis.token} = {value}"
            text = text[:start] + new + "\n" * old.count("\n") + text[end:]
        words = {axis.token: value for axis, value in instance.items() if not axis.is_alias}

        def replacement(use: re.Match[str]) -> str:
            value, operands = words[use[1]], use[2] or ""
            if isinstance(value, Flags):
                return value.spelled or "none" * bool(_IN_BRACKETS.match(text, use.end()))
            if isinstance(value, str):
                return value + operands
            properties = f" <{{{value.properties}}}>" if value.properties else ""
            return value.name + operands + properties

        pattern = rf'({token_pattern(words).pattern})("\s*\([^()]*\))?'
        return re.sub(pattern, replacement, text) if words else text
