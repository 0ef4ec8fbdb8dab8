"""Makes the IR of one function from its ops in generic form."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import count

from rewrites.mlir.attributes import entries, read_attribute
from rewrites.mlir.ops import CALLS, RETURNS, is_companion
from rewrites.mlir.outline import Outline
from rewrites.mlir.skew import normalize
from rewrites.mlir.syntax import Position, RawBlock, RawOp
from rewrites.mlir.types import read_signature, read_type
from rewrites.text import InputError, OverLimit
from semantics.ir import (
    DISCARDABLE,
    Attribute,
    Attributes,
    Block,
    Function,
    Location,
    Op,
    Region,
    Variable,
)
from semantics.ir.types import Type

# SPIR-V's decorations have a meaning, though they are no part of their ops' definitions.
DECORATIONS = {"no_signed_wrap", "no_unsigned_wrap", "no_contraction", "fp_rounding_mode"}


def attributes_of(op: RawOp, *, has_fixed_attributes: bool = False) -> dict[str, Attribute]:
    """Properties and discardable attributes together, with none lost or taken for another."""
    properties = read_attribute(op.properties or "{}")
    merged: dict[str, Attribute]
    merged = dict(properties) if isinstance(properties, Mapping) else {"properties": properties}
    for name, text in entries(op.attributes).items():
        is_stray = name in merged or (has_fixed_attributes and name not in DECORATIONS)
        merged[DISCARDABLE + name if is_stray else name] = read_attribute(text)
    normalize(op.name, merged)
    return merged


def attribute_text(op: RawOp, name: str) -> str:
    """One property or attribute as printed, or nothing."""
    return entries(op.properties).get(name) or entries(op.attributes).get(name, "")


class Lifter:
    """Lifts one function. Names and lines come from the outline of the text that MLIR read."""

    def __init__(
        self,
        outline: Outline,
        is_registered: Callable[[str], bool],
        is_call: Callable[[RawOp], bool],
        digest_of_symbols: Callable[[str], str],
    ) -> None:
        self._outline = outline
        self._is_registered = cache(is_registered)
        self._is_call = is_call
        self._digest_of_symbols = digest_of_symbols
        self._own_returns: set[int] = set()  # by offset
        self._variables: dict[str, Variable] = {}
        self._ids = count()
        self._position: Position = (1, 1)  # of the op in hand, for errors

    def function(self, name: str, op: RawOp) -> Function:
        try:
            return self._function(name, op)
        except OverLimit as error:
            raise OverLimit(error.message, self._location(self._position).line) from error

    def _function(self, name: str, op: RawOp) -> Function:
        self._position = op.position
        attributes = attributes_of(op)
        arguments, results = read_signature(attribute_text(op, "function_type"))
        self._own_returns = {
            end.start
            for end in (block.ops[-1] for block in op.regions[0] if block.ops)
            if is_companion(end.name, op.name, "return")
            and not (end.successors or end.regions)
            and read_signature(end.signature) == (results, ())
        }
        if (returned := _returned_types(op)) not in (None, results):
            # Half-way through a lowering, `llvm.return` may end a `func.func` of other types.
            results = returned or ()
            attributes.pop("res_attrs", None)
        for key in ("sym_name", "sym_visibility", "function_type"):
            attributes.pop(key, None)
        return Function(
            name=name,
            kind=op.name,
            argument_types=arguments,
            result_types=results,
            argument_attributes=_one_each(attributes.pop("arg_attrs", ()), len(arguments)),
            result_attributes=_one_each(attributes.pop("res_attrs", ()), len(results)),
            attributes=attributes,
            body=self._region(op.regions[0]),
            location=self._location(op.position),
        )

    def _region(self, blocks: list[RawBlock]) -> Region:
        for block in blocks:  # first, because a use may be printed before its definition
            self._declare(block)
        labels = {block.label: index for index, block in enumerate(blocks)}
        return tuple(
            Block(
                tuple(self._variables[argument.name] for argument in block.arguments),
                tuple([self._op(op, labels) for op in block.ops]),
            )
            for block in blocks
        )

    def _declare(self, block: RawBlock) -> None:
        for argument in block.arguments:
            written = self._outline.argument_name(self._outline.offset(*argument.position))
            self._define(argument.name, read_type(argument.type), written or argument.name)
        for op in block.ops:
            self._position = op.position
            names = self._outline.result_names(self._outline.offset(*op.position))
            names = names if len(names) == len(op.results) else op.results
            types = read_signature(op.signature)[1]
            for printed, type, name in zip(op.results, types, names, strict=True):
                self._define(printed, type, name)

    def _define(self, printed: str, type: Type, name: str) -> None:
        self._variables[printed] = Variable(next(self._ids), type, name)

    def _op(self, op: RawOp, labels: dict[str, int]) -> Op:
        self._position = op.position
        registered = is_known = self._is_registered(op.name)
        name, printed = op.name, op.properties + op.attributes
        if op.start in self._own_returns:
            name, registered = "func.return", True
        elif self._is_call(op):
            name, registered = name if name in CALLS else "func.call", True
        if registered:
            printed += self._digest_of_symbols(printed)
        return Op(
            name=name,
            operands=tuple([self._variables[name] for name in op.operands]),
            results=tuple([self._variables[name] for name in op.results]),
            attributes=attributes_of(op, has_fixed_attributes=is_known),
            location=self._location(op.position),
            regions=tuple([self._region(region) for region in op.regions]),
            successors=tuple([labels[label] for label in op.successors]),
            registered=registered,
            printed_attributes=printed,
        )

    def _location(self, position: Position) -> Location:
        chunk = self._outline.chunk
        return chunk.at(chunk.first_line + max(position[0], 1) - 1)


def _returned_types(function: RawOp) -> tuple[Type, ...] | None:
    """None if it never returns. MLIR does not check a return in another dialect's function."""
    exits = (block.ops[-1] for block in function.regions[0] if block.ops)
    found = {read_signature(op.signature)[0] for op in exits if op.name in RETURNS}
    if len(found) > 1:
        raise InputError("the returns of this function have different types")
    return found.pop() if found else None


def _one_each(dictionaries: Attribute, length: int) -> tuple[Attributes, ...]:
    given = dictionaries if isinstance(dictionaries, tuple) else ()
    return tuple(entry for entry in given if isinstance(entry, Mapping)) or ({},) * length
