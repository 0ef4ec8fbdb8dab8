"""What the command line and the Python API can ask of a run."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from proofs.decision import Cause
from proofs.settings import Settings
from rewrites.claim import Claim, Verdict
from rewrites.definitions.library import Library
from rewrites.files.directives import SUBGROUP_SIZES
from semantics.readings import Switch
from semantics.tolerance import Tolerance

INCONCLUSIVE = (Verdict.BOUNDED, Verdict.VACUOUS, Verdict.UNKNOWN, Verdict.UNSUPPORTED)
FAILING_CAUSES = (Cause.TIMEOUT, Cause.MEMORY, Cause.CRASH)
LONGEST_TIMEOUT = 86_400
DEFAULT_VARIANTS = 400
MOST_THREADS = 4  # more would only wait for the interpreter's lock


@dataclass(frozen=True, kw_only=True)
class Options:
    timeout: float = Settings.timeout  # seconds a pair
    jobs: int | None = None  # one for each usable core
    memory: int = 1024  # MB a worker
    readings: Sequence[str] = ()  # "nans-equal" or "no-nans-equal"; the last word holds
    subgroup_sizes: Sequence[int] = ()
    define: Sequence[str | Path] = ()  # files and folders of definitions
    unroll: int = Settings.unroll
    tolerance: str | float | None = None  # "4 ulp", or an absolute error
    strategies: bool = True
    solvers: Sequence[str] = Settings.solvers
    cross_check: bool = False
    dump_smt: str | Path | None = None
    allow: Collection[str] = ()
    fail_on: Collection[str] = ()
    shard: tuple[int, int] = (1, 1)
    baseline: str | Path | None = None
    repair: bool = False
    generalize: bool = False  # each proved test, for advice
    against: str | None = None  # the mlir-opt from before the change
    explore: bool = False
    variants: int | None = None  # for each function
    seed: int | None = None

    def __post_init__(self) -> None:
        for name in "readings", "subgroup_sizes", "solvers", "allow", "fail_on", "define":
            if isinstance(value := getattr(self, name), str | int | Path):
                raise ValueError(f"{name} must be a list, such as [{value!r}]")
        for name in "timeout", "jobs", "memory", "unroll", "shard", "variants", "seed":
            if isinstance(getattr(self, name), str):
                raise ValueError(f"{name} must be given in numbers, not as text")
        self._tolerance()
        _require_among("reading", [name.removeprefix("no-") for name in self.readings], [*Switch])
        _require_among("subgroup size", self.subgroup_sizes, SUBGROUP_SIZES)
        _require_among("solver", self.solvers, Settings.solvers)
        _require_among("verdict to allow", self.allow, INCONCLUSIVE)
        _require_among("cause to fail on", self.fail_on, FAILING_CAUSES)
        for holds, rule in (
            (0 < self.timeout <= LONGEST_TIMEOUT, "the timeout must be over 0 and at most a day"),
            (self.jobs is None or self.jobs > 0, "jobs must be at least 1"),
            (self.memory > 0, "the memory cap must be at least 1 MB"),
            (self.unroll >= 0, "the unroll bound cannot be negative"),
            (1 <= self.shard[0] <= self.shard[1], "shard K/N needs K from 1 to N"),
            (len(set(self.solvers)) > self.cross_check, "too few solvers: a cross-check needs two"),
            (self.variants is None or self.variants > 0, "variants must be at least 1"),
            (
                self.explore or (self.variants, self.seed) == (None, None),
                "--variants and --seed need --explore",
            ),
        ):
            if not holds:
                raise ValueError(rule)

    def _tolerance(self) -> Tolerance | None:
        return None if self.tolerance is None else Tolerance.parse(str(self.tolerance))

    @property
    def workers(self) -> int:
        if self.jobs:
            return self.jobs
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    @cached_property
    def definitions(self) -> Library:
        if not self.define:
            return Library()
        if "" in self.define:  # an unset shell variable must not run the plugins of this folder
            raise ValueError("a path to definitions is empty")
        from rewrites.definitions.loading import load  # it imports MLIR

        return load(map(Path, self.define))

    def settings_for(self, claim: Claim) -> Settings:
        """These options win over what the claim's file says."""
        switches: Mapping[Switch, bool] = {
            **claim.switches,
            **{Switch(r.removeprefix("no-")): not r.startswith("no-") for r in self.readings},
        }
        sizes = tuple(sorted(set(self.subgroup_sizes))) or claim.subgroup_sizes
        target = None if sizes else claim.target_size
        return Settings(
            timeout=self.timeout,
            switches=frozenset(switch for switch, is_set in switches.items() if is_set),
            subgroup_sizes=(target.lanes,) if target else sizes or Settings.subgroup_sizes,
            size_origin=target.origin if target else "",
            unroll=self.unroll,
            tolerance=self._tolerance() or claim.tolerance,
            threads=min(self.workers, MOST_THREADS),
            strategies=self.strategies,
            solvers=tuple(self.solvers),
            cross_check=self.cross_check,
            definitions=self.definitions + claim.definitions,
        )


def _require_among(what: str, given: Collection[object], known: Collection[object]) -> None:
    for value in given:
        if value not in known:
            raise ValueError(f"'{value}' is not a {what}: choose from {', '.join(map(str, known))}")
