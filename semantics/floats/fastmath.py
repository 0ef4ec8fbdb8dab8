"""Every fast-math flag, applied in one place."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import wraps
from itertools import combinations
from typing import Any, TypeVar

from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.arithmetic import any_nan
from semantics.readings import Assumption, Switch
from semantics.terms import FALSE, Symbol, Term, all_of, always_zero, any_of, call, fp, ite
from semantics.values import Float, Int, Scalar, where

F = TypeVar("F", bound=Callable[..., Any])

NSZ = Assumption("nsz", "Under nsz a zero operand may take either sign.")
RELAXED = Assumption(
    "relaxed-flags",
    "An op with reassoc, arcp or afn is an unknown function of its operands and flags, matched "
    "only by a source op with at least those flags.",
)
_RELAXING = frozenset({"reassoc", "arcp", "afn"})


class Leeway(Enum):
    """The flags that can change an op's value, and those among them that can change any value."""

    ALGEBRAIC = frozenset({"reassoc"}), frozenset[str]()
    PRODUCT = frozenset({"reassoc", "arcp"}), frozenset[str]()  # a * (1 / b) may become a / b
    DIVISION = _RELAXING, frozenset({"afn"})
    APPROXIMATE = _RELAXING, _RELAXING


def float_op(
    *names: str,
    leeway: Leeway = Leeway.ALGEBRAIC,
    commutes: bool = False,
    like: Callable[..., Any] | None = None,
) -> Callable[[F], F]:
    """An elementwise op with fast-math flags. It gives the plain function back.

    A function that takes `contract` or `nsz` is told of that flag, and applies it itself. One
    that is the lowering of another, `like`, is the same unknown function under relaxing flags.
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
            identity = f"{(like or function).__qualname__} {sorted(keywords.items())}"
            return apply_flags(
                run,
                lambda *values: function(run, *values, **keywords, **told),
                operands,
                fastmath - own,
                Symbol(identity, commutes=commutes),
                leeway,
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
    leeway: Leeway = Leeway.ALGEBRAIC,
) -> Any:
    """What `compute` gives, one result or a tuple, once the flags have had their say."""
    if "nsz" in flags:
        run.assume(NSZ)
        operands = [_with_either_zero(run, operand, "zero operand") for operand in operands]
    returned = compute(*operands)
    results = []
    for number, result in enumerate(returned if isinstance(returned, tuple) else (returned,)):
        if relaxing := flags & _RELAXING:
            named = replace(identity, name=f"{identity.name} {number}")
            result = _relaxed(run, result, operands, relaxing, named, leeway)
        if "nsz" in flags and run.reading(Switch.NSZ_RESULT):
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
    return replace(flipped, poison=value.poison, factors=value.factors, unrounded=value.unrounded)


def _number(value: Scalar) -> Term:
    return value.number if isinstance(value, Float) else value.bits


def deviation(
    name: str, width: int, arguments: Sequence[Term], *, commutes: bool = False
) -> tuple[Term, Term]:
    """Whether an uninterpreted function differs from a known one (in no sample), and its bits."""
    whether, bits = (Symbol(n, always_zero, commutes=commutes) for n in (f"{name} deviates", name))
    return call(whether, 1, *arguments).bit(0), call(bits, width, *arguments)


def _relaxed(
    run: Run,
    exact: Scalar,
    operands: Sequence[Scalar],
    flags: frozenset[str],
    identity: Symbol,
    leeway: Leeway,
) -> Scalar:
    """The result under reassoc, arcp and afn.

    A proof must hold for whatever the target's flags allow. A refutation takes the exact value in
    the target, and must hold for whatever the source's flags could allow.
    """
    run.assume(RELAXED)
    run.approximates(f"the difference may be one that {', '.join(sorted(flags))} permits")
    width = exact.bits.width

    def from_bits(bits: Term) -> Term:
        return _number(
            Float.from_bits(bits, exact.format) if isinstance(exact, Float) else Int(bits)
        )

    if run.goal is Goal.REFUTATION:
        if run.polarity is Polarity.UNDER or not flags & leeway.value[0]:
            return exact
        type = exact.format if isinstance(exact, Float) else run.element_type
        free = run.layout.scalar(type, run.choose("relaxed", width), exact.poison)
        is_fixed = _beyond_rearranging(exact, operands, flags, leeway)
        return where(is_fixed, _with_either_zero(run, exact, "rearranged zero"), free)

    types = [str(v.format if isinstance(v, Float) else v.width) for v in (*operands, exact)]
    name = f"{identity.name} {types}"
    arguments = [_number(operand) for operand in operands]

    def under(used: frozenset[str]) -> Term:
        label = f"{name} {sorted(used)}"
        deviates, other = deviation(label, width, arguments, commutes=identity.commutes)
        return ite(deviates, from_bits(other), _number(exact))

    if run.polarity is Polarity.UNDER:  # whatever fewer flags allow, these do too
        subsets = (c for n in range(len(flags)) for c in combinations(sorted(flags), n + 1))
        number = run.pick("relaxed", [_number(exact), *(under(frozenset(s)) for s in subsets)])
    else:
        number = under(flags)
    if number is _number(exact):
        return exact
    if isinstance(exact, Int):
        return Int(number, exact.poison)
    if exact.format.is_ieee:
        return replace(exact, number=number, is_raw=False)
    return any_nan(run, exact.format, number).poisoned(exact.poison)


def _beyond_rearranging(
    result: Scalar, operands: Sequence[Scalar], flags: frozenset[str], leeway: Leeway
) -> Term:
    """When the flags cannot change the result: its numbers are so round that no step rounds."""
    if flags & leeway.value[1]:
        return FALSE
    floats = [value for value in (*operands, result) if isinstance(value, Float)]
    conditions = [_is_round(value.number, value.format.precision // 4) for value in floats]
    if leeway is Leeway.DIVISION:
        divisor = floats[1]
        reciprocal = fp.divide(fp.number(divisor.number.format, 1), divisor.number)
        exactly = fp.to_bits(divisor.number).extract(0, divisor.number.format.mantissa_bits).eq(0)
        conditions += [exactly, _is_round(reciprocal, divisor.format.precision // 4)]
    return all_of(conditions)


def _is_round(number: Term, bits: int) -> Term:
    scale = fp.number(number.format, 1, bits)
    return fp.less(fp.absolute(number), scale) & fp.is_integer(fp.multiply(number, scale))
