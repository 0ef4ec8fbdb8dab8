"""Definitions as plain data, which travels to the workers. Nothing here imports MLIR."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from semantics.ir import Location


class BadDefinition(ValueError):
    def __init__(self, location: Location, message: str) -> None:
        super().__init__(location, message)
        self.location = location
        self.message = message

    def __str__(self) -> str:
        return f"{self.location}: {self.message}"


@dataclass(frozen=True)
class FunctionDefinition:
    """A function marked `refine.defines`."""

    op: str
    location: Location = field(compare=False)
    aliases: tuple[str, ...] = field(compare=False)  # each as `!T = i32`
    code: str = field(compare=False)  # with the functions that it calls
    fingerprint: str  # the same for a copy in a reproducer
    # As written, so an alias among them stands for any type that fits.
    operand_types: tuple[str, ...] = field(compare=False)
    result_types: tuple[str, ...] = field(compare=False)
    elementwise: bool
    uses: frozenset[str]  # the ops in the code


@dataclass(frozen=True)
class Synonym:
    """`// MEANS: op = meaning`"""

    op: str
    location: Location = field(compare=False)
    meaning: str

    @property
    def uses(self) -> frozenset[str]:
        return frozenset({self.meaning})


@dataclass(frozen=True)
class PureOp:
    """`// PURE: op`"""

    op: str
    location: Location = field(compare=False)
    uses: frozenset[str] = frozenset()


@dataclass(frozen=True)
class InertAttribute:
    """`// INERT: name` or `// INERT: name of op`"""

    name: str
    location: Location = field(compare=False)
    owner: str = ""


OpDefinition: TypeAlias = FunctionDefinition | Synonym | PureOp


@dataclass(frozen=True)
class Library:
    definitions: tuple[OpDefinition, ...] = ()
    inert: tuple[InertAttribute, ...] = ()
    plugins: tuple[str, ...] = ()  # paths, which only the user's own options can name

    def __bool__(self) -> bool:
        return bool(self.definitions or self.inert or self.plugins)

    @cached_property
    def by_op(self) -> dict[str, OpDefinition]:
        return {definition.op: definition for definition in self.definitions}

    def __add__(self, other: "Library") -> "Library":
        """A second definition of an op is an error, unless it is a copy of the first."""
        if not (self and other):
            return self or other
        for definition in other.definitions:
            if (first := self.by_op.get(definition.op, definition)) != definition:
                raise defined_twice(definition.op, definition.location, first.location)
        return Library(
            tuple(dict.fromkeys(self.definitions + other.definitions)),
            tuple(dict.fromkeys(self.inert + other.inert)),
            tuple(dict.fromkeys(self.plugins + other.plugins)),
        )

    def overridden_by(self, other: "Library") -> "Library":
        kept = tuple(each for each in self.definitions if each.op not in other.by_op)
        return replace(self, definitions=kept) + other

    def behind(self, op: str) -> OpDefinition | None:
        """Its definition or, for a synonym of another defined op, that op's."""
        found = self.by_op.get(op)
        if isinstance(found, Synonym) and found.meaning in self.by_op:
            return self.behind(found.meaning)
        return found

    def reached_from(self, ops: Iterable[str]) -> list[OpDefinition]:
        """The definitions of these ops, and of the ops that those use."""
        found: dict[str, OpDefinition] = {}
        pending = sorted(ops)
        for op in pending:
            if op in self.by_op and op not in found:
                found[op] = self.by_op[op]
                pending += sorted(found[op].uses)
        return list(found.values())


def defined_twice(op: str, second: Location, first: Location) -> BadDefinition:
    return BadDefinition(second, f"{op} is already defined at {first}")
