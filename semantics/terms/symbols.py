"""Functions that a solver sees as unknown, and the models that give values to all that is free."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import shake_128
from typing import Any, TypeAlias

# A variable by its name, and a function's value by its name and arguments. A missing variable is 0.
Model: TypeAlias = dict[str | tuple[str, tuple[int, ...]], int]


def always_zero(*arguments: int) -> int:
    return 0


@dataclass(frozen=True)
class Symbol:
    name: str  # must tell apart functions of different sorts
    typical: Callable[..., int] | None = field(default=None, compare=False)  # where no model says
    folds: bool = False  # `typical` is the function's true value, so constants fold
    commutes: bool = False
    in_batches: Callable[..., Any] | None = field(default=None, compare=False)  # NumPy's `typical`

    def value(self, model: Model, arguments: tuple[int, ...], width: int) -> int:
        stated = model.get((self.name, arguments))
        if stated is not None:
            return stated
        if self.typical:
            return self.typical(*arguments)
        seed = " ".join([self.name, *map(hex, sorted(arguments) if self.commutes else arguments)])
        return int.from_bytes(shake_128(seed.encode()).digest(width)) % (1 << width)
