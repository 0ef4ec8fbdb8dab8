"""The two sides of a test as MLIR text, with each op on the line of the test that gave it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rewrites.changes.reproducers import standalone
from rewrites.claim import Pair
from rewrites.files.pairs import in_module, renamed
from rewrites.mlir.module import Definition
from rewrites.mlir.parsers import Parser
from rewrites.passes.observers import observer_ids
from rewrites.review.patch.cases import Case, FunctionText
from rewrites.review.reconstruct.completions import Draft
from rewrites.review.reconstruct.statements import Listed
from rewrites.text import Chunk, InputError

Placed = tuple[int, str]  # text, and the line on which it should start


def read_source(case: Case, function: FunctionText, file: str, parser: Parser) -> Definition:
    parts = sorted((each.first, each.code) for each in (function, *case.callees))
    return _read(parts, function.name, case.aliases, file, parser)


def read_target(
    case: Case, listed: Listed, draft: Draft, file: str, parser: Parser, observers: dict[int, str]
) -> Definition:
    """Always a `func.func`, which can hold the ops of any dialect."""
    body, depth = [], 1
    for at, statement in enumerate(listed.statements):
        text = str(draft.lines[at])
        indent = "  " * (depth - (text[0] in "}^"))
        body.append((statement.check.line, indent + text + observers.get(at, "")))
        depth += text.count("{") - text.count("}")
    arguments = map("{}: {}".format, listed.arguments, listed.signature.arguments)
    results = ", ".join(listed.signature.results)
    arrow = f" -> ({results})" if ", " in results else f" -> {results}" if results else ""
    header = f"func.func @{_symbol(case.name)}({', '.join(arguments)}){arrow} {{"
    end = body[-1][0] + 1
    callees = [(end + 1, callee.code) for callee in case.callees]
    parts = [(max(body[0][0] - 1, 1), header), *body, (end, "}"), *callees]
    return _read(parts, case.name, case.aliases, file, parser)


def make_pair(case: Case, source: Definition, target: Definition, label: str) -> Pair:
    """Both sides call the source's callees, as they stand in the test."""
    program = replace(source.program, entry=target.function)
    text = _standalone(case, source, target)
    return Pair(source.program, program, label, source.listing, target.listing, text)


def _standalone(case: Case, source: Definition, target: Definition) -> str:
    """In the test's own words, where they need no observers or conversions around them."""
    before, after = source.function, target.function
    converts = (before.argument_types, before.result_types) != (
        after.argument_types,
        after.result_types,
    )
    if converts or observer_ids(source):
        return standalone(source, target)
    sides = [renamed(source.code, {case.name: "src"}), renamed(target.code, {case.name: "tgt"})]
    text = "\n".join([*(callee.code for callee in case.callees), *sides])
    text = in_module("test", text) if "gpu.func" in text else text
    return re.sub(r"\n\s*\n", "\n", f"{case.aliases}\n{text}").strip() + "\n"


def _symbol(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_][\w$.]*", name) else f'"{name}"'


def _read(parts: list[Placed], name: str, aliases: str, file: str, parser: Parser) -> Definition:
    text = _lay_out(parts)
    text = f"gpu.module @test {{ {text}\n}}" if "gpu.func" in text else text
    for definition in parser.read(Chunk(aliases + text, file, parts[0][0])).definitions:
        if definition.name == name:
            return definition
    raise InputError(f"@{name} has no body")


def _lay_out(parts: Iterable[Placed]) -> str:
    pieces: list[str] = []
    line = None
    for start, text in parts:
        if line is not None:
            pieces.append("\n" * (start - line) or " ")
        pieces.append(text)
        line = max(start, line or start) + text.count("\n")
    return "".join(pieces)
