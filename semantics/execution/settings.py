"""What stays fixed while a pair runs, and which way it is approximated."""

from dataclasses import dataclass
from enum import Enum, auto

from semantics.execution.conjecture import Cuts
from semantics.execution.registry import Registry
from semantics.readings import Switch
from semantics.tolerance import Tolerance


class Goal(Enum):
    """What the run is evidence for."""

    PROOF = auto()
    REFUTATION = auto()


class Polarity(Enum):
    """Which way an op must err when terms cannot state its behaviour exactly.

    A proof under-approximates the source and over-approximates the target. A refutation does the
    opposite. So an approximation can cost a verdict, but never gives a wrong one.
    """

    OVER = auto()  # every real behaviour, and perhaps more
    UNDER = auto()  # only real behaviours, and perhaps not all


@dataclass(frozen=True)
class ExecutionSettings:
    registry: Registry
    switches: frozenset[Switch] = frozenset()
    subgroup_size: int | None = None  # None without subgroup ops
    unroll: int = 8
    max_work: int = 30_000  # ops, up to which a loop that is certain to go on runs past `unroll`
    cuts: Cuts | None = None  # if given, loops are cut open and not unrolled
    summarises: bool = True  # one element stands for each vector and tensor
    vscale: int | None = None  # None unless ops tell apart the elements of scalable vectors
    goal: Goal = Goal.PROOF
    tolerance: Tolerance | None = None  # of float results

    @property
    def lanes(self) -> int:
        return self.subgroup_size or 1

    @property
    def work_limit(self) -> int:
        """An op counts once for each lane, but lanes share much of the effort."""
        return self.max_work * (1 if self.lanes == 1 else 4)
