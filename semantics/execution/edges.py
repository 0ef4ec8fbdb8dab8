"""Where control goes from a terminator, and which lanes go there."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from semantics.terms import FALSE
from semantics.values import Lanes, Mask, where


class Leave(Enum):
    REGION = auto()
    FUNCTION = auto()


@dataclass(frozen=True)
class Edge:
    """Where a terminator sends some lanes, and with what."""

    to: int | Leave  # a block's position in the region
    mask: Mask
    values: Sequence[Lanes]


def is_empty(mask: Mask) -> bool:
    return mask.count(FALSE) == len(mask)


def blend(mask: Mask, then: Lanes, otherwise: Lanes) -> Lanes:
    return then if then is otherwise else tuple(map(where, mask, then, otherwise))
