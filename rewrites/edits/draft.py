"""A rewrite file that is being edited: one pair or family, below its directives."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from rewrites.claim import BadInput, Pair
from rewrites.edits.places import Splice, new_line_at, spliced, start_of
from rewrites.edits.preconditions import assumption_lines, with_first_ops
from rewrites.expressions.syntax import Expression, show
from rewrites.expressions.types import Bindings
from rewrites.files.axes import Axis, Instance, axes_for, instances, label_of
from rewrites.files.claims import claims_in_text
from rewrites.files.conditions import conditions_for
from rewrites.files.constants import read_each
from rewrites.files.directives import Directive, find_directives
from rewrites.files.pairs import Sides, find_sides
from rewrites.files.templates import Template
from rewrites.mlir import bundled
from rewrites.mlir.lexing import comments, without_comments
from rewrites.mlir.parsers import Parser
from rewrites.text import Chunk, InputError

_FILE = "<draft>"
_GENERIC_OP = re.compile(r'"(?:arith|func|llvm|math|spirv)\.[\w.]+"\s*\(')


@dataclass(frozen=True)
class Draft:
    """What needs MLIR to read the text raises InputError if an edit has made it invalid."""

    directives: tuple[str, ...]  # "FORALL: !T in i8, i16"
    code: str

    @classmethod
    def of(cls, text: str) -> Draft:
        """From text that we wrote, in which a comment can only be a directive or a hint."""
        found = [comment[0].removeprefix("//").strip() for comment in comments(text)]
        code = re.sub(r"(?m) +$", "", without_comments(text)).strip() + "\n"
        if not found and _GENERIC_OP.search(code):  # the edits know custom form best
            with suppress(InputError):
                code = bundled.custom_form(code)
        return cls(tuple(found), code)

    @property
    def text(self) -> str:
        return "".join(f"// {directive}\n" for directive in self.directives) + self.code

    def with_directives(self, *directives: str) -> Draft:
        return replace(self, directives=(*self.directives, *directives))

    def with_splices(self, splices: Iterable[Splice]) -> Draft:
        return replace(self, code=spliced(self.code, splices))

    def where(self, condition: Expression) -> Draft:
        return self.with_directives(f"WHERE: {show(condition)}")

    def assuming(self, precondition: Expression) -> Draft:
        """A single pair gets plain ops. In a family they would depend on the instance."""
        if self.axes:
            return self.where(precondition)
        source = self.sides[0]
        lines = assumption_lines(source, precondition, self.bindings(""), "%pre")
        start = start_of(next(source.op.children()), source.module.outline)
        return replace(self, code=with_first_ops(source, lines, new_line_at(start, self.code)))

    @cached_property
    def sides(self) -> Sides:
        """As written, which in a family is with each alias at its definition."""
        [module] = read_each([Chunk(self.code, _FILE)], Parser())
        if isinstance(module, InputError):
            raise module
        for sides in find_sides(module):
            if isinstance(sides, tuple):
                return sides
        raise InputError("there is no @src and @tgt pair")

    @cached_property
    def axes(self) -> list[Axis]:
        return axes_for(self.sides, (), self._directives)

    @cached_property
    def instances(self) -> dict[str, Instance]:
        """Those that meet the WHERE lines, well-typed or not. A single pair's label is empty."""
        admitted = {}
        for instance in instances(self.axes):
            with suppress(InputError):
                if self._template.admits(instance):
                    admitted[label_of(instance)] = instance
        return admitted

    def pair(self, label: str = "") -> Pair:
        return self._template.pair(self.instances[label], label)

    def checked_pairs(self) -> list[Pair]:
        """Exactly those that `check` would read from the text."""
        pairs: list[Pair] = []
        for found in claims_in_text(self.text, _FILE):
            if isinstance(found, BadInput):
                raise InputError(found.message)
            pairs += found.pairs
        return pairs

    def bindings(self, label: str) -> Bindings:
        return self._template.bindings(self.instances[label])

    @cached_property
    def _directives(self) -> list[Directive]:
        return find_directives(Chunk(self.text, _FILE))

    @cached_property
    def _template(self) -> Template:
        return Template(self.sides, conditions_for(self.axes, (), self._directives), Parser())
