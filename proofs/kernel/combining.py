"""One verdict from several that must all hold."""

from collections.abc import Iterable

from rewrites.claim import Verdict

_NOT_SHOWN_SOUND = (Verdict.REFUTED, Verdict.UNKNOWN, Verdict.UNSUPPORTED, Verdict.BOUNDED)

# A family gets the first of these that any instance has. So an instance that holds vacuously, as
# x / x does at i1, does not hide the proofs of the others.
WORST_FIRST = (*_NOT_SHOWN_SOUND, Verdict.PROVED, Verdict.VACUOUS, Verdict.UNCHANGED)


def at_every_size(verdicts: Iterable[Verdict]) -> Verdict:
    """Each subgroup size was asked for, so one at which the source is always UB is pointed out."""
    return min(verdicts, key=(*_NOT_SHOWN_SOUND, Verdict.VACUOUS, Verdict.PROVED).index)
