"""Every fast-math flag, applied in one place."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats.relaxing import FlaggedOp, Leeway, relaxed
from semantics.readings import Assumption, Switch
from semantics.terms import FALSE, Symbol, any_of
from semantics.values import Float, Scalar, where

F = TypeVar("F", bound=Callable[..., Any])

ZERO_OPERAND = "zero operand"
NSZ = Assumption("nsz", "Under nsz a zero operand may take either sign.")


def float_op(*names: str, leeway: Leeway = Leeway.NONE, commutes: bool = False) -> Callable[[F], F]:
    """An elementwise op with fast-math flags. It gives the plain function back.

    A function that takes `contract` or `nsz` is told of that flag, and applies it itself.
    """

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        own = {"contract", "nsz"} & signature.parameters.keys()

        @wraps(function)
        def with_flags(
            run: Run, *operands: Scalar, fastmath: frozenset[str] = frozenset(), **keywords: Any
        ) -> Any:
            if not fastmath:
                return function(run, *operands, **keywords)
            told = dict.fromkeys(own & fastmath, True)
            identity = f"{function.__qualname__} {sorted(keywords.items())}"
            return apply_flags(
                run,
                lambda *values: function(run, *values, **keywords, **told),
                operands,
                fastmath,
                Symbol(identity, commutes=commutes),
                # Rearranging says nothing of which step rounds in which direction.
                Leeway.FUNCTION if "rounding" in keywords and leeway.is_arithmetic else leeway,
                applies_nsz="nsz" not in own,
            )

        kept = [p for p in signature.parameters.values() if p.name not in own]
        flag = inspect.Parameter("fastmath", inspect.Parameter.KEYWORD_ONLY, default=frozenset())
        with_flags.__signature__ = signature.replace(parameters=[*kept, flag])  # type: ignore[attr-defined]
        elementwise(*names)(with_flags)
        return function

    return decorate


def apply_flags(
    run: Run,
    compute: Callable[..., Any],
    operands: Sequence[Scalar],
    flags: frozenset[str],
    identity: Symbol,
    leeway: Leeway = Leeway.NONE,
    *,
    applies_nsz: bool = True,
) -> Any:
    """What `compute` gives, one result or a tuple, once the flags have had their say."""
    given, flips_zeros = operands, applies_nsz and "nsz" in flags
    if flips_zeros:
        run.assume(NSZ)
        operands = [_with_either_zero(run, operand, ZERO_OPERAND) for operand in operands]
    returned = compute(*operands)
    results = []
    for number, result in enumerate(returned if isinstance(returned, tuple) else (returned,)):
        named = replace(identity, name=f"{identity.name} {number}")
        result = relaxed(run, FlaggedOp(leeway, flags, named, given, result))
        if flips_zeros and run.reading(Switch.NSZ_RESULT):
            result = _with_either_zero(run, result, "zero result")
        floats = [value for value in (*operands, result) if isinstance(value, Float)]
        nan = any_of(value.is_nan for value in floats) if "nnan" in flags else FALSE
        infinite = any_of(value.is_infinite for value in floats) if "ninf" in flags else FALSE
        results.append(result.poisoned(nan | infinite))
    return tuple(results) if isinstance(returned, tuple) else results[0]


def _with_either_zero(run: Run, value: Scalar, kind: str) -> Scalar:
    if not isinstance(value, Float):
        return value
    flips = run.either(kind, value.number) & value.is_zero
    flipped = where(flips, value.negated(), value)
    return replace(
        flipped,
        poison=value.poison,
        factors=value.factors,
        unrounded=value.unrounded,
        drift=value.drift,
    )
