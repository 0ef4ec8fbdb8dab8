"""Conditions as a repair states them: tests joined by `and` and `or`, in three spellings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rewrites.expressions.syntax import Call, Expression, call, joined

_OPPOSITES = {"==": "!=", "slt": "sge", "sgt": "sle", "ult": "uge", "ugt": "ule"}


@dataclass(frozen=True)
class Predicate:
    """One thing that a pattern can test."""

    expression: Expression
    words: str
    opposite_words: str
    cpp: str = ""  # with APInt or APFloat
    opposite_cpp: str = ""
    cost: float = 1  # how much it asks of a reader

    def negated(self) -> Predicate:
        test = self.expression
        if isinstance(test, Call) and test.name in _OPPOSITES:
            opposite = call(_OPPOSITES[test.name], *test.arguments)
        else:
            opposite = call("not", test)
        spellings = self.opposite_words, self.words, self.opposite_cpp, self.cpp
        return Predicate(opposite, *spellings, self.cost)


@dataclass(frozen=True)
class Formula:
    """An `or` of `and`s, or an `and` of `or`s."""

    groups: tuple[tuple[Predicate, ...], ...]
    outer: str = "or"

    @property
    def predicates(self) -> list[Predicate]:
        return [predicate for group in self.groups for predicate in group]

    @property
    def cost(self) -> float:
        return sum(predicate.cost for predicate in self.predicates)

    @property
    def inner(self) -> str:
        return "and" if self.outer == "or" else "or"

    @property
    def expression(self) -> Expression:
        groups = (joined(self.inner, [each.expression for each in group]) for group in self.groups)
        return joined(self.outer, [*groups])

    @property
    def words(self) -> str:
        return self._spelled(lambda each: each.words, {"and": " and ", "or": ", or "})

    @property
    def cpp(self) -> str:
        return self._spelled(lambda each: each.cpp, {"and": " && ", "or": " || "})

    def _spelled(self, spell: Callable[[Predicate], str], connectives: dict[str, str]) -> str:
        def group_text(group: Sequence[Predicate]) -> str:
            text = connectives[self.inner].join(map(spell, group))
            return f"({text})" if len(group) > 1 and len(self.groups) > 1 else text

        return connectives[self.outer].join(map(group_text, self.groups))
