"""What a run hands to the reports and to callers of the Python API."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from proofs.counterexample import Counterexample
from proofs.decision import Cause
from proofs.largest_error import LargestError
from proofs.repair.advice import Generalization, Repair
from rewrites.claim import BadInput, Combination, Listing, Unchecked, Verdict
from semantics.ir import Location
from semantics.readings import Assumption, Switch
from semantics.tolerance import Tolerance


class Standing(StrEnum):
    """What a verdict means for the run. Only the first two change the exit status."""

    FAILED = "failed"  # refuted, or not what its EXPECT says
    INCONCLUSIVE = "inconclusive"
    WARNING = "warning"  # a timeout, in a run against a baseline
    KNOWN = "known"  # no worse than in the baseline
    WAIVED = "waived"
    ALLOWED = "allowed"  # named in --allow
    PASSED = "passed"  # proved, unchanged, or what its EXPECT says


@dataclass(frozen=True)
class Instance:
    """One pair of a family, or one completion of loose CHECK lines."""

    label: str
    verdict: Verdict
    reason: str = ""
    cause: Cause | None = None
    largest_error: LargestError | None = None


@dataclass(frozen=True)
class Missing:
    """An entry of the baseline for which the run has no result."""

    location: Location
    name: str
    verdict: Verdict
    pass_flags: tuple[str, ...]
    source_hash: str


@dataclass(frozen=True)
class Crash:
    """A valid variant of a test on which mlir-opt crashes or hangs. It fails nothing."""

    location: Location
    name: str
    pass_flags: tuple[str, ...]
    reason: str
    variant: str
    edits: tuple[str, ...]


@dataclass(frozen=True)
class Exploration:
    """How much --explore tried."""

    functions: int
    variants: int  # valid and distinct
    rewritten: int  # of those; with --against, rewritten otherwise than by the old program
    skipped: int  # of the rewritten ones, because their queries were too large
    crashes: tuple[Crash, ...]
    stopped: tuple[Unchecked, ...]  # functions that got no variants or too few, and why


@dataclass(frozen=True, kw_only=True)
class Result:
    """The answer on one claim."""

    location: Location
    name: str
    verdict: Verdict
    standing: Standing = Standing.PASSED
    baseline_verdict: Verdict | None = None  # None if it is new, or there is no baseline
    seconds: float = 0.0
    reason: str = ""  # of a family, its account: "refuted at i1; proved at i2..i64"
    cause: Cause | None = None
    tool_failed: bool = False  # mlir-opt crashed, hung or rejected it, so there was no pair
    unsupported: str = ""
    unsupported_at: Location | None = None
    counterexample: Counterexample | None = None  # also of an `unknown` with an unsound completion
    assumptions: tuple[Assumption, ...] = ()
    notes: tuple[str, ...] = ()  # the claim's, then the prover's
    strategy: str = ""
    subgroup_sizes: tuple[int, ...] = ()  # empty without subgroup ops
    switches: frozenset[Switch] = frozenset()  # all that were in force
    tolerance: Tolerance | None = None
    largest_error: LargestError | None = None  # under a tolerance; of a family, the largest of all
    error_growth: str = ""  # in words, if the error is larger than in the baseline
    repairs: tuple[Repair, ...] | None = None  # None if none were sought
    generalization: Generalization | None = None

    # The pair that is shown: the only one, or the one that the counterexample belongs to.
    label: str = ""
    source_listing: Listing | None = field(default=None, repr=False)
    target_listing: Listing | None = field(default=None, repr=False)
    standalone: str = field(default="", repr=False)

    combination: Combination = Combination.SINGLE
    instances: tuple[Instance, ...] = ()  # empty for a single pair
    skipped: int = 0

    expect: Verdict | None = None
    why: str = ""
    waiver: str = ""
    pass_flags: tuple[str, ...] = ()
    source_hash: str = ""

    # Of a finding of --explore, whose location and name are those of the test that it came from.
    variant: str = field(default="", repr=False)  # the function's text, with all that it needs
    edits: tuple[str, ...] = ()  # in words
    lit_test: str = field(default="", repr=False)

    @property
    def proved(self) -> bool:
        return self.verdict is Verdict.PROVED

    @property
    def refuted(self) -> bool:
        return self.verdict is Verdict.REFUTED

    @property
    def unexpected(self) -> bool:
        return self.expect is not None and not self.counts_as(self.expect)

    def counts_as(self, verdict: Verdict) -> bool:
        """A proved family with a vacuous instance also satisfies those who expect `vacuous`."""
        if self.proved and verdict is Verdict.VACUOUS:
            return any(instance.verdict is verdict for instance in self.instances)
        return self.verdict is verdict

    def __bool__(self) -> bool:
        """Whether it lets a run pass, so that a bare `assert result` fails on a refutation."""
        return self.standing not in (Standing.FAILED, Standing.INCONCLUSIVE)


@dataclass(frozen=True, kw_only=True)
class Report:
    """A whole run, with its results in input order."""

    results: tuple[Result, ...]
    bad_inputs: tuple[BadInput, ...] = ()
    known_bad_inputs: tuple[BadInput, ...] = ()  # already in the baseline, so they fail nothing
    unchecked: tuple[Unchecked, ...] = ()  # what states no rewrite, and so has no result
    versions: Mapping[str, str] = field(default_factory=dict)  # "mlir-refine", "z3", "mlir", ...
    command: str = ""  # the shell line that repeats the run
    seconds: float = 0.0
    interrupted: bool = False  # claims are missing from the results
    notice: str = ""  # a sentence on the run as a whole, such as why there was nothing to check
    left_to_other_shards: int = 0
    shard: tuple[int, int] = (1, 1)
    directory: str = field(default_factory=lambda: str(Path.cwd()))  # where relative paths start
    baseline: str = ""  # its path, if there was one
    missing: tuple[Missing, ...] = ()
    gaps: tuple[str, ...] = ()  # sentences on work that was not done; each keeps it from passing
    exploration: Exploration | None = None

    @property
    def counts(self) -> dict[Verdict, int]:
        """How often each verdict was given, zeros included."""
        found = Counter(result.verdict for result in self.results)
        return {verdict: found[verdict] for verdict in Verdict}

    @property
    def unsupported(self) -> list[tuple[str, int]]:
        """What had no semantics, with the number of results that it cost, costliest first."""
        return Counter(r.unsupported for r in self.results if r.unsupported).most_common()

    @property
    def lost_proofs(self) -> list[Missing]:
        """What the baseline proved, and this run has no result for."""
        return [entry for entry in self.missing if entry.verdict is Verdict.PROVED]

    @property
    def exit_status(self) -> int:
        standings = {result.standing for result in self.results}
        if Standing.FAILED in standings:
            return 1
        if self.bad_inputs:
            return 2
        found_nothing = not self.results and not self.left_to_other_shards
        is_incomplete = found_nothing or self.interrupted or self.gaps
        return 3 if Standing.INCONCLUSIVE in standings or is_incomplete else 0

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    def __bool__(self) -> bool:
        """So that a bare `assert check(...)` cannot pass on a refutation."""
        return self.ok

    @property
    def result(self) -> Result:
        """The result of a run on one rewrite."""
        if self.bad_inputs:
            raise ValueError("\n".join(map(str, self.bad_inputs)))
        if len(self.results) != 1:
            raise ValueError(f"the report has {len(self.results)} results, not one")
        return self.results[0]
