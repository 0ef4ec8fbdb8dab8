"""How far rearranging could move an expression's value, so that a refutation can survive it."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from semantics.execution.run import Run
from semantics.floats.arithmetic import negate
from semantics.floats.formats import FloatFormat, Rounding
from semantics.ir import Variable, walk
from semantics.terms import FALSE, TRUE, Term, all_of, any_of, constant, fp, ite, truth
from semantics.values.floating import Drift, Float

UP = Rounding.UPWARD


class Drifts:
    """What is known of each flagged result, by its number.

    A float that travels as bits loses its drift, though a proof would see through that.
    """

    def __init__(self) -> None:
        self._by_number: dict[Term, Float] = {}
        self._given: dict[str, set[Variable]] = {}  # by function
        self._is_real: dict[Term, Term] = {}  # by the size of a value of a function with `reassoc`

    def note_function(self, number: Term, is_real: Term) -> None:
        self._is_real[fp.absolute(number)] = is_real

    def may_join_function(self, operands: Sequence[Float]) -> Term:
        """If so, the op may give any float: 3 * sqrt(a) as sqrt(9 * a) is 3 times no float."""
        return any_of(self._is_real.get(fp.absolute(x.number), FALSE) for x in operands)

    def noted(self, value: Float) -> Float:
        self._by_number[value.number] = value
        return value

    def restored(self, run: Run, operands: Sequence[Float], fenced: Set[Term]) -> list[Float]:
        """The operands of the current op, each with the drift that its number once had."""
        given = self._given_in(run)
        names = run.op.operands if len(run.op.operands) == len(operands) else [None] * len(operands)
        return [
            x if x.drift or name in given or x.number in fenced else self._with_drift(x)
            for x, name in zip(operands, names, strict=True)
        ]

    def _with_drift(self, value: Float) -> Float:
        known = self._by_number.get(value.number)
        if not known and (opposite := self._by_number.get(fp.negate(value.number))):
            known = negate(opposite)
        return replace(value, drift=known.drift) if known else value

    def _given_in(self, run: Run) -> set[Variable]:
        """Inputs and constants, which can equal an earlier result only by chance."""
        function = run.function
        if function.name not in self._given:
            ops = (op for op in walk(function.body) if not (op.operands or op.regions))
            constants = (result for op in ops for result in op.results)
            self._given[function.name] = {*run.input_variables, *constants}
        return self._given[function.name]


def is_round(number: Term, format: FloatFormat) -> Term:
    """Whether it has so few bits, near the point, that no likely rearrangement would round."""
    scale = fp.number(number.format, 1, format.precision // 4)
    return fp.less(fp.absolute(number), scale) & fp.is_integer(fp.multiply(number, scale))


def _has_short_factor(op: str, operands: Iterable[Term]) -> bool:
    """Then even an op alone can be rearranged: 3 * a may be a + a + a."""
    return op == "multiply" and any(is_round(x, x.format) is TRUE for x in operands)


def near(
    run: Run,
    op: str,
    operands: Sequence[Float],
    flags: frozenset[str],
    relaxing: frozenset[str],
    exact: Float,
    anything: Float,
) -> Float:
    """Whatever a step of arithmetic could give. `relaxing` is the flags that count for it."""
    parts = [
        x if x.drift and x.drift.flags & relaxing else replace(x, drift=None) for x in operands
    ]
    drift = replace(_drift_of(op, parts, flags), flags=relaxing)
    # `arcp` regroups no products, so it cannot reach into a dividend.
    joined = parts[1:] if op == "divide" and relaxing == {"arcp"} else parts
    factors = exact.factors
    if factors and any(x.drift for x in parts):
        factors = _regrouped(run, factors, drift)
    number = _within(drift, anything.number, exact.number)
    if not (op == "fma" or any(x.drift for x in joined) or "afn" in relaxing):
        a, b = (x.number for x in parts)
        ways = _by_reciprocals(op, a, b) if "arcp" in relaxing else []
        alone = run.pick("reciprocal", [exact.number, *ways])
        splits = truth("reassoc" in relaxing and _has_short_factor(op, (a, b)))
        number = ite(splits & _is_bounded(drift) & ~fp.is_zero(drift.error), number, alone)
    if "nsz" in flags:
        number = ite(run.either("zero") & fp.is_zero(number), fp.negate(number), number)
    if number is exact.number:
        return replace(exact, drift=drift)
    return replace(anything, number=number, is_raw=False, factors=factors, drift=drift)


def _by_reciprocals(op: str, a: Term, b: Term) -> list[Term]:
    one = fp.number(a.format, 1)
    if op == "divide":
        return [fp.multiply(a, fp.divide(one, b)), fp.divide(one, fp.divide(b, a))]
    return [fp.divide(a, fp.divide(one, b)), fp.divide(b, fp.divide(one, a))]


def _regrouped(run: Run, factors: tuple[Term, Term], drift: Drift) -> tuple[Term, Term]:
    """A later add may fuse with the last step of any grouping, so with any factors that fit."""
    format = drift.number.format
    a, b = (fp.from_bits(run.choose("regrouped factor", format.width), format) for _ in factors)
    product = fp.multiply(a, b)
    fits = ~fp.is_zero(drift.error) & _within(drift, product, product).eq(product)
    return ite(fits, a, factors[0]), ite(fits, b, factors[1])


def _drift_of(op: str, operands: Sequence[Float], flags: frozenset[str]) -> Drift:
    """The value as written, with an error bound in which each op keeps only half of its bits."""
    parts = [
        x.drift or _bounded(x.number, x.number.like(0), fp.absolute(x.number)) for x in operands
    ]
    if op == "fma":
        a, b, c = parts
        return _step("add", _step("multiply", a, b, flags), c, flags)
    a, b = parts
    return _step(op, a, b, flags)


def _step(op: str, a: Drift, b: Drift, flags: frozenset[str]) -> Drift:
    def plus(x: Term, y: Term) -> Term:
        return fp.add(x, y, UP)

    def times(x: Term, y: Term) -> Term:
        return fp.multiply(x, y, UP)

    format, x, y = a.number.format, fp.absolute(a.number), fp.absolute(b.number)
    half_the_bits = fp.number(format, 1, -(format.precision // 2))
    unbounded = constant(format.infinity, format)
    given = [a.number, b.number]
    is_exact = all_of([fp.is_zero(plus(a.error, b.error)), *(is_round(n, format) for n in given)])
    if op in ("add", "subtract"):
        number = fp.add(a.number, b.number if op == "add" else fp.negate(b.number))
        size, inherited = plus(a.size, b.size), plus(a.error, b.error)
    elif op == "multiply":
        number, size = fp.multiply(a.number, b.number), times(a.size, b.size)
        inherited = plus(times(a.error, plus(y, b.error)), times(b.error, x))
    else:
        number = fp.divide(a.number, b.number)
        size, least = fp.divide(a.size, y, UP), fp.add(y, fp.negate(b.error), Rounding.DOWNWARD)
        inherited = fp.divide(plus(a.error, times(size, b.error)), least, UP)
        inherited = ite(fp.less(b.error, y), inherited, unbounded)
        # A division by zero is no real number, so nothing can be rearranged.
        if not flags & {"nsz", "afn"} and (is_exact & fp.is_zero(y)) is TRUE:
            return Drift(number, number.like(0), size)
        is_power_of_two = fp.to_bits(y).extract(0, format.mantissa_bits).eq(0)
        is_exact &= is_power_of_two & truth("afn" not in flags)
    error = plus(inherited, times(half_the_bits, size))
    return _bounded(number, ite(is_exact & is_round(number, format), error.like(0), error), size)


def _bounded(number: Term, error: Term, size: Term) -> Drift:
    """Near overflow or underflow, another order could give anything."""
    format, value = number.format, fp.absolute(number)
    low, high = (fp.number(format, 1, sign * (format.bias // 3)) for sign in (-1, 1))
    is_moderate = fp.is_zero(value) | (fp.less(low, value) & fp.less(value, high))
    return Drift(number, ite(is_moderate, error, format.infinity), size)


def _within(drift: Drift, anything: Term, exact: Term) -> Term:
    """`anything` if it lies within the bound, else the value as written.

    Where nothing rounds it is `exact`, which has the sign that `nsz` gave to an earlier zero.
    """
    low = fp.add(drift.number, fp.negate(drift.error), Rounding.DOWNWARD)
    high = fp.add(drift.number, drift.error, UP)
    is_outside = fp.is_nan(anything) | fp.less(anything, low) | fp.less(high, anything)
    rounded = ite(_is_bounded(drift) & is_outside, drift.number, anything)
    return ite(fp.is_zero(drift.error), exact, rounded)


def _is_bounded(drift: Drift) -> Term:
    return fp.less(drift.error, drift.error.like(drift.error.format.infinity))
