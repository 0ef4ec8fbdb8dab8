"""What a worker is asked to do for `--repair` and `--generalize`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from proofs.kernel.answers import Undecided
from proofs.repair.advice import Generalization, Lead, Repair
from proofs.repair.generalizing import generalized
from proofs.repair.reviewing import advice_on
from proofs.repair.search import Search
from proofs.repair.trials import Trials
from proofs.run.options import Options
from proofs.settings import Settings
from rewrites.claim import Claim, Found, Verdict
from rewrites.edits.draft import Draft
from rewrites.edits.literals import across_widths
from rewrites.files.claims import claims_in_file, claims_in_text
from rewrites.text import InputError, Source
from semantics.errors import Unsupported

GENERALIZED = " (generalized)"  # ends the name of the "file" that holds the general pair


def repairs(
    text: str, verdicts: Mapping[str, Verdict], settings: Settings, seconds: float
) -> Iterator[Repair | Lead]:
    """Of a refuted rewrite file, as they are found. A family has `verdicts`, by label."""
    with suppress(InputError, Unsupported, Undecided):
        draft = draft_of(text, settings)
        known = verdicts if draft.axes else {"": Verdict.REFUTED}
        search = Search(draft, known, Trials(settings, seconds))
        on_types = search.on_types_alone()
        # One that keeps only i1, say, must not come before a repair of the whole family.
        is_modest = 2 * [*known.values()].count(Verdict.PROVED) >= len(known)
        yield from [on_types] if on_types and is_modest else []
        has_precondition = False
        for repair in search.repairs():
            has_precondition |= bool(repair.cpp)
            yield repair
        yield from [on_types] if on_types and not is_modest else []
        yield from (Lead(each.text) for each in search.unproved[:1] if not has_precondition)


def general_claims(source: Source, options: Options) -> Iterator[Found]:
    """The claims of a file, each with symbolic constants in place of its literals."""
    for found in claims_in_file(source):
        if not isinstance(found, Claim):
            yield found
        elif not found.continues:
            yield from _general_claims(found, options.settings_for(found))


def _general_claims(claim: Claim, settings: Settings) -> Iterator[Found]:
    draft, pattern = draft_of(claim.statement or claim.pairs[0].standalone, settings), None
    with suppress(InputError, Unsupported, Undecided):
        pattern = generalized(draft, Trials(settings, settings.timeout))
        draft = across_widths(pattern.draft if pattern else draft)
    constants = pattern.constants if pattern else "no literal of the source can vary"
    for found in claims_in_text(draft.text, claim.location.file + GENERALIZED):
        if isinstance(found, Claim):
            # EXPECT and WHY speak of the example, so they stay behind.
            found = replace(found, location=claim.location, name=claim.name, waiver=claim.waiver)
            found = replace(found, statement=draft.text, symbols=constants)
        yield found


def generalizations(text: str, settings: Settings, seconds: float) -> Iterator[Generalization]:
    """Of a test that is proved. There is at most one."""
    with suppress(InputError, Unsupported, Undecided):
        if found := advice_on(draft_of(text, settings), Trials(settings, seconds)):
            yield found


def draft_of(text: str, settings: Settings) -> Draft:
    """The file states its readings and sizes, so that `check` needs no flags to prove it."""
    draft = Draft.of(text)
    if settings.switches:
        draft = draft.with_directives(f"READING: {', '.join(sorted(settings.switches))}")
    if settings.tolerance:
        draft = draft.with_directives(f"TOLERANCE: {settings.tolerance}")
    if settings.subgroup_sizes != Settings.subgroup_sizes:
        sizes = ", ".join(map(str, settings.subgroup_sizes))
        draft = draft.with_directives(f"SUBGROUP-SIZE: {sizes}")
    return draft
