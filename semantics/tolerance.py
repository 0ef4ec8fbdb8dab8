"""How far a float result may lie from the source's."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

_SYNTAX = re.compile(
    r"(?P<limit>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(?P<unit>ulps?|abs|absolute)?", re.ASCII
)


class Unit(StrEnum):
    ULP = "ulp"  # steps from one float to the next
    ABSOLUTE = "absolute"

    def spell(self, size: float) -> str:
        return f"{size:.0f} ULP" if self is Unit.ULP else f"{size:.6g}"


@dataclass(frozen=True)
class Tolerance:
    limit: float
    unit: Unit

    @staticmethod
    def parse(text: str) -> "Tolerance":
        found = _SYNTAX.fullmatch(text.strip().lower())
        if not found or not math.isfinite(limit := float(found["limit"])):
            raise ValueError(f"{text!r} is not a tolerance such as '4 ulp' or '1e-6 absolute'")
        # Read as an absolute error, a count of ULPs would let nearly anything pass.
        if limit and not found["unit"] and found["limit"].isdigit():
            raise ValueError(f"the tolerance needs a unit: '{text} ulp' or '{text} absolute'")
        return Tolerance(limit, Unit.ULP if "ulp" in (found["unit"] or "") else Unit.ABSOLUTE)

    def __str__(self) -> str:
        return f"{str(self.limit).removesuffix('.0')} {self.unit}"
