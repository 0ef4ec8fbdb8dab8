"""A chunk that MLIR has read, and the functions in it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from rewrites.claim import Listing
from rewrites.limits import MAX_CALL_DEPTH
from rewrites.mlir.attributes import read_attribute
from rewrites.mlir.building import Lifter, attribute_text, attributes_of
from rewrites.mlir.devices import with_built_ins, with_device
from rewrites.mlir.dialects import UPSTREAM_DIALECTS, is_test_dialect
from rewrites.mlir.lexing import SSA_NAME, STRING, SYMBOL, symbols_in, without_locations
from rewrites.mlir.modes import modes_of
from rewrites.mlir.ops import CALLS, is_companion
from rewrites.mlir.outline import Outline, Span
from rewrites.mlir.syntax import RawOp, parse_generic
from rewrites.text import OverLimit
from semantics.ir import Attributes, Function, Location, Program

# Their functions are scripts that steer a pass, and no part of the program.
_SCRIPT_DIALECTS = ("transform.", "pdl.", "pdl_interp.")
_REFERENCE = re.compile(rf"{STRING}|({SYMBOL}(?:::{SYMBOL})*)")
_PLAIN_LOCATION = re.compile(rf"(?m) loc\({STRING}:\d+:\d+\)$")
_TOKEN = re.compile(rf"({STRING}|{SSA_NAME}| ++(?=[,)]))")  # the spaces were a location

Scope = tuple[str, ...]  # the enclosing modules, each by its name or its place among the unnamed


class TooDeep(OverLimit):
    """A function's calls nest too deeply to be inlined."""


class Module:
    """`generic` is what MLIR printed for the outline's code, with locations.

    `knows_dialect` is also asked for single ops of a test dialect, which may hold unknown ones.
    """

    def __init__(self, outline: Outline, generic: str, knows_dialect: Callable[[str], bool]):
        self.outline = outline
        self.generic = generic
        self.knows_dialect = knows_dialect
        self._modes: dict[int, list[str]] = {}
        self.top = parse_generic(generic)
        self.unnamed_scopes = 0
        self.globals: dict[tuple[Scope, str], Definition] = {}  # the symbols that are no function
        self.symbols = {(each.scope, each.name): each for each in self._find((self.top,), ())}

    def modes(self, module: RawOp) -> list[str]:
        if module.start not in self._modes:
            self._modes[module.start] = modes_of(module)
        return self._modes[module.start]

    def is_registered(self, op_name: str) -> bool:
        dialect = op_name.partition(".")[0]
        if is_test_dialect(dialect):
            return self.knows_dialect(dialect) and self.knows_dialect(op_name)
        return dialect in UPSTREAM_DIALECTS or self.knows_dialect(dialect)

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

    @cached_property
    def call_depths(self) -> dict[Definition, int]:
        """The longest chain of calls from each function, with recursion left out."""
        depths: dict[Definition, int] = {}
        entered: set[Definition] = set()
        pending = list(self.symbols.values())
        while pending:
            if (function := pending[-1]) not in entered:
                entered.add(function)
                pending += [callee for callee in function.callees if callee not in entered]
            elif pending.pop() not in depths:
                below = (depths[callee] + 1 for callee in function.callees if callee in depths)
                depths[function] = max(below, default=0)
        return depths

    @cached_property
    def declarations(self) -> list[Definition]:
        return [symbol for symbol in self.symbols.values() if not symbol.has_body]

    def first_loose_op(self) -> RawOp | None:
        """Code that stands directly in a module, as some tests have it."""
        modules = [self.top]
        for module in modules:
            for op in module.children():
                if op.results:
                    return op
                modules += [op] * op.name.endswith(".module")
        return None

    def place_of(self, op: RawOp) -> Location:
        return self.outline.chunk.at(self.outline.line_of(self.outline.offset(*op.position)))

    def lookup(self, scope: Scope, path: Scope) -> Definition | None:
        """What `@a::@b` means in that scope: the match in the nearest module around it."""
        for depth in range(len(scope), -1, -1):
            key = ((*scope[:depth], *path[:-1]), path[-1])
            if found := self.symbols.get(key) or self.globals.get(key):
                return found
        return None

    def _find(self, enclosing: tuple[RawOp, ...], scope: Scope) -> Iterator[Definition]:
        unnamed = 0
        for op in enclosing[-1].children():
            name = _symbol(op, "sym_name")
            if name and _is_function(op):
                yield Definition(self, op, enclosing, scope, name)
                continue
            if name:
                self.globals[scope, name] = Definition(self, op, enclosing, scope, name)
            if op.regions and "global" not in op.name.lower():  # that region is an initializer
                unnamed += not name
                self.unnamed_scopes += not name
                yield from self._find((*enclosing, op), (*scope, name or f"#{unnamed}"))


