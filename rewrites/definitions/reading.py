"""The definitions that a piece of MLIR text states."""

import re
from collections.abc import Iterator

from rewrites.definitions.instances import (
    ATTRIBUTE,
    DEFINES,
    ELEMENTWISE,
    ON_FUNCTIONS,
    ON_PARAMETERS,
    read_code,
)
from rewrites.definitions.library import (
    BadDefinition,
    FunctionDefinition,
    InertAttribute,
    Library,
    OpDefinition,
    PureOp,
    Synonym,
    defined_twice,
)
from rewrites.files.directives import matching_comments
from rewrites.mlir.building import attribute_text
from rewrites.mlir.lexing import ALIAS, SYMBOL, closing, split_commas, token_pattern
from rewrites.mlir.module import Definition, Module, short_hash
from rewrites.text import Chunk, InputError
from semantics.ir import Attributes, Function, Location
from semantics.ir.types import IntType, ShapedType

_SHORT_FORM = re.compile(r"//+\s*(MEANS|PURE|INERT)\s*:(.*)")
_OP_NAME = r"[A-Za-z_]\w*\.[\w$.]+"
_OP_NAMES = rf"{_OP_NAME}(?:\s*,\s*{_OP_NAME})*"
_GRAMMARS = {
    "MEANS": (rf"({_OP_NAMES})\s*=\s*({_OP_NAME})", "my.add, my.plus = arith.addi"),
    "PURE": (rf"({_OP_NAMES})()", "my.hash, my.size"),
    "INERT": (rf"([\w$.]+(?:\s*,\s*[\w$.]+)*)(?:\s+of\s+({_OP_NAME}))?", "hint of my.add"),
}
_NUMBER = re.compile(r"(?<![\w%.#^@$])\d[\w.]*")
_ANY_TYPE = "!refine_any"


def is_definition(function: Definition) -> bool:
    return DEFINES in function.generic and bool(attribute_text(function.op, DEFINES))


def definitions_in(module: Module) -> Library:
    chunk = module.outline.chunk
    found = [*_short_forms(chunk)]
    if DEFINES in chunk.text:
        found += map(_function, filter(is_definition, module.symbols.values()))
    by_op: dict[str, OpDefinition] = {}
    for each in sorted(found, key=lambda each: each.location.line):
        if not isinstance(each, InertAttribute) and by_op.setdefault(each.op, each) is not each:
            raise defined_twice(each.op, each.location, by_op[each.op].location)
    inert = tuple(each for each in found if isinstance(each, InertAttribute))
    return Library(tuple(by_op.values()), inert)


def _short_forms(chunk: Chunk) -> Iterator[OpDefinition | InertAttribute]:
    for comment, line, _ in matching_comments(chunk, _SHORT_FORM):
        keyword, place = comment[1], chunk.at(line)
        grammar, example = _GRAMMARS[keyword]
        if not (stated := re.fullmatch(grammar, comment[2].strip())):
            raise BadDefinition(place, f"write this line like `// {keyword}: {example}`")
        for name in map(str.strip, stated[1].split(",")):
            if keyword == "MEANS":
                yield Synonym(name, place, stated[2])
            elif keyword == "PURE":
                yield PureOp(name, place)
            else:
                yield InertAttribute(name, place, stated[2] or "")


def _function(written: Definition) -> FunctionDefinition:
    outline = written.module.outline
    place = outline.chunk.at(written.line)
    if written.op.name != "func.func" or not written.has_body or written.code.startswith('"'):
        raise BadDefinition(place, "a definition must be a func.func with a body, in custom form")
    code = "\n".join(each.code for each in written.with_callees)
    aliases = tuple(outline.aliases_in(code))
    try:
        read = read_code(aliases, code, place)
        function = read.function
    except InputError as error:
        raise BadDefinition(place, error.message) from None
    _check_marks(function, place)
    if any(each in each.reachable for each in read.with_callees):
        raise BadDefinition(place, "a definition cannot be recursive")
    fingerprint = short_hash("".join(each.generic for each in read.with_callees))
    if not re.search(ALIAS, code) and (only := _sole_type(read, code)):
        aliases, code = (f"{_ANY_TYPE} = {only}",), token_pattern([only]).sub(_ANY_TYPE, code)
    parameters, results = _written_signature(code)
    marks = zip(parameters, function.argument_attributes, strict=True)
    return FunctionDefinition(
        op=str(function.attributes[DEFINES]),
        location=place,
        aliases=aliases,
        code=code,
        fingerprint=fingerprint,
        operand_types=tuple(type for type, stated in marks if ATTRIBUTE not in stated),
        result_types=results,
        elementwise=ELEMENTWISE in function.attributes,
        uses=frozenset(op.name for op in read.program.ops()),
    )


def _check_marks(function: Function, place: Location) -> None:
    op = function.attributes[DEFINES]
    if not isinstance(op, str) or not re.fullmatch(_OP_NAME, op):
        raise BadDefinition(place, f'{DEFINES} must name an op, as in {DEFINES} = "my.add"')
    marks: list[tuple[Attributes, tuple[str, ...]]] = [(function.attributes, ON_FUNCTIONS)]
    marks += [(stated, ON_PARAMETERS) for stated in function.argument_attributes]
    for stated, known in marks:
        for name in (name for name in stated if name.startswith("refine.") and name not in known):
            raise BadDefinition(place, f"{name} means nothing here; use {' or '.join(known)}")
    for stated in function.argument_attributes:
        if stated.keys() & set(ON_PARAMETERS) and not isinstance(stated.get(ATTRIBUTE), str):
            raise BadDefinition(place, f'name the attribute to read, as in {ATTRIBUTE} = "value"')
    types = (*function.argument_types, *function.result_types)
    if ELEMENTWISE in function.attributes and any(isinstance(each, ShapedType) for each in types):
        raise BadDefinition(place, "an elementwise definition is written on scalars")


def _sole_type(read: Definition, code: str) -> str | None:
    """The one type that it uses besides i1, if no number in it is particular to that width."""
    program = read.program
    values = [*program.entry.body[0].arguments, *(v for op in program.ops() for v in op.results)]
    types = {value.type for value in values} - {IntType(1)}
    if len(types) != 1 or program.callees or isinstance(type := types.pop(), ShapedType):
        return None
    return str(type) if set(_NUMBER.findall(code)) <= {"0", "1", "0.0", "1.0"} else None


def _written_signature(code: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The types of the first function's parameters and results, with their aliases kept."""
    header = re.search(rf"{SYMBOL}\s*(?=\()", code)
    assert header
    end = closing(code, header.end())
    parameters = [each.partition(":")[2] for each in split_commas(code[header.end() + 1 : end - 1])]
    returned = re.match(r"\s*->\s*(.*?)\s*\battributes\b", code[end:], re.DOTALL)
    results = split_commas(returned[1].removeprefix("(").removesuffix(")")) if returned else []
    return tuple(map(_type_alone, parameters)), tuple(map(_type_alone, results))


def _type_alone(text: str) -> str:
    return text.partition("{")[0].strip()
