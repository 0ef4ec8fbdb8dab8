"""A variant as a person would write it, and as a test of its own."""

import re
import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from rewrites.changes.claims import with_directives
from rewrites.claim import Claim
from rewrites.explore.draft import Draft
from rewrites.explore.original import Original
from rewrites.files.pairs import renamed
from rewrites.mlir.tool import GENERIC_FORM, Tool
from rewrites.mlir.wide_floats import with_exact_floats
from rewrites.passes.claims import claims_of_text
from rewrites.targets import with_target
from rewrites.text import Chunk

_BARE_MODULE = re.compile(r"module \{\n(.*)\n\}", re.DOTALL)


def in_words(edits: Sequence[str]) -> str:
    """Such as "with `nsw` on the second addi, and 127 for 12 in %c"."""
    *others, last = edits or ["no edit"]
    return f"with {', '.join(others)}, and {last}" if others else f"with {last}"


def custom_form(original: Original, draft: Draft) -> str:
    """The function with whatever it needs around it. Generic form, if the other does not parse."""
    tool, generic = original.tool, original.text_of(draft)
    (printed,) = tool.run([generic], ())
    if not isinstance(printed, str):
        return generic
    text = with_exact_floats(printed.strip())
    if bare := _BARE_MODULE.fullmatch(text):
        text = textwrap.dedent(bare[1])
    return text if isinstance(tool.run([text], [GENERIC_FORM])[0], str) else generic


def claim_on(original: Original, text: str, tool: Tool) -> Claim | None:
    """What `opt` would check if the text were the test. It takes the original's place."""
    place, name = original.claim.location, original.claim.name
    for found in claims_of_text(tool, original.stages, Chunk(text, f"{place.file} (variant)")):
        if isinstance(found, Claim) and found.name == name:
            claim = with_directives(found, original.directives)
            if isinstance(claim, Claim):
                return replace(with_target(claim), location=place, expect=None, why="")
    return None


def lit_test(original: Original, text: str, edits: Sequence[str]) -> str:
    """The function gets a new name, so that it can be pasted beside the original."""
    name = original.claim.name
    unregistered = ["--allow-unregistered-dialect"] * bool(re.search(r'"[\w.]+"\(', text))
    first, *later = (
        shlex.join((*stage.setup, *unregistered, *stage.passes)) for stage in original.stages
    )
    calls = " | mlir-opt ".join((first, *later))
    directives = (each for layer in original.directives for each in layer)
    kept = ("READING", "SUBGROUP-SIZE", "TOLERANCE")
    lines = (
        f"// RUN: mlir-opt %s {calls} | FileCheck %s\n",
        f"// @{name} {in_words(edits)}.",
        *(f"// {each.keyword}: {each.value}" for each in directives if each.keyword in kept),
        f"// CHECK-LABEL: @{name}_variant",
        renamed(text, {name: f"{name}_variant"}),
    )
    return "\n".join(lines) + "\n"
