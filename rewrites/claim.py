"""What every source of rewrites hands to the prover. Nothing here imports MLIR."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum

from rewrites.definitions.library import Library
from semantics.ir import Location, Program
from semantics.readings import Switch
from semantics.tolerance import Tolerance

AFTER_THE_PASSES = " (after the passes)"  # ends the name of the "file" that holds their output


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    BOUNDED = "bounded"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"
    UNSUPPORTED = "unsupported"
    UNCHANGED = "unchanged"


class Combination(Enum):
    """How the verdicts of a claim's pairs make one."""

    SINGLE = "one pair"
    FAMILY = "every instance must hold"
    COMPLETIONS = "the pairs are the programs that loose CHECK lines would accept"


@dataclass(frozen=True)
class Listing:
    """A function's text for reports. An op at line n is on line n - first_line of it."""

    text: str
    first_line: int


@dataclass(frozen=True)
class Pair:
    source: Program
    target: Program
    label: str = ""  # tells the instances of a family apart: "i8", "arith.addi, f32"
    source_listing: Listing | None = None
    target_listing: Listing | None = None
    standalone: str = ""  # MLIR text with this pair as @src and @tgt, without directives
    is_extra: bool = False  # the same function with fewer observers; it may have nothing to compare


@dataclass(frozen=True)
class Settled:
    """A verdict that needs no proof: an unchanged function, a lost observer, a crashed pass."""

    verdict: Verdict
    reason: str = ""
    timed_out: bool = False
    crashed: bool = False
    unsupported: str = ""  # the op without semantics, if that is the reason
    tool_failed: bool = False  # mlir-opt crashed, hung or rejected the function


@dataclass(frozen=True)
class TargetSize:
    """The subgroup size that follows from what the code is compiled for."""

    lanes: int
    origin: str  # "NVVM", "gfx942"


@dataclass(frozen=True)
class Claim:
    """One line of a report: a pair, a family of pairs, or something already settled."""

    location: Location
    name: str
    pairs: tuple[Pair, ...] = ()
    combination: Combination = Combination.SINGLE
    settled: Settled | None = None  # beside pairs, it stands unless one of them fares worse
    settled_instances: tuple[tuple[str, Settled], ...] = ()  # of a family, with their labels
    skipped: int = 0  # ill-typed instances
    continues: bool = False  # a large family comes in parts, and its last part speaks for it
    expect: Verdict | None = None
    why: str = ""
    waiver: str = ""  # the reason for which this verdict does not fail the run
    switches: Mapping[Switch, bool] = field(default_factory=dict)
    subgroup_sizes: tuple[int, ...] = ()
    target_size: TargetSize | None = None  # for when no size is asked for
    tolerance: Tolerance | None = None
    pass_flags: tuple[str, ...] = ()
    source_hash: str = ""  # of the source function alone, whatever its place in the file
    notes: tuple[str, ...] = ()
    is_old: bool = False  # it is about the program named by --against
    statement: str = ""  # a file with this family alone, and its FORALL and WHERE lines
    definitions: Library = field(default_factory=Library)  # those that its file states
    symbols: str = ""  # of a generalized pair: what became of its literals


@dataclass(frozen=True)
class BadInput:
    """Input that could not be read. It costs no other claim."""

    location: Location
    message: str
    is_old: bool = False  # the program named by --against has it too

    def __str__(self) -> str:
        return f"{self.location}: {self.message}"


@dataclass(frozen=True)
class Unchecked:
    """A part of the input that states no rewrite. It fails nothing, but the report names it."""

    location: Location
    what: str  # "@helper, which no pair calls"


@dataclass(frozen=True)
class Explorable:
    """A test function on its way to the worker that checks its variants."""

    claim: Claim  # without pairs
    pickled: bytes


Found = Claim | BadInput | Unchecked
