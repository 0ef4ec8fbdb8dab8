"""Affine maps and integer sets, from the text that MLIR prints for them."""

import re
from collections import deque
from typing import cast

from rewrites.limits import MAX_AFFINE_OPERATORS
from rewrites.text import OverLimit
from semantics.ir.affine import (
    AffineBinary,
    AffineExpr,
    AffineMap,
    AffineOperand,
    AffineOperator,
    IntegerSet,
)

_AFFINE = re.compile(r"affine_(map|set)<\(([^)]*)\)(?:\[([^\]]*)\])? (?:->|:) \((.*)\)>")
_TOKEN = re.compile(r"\w+|[-+*()]")
_OPERATOR = re.compile(r"[-+*]|div|mod")
_PRECEDENCE = (("+", "-"), ("*", "floordiv", "ceildiv", "mod"))


def read_affine(text: str) -> AffineMap | IntegerSet | None:
    """None if the text is neither."""
    if not (match := _AFFINE.fullmatch(text)):
        return None
    dimensions, symbols, items = (part.split(", ") if part else [] for part in match.groups()[1:])
    operands = {name: AffineOperand(at) for at, name in enumerate(dimensions + symbols)}
    results = tuple(_expression(re.sub(r" [>=]= 0$", "", item), operands) for item in items)
    affine_map = AffineMap(len(dimensions), len(symbols), results)
    if match[1] == "map":
        return affine_map
    return IntegerSet(affine_map, tuple("==" in item for item in items))


def _applied(operator: AffineOperator, left: AffineExpr, right: AffineExpr) -> AffineExpr:
    """MLIR prints `a + b * -4` as `a - b * 4`, which overflows on other values."""
    match operator, right:
        case "-", AffineBinary("*", factor, int(number)):
            return AffineBinary("+", left, AffineBinary("*", factor, _negated(number)))
        case "-", int(number) if abs(number) == 2**63:
            return AffineBinary("+", left, _negated(number))
    return AffineBinary(operator, left, right)


def _negated(number: int) -> int:
    """Some versions of MLIR negate in 64 bits when they print, which leaves the least number."""
    return number if number == -(2**63) else -number


def _expression(text: str, operands: dict[str, AffineOperand]) -> AffineExpr:
    if len(_OPERATOR.findall(text)) > MAX_AFFINE_OPERATORS:
        raise OverLimit(
            f"an affine expression has more than the limit of {MAX_AFFINE_OPERATORS} operators"
        )
    tokens = deque(_TOKEN.findall(text))

    def binary(level: int) -> AffineExpr:
        if level == len(_PRECEDENCE):
            return atom()
        left = binary(level + 1)
        while tokens and tokens[0] in _PRECEDENCE[level]:
            operator = cast(AffineOperator, tokens.popleft())
            left = _applied(operator, left, binary(level + 1))
        return left

    def atom() -> AffineExpr:
        token = tokens.popleft()
        if token == "-":
            negated = atom()
            return -negated if isinstance(negated, int) else AffineBinary("*", negated, -1)
        if token == "(":
            inner = binary(0)
            tokens.popleft()
            return inner
        return operands[token] if token in operands else int(token)

    return binary(0)
