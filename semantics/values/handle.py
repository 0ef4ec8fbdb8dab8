"""A value of a downstream dialect's own type. It can only be passed on and compared."""

from __future__ import annotations

from collections.abc import Iterator

from semantics.concrete import Element, KnownText, Poison
from semantics.ir.dialects import is_upstream
from semantics.ir.types import NamedType, Type
from semantics.records import record
from semantics.terms import Term
from semantics.values.integer import Int
from semantics.values.value import Evaluate, Mismatch, Value


def is_handle(type: Type) -> bool:
    spelling = type.spelling if isinstance(type, NamedType) else ""
    return spelling.startswith("!") and not is_upstream(spelling[1:])


@record
class Handle(Value):
    identity: Int

    def merged(self, condition: Term, other: Handle) -> Handle:
        return Handle(self.identity.merged(condition, other.identity))

    def poisoned(self, condition: Term) -> Handle:
        return Handle(self.identity.poisoned(condition))

    def has_poison(self) -> Term:
        return self.identity.poison

    def mismatches(self, target: Handle, nans_equal: bool) -> Iterator[Mismatch]:
        return self.identity.mismatches(target.identity, nans_equal)

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        if evaluate(self.identity.poison):
            return (Poison(),)
        return (KnownText(f"object {evaluate(self.identity.bits)}"),)
