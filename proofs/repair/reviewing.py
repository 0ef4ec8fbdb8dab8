"""Advice on a test that is sound: what the pattern behind it must check to be sound elsewhere."""

from collections.abc import Iterator, Sequence

from proofs.repair.advice import REQUIRE, Generalization, Repair
from proofs.repair.changes import DropFlag, applied
from proofs.repair.generalizing import Pattern, generalized
from proofs.repair.search import Search
from proofs.repair.trials import Trials
from rewrites.claim import Verdict
from rewrites.edits.draft import Draft
from rewrites.edits.flags import flag_lists
from semantics.ir import walk

SHARE_OF_TIME = 0.3  # for the verdict on a general pair; the rest is for its repairs

_OVERFLOW_FLAGS = ("nsw", "nuw")


def advice_on(test: Draft, trials: Trials) -> Generalization | None:
    """None for a test that only folds constants, or whose literals cannot vary."""
    if not _uses_an_argument(test) or not (pattern := generalized(test, trials)):
        return None

    def verdict(draft: Draft) -> Verdict:
        return trials.verdict(
            draft.pair(), trials.deadline.within(SHARE_OF_TIME * trials.deadline.left)
        )

    as_tested = verdict(pattern.draft)
    if as_tested is Verdict.REFUTED:
        return _refuted(pattern, pattern.draft, "", trials)
    for flag, draft in _with_one_overflow_flag(pattern.draft, trials):
        if verdict(draft) is Verdict.REFUTED:
            return _refuted(pattern, draft, f"with {flag} alone", trials)
    return Generalization(pattern.draft.text, pattern.constants, as_tested)


def _uses_an_argument(draft: Draft) -> bool:
    body = draft.sides[0].function.body
    return any(not {*op.operands}.isdisjoint(body[0].arguments) for op in walk(body))


def _with_one_overflow_flag(draft: Draft, trials: Trials) -> Iterator[tuple[str, Draft]]:
    """A pattern that keeps both flags likely keeps either, and nuw can hide a bug with nsw."""
    registry = trials.plain_settings.registry
    source, target = (list(flag_lists(draft, registry, of_source=side)) for side in (True, False))
    if any(place.present == _OVERFLOW_FLAGS for place in target):
        for kept, dropped in _OVERFLOW_FLAGS, _OVERFLOW_FLAGS[::-1]:
            places = (place for place in source + target if dropped in place.present)
            yield kept, applied(draft, [DropFlag(place, dropped) for place in places])


def _refuted(pattern: Pattern, draft: Draft, flags: str, trials: Trials) -> Generalization:
    search = Search(draft, {"": Verdict.REFUTED}, trials)
    repairs = tuple(search.for_a_reviewer(None if flags else pattern.tested))
    advice = " ".join(
        filter(None, ("sound as tested, but", flags, _need(repairs, search.unproved)))
    )
    constants = "; ".join(filter(None, (pattern.constants, flags)))
    return Generalization(draft.text, constants, Verdict.REFUTED, repairs, advice)


def _need(repairs: Sequence[Repair], unproved: Sequence[Repair]) -> str:
    """A precondition is called necessary only when its strength is proved."""
    proved = [repair for repair in repairs if repair.cpp]
    if not (candidates := proved or unproved):
        return "not for all constants: check what the C++ tests"
    best = max(candidates, key=lambda repair: bool(repair.remark))
    condition = best.words.removeprefix(REQUIRE)
    if best.remark:
        return f"only if {condition}: check that the C++ tests this"
    enough = "it is enough" if proved else "it seems enough, without a proof,"
    return f"not for all constants; {enough} that {condition}: check what the C++ tests"
