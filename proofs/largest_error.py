"""The largest error that was found under a tolerance, as plain data for reports and baselines."""

from dataclasses import dataclass

from proofs.counterexample import Shown
from semantics.tolerance import Unit


@dataclass(frozen=True)
class LargestError:
    size: float  # among the results that are finite on both sides
    unit: Unit
    exhaustive: bool  # no input has a larger one
    sampled_size: float  # the largest in the seeded search, which no timeout cuts short
    specials_differ: bool  # somewhere an infinity or a NaN meets another value
    inputs: tuple[Shown, ...] = ()  # where it arises

    @staticmethod
    def none(unit: Unit) -> "LargestError":
        return LargestError(0, unit, exhaustive=True, sampled_size=0, specials_differ=False)

    def exceeds(self, earlier: "LargestError") -> bool:
        """A search and a sweep are not compared: the sweep would find more in the same code."""
        is_comparable = earlier.exhaustive or not self.exhaustive
        if is_comparable and self.specials_differ and not earlier.specials_differ:
            return True
        if self.unit is not earlier.unit:
            return False
        return (self.size if earlier.exhaustive else self.sampled_size) > earlier.size
