"""Constants that follow their type: `arith.constant smin(!T) : !T`, and literals as splats."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rewrites.edits.places import Splice, spliced
from rewrites.expressions.lowering import literal
from rewrites.expressions.syntax import parse
from rewrites.expressions.types import OF_TYPES, Known, evaluate, spelled_out
from rewrites.mlir.lexing import ALIAS
from rewrites.mlir.module import Module
from rewrites.mlir.outline import Outline
from rewrites.mlir.parsers import Parser
from rewrites.mlir.types import read_type
from rewrites.text import Chunk, InputError
from semantics.ir.types import NamedType, ShapedType

NUMBER = r"-?(?:0x[0-9A-Fa-f]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)|true|false"
_LONGEST_ALIAS = 200  # characters; aliases of aliases can grow exponentially
_TYPE = r"(?:vector|tensor)<[^<>\n]*>|!?[\w$.]+"
_CONSTANT = re.compile(
    r"(?=[asl!#])"  # its first character, which makes the search several times quicker
    rf"(?P<op>\b(?:arith\.constant|spirv\.Constant)\b|\bllvm\.mlir\.constant\(|{ALIAS}[ \t]*+=)"
    rf'[ \t]*+(?P<value>[^:\n{{}}"]++):[ \t]*(?P<type>{_TYPE})'
)
_LITERAL = re.compile(rf"({NUMBER})|dense<\s*({NUMBER})\s*>")
_COMPUTED = re.compile(rf"\b(?:{'|'.join(OF_TYPES)})\(")


def aliases_of(outline: Outline) -> dict[str, Known]:
    """The text that each alias stands for."""
    aliases: dict[str, Known] = {}
    for name, span in outline.aliases.items():
        text = spelled_out(outline.code[slice(*span)].partition("=")[2], aliases)
        aliases[name] = text if len(text) <= _LONGEST_ALIAS else name
    return aliases


def with_literals(outline: Outline) -> str:
    """The code with each such constant as the literal that MLIR wants. No line moves."""
    aliases = aliases_of(outline)

    def rewritten(constant: re.Match[str]) -> str:
        try:
            value = _literal_for(constant, aliases)
        except InputError as error:
            error.line = outline.line_of(constant.start())
            raise
        space = " " * (not constant["op"].endswith("("))
        return f"{constant['op']}{space}{value} : {constant['type']}" if value else constant[0]

    return _CONSTANT.sub(rewritten, outline.code)


@lru_cache(maxsize=1)  # every pair of a chunk asks
def has_computed_constants(outline: Outline) -> bool:
    return bool(_stand_ins(outline))


def read_each(chunks: Sequence[Chunk], parser: Parser) -> list[Module | InputError]:
    """Enough to find the pairs: MLIR sees `ub.poison` for each constant that it could not read.

    A pair that has such a constant must be read again, from `with_literals`.
    """
    results = parser.read_each(chunks)
    for number, chunk in enumerate(chunks):
        if isinstance(results[number], InputError) and (
            stand_ins := _stand_ins(outline := Outline(chunk))
        ):
            module = parser.try_read(replace(chunk, text=spliced(outline.code, stand_ins)))
            if isinstance(module, Module):
                module.outline = outline  # the user's text, in which every offset is the same
            results[number] = module
    return results


def _stand_ins(outline: Outline) -> list[Splice]:
    aliases, splices = aliases_of(outline), []
    for constant in _CONSTANT.finditer(outline.code):
        if constant["op"].endswith("="):
            continue
        if _is_unreadable(constant, aliases):
            start, end = constant.start(), constant.start("type")
            if constant["op"].endswith("("):  # the type of its result comes after the bracket
                end = outline.code.find(":", constant.end()) + 1
            splices.append(Splice(start, end, "ub.poison :".ljust(end - start)))
    return splices


def _is_unreadable(constant: re.Match[str], aliases: dict[str, Known]) -> bool:
    try:
        return _literal_for(constant, aliases) is not None
    except InputError:  # told when its pair is read
        return bool(_COMPUTED.search(constant["value"]))


def _literal_for(constant: re.Match[str], aliases: dict[str, Known]) -> str | None:
    """None if the constant is right as it stands."""
    value, type = constant["value"].strip(), read_type(spelled_out(constant["type"], aliases))
    if _COMPUTED.search(value):
        return literal(evaluate(parse(value), aliases), type)
    number = _LITERAL.fullmatch(value)
    if not number or isinstance(type, NamedType):
        return None
    if isinstance(type, ShapedType):
        return number[1] and f"dense<{number[1]}>"
    return number[2]
