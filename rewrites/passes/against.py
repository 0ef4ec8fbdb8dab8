"""`--against`: what the program from before a change makes of the same tests."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from rewrites.claim import BadInput, Claim, Explorable, Found, Settled, Verdict

_ALIKE = Settled(Verdict.UNCHANGED, "the old program rewrites it in the same way")


def compared(
    new: Iterable[Found | Explorable], old: Iterable[Found | Explorable]
) -> Iterator[Found | Explorable]:
    """The new claims. One that the old program shares needs no proof.

    Any other is followed by the old program's claim, which tells whether it got worse.
    """
    earlier = {_key(found): found for found in old if isinstance(found, Claim | BadInput)}
    for found in new:
        before = earlier.get(_key(found)) if isinstance(found, Claim | BadInput) else None
        if isinstance(found, BadInput):
            yield replace(found, is_old=before is not None)
        elif not isinstance(found, Claim) or not isinstance(before, Claim):
            yield found
        elif found.pairs and _substance(found) == _substance(before):
            yield replace(
                found, pairs=(), settled=_ALIKE, settled_instances=(), expect=None, notes=()
            )
        else:
            yield found
            yield replace(before, source_hash=found.source_hash, is_old=True)


def _key(found: Claim | BadInput) -> Hashable:
    """A message may name its program, and two versions may hash one function differently."""
    if isinstance(found, BadInput):
        return found.location
    return found.location, found.name, found.pass_flags


def _substance(claim: Claim) -> object:
    pairs = [(pair.label, pair.source, pair.target) for pair in claim.pairs]
    return pairs, claim.settled, claim.settled_instances, claim.switches
