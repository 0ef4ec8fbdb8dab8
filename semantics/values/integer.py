"""An integer, or poison."""

from __future__ import annotations

from collections.abc import Iterator

from semantics.concrete import Element, KnownInt, Poison
from semantics.records import record
from semantics.terms import FALSE, Term, constant, ite
from semantics.values.value import Evaluate, Mismatch, Value


@record
class Int(Value):
    bits: Term
    poison: Term = FALSE

    @staticmethod
    def of(number: int, width: int) -> Int:
        return Int(constant(number, width))

    @staticmethod
    def boolean(condition: Term) -> Int:
        return Int(ite(condition, constant(1, 1), 0))

    @property
    def width(self) -> int:
        return self.bits.width

    @property
    def is_true(self) -> Term:
        return self.bits.bit(0)

    @property
    def is_negative(self) -> Term:
        return self.bits.slt(0)

    @property
    def is_minimum(self) -> Term:
        return self.bits.eq(1 << (self.width - 1))

    def merged(self, condition: Term, other: Int) -> Int:
        return Int(ite(condition, self.bits, other.bits), ite(condition, self.poison, other.poison))

    def poisoned(self, condition: Term) -> Int:
        return self if condition is FALSE else Int(self.bits, self.poison | condition)

    def has_poison(self) -> Term:
        return self.poison

    def mismatches(self, target: Int, nans_equal: bool) -> Iterator[Mismatch]:
        differs = target.poison | self.bits.ne(target.bits)
        yield Mismatch(~self.poison & differs, bits=(self.bits, target.bits))

    def known(self, evaluate: Evaluate) -> tuple[Element, ...]:
        return (Poison() if evaluate(self.poison) else KnownInt(self.width, evaluate(self.bits)),)
