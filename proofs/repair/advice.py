"""Repairs and generalizations, as plain data for the reports."""

from dataclasses import dataclass, field

from rewrites.claim import Verdict

REQUIRE = "require that "  # starts the words for a condition


@dataclass(frozen=True)
class Repair:
    """One way to make a refuted rewrite sound."""

    words: str  # "require that %c is a power of two"
    rewrite: str = field(repr=False)  # a whole file, which `check` proves
    weakest: bool = False  # proved to exclude no sound case
    cpp: str = ""  # the test of a precondition, with APInt or APFloat
    remark: str = ""  # on what it excludes

    @property
    def text(self) -> str:
        return self.worded("")

    def worded(self, quote: str) -> str:
        cpp = f"; in C++, {quote}{self.cpp}{quote}" if self.cpp else ""
        return f"{self.words}{cpp}{'; ' * bool(self.remark)}{self.remark}"


@dataclass(frozen=True)
class Lead:
    """A candidate that is no repair, because the prover could not settle it in time."""

    text: str


@dataclass(frozen=True)
class Generalization:
    """A pair with symbolic constants in place of its literals."""

    rewrite: str = field(repr=False)  # a whole file
    constants: str  # "17 is %c0, 25 is %c1 and 42 is %c0 + %c1"
    verdict: Verdict
    repairs: tuple[Repair, ...] = ()
    advice: str = ""  # for the reviewer of a test that is sound as it stands
    is_the_result: bool = False  # under `generalize`; under `review` the result is the test's
