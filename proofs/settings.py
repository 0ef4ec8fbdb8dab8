"""What the prover is told about one pair."""

from dataclasses import dataclass, field
from pathlib import Path

from rewrites.definitions.library import Library
from semantics.readings import Switch
from semantics.tolerance import Tolerance


@dataclass(frozen=True)
class Settings:
    timeout: float = 10.0
    switches: frozenset[Switch] = frozenset()
    subgroup_sizes: tuple[int, ...] = (32, 64)
    size_origin: str = ""  # the target that the size follows from, if none was asked for
    unroll: int = 8
    tolerance: Tolerance | None = None
    threads: int = 1  # for trying every input under a tolerance
    strategies: bool = True
    solvers: tuple[str, ...] = ("bitwuzla", "z3")  # those not installed are left out
    cross_check: bool = False
    definitions: Library = field(default_factory=Library)
    dump_smt: Path | None = None  # queries go to this path plus "-N.smt2"
