"""A finding goes the whole way of a test, from its text, so it rests on none of our shortcuts."""

import time
from dataclasses import replace

from proofs.prover import decide
from proofs.result import Crash, Result
from proofs.run.combine import Decided, combine
from proofs.run.inputs import packed
from proofs.run.options import Options
from rewrites.claim import Claim
from rewrites.definitions.claims import with_given_definitions
from rewrites.explore.original import Original
from rewrites.explore.schedule import Variant
from rewrites.explore.trials import Trials
from rewrites.explore.writing import claim_on, custom_form, in_words, lit_test
from rewrites.text import InputError


def confirmed(
    original: Original, variant: Variant, trials: Trials, options: Options
) -> Result | None:
    """The variant's result, if it is refuted and the old program's output for it is not."""
    text = custom_form(original, variant.draft)
    result = _refutation(claim_on(original, text, original.tool), options)
    old = trials.old_tool
    if result is None or (old and _refutation(claim_on(original, text, old), options)):
        return None
    return replace(
        result,
        reason=f"a variant of the test, {in_words(variant.words)}",
        variant=text,
        edits=variant.words,
        lit_test=lit_test(original, text, variant.words),
    )


def crash_of(original: Original, variant: Variant, error: InputError) -> Crash:
    claim, text = original.claim, custom_form(original, variant.draft)
    reason = f"{in_words(variant.words)}, {error.message.partition(': PLEASE submit')[0]}"
    return Crash(claim.location, claim.name, claim.pass_flags, reason, text, variant.words)


def _refutation(claim: Claim | None, options: Options) -> Result | None:
    if claim is None:
        return None
    if options.define and isinstance(
        carrying := with_given_definitions(claim, options.definitions), Claim
    ):
        claim = carrying
    settings, decided = options.settings_for(claim), []
    for pair in claim.pairs:
        started = time.monotonic()
        decision = decide(pair, settings)
        decided.append(Decided(packed(pair), decision, time.monotonic() - started))
    result = combine(claim, decided, settings)
    return result if result.refuted else None
