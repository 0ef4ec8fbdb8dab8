"""Small immutable objects, of which one run makes millions."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """A dataclass that only the type checker freezes. A truly frozen one is slow to construct."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
