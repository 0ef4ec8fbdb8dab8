"""What a worker that explores a function tells the run."""

from dataclasses import dataclass
from typing import TypeAlias

from proofs.result import Crash, Result

# The names of the ops without which a miscompile goes away.
Cause: TypeAlias = frozenset[str]


@dataclass(frozen=True)
class Progress:
    """Counts since the last message."""

    variants: int = 0
    rewritten: int = 0
    skipped: int = 0


@dataclass(frozen=True)
class Finding:
    cause: Cause
    result: Result | None  # None if the test itself is refuted, which its own result says


@dataclass(frozen=True)
class Stopped:
    """Why a function got no variants, or fewer than were asked for."""

    reason: str


Message: TypeAlias = Progress | Finding | Crash | Stopped
