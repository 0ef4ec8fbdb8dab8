"""Affine expressions, and the maps and integer sets that are made of them."""

from __future__ import annotations

from typing import Literal, TypeAlias

from semantics.records import record

AffineOperator: TypeAlias = Literal["+", "-", "*", "floordiv", "ceildiv", "mod"]


@record
class AffineOperand:
    """A dimension or a symbol. Symbols are numbered after the dimensions, as ops list them."""

    position: int


@record
class AffineBinary:
    operator: AffineOperator
    left: AffineExpr
    right: AffineExpr


AffineExpr: TypeAlias = int | AffineOperand | AffineBinary


@record
class AffineMap:
    dimensions: int
    symbols: int
    results: tuple[AffineExpr, ...]

    @property
    def operand_count(self) -> int:
        return self.dimensions + self.symbols


@record
class IntegerSet:
    """The points at which every constraint holds."""

    constraints: AffineMap
    is_equality: tuple[bool, ...]  # each constraint is `== 0` if so, and otherwise `>= 0`