@dataclass(eq=False)
class Definition:
    """A symbol in a module: a function, a declaration or, in `Module.globals`, anything else."""

    module: Module
    op: RawOp
    enclosing: tuple[RawOp, ...]  # the outermost first
    scope: Scope
    name: str

    @property
    def has_body(self) -> bool:
        return bool(self.op.regions and self.op.regions[0])

    @property
    def is_module(self) -> bool:
        return self.op.name.endswith(".module")

    @property
    def is_private(self) -> bool:
        return _symbol(self.op, "sym_visibility") in ("private", "nested")

    @cached_property
    def function(self) -> Function:
        lifter = Lifter(self.module.outline, self.module.is_registered, self._is_call, self._digest)
        built = lifter.function(self.name, self.op)
        built = with_built_ins(with_device(built, self.enclosing), self._symbol_op)
        modes = dict.fromkeys(self.modes, True)
        return replace(built, attributes={**built.attributes, **modes}) if modes else built

    @property
    def modes(self) -> list[str]:
        """How the modules around it make it compute."""
        return [name for module in self.enclosing for name in self.module.modes(module)]

    def _symbol_op(self, name: str) -> RawOp | None:
        found = self.module.lookup(self.scope, (name,))
        return found.op if found else None

    @cached_property
    def callees(self) -> list[Definition]:
        calls = (op for op in self.op.descendants() if self._is_call(op))
        keys = dict.fromkeys((self.scope, _symbol(call, "callee")) for call in calls)
        return [self.module.symbols[key] for key in keys if key in self.module.symbols]

    def _is_call(self, op: RawOp) -> bool:
        if op.name in CALLS or not op.name.lower().endswith(".call"):
            return op.name in CALLS
        callee = self.module.symbols.get((self.scope, _symbol(op, "callee")))
        return (
            callee is not None
            and is_companion(op.name, callee.op.name, "call")
            and op.signature == attribute_text(callee.op, "function_type")
        )

    def _digest(self, attributes: str) -> str:
        """Of all that the symbols among these attributes stand for."""
        named = self.named_in(attributes) if "@" in attributes else ()
        reached = [each.generic for symbol in named for each in (symbol, *symbol.references)]
        return f" naming {short_hash(''.join(reached))}" if reached else ""

    @cached_property
    def reachable(self) -> list[Definition]:
        """What calls can reach. That includes this function only if it is recursive."""
        return _closure(self, lambda caller: caller.callees)

    @cached_property
    def named(self) -> list[Definition]:
        """The symbols that its text refers to, by a call or in any other way."""
        has_any = "@" in self.module.generic[self.op.start : self.op.end]
        return self.named_in(self.generic) if has_any else []

    def named_in(self, text: str) -> list[Definition]:
        references = filter(None, dict.fromkeys(_REFERENCE.findall(text)))
        paths = (tuple(symbols_in(reference)) for reference in references)
        return list(filter(None, (self.module.lookup(self.scope, path) for path in paths)))

    @cached_property
    def references(self) -> list[Definition]:
        """Every symbol that it depends on: callees, globals, kernels, and what those name."""
        return _closure(self, lambda symbol: symbol.named)

    @property
    def with_callees(self) -> list[Definition]:
        return [self, *(callee for callee in self.reachable if callee is not self)]

    @property
    def used_globals(self) -> list[Definition]:
        """Those of its own module that it reaches."""
        beside = (each for each in self.references if each.scope == self.scope)
        return [
            each
            for each in beside
            if (each.scope, each.name) in self.module.globals and not each.is_module
        ]

    @property
    def program(self) -> Program:
        if self.module.call_depths[self] > MAX_CALL_DEPTH:
            raise TooDeep(f"calls nest deeper than the limit of {MAX_CALL_DEPTH}", self.line)
        callees = {callee.name: callee.function for callee in self.reachable}
        named = (symbol for function in self.with_callees for symbol in function.named)
        globals = {s.name: s.attributes for s in named if s.op.name == "memref.global"}
        return Program(self.function, callees, globals)

    @cached_property
    def attributes(self) -> Attributes:
        """Of a global, all but its name and visibility."""
        return {k: v for k, v in attributes_of(self.op).items() if not k.startswith("sym_")}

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
        return canonical(self.module.generic[self.op.start : self.op.end])

    @property
    def hash(self) -> str:
        return short_hash(self.generic)


def canonical(generic: str) -> str:
    """Generic form without locations or indentation, and with values numbered as they appear."""
    lines = _PLAIN_LOCATION.sub("", generic).split("\n")
    pieces = _TOKEN.split("\n".join([without_locations(line).strip(" ") for line in lines]))
    numbers: dict[str, str] = {}
    pieces[1::2] = [
        numbers.setdefault(piece, f"%{len(numbers)}") if piece[0] == "%" else piece.strip(" ")
        for piece in pieces[1::2]
    ]
    return "".join(pieces)


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _closure(
    start: Definition, neighbours: Callable[[Definition], Iterable[Definition]]
) -> list[Definition]:
    found: dict[Definition, None] = {}
    pending = [start]
    while pending:
        new = [each for each in neighbours(pending.pop()) if each not in found]
        found |= dict.fromkeys(new)
        pending += new
    return list(found)


def _is_function(op: RawOp) -> bool:
    """Of any dialect: MLIR's FunctionOpInterface keeps the signature under this name."""
    has_signature = bool(attribute_text(op, "function_type"))
    return has_signature and len(op.regions) == 1 and not op.name.startswith(_SCRIPT_DIALECTS)


def _symbol(op: RawOp, attribute: str) -> str:
    name = read_attribute(attribute_text(op, attribute))
    return name if isinstance(name, str) else ""
