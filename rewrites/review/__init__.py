"""Claims from a patch: each test function is a source, and its CHECK lines are the target.

`patch` recovers the test files and pairs each function with its CHECK lines, `filecheck` turns
those into tokens, `reconstruct` reads them as ops and fills in what they leave out, and `claims`
makes the pairs.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from rewrites.changes.claims import with_directives
from rewrites.claim import BadInput, Claim, Settled, Verdict
from rewrites.files.directives import Directive
from rewrites.files.scopes import Scopes
from rewrites.lit.calls import filecheck_calls
from rewrites.mlir.outline import Outline
from rewrites.mlir.parsers import Parser
from rewrites.review.claims import claim_of
from rewrites.review.patch.cases import changed_cases
from rewrites.review.patch.diffs import read_hunks
from rewrites.review.patch.excerpts import Excerpt, PatchedFile, patched_files
from rewrites.text import Chunk, InputError, Source, bad_source, source_text, whole_text
from semantics.ir import Location

_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # from `git diff --color`
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_OLD_FUNCTION = re.compile(r"\s*(?:builtin\.|spv\.)?func +(?:private +)?@")
_TOO_OLD = (
    "there is nothing to check, because these tests are in a syntax too old for today's MLIR "
    "to parse (`func` has been `func.func`, and `spv` has been `spirv`, since 2022)"
)


def claims_from_patch(
    source: Source, checkout: Path | None, mlir_opt: str | None = None
) -> Iterator[Claim | BadInput]:
    """A text without hunks is taken for a lit file, all of whose tests are new."""
    try:
        parser = Parser.named(mlir_opt)
        # A patch mixes the encodings of its mail headers and of every file that it touches.
        text = _NOT_UTF8.sub("\N{REPLACEMENT CHARACTER}", source_text(source))
        lines = _COLOUR.sub("", whole_text(text, str(source)).text).split("\n")
    except InputError as error:
        yield bad_source(source, error)
        return
    file, hunks = str(source), read_hunks(lines)
    is_lit_file = not hunks and not any(line.startswith("diff --git ") for line in lines)
    whole = [PatchedFile(file, [Excerpt.whole(lines, added=True)])] if is_lit_file else []
    for patched in whole or patched_files(hunks, checkout):
        if patched.damaged:
            message = (
                f"this hunk of {patched.path} is cut short, wrapped or at odds with an earlier "
                "commit, so that file's tests are not reviewed"
            )
            yield BadInput(Location(file, patched.damaged.position), message)
        else:
            yield from _claims_in(patched, parser)


def _claims_in(file: PatchedFile, parser: Parser) -> Iterator[Claim | BadInput]:
    for excerpt in file.excerpts:
        for number, line in enumerate(excerpt.lines, excerpt.start):
            if _OLD_FUNCTION.match(line.text):
                settled = Settled(Verdict.UNSUPPORTED, _TOO_OLD)
                yield Claim(Location(file.path, number), Path(file.path).name, settled=settled)
                return
    top = [line.text for each in file.excerpts if each.starts_file for line in each.lines]
    try:
        calls = filecheck_calls("\n".join(top))
    except InputError as error:
        yield BadInput(Location(file.path, error.line or 1), error.message)
        calls = []
    runs = list(dict.fromkeys(prefixes for prefixes, _ in calls))
    for excerpt in file.excerpts:
        try:
            layers = _directives_by_line(excerpt)
            for case in changed_cases(excerpt, runs):
                case.run_line = _run_line(calls, case.prefixes)
                claim = claim_of(case, file.path, file.notes, parser)
                yield with_directives(claim, layers.get(case.line, ()))
        except InputError as error:
            yield BadInput(Location(file.path, error.line or excerpt.start), error.message)


def _run_line(calls: list[tuple[frozenset[str], str]], prefixes: frozenset[str]) -> str:
    """The one that feeds these CHECK lines. If several do, no one of them speaks for the target."""
    feeding = [command for own, command in calls if not prefixes or own == prefixes]
    return feeding[0] if len(feeding) == 1 else ""


def _directives_by_line(excerpt: Excerpt) -> dict[int, list[list[Directive]]]:
    """WAIVE, READING and the others, by the first line of the function that they speak of."""
    layers = {}
    for chunk in Chunk("\n".join(line.text for line in excerpt.lines), "", excerpt.start).split():
        outline = Outline(chunk)
        scopes = Scopes(chunk, [(span, span) for _, span in outline.functions])
        for _, span in outline.functions:
            first, last = map(outline.line_of, span)
            # One below the last function belongs to a function that the patch does not show.
            layers[first] = [[d for d in layer if d.line <= last] for layer in scopes.layers(span)]
    return layers
