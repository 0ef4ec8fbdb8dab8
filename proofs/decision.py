"""The prover's answer on one pair."""

from dataclasses import dataclass
from enum import StrEnum

from proofs.counterexample import Counterexample
from proofs.largest_error import LargestError
from rewrites.claim import Verdict
from semantics.ir import Location
from semantics.readings import Assumption


class Cause(StrEnum):
    """Why a verdict is `unknown`."""

    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASH = "crash"
    APPROXIMATION = "approximation"
    DISAGREEMENT = "disagreement"


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str = ""  # one clause, for every verdict but `proved` and `refuted`
    cause: Cause | None = None
    unsupported: str = ""  # the op, type or attribute, by name
    location: Location | None = None  # of what is unsupported
    counterexample: Counterexample | None = None
    assumptions: tuple[Assumption, ...] = ()  # with the switches that were set and mattered
    notes: tuple[str, ...] = ()  # such as "proved under the reading nans-equal"
    strategy: str = ""  # what decided it
    largest_error: LargestError | None = None  # under a tolerance
    subgroup_sizes: tuple[int, ...] = ()  # empty without subgroup ops
