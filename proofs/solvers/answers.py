"""What a search for a model can end in, apart from a model or a proof that there is none."""

import time
from dataclasses import dataclass

from proofs.decision import Cause


class Undecided(Exception):
    def __init__(self, cause: Cause, reason: str = "") -> None:
        super().__init__(reason)
        self.cause = cause
        self.reason = reason


@dataclass(frozen=True)
class Deadline:
    at: float

    @staticmethod
    def after(seconds: float) -> "Deadline":
        return Deadline(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return self.at - time.monotonic()

    def within(self, seconds: float) -> "Deadline":
        return Deadline.after(min(seconds, self.left))

    def check(self) -> None:
        if self.left <= 0:
            raise Undecided(Cause.TIMEOUT)
