"""Values that are fully known, as a counterexample shows them."""

from dataclasses import dataclass
from typing import TypeAlias

from semantics.floats.formats import FloatFormat


@dataclass(frozen=True, slots=True)
class Poison:
    pass


@dataclass(frozen=True, slots=True)
class KnownInt:
    width: int
    bits: int

    @property
    def signed(self) -> int:
        return self.bits - (self.bits >> (self.width - 1) << self.width)


@dataclass(frozen=True, slots=True)
class KnownFloat:
    format: FloatFormat
    bits: int


@dataclass(frozen=True, slots=True)
class KnownText:
    """A value that is not a number, such as a shape or a witness."""

    text: str


Element: TypeAlias = Poison | KnownInt | KnownFloat | KnownText
