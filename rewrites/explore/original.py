"""A test function, taken out of its file with all that exploring it needs."""

import pickle
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rewrites.claim import Claim, Explorable, Found
from rewrites.explore.draft import Draft
from rewrites.files.directives import Directive
from rewrites.mlir.lexing import SYMBOL, blank_spans, unquote, without_locations
from rewrites.mlir.module import Definition
from rewrites.mlir.syntax import RawOp
from rewrites.mlir.tool import Tool
from rewrites.passes.claims import Stages, Tested, claims_and_tests
from rewrites.text import InputError


@dataclass(frozen=True)
class Original:
    claim: Claim  # the function's place, name, passes and hash
    directives: tuple[list[Directive], ...]
    tool: Tool
    stages: Stages
    draft: Draft
    surroundings: tuple[str, str]  # the text before and after the function

    def text_of(self, draft: Draft) -> str:
        before, after = self.surroundings
        return f"{before}\n{draft.text}\n{after}"


def claims_and_originals(*arguments: Any) -> Iterator[Found | Explorable]:
    """What `claims_from_passes` gives for these arguments, and each function to explore."""
    for found in claims_and_tests(*arguments):
        if not isinstance(found, Tested):
            yield found
            continue
        with suppress(InputError):  # it is past a limit, and the test's own result says which
            yield Explorable(found.claim, pickle.dumps(original_of(found)))


def original_of(tested: Tested) -> Original:
    definition = tested.definition
    return Original(
        tested.claim,
        tested.directives,
        tested.tool,
        tested.stages,
        Draft.of(definition),
        _surroundings(definition),
    )


def _surroundings(definition: Definition) -> tuple[str, str]:
    """Its module without the functions that it does not need, or what holds or names those."""
    module, needed = definition.module, [definition, *definition.references]
    others = [each for each in module.symbols.values() if each not in needed]
    names = {each.name for each in others} - {each.name for each in needed}
    kept = {id(op) for each in needed for op in (each.op, *each.enclosing)}
    dropped = {id(op) for each in others for op in (each.op, *each.enclosing)} - kept
    spans = [
        (op.start, op.end)
        for each in needed
        for parent in each.enclosing
        for op in parent.children()
        if id(op) in dropped or (id(op) not in kept and names & _symbols_in(module.generic, op))
    ]
    text = blank_spans(module.generic, spans)
    return _compact(text[: definition.op.start]), _compact(text[definition.op.end :])


def _symbols_in(generic: str, op: RawOp) -> set[str]:
    return {unquote(name[1:]) for name in re.findall(SYMBOL, generic[op.start : op.end])}


def _compact(text: str) -> str:
    lines = (line.strip() for line in text.split("\n"))
    return without_locations("\n".join(filter(None, lines)))
