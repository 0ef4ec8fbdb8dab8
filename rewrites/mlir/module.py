"""A chunk that MLIR has read, and the functions in it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rewrites.claim import Listing
from rewrites.mlir.attributes import read_attribute
from rewrites.mlir.building import Lifter, attribute_text
from rewrites.mlir.dialects import UPSTREAM_DIALECTS, is_test_dialect
from rewrites.mlir.lexing import SSA_NAME, STRING, SYMBOL, unquote, without_locations
from rewrites.mlir.outline import Outline, Span
from rewrites.mlir.syntax import RawOp, parse_generic
from semantics.ir import Function, Program

FUNCTION_KINDS = frozenset({"func.func", "gpu.func", "llvm.func", "spirv.func"})
CALLS = frozenset({"func.call", "llvm.call", "spirv.FunctionCall"})

Scope = tuple[str, ...]  # the enclosing modules, each by its name or its place among the unnamed


class Module:
    """`generic` is what MLIR printed for the outline's code, with locations."""

    def __init__(self, outline: Outline, generic: str, knows_dialect: Callable[[str], bool]):
        self.outline = outline
        self.generic = generic
        self.knows_dialect = knows_dialect
        self.top = parse_generic(generic)
        self.unnamed_scopes = 0
        self.globals: dict[str, list[Definition]] = {}
        self.symbols = {(each.scope, each.name): each for each in self._find((self.top,), ())}

    def is_registered(self, op_name: str) -> bool:
        dialect = op_name.partition(".")[0]
        is_real = dialect in UPSTREAM_DIALECTS or self.knows_dialect(dialect)
        return is_real and not is_test_dialect(dialect)

    @cached_property
    def by_name(self) -> dict[str, list[Definition]]:
        named: dict[str, list[Definition]] = {}
        for symbol in self.symbols.values():
            named.setdefault(symbol.name, []).append(symbol)
        return named

    @cached_property
    def called(self) -> set[Definition]:
        return {callee for symbol in self.symbols.values() for callee in symbol.callees}

    @cached_property
    def definitions(self) -> list[Definition]:
        """The functions that have a body, in the order written."""
        return [symbol for symbol in self.symbols.values() if symbol.has_body]

    def _find(self, enclosing: tuple[RawOp, ...], scope: Scope) -> Iterator[Definition]:
        unnamed = 0
        for op in enclosing[-1].children():
            if op.name in FUNCTION_KINDS:
                yield Definition(self, op, enclosing, scope, _symbol(op, "sym_name"))
            elif "global" in op.name.lower():
                found = Definition(self, op, enclosing, scope, _symbol(op, "sym_name"))
                self.globals.setdefault(found.name, []).append(found)
            elif op.regions:
                name = _symbol(op, "sym_name")
                unnamed += not name
                self.unnamed_scopes += not name
                yield from self._find((*enclosing, op), (*scope, name or f"#{unnamed}"))


@dataclass(eq=False)
class Definition:
    """A function or declaration in a module."""

    module: Module
    op: RawOp
    enclosing: tuple[RawOp, ...]  # the outermost first
    scope: Scope
    name: str

    @property
    def has_body(self) -> bool:
        return bool(self.op.regions[0])

    @property
    def is_private(self) -> bool:
        return _symbol(self.op, "sym_visibility") in ("private", "nested")

    @cached_property
    def function(self) -> Function:
        return Lifter(self.module.outline, self.module.is_registered).function(self.name, self.op)

    @cached_property
    def callees(self) -> list[Definition]:
        calls = (op for op in self.op.descendants() if op.name in CALLS)
        keys = dict.fromkeys((self.scope, _symbol(call, "callee")) for call in calls)
        return [self.module.symbols[key] for key in keys if key in self.module.symbols]

    @cached_property
    def reachable(self) -> list[Definition]:
        """What calls can reach. That includes this function only if it is recursive."""
        found = dict.fromkeys(self.callees)
        pending = list(found)
        while pending:
            new = [callee for callee in pending.pop().callees if callee not in found]
            found |= dict.fromkeys(new)
            pending += new
        return list(found)

    @property
    def with_callees(self) -> list[Definition]:
        return [self, *(callee for callee in self.reachable if callee is not self)]

    @property
    def program(self) -> Program:
        return Program(self.function, {callee.name: callee.function for callee in self.reachable})

    @cached_property
    def span(self) -> Span:
        return self.module.outline.statement(self.module.outline.offset(*self.op.position))

    @property
    def line(self) -> int:
        return self.module.outline.line_of(self.span[0])

    @property
    def listing(self) -> Listing:
        return self.module.outline.listing(self.span)

    @property
    def code(self) -> str:
        """As written, without comments and locations."""
        return self.module.outline.code[slice(*self.span)]

    @cached_property
    def generic(self) -> str:
        """In generic form, the same whatever its place, its layout and the names of its values."""
        numbers: dict[str, int] = {}

        def tidy(token: re.Match[str]) -> str:
            if token["value"]:
                return f"%{numbers.setdefault(token[0], len(numbers))}"
            return token["string"] or ("\n" if "\n" in token[0] else "")

        text = without_locations(self.module.generic[self.op.start : self.op.end])
        pattern = rf"(?P<string>{STRING})|(?P<value>{SSA_NAME})| *+\n *| ++(?=[,)]|$)"
        return re.sub(pattern, tidy, text)

    @property
    def globals(self) -> list[str]:
        """The text of those that it names."""
        known = self.module.globals
        names = re.findall(SYMBOL, self.generic) if known else ()
        return [each.generic for name in names for each in known.get(unquote(name[1:]), ())]

    @property
    def hash(self) -> str:
        return short_hash(self.generic)


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _symbol(op: RawOp, attribute: str) -> str:
    name = read_attribute(attribute_text(op, attribute))
    return name if isinstance(name, str) else ""
