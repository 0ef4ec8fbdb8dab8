"""Comparisons and tests of a float's class."""

from collections.abc import Callable, Sequence

from semantics.dialects.arith import floating, integer
from semantics.dialects.math import exact
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.values import Int, Scalar

_RELATIONS = {
    "LessThan": "lt",
    "LessThanEqual": "le",
    "GreaterThan": "gt",
    "GreaterThanEqual": "ge",
}
_EQUALITIES = {"Equal": "eq", "NotEqual": "ne"}


def _comparisons(
    compare: Callable[..., Int], numbered: Sequence[str], predicates: dict[str, str]
) -> None:
    def define(name: str, predicate: int) -> None:
        @elementwise(f"spirv.{name}")
        def apply(run: Run, a: Scalar, b: Scalar) -> Int:
            return compare(run, a, b, predicate=predicate)

    for name, predicate in predicates.items():
        define(name, numbered.index(predicate))


def _spelled(prefixes: dict[str, str], relations: dict[str, str]) -> dict[str, str]:
    """`SLessThan` is `slt`, and so on for each prefix and relation."""
    return {
        prefix + relation: letter + letters
        for prefix, letter in prefixes.items()
        for relation, letters in relations.items()
    }


_comparisons(
    integer.compare,
    integer.PREDICATES,
    _spelled({"I": "", "Logical": ""}, _EQUALITIES) | _spelled({"S": "s", "U": "u"}, _RELATIONS),
)
_comparisons(
    floating.compare,
    floating.PREDICATES,
    _spelled({"FOrd": "o", "FUnord": "u"}, _EQUALITIES | _RELATIONS)
    | {"Ordered": "ord", "Unordered": "uno"},
)

elementwise("spirv.IsNan")(exact.is_nan)
elementwise("spirv.IsInf")(exact.is_infinite)
elementwise("spirv.IsFinite")(exact.is_finite)
elementwise("spirv.IsNormal")(exact.is_normal)
