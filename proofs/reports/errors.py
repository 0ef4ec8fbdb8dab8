"""The sentences on the largest error under a tolerance."""

from proofs.largest_error import LargestError
from proofs.reports.values import across_lanes

_MOST_INPUTS = 6
_SPECIALS = "an infinity or a NaN meets another value"


def error_note(error: LargestError, label: str) -> str:
    """`the largest error is 3 ULP, on %x = 1.5 (0x3fc00000)`, or nothing if there is none."""
    if not error.size:
        return ""
    text = "the largest error" + " found" * (not error.exhaustive)
    text += " between finite results" * error.specials_differ
    text += f" is {error.unit.spell(error.size)}" + f", at {label}" * bool(label)
    inputs = [f"{shown.name} = {across_lanes(shown, 0)}" for shown in error.inputs[:_MOST_INPUTS]]
    inputs += ["..."] * (len(error.inputs) > _MOST_INPUTS)
    return f"{text}, on {', '.join(inputs)}" if inputs else text


def growth_text(earlier: LargestError, now: LargestError, label: str) -> str:
    place = f"at {label}, " * bool(label)
    if now.specials_differ and not earlier.specials_differ:
        return f"{place}{_SPECIALS}, unlike in the baseline"
    before, after = (error.unit.spell(error.size) for error in (earlier, now))
    return f"{place}the largest error grew from {before} to {after}"
