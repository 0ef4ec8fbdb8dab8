"""A definition, fitted to the types and attributes of one op. MLIR judges whether it fits."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rewrites.definitions.library import FunctionDefinition, Synonym
from rewrites.files.constants import with_literals
from rewrites.mlir import bundled
from rewrites.mlir.lexing import ALIAS
from rewrites.mlir.module import Definition
from rewrites.mlir.outline import Outline
from rewrites.mlir.types import read_type
from rewrites.text import Chunk, InputError
from semantics.errors import Unsupported
from semantics.floats.formats import FloatFormat
from semantics.ir import (
    DISCARDABLE,
    Attribute,
    Attributes,
    Dense,
    FloatBits,
    Function,
    Location,
    Op,
    Program,
    Variable,
)
from semantics.ir.types import IndexType, IntType, MemRefType, PointerType, ShapedType, Type

ON_FUNCTIONS = DEFINES, ELEMENTWISE = "refine.defines", "refine.elementwise"
ON_PARAMETERS = ATTRIBUTE, DEFAULT, EQUALS = "refine.attribute", "refine.default", "refine.equals"
_ON_THE_STACK = ("memref.alloca", "llvm.alloca", "spirv.Variable")


@lru_cache(maxsize=1024)
def read_code(aliases: tuple[str, ...], code: str, place: Location) -> Definition:
    """The first function of the code, which stands at that place."""
    chunk = Chunk(f"{' '.join(aliases)} {code}", place.file, place.line)
    lines = Outline(replace(chunk, text="\n".join([*aliases, code])))
    *definitions, rest = with_literals(lines).split("\n", sum(a.count("\n") + 1 for a in aliases))
    return bundled.read(replace(chunk, text=" ".join([*definitions, rest]))).definitions[0]


def instance_of(definition: FunctionDefinition, op: Op) -> tuple[Program, Op]:
    """A function of the op's operands, and the op without the attributes that it has read."""
    operands, results = ([each.type for each in values] for values in (op.operands, op.results))
    if definition.elementwise and _is_one_shape(operands, results):
        operands, results = ([_element(type) for type in types] for types in (operands, results))
    misfit = f"{op.name} on {_spelled(operands, results)}, unlike its definition,"
    written = [*definition.operand_types, *definition.result_types]
    if op.regions or op.successors or len(written) != len(operands) + len(results):
        raise Unsupported("op", misfit, op.location)
    aliases = _with_types(definition.aliases, written, [*operands, *results])
    try:
        program = read_code(aliases, definition.code, definition.location).program
    except InputError:
        raise Unsupported("op", misfit, op.location) from None
    uses_stack = any(each.name in _ON_THE_STACK for each in program.ops())
    if uses_stack and any(isinstance(type, MemRefType | PointerType) for type in results):
        dies = f"{op.name}, whose definition may return a buffer that dies with it,"
        raise Unsupported("op", dies, op.location)
    function, op = _with_attributes_read(program.entry, op)
    if (list(function.argument_types), list(function.result_types)) != (operands, results):
        raise Unsupported("op", misfit, op.location)
    return replace(program, entry=function), op


def instance_of_synonym(synonym: Synonym, op: Op, attributes: Sequence[str]) -> Program:
    """A function that holds the other op, with those of this one's attributes that it reads."""
    operands, results = (
        [str(each.type) for each in values] for values in (op.operands, op.results)
    )
    arguments = [f"%a{number}" for number in range(len(operands))]
    values = ", ".join(f"%r{number}" for number in range(len(results)))
    parameters = ", ".join(map(": ".join, zip(arguments, operands, strict=True)))
    code = (
        f"func.func @synonym({parameters}) -> ({', '.join(results)}) {{"
        f' {values}{" =" * bool(values)} "{synonym.meaning}"({", ".join(arguments)})'
        f" {{{', '.join(attributes)}}} : {_spelled(operands, results)}"
        f' "func.return"({values}) : {_spelled(results, ())} }}'
    )
    try:
        if not (op.regions or op.successors):
            return read_code((), code, synonym.location).program
    except InputError:
        pass
    misfit = f"{op.name} on {_spelled(operands, results)}, unlike {synonym.meaning},"
    raise Unsupported("op", misfit, op.location)


def _spelled(operands: Sequence[object], results: Sequence[object]) -> str:
    return f"({', '.join(map(str, operands))}) -> ({', '.join(map(str, results))})"


