"""Ask MLIR's parser and verifier which types complete the line of a single op."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from rewrites.mlir import bundled
from rewrites.mlir.parsers import Parser
from rewrites.mlir.types import split_signature
from rewrites.text import Chunk, InputError

Types = tuple[str, ...]

_SCALARS = ("i1", "i8", "i16", "i32", "i64", "index", "f16", "bf16", "f32", "f64")
_SHAPE = re.compile(r"(?:vector|tensor)<(?:(?:\d+|\?|\*|\[\d+\])x)*")


@lru_cache(maxsize=1 << 16)
def fits(
    body: str, written: tuple[str, ...], operands: Types, known: Types, parser: Parser
) -> dict[Types, str]:
    """Each list of result types that the op can have, with the text after its colon.

    The operands are called `%0`, `%1`, ... in `body`. `written` is the text around the gaps after
    the colon, and `known` are the types seen in the test. The search needs thousands of parses, so
    the user's parser is asked only about a line whose types are all there.
    """
    found: dict[Types, str] = {}
    if len(written) < 2:
        whole = "".join(written)
        line = f"{body} : {whole}" if whole else body
        results = _result_types(line, operands)
        if results is None and whole and parser.tool:
            results = _result_types_from(parser, line, operands)
        if results is not None:
            found[results] = whole
            if whole:
                return found
    if _takes_types(body, len(operands)):
        for spellings in _spellings(operands, _candidates(operands, known)):
            for types in spellings:
                if _starts_like(types, written or ("",)):
                    results = _result_types(f"{body} : {types}", operands)
                    if results is not None:
                        found.setdefault(results, types)
            if found:
                break
    return found


def _candidates(operands: Types, known: Types) -> list[str]:
    """A cast's result may have a type that the test never spells, so the common ones count too."""
    shapes = dict.fromkeys(shape[0] for type in operands if (shape := _SHAPE.match(type)))
    common = [f"{shape}{scalar}>" for shape in shapes for scalar in _SCALARS] or _SCALARS
    return list(dict.fromkeys([*operands, *known, *common]))


def _spellings(operands: Types, results: list[str]) -> Iterator[Iterable[str]]:
    """The ways in which ops write their types: first those that name no result beside operands."""
    every = ", ".join(operands)
    yield dict.fromkeys(filter(None, [*results, every, ", ".join(operands[:2])]))
    forms = [f"({every}) -> "]
    if operands:
        first = operands[0]
        forms += [f"{first} to ", f"{first} into ", f"{first} -> ", f"{every} -> "]
    yield [f"({every}) -> ()"] + [form + result for form in forms for result in results]
    if operands:
        yield [f"{result} from {operands[0]}" for result in results]
        yield [" into ".join(operands[:2]), f"{', '.join(operands[:2])} to {operands[-1]}"]


def _starts_like(types: str, written: tuple[str, ...]) -> bool:
    first, *others = written
    at = len(first) if types.startswith(first) else -1
    for piece in others:
        if at >= 0 and (at := types.find(piece, at)) >= 0:
            at += len(piece)
    return at >= 0


@lru_cache(maxsize=1 << 12)
def _takes_types(body: str, operands: int) -> bool:
    """Whether the parser gets as far as a type, which saves trying each on a line cut short."""
    outcome = _parse(f"{body}\n:\nvector<?", ("i1",) * operands)
    return isinstance(outcome, InputError) and outcome.line == 3


def _result_types(line: str, operands: Types) -> Types | None:
    module = _parse(line, operands)
    if isinstance(module, InputError):
        return None
    functions = module.body.operations
    ops = functions[0].regions[0].blocks[0].operations
    if len(functions) != 1 or len(ops) != 2:
        return None
    return tuple(str(result.type) for result in ops[0].results)


def _result_types_from(parser: Parser, line: str, operands: Types) -> Types | None:
    module = parser.try_read(Chunk(_in_function(line, operands), ""))
    if isinstance(module, InputError) or len(module.symbols) != 1:
        return None
    op, *others = module.definitions[0].op.children()
    return tuple(split_signature(op.signature)[1]) if len(others) == 1 else None


def _parse(line: str, operands: Types) -> Any:
    """A module with a function around the line, or else the error."""
    try:
        return bundled.parse(_in_function(line, operands))
    except InputError as error:
        return error


def _in_function(line: str, operands: Types) -> str:
    arguments = ", ".join(f"%{at}: {type}" for at, type in enumerate(operands))
    return f"func.func @probe({arguments}) {{ {line}\nfunc.return }}"
