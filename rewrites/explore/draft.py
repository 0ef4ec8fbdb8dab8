"""A function in a form that edits can change, and that prints as generic MLIR."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rewrites.mlir.attributes import entries
from rewrites.mlir.lexing import split_commas
from rewrites.mlir.module import Definition
from rewrites.mlir.ops import RETURNS
from rewrites.mlir.syntax import RawBlock, RawOp
from semantics import ir

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


class Inapplicable(Exception):
    """An edit needs an op or value that the draft does not have."""


@dataclass(slots=True)
class Block:
    label: str = ""
    arguments: list[str] = field(default_factory=list)
    ops: list[Node] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Node:
    """An op. Attributes stay text, and a unit attribute is "unit"."""

    id: str  # the same in every variant, so that edits can be made in any combination
    name: str
    operands: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)
    regions: list[list[Block]] = field(default_factory=list)
    successors: Sequence[str] = ()
    registered: bool = True

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    @property
    def inherent(self) -> dict[str, str]:
        """The attributes that belong to the op. One that MLIR does not know has no properties."""
        return self.properties if self.registered else self.attributes

    @property
    def is_constant(self) -> bool:
        return self.registered and not self.operands and "value" in self.properties

    @property
    def blocks(self) -> list[Block]:
        return [block for region in self.regions for block in region]

    def descendants(self) -> Iterator[Node]:
        for block in self.blocks:
            for op in block.ops:
                yield op
                if op.regions:
                    yield from op.descendants()

    def copy(self) -> Node:
        regions = [
            [Block(b.label, b.arguments[:], [op.copy() for op in b.ops]) for b in region]
            for region in self.regions
        ]
        lists = self.operands[:], self.results[:], dict(self.properties), dict(self.attributes)
        return Node(self.id, self.name, *lists, regions, self.successors, self.registered)


@dataclass
class Draft:
    function: Node
    types: dict[str, str]  # of each value
    written_names: dict[str, str]  # what the test calls each value
    argument_attributes: dict[str, str]  # an entry for each argument, in order
    result_types: str  # as declared, for a function that never returns

    @staticmethod
    def of(definition: Definition) -> Draft:
        raw, lifted = definition.op, definition.function
        function = Node("", raw.name, [], [], *_entries_of(raw))
        draft = Draft(function, {}, {}, {}, ", ".join(map(str, lifted.result_types)))
        function.regions = [draft._region(raw.regions[0], lifted.body, "op")]
        # Its callers are left behind, and a pass may take a private function without any for dead.
        function.properties.pop("sym_visibility", None)
        given = split_commas(function.properties.pop("arg_attrs", "[]")[1:-1])
        arguments = draft.entry.arguments[: len(lifted.argument_types)]
        draft.argument_attributes = dict(
            zip(arguments, given or ["{}"] * len(arguments), strict=True)
        )
        return draft

    def _region(self, raw: list[RawBlock], lifted: ir.Region, place: str) -> list[Block]:
        return [
            Block(
                text.label,
                self._values(block.arguments),
                [
                    self._node(*op, f"{place}_{number}_{index}")
                    for index, op in enumerate(zip(text.ops, block.ops, strict=True))
                ],
            )
            for number, (text, block) in enumerate(zip(raw, lifted, strict=True))
        ]

    def _node(self, raw: RawOp, op: ir.Op, id: str) -> Node:
        values = self._values(op.operands), self._values(op.results)
        regions = [
            self._region(*region, f"{id}_{number}")
            for number, region in enumerate(zip(raw.regions, op.regions, strict=True))
        ]
        attributes = _entries_of(raw)
        return Node(id, raw.name, *values, *attributes, regions, raw.successors, op.registered)

    def _values(self, variables: Sequence[ir.Variable]) -> list[str]:
        names = [f"%v{variable.id}" for variable in variables]
        for name, variable in zip(names, variables, strict=True):
            self.types[name], self.written_names[name] = str(variable.type), variable.name
        return names

    def copy(self) -> Draft:
        return replace(
            self,
            function=self.function.copy(),
            types=dict(self.types),
            argument_attributes=dict(self.argument_attributes),
        )

    @property
    def entry(self) -> Block:
        return self.function.regions[0][0]

    @property
    def arguments(self) -> list[str]:
        return list(self.argument_attributes)

    @property
    def ops(self) -> list[Node]:
        return list(self.function.descendants())

    @property
    def returns(self) -> list[Node]:
        own = f"{self.function.dialect}.return"  # a downstream function ends in its own op
        return [op for op in self.function.descendants() if op.name in RETURNS or op.name == own]

    def op(self, id: str) -> Node:
        block, index = self.place(id)
        return block.ops[index]

    def place(self, id: str) -> tuple[Block, int]:
        for parent in (self.function, *self.function.descendants()):
            for block in parent.blocks:
                for index, op in enumerate(block.ops):
                    if op.id == id:
                        return block, index
        raise Inapplicable

    def type_of(self, value: str) -> str:
        if value not in self.types:
            raise Inapplicable
        return self.types[value]

    def users(self, value: str) -> list[Node]:
        return [op for op in self.function.descendants() if value in op.operands]

    def new_value(self, name: str, type: str) -> str:
        """`name` comes from the edit's own place, so that other edits do not change it."""
        if (value := f"%{name.removeprefix('%')}") in self.types:
            raise Inapplicable
        self.types[value] = type
        return value

    def add_argument(self, name: str, type: str) -> str:
        value = self.new_value(name, type)
        self.entry.arguments.insert(len(self.argument_attributes), value)
        self.argument_attributes[value] = "{}"
        return value

    def remove_argument(self, value: str) -> None:
        if self.argument_attributes.pop(value, None) is None:
            raise Inapplicable
        self.entry.arguments.remove(value)

    def replace_uses(self, old: str, new: str) -> None:
        for op in self.users(old):
            op.operands = [new if value == old else value for value in op.operands]

    def remove(self, op: Node) -> None:
        block, index = self.place(op.id)
        del block.ops[index]

    def op_in_words(self, op: Node) -> str:
        """Such as "the second addi"."""
        namesakes = [other for other in self.function.descendants() if other.name == op.name]
        name, index = op.name.partition(".")[2], namesakes.index(op)
        if len(namesakes) == 1:
            return f"the {name}"
        return f"the {_ORDINALS[index]} {name}" if index < 9 else f"{name} number {index + 1}"

    def value_in_words(self, value: str) -> str:
        return self.written_names.get(value, "the new value")

    @cached_property
    def text(self) -> str:
        """In generic form. Edits work on a copy, before anyone asks for this."""
        function = replace(self.function, properties=self.function.properties | self._signature())
        lines: list[str] = []
        self._print(function, lines)
        return "\n".join(lines)

    def _signature(self) -> dict[str, str]:
        """The function's type follows from its arguments and what it returns."""
        arguments = self._types(self.arguments)
        returns = self.returns
        results = self._types(returns[0].operands) if returns else self.result_types
        type = f"({arguments}) -> ({results})"
        if self.function.name == "llvm.func":
            type = f"!llvm.func<{results or 'void'} ({arguments})>"
        attributes = self.argument_attributes.values()
        if all(text == "{}" for text in attributes):
            return {"function_type": type}
        return {"function_type": type, "arg_attrs": f"[{', '.join(attributes)}]"}

    def _types(self, values: Sequence[str]) -> str:
        return ", ".join([self.type_of(value) for value in values])

    def _print(self, op: Node, lines: list[str]) -> None:
        line = f"{', '.join(op.results)} = " if op.results else ""
        line += f'"{op.name}"({", ".join(op.operands)})'
        line += f"[{', '.join(op.successors)}]" if op.successors else ""
        line += f" <{_dictionary(op.properties)}>" if op.properties else ""
        for number, region in enumerate(op.regions):
            lines.append(f"{line}{', {' if number else ' ({'}")
            for block in region:
                arguments = ", ".join(f"{name}: {self.types[name]}" for name in block.arguments)
                lines.append(f"{block.label or '^bb0'}({arguments}):")
                for child in block.ops:
                    self._print(child, lines)
            line = "}"
        line += ")" if op.regions else ""
        line += f" {_dictionary(op.attributes)}" if op.attributes else ""
        lines.append(f"{line} : ({self._types(op.operands)}) -> ({self._types(op.results)})")


def _dictionary(attributes: dict[str, str]) -> str:
    items = ", ".join([f'"{name}" = {value}' for name, value in attributes.items()])
    return f"{{{items}}}"


def _entries_of(raw: RawOp) -> tuple[dict[str, str], dict[str, str]]:
    return dict(entries(raw.properties)), dict(entries(raw.attributes))
