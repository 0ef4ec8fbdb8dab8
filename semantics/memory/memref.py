"""The value of a memref."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from semantics.concrete import Element, KnownText, Poison
from semantics.memory.views import View
from semantics.records import record
from semantics.terms import FALSE, TRUE, Term, any_of, constant, ite
from semantics.values import Evaluate, Int, Mismatch, Value


@record
class MemRef(Value):
    """One of several views, each with the condition under which it is the one.

    Unless the memref is poison, exactly one of the conditions holds.
    """

    views: tuple[tuple[Term, View], ...]
    poison: Term = FALSE

    @staticmethod
    def of(view: View) -> MemRef:
        return MemRef(((TRUE, view),))

    @staticmethod
    def among(views: Iterable[tuple[Term, View]], poison: Term) -> MemRef:
        conditions: dict[View, Term] = {}
        for when, view in views:
            if when is not FALSE:
                conditions[view] = conditions.get(view, FALSE) | when
        if len(conditions) == 1:
            return MemRef(((TRUE, next(iter(conditions))),), poison)
        return MemRef(tuple((when, view) for view, when in conditions.items()), poison)

    def mapped(self, change: Callable[[View], tuple[Term, View]]) -> MemRef:
        """`change` gives each view's successor, after the condition under which that is valid."""
        changed = [(when, *change(view)) for when, view in self.views]
        invalid = any_of(when & ~is_valid for when, is_valid, _ in changed)
        kept = ((when, view) for when, is_valid, view in changed if is_valid is not FALSE)
        return MemRef.among(kept, self.poison | invalid)

    def field(self, of: Callable[[View], Term], width: int) -> Int:
        """A number that the descriptor holds."""
        bits = of(self.views[0][1]) if self.views else constant(0, width)
        for when, view in self.views[1:]:
            bits = ite(when, of(view), bits)
        return Int(bits, self.poison)

    def size(self, axis: int, width: int) -> Int:
        return self.field(lambda view: view.sizes[axis], width)

    def merged(self, condition: Term, other: MemRef) -> MemRef:
        mine = ((condition & when, view) for when, view in self.views)
        theirs = ((~condition & when, view) for when, view in other.views)
        return MemRef.among((*mine, *theirs), ite(condition, self.poison, other.poison))

    def poisoned(self, condition: Term) -> MemRef:
        return MemRef(self.views, self.poison | condition)

    def has_poison(self) -> Term:
        return self.poison

    def mismatches(self, target: MemRef, nans_equal: bool) -> Iterator[Mismatch]:
        same = any_of(
            when & other_when & view.is_same_as(other)
            for when, view in self.views
            for other_when, other in target.views
        )
        yield Mismatch(~self.poison & (target.poison | ~same))

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        if evaluate(self.poison) or not self.views:
            return (Poison(),)
        view = next((view for when, view in self.views if evaluate(when)), self.views[0][1])
        return (KnownText(view.described(evaluate)),)