def _element(type: Type) -> Type:
    return type.element if isinstance(type, ShapedType) else type


def _is_one_shape(operands: list[Type], results: list[Type]) -> bool:
    """All results have the shape of the operands, though some of those may be scalars."""
    shaped = [type for type in operands if isinstance(type, ShapedType)]
    shapes = {
        replace(type, element=IndexType()) if isinstance(type, ShapedType) else None
        for type in (*shaped, *results)
    }
    return bool(shaped) and len(shapes) == 1


def _with_types(aliases: Sequence[str], written: list[str], types: list[Type]) -> tuple[str, ...]:
    """Each alias in the signature takes the op's type there. One for a scalar stays a scalar."""
    found: dict[str, str] = {}
    for text, type in zip(written, types, strict=True):
        pieces = re.split(f"({ALIAS})", text)
        pattern = "(.+)".join(re.escape(piece).replace(r"\ ", " *") for piece in pieces[::2])
        if match := re.fullmatch(pattern, str(type)):
            found = dict(zip(pieces[1::2], match.groups(), strict=True)) | found

    def rebound(alias: str) -> str:
        name, _, old = map(str.strip, alias.partition("="))
        new = found.get(name, old)
        gains_shape = isinstance(read_type(new), ShapedType) and "<" not in old and "!" not in old
        return alias if gains_shape else f"{name} = {new}"

    return tuple(map(rebound, aliases))


def _with_attributes_read(function: Function, op: Op) -> tuple[Function, Op]:
    """Each parameter that reads an attribute becomes a constant."""
    entry, *others = function.body
    given = {name.removeprefix(DISCARDABLE): value for name, value in op.attributes.items()}
    parameters = list(zip(entry.arguments, function.argument_attributes, strict=True))
    constants = [
        Op("arith.constant", (), (v,), {"value": _value(v, marks, given, op)}, function.location)
        for v, marks in parameters
        if ATTRIBUTE in marks
    ]
    read = {marks.get(ATTRIBUTE) for _, marks in parameters}
    unread = {k: v for k, v in op.attributes.items() if k.removeprefix(DISCARDABLE) not in read}
    for name, value in unread.items():  # on a built-in op an empty list says nothing; here it may
        if value == () and name.removeprefix(DISCARDABLE) != "tied_operands":
            raise Unsupported("attribute", f"{name} of {op.name}", op.location)
    kept = [(variable, marks) for variable, marks in parameters if ATTRIBUTE not in marks]
    arguments = tuple(variable for variable, _ in kept)
    function = replace(
        function,
        argument_types=tuple(variable.type for variable in arguments),
        argument_attributes=tuple(marks for _, marks in kept),
        attributes={k: v for k, v in function.attributes.items() if k not in ON_FUNCTIONS},
        body=(replace(entry, arguments=arguments, ops=(*constants, *entry.ops)), *others),
    )
    return function, replace(op, attributes=unread)


def _value(parameter: Variable, marks: Attributes, given: Attributes, op: Op) -> Attribute:
    name, type = str(marks[ATTRIBUTE]), parameter.type
    is_flag = type == IntType(1) and EQUALS not in marks
    value = given.get(name, marks.get(DEFAULT, False if is_flag else None))
    if value is None:
        raise Unsupported("op", f"{op.name} without {name}", op.location)
    if EQUALS in marks:
        value = (value.__class__, value) == (marks[EQUALS].__class__, marks[EQUALS])
    # 255 would become -1 in an i8, which is right only if it was written as the bits of a ui8.
    is_unsigned = name not in given or f"{value} : u{type}" in op.printed_attributes
    if not _fits(value, type, is_unsigned):
        raise Unsupported("attribute", f"{name} of {op.name} as an {type}", op.location)
    return value


def _fits(value: Attribute, type: Type, is_unsigned: bool) -> bool:
    if isinstance(type, FloatFormat):
        return isinstance(value, FloatBits) and value.format == type
    if isinstance(type, IntType | IndexType):
        width = type.width if isinstance(type, IntType) else 64
        is_unsigned |= width == 1 or (isinstance(type, IntType) and type.signedness == "u")
        half = 1 << (width - 1)
        return isinstance(value, int) and -half <= value < (2 * half if is_unsigned else half)
    return isinstance(value, Dense) and value.type == type
