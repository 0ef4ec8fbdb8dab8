"""Structs and arrays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from semantics.dialects.llvm.signatures import of_result_type
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.terms import any_of
from semantics.values import Aggregate, Shaped, Value, scalars_of

F = TypeVar("F", bound=Callable[..., Any])


def struct_result(*names: str) -> Callable[[F], F]:
    """An elementwise op with several results, which it returns as the members of one struct."""

    def decorate(function: F) -> F:
        @wraps(function)
        def apply(run: Run, *operands: Value, **keywords: Any) -> Aggregate:
            first, rows = operands[0], []
            for _, *scalars in zip(
                run.each_element(first), *map(scalars_of, operands), strict=True
            ):
                poison = any_of(scalar.poison for scalar in scalars)
                rows.append([part.poisoned(poison) for part in function(run, *scalars, **keywords)])
            members = (
                replace(first, elements=column) if isinstance(first, Shaped) else column[0]
                for column in zip(*rows, strict=True)
            )
            return of_result_type(run, Aggregate(tuple(members)))

        per_lane(*names)(apply)
        return function

    return decorate


def _parts(composite: Value) -> Sequence[Value]:
    if isinstance(composite, Aggregate):
        return composite.fields
    assert isinstance(composite, Shaped)
    assert not composite.is_summary
    return composite.elements


@per_lane("llvm.extractvalue")
def extract(run: Run, composite: Value, *, position: tuple[int, ...] = ()) -> Value:
    for index in position:
        composite = _parts(composite)[index]
    return composite


@per_lane("llvm.insertvalue")
def insert(run: Run, composite: Value, part: Value, *, position: tuple[int, ...] = ()) -> Value:
    if not position:
        return part
    parts = list(_parts(composite))
    parts[position[0]] = insert(run, parts[position[0]], part, position=position[1:])
    whole = Aggregate(tuple(parts))
    return whole if isinstance(composite, Aggregate) else Shaped(tuple(scalars_of(whole)))
