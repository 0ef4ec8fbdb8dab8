"""Claims from a patch: each test function is a source, and its CHECK lines are the target.

`diffs` and `excerpts` recover the test files, `cases` pairs functions with their `filecheck`
directives, `statements` reads those as ops, `completions` fills in what they leave out, and
`claims` makes the pairs.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from rewrites.claim import BadInput, Claim, Settled, Verdict
from rewrites.review.cases import changed_cases
from rewrites.review.claims import claim_of
from rewrites.review.diffs import read_hunks
from rewrites.review.excerpts import Excerpt, PatchedFile, patched_files
from rewrites.review.filecheck import prefix_sets
from rewrites.source import InputError, whole_text
from semantics.ir import Location

_OLD_FUNCTION = re.compile(r"\s*(?:builtin\.|spv\.)?func +(?:private +)?@")
_TOO_OLD = (
    "there is nothing to check, because these tests are in a syntax too old for today's MLIR "
    "to parse (`func` has been `func.func`, and `spv` has been `spirv`, since 2022)"
)


def claims_from_patch(text: str, file: str, checkout: Path | None) -> Iterator[Claim | BadInput]:
    """A text without hunks is taken for a lit file, all of whose tests are new."""
    try:
        lines = whole_text(text, file).text.split("\n")
    except InputError as error:
        yield BadInput(Location(file, 1), error.message)
        return
    hunks = read_hunks(lines)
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
            yield from _claims_in(patched)


def _claims_in(file: PatchedFile) -> Iterator[Claim | BadInput]:
    for excerpt in file.excerpts:
        for number, line in enumerate(excerpt.lines, excerpt.start):
            if _OLD_FUNCTION.match(line.text):
                settled = Settled(Verdict.UNSUPPORTED, _TOO_OLD)
                yield Claim(Location(file.path, number), Path(file.path).name, settled=settled)
                return
    top = [line.text for each in file.excerpts if each.starts_file for line in each.lines]
    runs = prefix_sets(top)
    for excerpt in file.excerpts:
        try:
            for case in changed_cases(excerpt, runs):
                yield claim_of(case, file.path, file.notes)
        except InputError as error:
            yield BadInput(Location(file.path, error.line or excerpt.start), error.message)
